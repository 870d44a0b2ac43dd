"""tools/plant_faults.py, on a job that has a place for every kind of fault."""

import subprocess
import sys
from pathlib import Path

from tests.support import write

TOOL = Path(__file__).parents[2] / "tools" / "plant_faults.py"
JOB = """\
#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --gres=gpu:2
#SBATCH --mem=64G
#SBATCH --time=24:00:00
#SBATCH --array=1-4
#SBATCH --output=fit-%A-%a.log
module load cuda
data=/data/$SLURM_ARRAY_TASK_ID
if [ ! -d "$data" ]; then
    mkdir "$data"
fi
python prepare.py --workers $SLURM_CPUS_PER_TASK
apptainer exec --nv torch.sif python -c 'import torch; torch.ones(1).cuda()'
srun torchrun --nnodes=2 --nproc_per_node=2 --rdzv_backend=c10d --rdzv_endpoint=$HOSTNAME --rdzv_id=1 train.py \\
    --data "$data"
"""


def measure(scripts, *options):
    """The planted and caught faults of each kind."""
    write(scripts | {"list.txt": "\n".join(scripts)})
    table = subprocess.run([sys.executable, TOOL, "list.txt", *options], capture_output=True, text=True, check=True)
    assert [Path(path).read_text() for path in scripts] == list(scripts.values())
    rows = [line.split(" | ") for line in table.stdout.splitlines()[2:]]
    return {title.strip("| *"): (int(planted), int(caught)) for title, planted, caught, _ in rows}


def test_every_kind_is_planted_and_those_with_a_rule_are_caught():
    counts = measure({"one/job.sh": JOB})
    assert {title: count for title, count in counts.items() if count != (1, 1)} == {
        "Kinds with a rule": (31, 31),
        "GPU request removed, no site": (1, 0),
        "`--array` removed": (1, 0),
        "Shell variable misspelt": (1, 0),
        "Program's name misspelt": (1, 0),
        "Module misspelt, no site": (1, 0),
        "All kinds": (36, 31),
    }


def test_a_finding_that_was_there_before_catches_nothing():
    counts = measure({"one/job.sh": JOB.replace("--time=24:00:00", "--time=1day")}, "--only", "Malformed time")
    assert counts["Malformed time"] == (1, 0)


def test_a_repository_gives_two_faults_and_a_broken_script_none():
    scripts = {f"one/{number}.sh": JOB for number in range(5)} | {"two/job.sh": JOB, "three/job.sh": JOB + "fi\n"}
    assert measure(scripts, "--only", "Windows")["Windows line ends"] == (3, 3)
