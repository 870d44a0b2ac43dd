"""Slurm: headers, options, the jobs that they make, and where those can run."""
