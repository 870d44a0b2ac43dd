"""Slurm's options, and how its commands read them."""

from gpulint.base.lazy import load_on_use

load_on_use(__name__, "blanks", "constraint", "mistakes")
