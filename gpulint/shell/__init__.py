"""Reads and abstractly evaluates bash. Knows nothing of Slurm or OCI."""
