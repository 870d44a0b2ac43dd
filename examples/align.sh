#!/bin/bash
#SBATCH --partition short
#SBATCH --account gpu_kir.prj

bwa mem reference.fa reads.fq > aligned.sam
