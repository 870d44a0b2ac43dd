"""Clusters: their files, their model, and how to learn one from Slurm."""

import os

from gpulint.data.tables import RULES_FOLDER

BUILT_IN_FOLDER = os.path.join(RULES_FOLDER, "sites")
