"""The `#SBATCH` lines of a script, read as sbatch reads them."""

from gpulint.base.lazy import load_on_use

load_on_use(__name__, "causes", "ignored_lines", "in_file", "lookalikes", "pbs_and_lsf", "templates")
