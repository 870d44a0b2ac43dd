"""Clusters: their files, their model, and how to learn one from Slurm."""
