"""Which front ends a file belongs to, and what asking them costs."""

import subprocess
import sys

import pytest

from gpulint.frontends import registry
from gpulint.text.source import Source
from tests.support import write

SUBMITS = "sbatch job.sh\n"
CLAIMED = [
    ("Makefile", SUBMITS, "make"),
    ("jobs/GNUmakefile", SUBMITS, "make"),
    ("Makefile.gpu", SUBMITS, "make"),
    ("rules.mk", "include site.mk\n", "make"),
    ("Makefile.am", SUBMITS, None),
    ("makefiles/list.txt", SUBMITS, None),
    ("Justfile", SUBMITS, "just"),
    ("jobs/justfile", SUBMITS, "just"),
    ("gpu.just", SUBMITS, "just"),
    (".github/workflows/train.yml", SUBMITS, "ci"),
    (".github/dependabot.yml", SUBMITS, None),
    (".gitlab/jobs/train.yml", SUBMITS, "ci"),
    ("gpu.gitlab-ci.yml", SUBMITS, "ci"),
    ("submit/action.yaml", SUBMITS, "ci"),
    ("transaction.yaml", SUBMITS, None),
    ("conf/hydra/launcher/gpu.yaml", "nodes: 2\n", "hydra"),
    ("conf/hydra/default.yaml", "launcher:\n  nodes: 2\n", "hydra"),
    ("conf/model.yaml", "launcher:\n  nodes: 2\n", None),
    ("sweep.sh", "python train.py \\\n  -m seed=1,2\n", "hydra"),
    ("sweep.sh", "python -m tools.plot train.py --mode fast\n", None),
    ("grow.py", "client.list_compute_gpu_memory_fabrics()\n", "oci_sdk"),
    ("grow.py", "subprocess.run(['oci', 'compute', 'instance', 'list'])\n", "oci_sdk"),
    ("grow.py", "subprocess.run(['loci', '--memory', 'gpu'])\n", None),
    ("plan.json", ' {\n "resource_changes": [], "format_version": "1.2"}', "terraform_plan"),
    ("plan.json", '{"name": "a", "resource_changes": [], "format_version": "1.2"}', None),
]
LIST_WHAT_IS_USED = """
import re, sys
from gpulint.cli.main import main
compile, users = re.compile, set()
def note(pattern, flags=0):
    users.add(pattern)
    return compile(pattern, flags)
re.compile = note
main(["--site", "bmrc", sys.argv[1]])
for name, module in list(sys.modules.items()):
    if name.startswith("gpulint."):
        patterns = [getattr(member, "__dict__", {}).get("pattern") for member in vars(module).values()]
        print("loaded", name, any(pattern in users for pattern in patterns if isinstance(pattern, str)))
"""


def claimants(path, text):
    return registry.claimants(Source(path, text), registry.candidates(path, text, is_named=True))


@pytest.mark.parametrize(("path", "text", "front_end"), CLAIMED)
def test_a_file_goes_to_its_own_front_end(path, text, front_end):
    assert claimants(path, text) == ((front_end,) if front_end else ())


@pytest.mark.parametrize(("folder", "front_end"), [(".github/workflows", "ci"), ("conf/hydra/launcher", "hydra")])
def test_the_working_folder_counts_as_part_of_the_path(folder, front_end, monkeypatch):
    write({f"{folder}/gpu.yaml": SUBMITS})
    monkeypatch.chdir(folder)
    assert claimants("gpu.yaml", SUBMITS) == (front_end,)


def test_a_plain_job_pays_for_no_other_front_end():
    job = "#!/bin/bash\n#SBATCH -A gpu_kir.prj -p short --mem 8G\npython associate.py --mode fast\n"
    write({"first.sh": job, "second.sh": job + "date\n"})
    for name in ("first.sh", "second.sh"):  # the first run compiles the rules, which loads every fact
        output = subprocess.run([sys.executable, "-c", LIST_WHAT_IS_USED, name], capture_output=True, text=True).stdout
    assert "gpu-account-on-cpu-job" in output
    loaded = dict(line.split()[1:] for line in output.splitlines() if line.startswith("loaded "))
    others = tuple(f"gpulint.frontends.{name}" for name in registry.front_ends() if name not in ("shell", "snakemake"))
    assert [name for name in loaded if name.startswith(("gpulint.oci", *(f"{other}." for other in others)))] == []
    assert [name for name in others if loaded.get(name) == "True"] == []
