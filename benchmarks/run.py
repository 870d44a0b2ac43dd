"""Times gpulint beside ShellCheck, and beside a bare start of Python.

    python benchmarks/run.py [LIST]

LIST is a file with the path of a job script on each line; without one, 1,000 scripts are generated. It runs the gpulint
that is installed beside this Python.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from scripts import ORDINARY_JOB, job

GPULINT = str(Path(sys.executable).with_name("gpulint"))
PYTHON_START = {"python -c pass": (sys.executable, "-c", "pass")}
TRAINER = "from torch.utils.data import DataLoader\nDataLoader([], num_workers={workers})\n"


class Cost(NamedTuple):
    seconds: float  # by the clock
    cpu_seconds: float  # of all its processes


def measure(*command):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if command[0] == GPULINT and os.waitstatus_to_exitcode(status) > 1:
        sys.exit(f"gpulint failed on {command[-1]}, so its time would mean nothing")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)


def race(commands, rounds):
    """Each command's median cost. They take turns, so that a busy spell slows them all."""
    costs = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            costs[name].append(measure(*command))
    return {name: Cost(*map(statistics.median, zip(*each, strict=True))) for name, each in costs.items()}


def in_python_starts(commands):
    costs = race(PYTHON_START | commands, rounds=101)
    start = costs["python -c pass"].seconds
    for name, cost in costs.items():
        print(f"{name}: {cost.seconds * 1000:.0f} ms, {cost.seconds / start:.1f} Python starts")


def beside_shellcheck(in_place, alone):
    """In its place, gpulint also reads what a script runs and what submits it. ShellCheck reads the script alone."""
    commands = {
        "ShellCheck": ("shellcheck", *in_place),
        "alone, --no-cache": (GPULINT, "--no-cache", *alone),
        "in place, --no-cache": (GPULINT, "--no-cache", *in_place),
        "alone, second run": (GPULINT, *alone),
        "in place, second run": (GPULINT, *in_place),
    }
    for scripts in (alone, in_place):
        measure(GPULINT, *scripts)  # fills the cache
    costs = race(commands, rounds=3)
    print(f"{len(in_place)} scripts")
    for name, cost in costs.items():
        ratio = costs["ShellCheck"].seconds / cost.seconds
        print(f"{name}: {cost.seconds:.2f} s ({cost.cpu_seconds:.2f} s of CPU), {ratio:.1f} times as fast")


def each_in_its_own_folder(scripts, folder):
    copies = []
    for number, script in enumerate(scripts):
        (folder / str(number)).mkdir(parents=True)
        copies.append(shutil.copy2(script, folder / str(number)))
    return copies


def generated_scripts(folder):
    folder.mkdir()
    scripts = [folder / f"job{number}.sh" for number in range(1000)]
    for number, script in enumerate(scripts):
        script.write_text(job(number))
    return scripts


def start_up(folder):
    files = {
        "ordinary.sh": ORDINARY_JOB,
        "train.py": TRAINER.format(workers=8),
        "with-a-site.sh": job(1),
        "with-a-finding.sh": ORDINARY_JOB.replace("32G", "32"),
        "with-a-finding-in-python.sh": ORDINARY_JOB.replace("train.py", "greedy.py"),
        "greedy.py": TRAINER.format(workers=32),
    }
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    in_python_starts({name: (GPULINT, "--no-cache", folder / name) for name in files if name.endswith(".sh")})


if __name__ == "__main__":
    if not shutil.which("shellcheck"):
        sys.exit("ShellCheck is not installed, so there is nothing to compare with")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.environ["GPULINT_CACHE_DIR"] = str(scratch / "cache")
        start_up(scratch / "one")
        if sys.argv[1:]:
            listed = Path(sys.argv[1]).read_text().splitlines()
        else:
            listed = generated_scripts(scratch / "generated")
        beside_shellcheck(listed, each_in_its_own_folder(listed, scratch / "alone"))
