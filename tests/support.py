"""What the tests share."""

import io
import sys
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

import gpulint
from gpulint.cli.main import main

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
CPU_JOB_ON_GPU_ACCOUNT = "#!/bin/bash\n#SBATCH --account gpu_kir.prj\n#SBATCH --partition short\n./align\n"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def cli(*words, stdin=b""):
    """Run the command line in this process."""
    saved = sys.stdin, sys.stdout, sys.stderr
    streams = [
        io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="", write_through=True)
        for data in (stdin, b"", b"")
    ]
    sys.stdin, sys.stdout, sys.stderr = streams
    try:
        status = main([str(word) for word in words])
    finally:
        sys.stdin, sys.stdout, sys.stderr = saved
    return Outcome(status, *(stream.buffer.getvalue().decode(errors="surrogateescape") for stream in streams[1:]))


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def found(*paths, **options):
    """Every finding as `rule line:column`."""
    report = gpulint.check(*paths, **options)
    assert report.errors == []
    return [f"{finding.rule} {finding.line}:{finding.column}" for finding in report.findings]


def load_yaml(path):
    return YAML(typ="safe").load(path)
