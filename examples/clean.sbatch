#!/bin/bash
#SBATCH --account gpu_kir.prj
#SBATCH --partition gpu_a100_80gb
#SBATCH --qos gpu_bmrc_4hr
#SBATCH --gres gpu:2
#SBATCH --time 3:00:00

torchrun --standalone --nproc_per_node 2 train.py
