version: 1
name: koios
title: Koios, CEICO, Prague
source: >-
  "GPU jobs" and the other pages of CEICO's public HPC documentation. Not checked on the live cluster.
date: 2026-12-25
slurm-version: "25.11"

complete: [gpu-partitions]
default-partition: cpu

partitions:
  cpu: {has-gpus: false, max-time: 9-01:03:00}
  small_int: {has-gpus: false}
