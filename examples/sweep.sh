#!/bin/bash
partition=rocky10
for gpus in 4 8 12; do
    sbatch --partition "$partition" --gres "gpu:a100:$gpus" --time 15-00:00:00 --cpus-per-gpu 8 --wrap "./simulate $gpus"
done
