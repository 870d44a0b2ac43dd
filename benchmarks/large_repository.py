"""Times gpulint on a repository of 20,000 files with ten jobs in it, beside a Python that only reads them.

    python benchmarks/large_repository.py [FOLDER]

The repository is made in the folder, and kept, if one is named. It runs the gpulint that is installed beside this
Python.
"""

import json
import random
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from run import GPULINT, race
from scripts import job

FILES = 20_000
JOBS = 10
FILES_PER_FOLDER = 12
# Each ending's share of the files, and their median size in bytes.
MIX = {
    ".py": (35, 4000),
    ".c": (15, 6000),
    ".md": (10, 2500),
    ".json": (12, 1500),
    ".yaml": (10, 700),
    ".sh": (3, 800),
    ".txt": (5, 1000),
    ".png": (8, 20_000),
    ".npy": (2, 40_000),
}
LINES = {
    ".c": "static int step_{n}(struct grid *grid) {{ return grid->cells[{n}] * grid->scale; }}\n",
    ".md": "Section {n} explains how to prepare the inputs, and what each column of the results means.\n",
    ".json": '{{"id": {n}, "name": "sample-{n}", "weight": 0.{n}}},\n',
    ".yaml": "layer_{n}:\n  width: {n}\n  dropout: 0.1\n",
    ".sh": 'python prepare.py --part {n} --out "$OUT/part-{n}"\n',
    ".txt": "sample-{n}\ttrain\n",
}
STARTS = {".sh": "#!/bin/bash\n", ".json": "[\n"}
READ_ALL = """
import os, sys
for folder, folders, names in os.walk(sys.argv[1]):
    folders[:] = [name for name in folders if name != ".git"]
    for name in names:
        with open(os.path.join(folder, name), "rb") as file:
            file.read()
"""


def python_sources():
    """Real code, since a search for words is slower in that than in one repeated line."""
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return b"".join(path.read_bytes() for path in paths)


def content(ending, chance, python):
    size = min(int(MIX[ending][1] * chance.lognormvariate(0, 1)), 2**20)
    if ending == ".py":
        start = chance.randrange(len(python) - size)
        return python[start : start + size]
    if ending not in LINES:
        return b"\x89\0" + chance.randbytes(size)
    line = LINES[ending]
    lines = [line.format(n=chance.randrange(1000)) for _ in range(size // len(line) + 1)]
    return (STARTS.get(ending, "") + "".join(lines)).encode()


def make_repository(top):
    chance = random.Random(0)
    python = python_sources()
    endings = chance.choices(list(MIX), [share for share, _ in MIX.values()], k=FILES - JOBS)
    files = {f"jobs/job{number}.sh": job(number).encode() for number in range(JOBS)}
    for number, ending in enumerate(endings):
        folder = number // FILES_PER_FOLDER
        name = f"part{folder // 100}/module{folder // 10}/unit{folder}/file{number}{ending}"
        files[name] = content(ending, chance, python)
    for name, data in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(data)
    subprocess.run(["git", "init", "--quiet"], cwd=top, check=True)
    # Listed in the index, as in a clone, without the time that storing their content would take.
    names = "\n".join(files)
    subprocess.run(
        ["git", "update-index", "--add", "--info-only", "--stdin"], cwd=top, input=names, text=True, check=True
    )


def compare(top):
    if not top.exists():
        make_repository(top)
    checked = subprocess.run([GPULINT, "--no-cache", "--format", "json", top], capture_output=True)
    if json.loads(checked.stdout)["jobs"] != JOBS:
        sys.exit(f"gpulint did not find {JOBS} jobs, so its time would mean nothing")
    commands = {"reading": (sys.executable, "-c", READ_ALL, top), "gpulint --no-cache": (GPULINT, "--no-cache", top)}
    costs = race(commands, rounds=15)
    for name, cost in costs.items():
        ratio = cost.seconds / costs["reading"].seconds
        print(f"{name}: {cost.seconds:.2f} s ({cost.cpu_seconds:.2f} s of CPU), {ratio:.1f} times the reading")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        compare(Path(sys.argv[1]) if sys.argv[1:] else Path(temporary, "repository"))
