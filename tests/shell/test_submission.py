"""What a job script knows when its command line and its environment are known."""

import pytest

from gpulint.frontends.interface import Context, Submission
from gpulint.frontends.shell import reader
from gpulint.slurm.building import Cluster
from gpulint.slurm.merging import outside_text
from gpulint.slurm.options.table import Releases
from gpulint.text.source import Source
from gpulint.text.symbolic import symbol_scope
from gpulint.workspace.named_files import Files
from gpulint.workspace.workspace import Workspace

ENVIRONMENT = {"SIZE": "4", "SLURM_NTASKS": "9", "CUDA_VISIBLE_DEVICES": "3"}


def last_command(code, options, arguments):
    workspace = Workspace(ENVIRONMENT, start_folder=".")
    source = Source("job.sh", f"#!/bin/bash\n{code}\n")
    words = [outside_text("sbatch", word) for word in ("job.sh", *arguments)]
    context = Context(
        Files(source, workspace),
        Cluster(None, Releases.of(None), ENVIRONMENT),
        [outside_text("sbatch", option) for option in options],
        Submission(outside_text("sbatch", "sbatch").place, words),
    )
    with symbol_scope():
        [job] = reader.read(source, context).jobs
        return job.commands[-1].text


@pytest.mark.parametrize(
    ("code", "options", "expected"),
    [
        ('run "$1" $# "${2:-none}" $SIZE ${SIZE:-8}', [], "run a 1 none 4 4"),
        ("run $SLURM_NTASKS $CUDA_VISIBLE_DEVICES", ["-n2"], "run 2 $CUDA_VISIBLE_DEVICES"),
        ("run $SIZE ${SIZE:-8}", ["--export=NONE"], "run $SIZE 8"),
        ("run $SIZE $SEED", ["--export=SEED=1"], "run $SIZE 1"),
        ("run $SIZE $SEED", ["--export=ALL,SEED=1"], "run 4 1"),
        ("source missing.env; run $SIZE ${SEED:-1}", [], "run $SIZE ${SEED:-1}"),
        ("run $PWD", ["--chdir=/scratch/a"], "run /scratch/a"),
    ],
)
def test_values(code, options, expected):
    assert last_command(code, options, ["a"]) == expected
