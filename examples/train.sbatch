#!/bin/bash
#SBATCH --account gpu_kir.prj
#SBATCH --partition gpu_p100_16gb,gpu_a100_40gb
#SBATCH --gres gpu:2
#SBATCH --time 2-00:00:00

torchrun --standalone --nproc_per_node 4 train.py
