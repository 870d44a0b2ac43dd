"""gpulint against a real Slurm controller. It is one test because the lab has fixed ports and takes time to start."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import gpulint
from tests.lab import controller, headers
from tests.support import cli, write

HEADERS = 2000
BROKEN = [
    b"\xef\xbb\xbf#!/bin/bash\r\n#SBATCH --time = 10\r\n#SBATCH \xe2\x80\x93mem=1G\r\ntrue\r\n",
    "#!/bin/bash\n#SBATCH -t=10\ntrue\n".encode("utf-16"),
    b"#!/bin/bash\n#SBATCH -p gpu_a100_80g --gres gpu:1\ntrue\n",
    b"#!/bin/bash\n#SBATCH -A kir.prj -p gpu_a100_80gb --gres gpu:1 -q gpu_bmrc_4hr -t 6:00:00\ntrue\n",
]


def test_agrees_with_the_real_sbatch():
    if reason := controller.why_unavailable():
        (pytest.fail if os.environ.get("GPULINT_REQUIRE_SLURM") else pytest.skip)(reason)
    scripts = {f"jobs/{seed:04}.sh": headers.header(seed) for seed in range(HEADERS)}
    write(scripts | {f"broken/{number}.sh": script for number, script in enumerate(BROKEN)})
    cli("--unsafe-fixes", "--site", "bmrc", "broken")
    with controller.running("bmrc") as lab:
        imported = subprocess.run(
            [sys.executable, "-m", "gpulint", "sites", "import"], env=lab.environment, capture_output=True
        )
        refusals = {path: lab.refusal(script.encode()) for path, script in scripts.items()}
        assert [script for script in BROKEN if not lab.refusal(script)] == []
        assert [lab.refusal(path.read_bytes()) for path in Path("broken").iterdir()] == [None] * len(BROKEN)
    assert (imported.returncode, imported.stderr) == (0, b"")
    write({"site.yaml": imported.stdout})
    report = gpulint.check("jobs", site="site.yaml")
    called_rejected = {finding.path for finding in report.findings if finding.effect == "rejected"}
    with_errors = {finding.path for finding in report.findings if finding.severity == "error"}
    refused = {path for path, refusal in refusals.items() if refusal}
    print(f"sbatch refused {len(refused)} of {HEADERS}; gpulint has an error for {len(refused & with_errors)}")
    assert (report.errors, [scripts[path] for path in called_rejected - refused]) == ([], [])
    assert 0 < 0.98 * len(refused) <= len(refused & with_errors)
