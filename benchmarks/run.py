"""Times gpulint beside ShellCheck, and measures its start-up, growth and memory.

    python benchmarks/run.py [FOLDER]

With a folder, the comparison uses the job scripts in it; otherwise 1,000 generated ones. It runs the gpulint that is
installed beside this Python.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scripts import job, oci_script

GPULINT = str(Path(sys.executable).with_name("gpulint"))


def measure(*command):
    """Seconds by the clock, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if command[0] == GPULINT and os.waitstatus_to_exitcode(status) > 1:
        sys.exit(f"gpulint failed on {command[-1]}, so its time would mean nothing")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def write(folder, scripts):
    folder.mkdir()
    for number, text in enumerate(scripts):
        (folder / f"job{number}.sh").write_text(text)
    return folder


def compare(folder):
    files = [path for path in sorted(folder.rglob("*")) if path.is_file() and ".git" not in path.parts]
    scripts = [path for path in files if re.match(rb"(?s)#![^\n]*sh\b.*\n#SBATCH", path.read_bytes()[:8192])]
    commands = {"gpulint --no-cache": (GPULINT, "--no-cache", *scripts), "ShellCheck": ("shellcheck", *scripts)}
    if not shutil.which("shellcheck"):
        print("ShellCheck is not installed, so there is no comparison")
        del commands["ShellCheck"]
    print(f"{len(scripts)} scripts")
    race(commands, rounds=3)


def race(commands, rounds):
    """Prints each command's median time. They take turns, so that a busy spell slows them all."""
    times = [{name: measure(*command)[0] for name, command in commands.items()} for _ in range(rounds)]
    medians = {name: statistics.median(each[name] for each in times) for name in commands}
    first = next(iter(medians))
    for name, seconds in medians.items():
        print(f"{name}: {seconds:.3f} s, {seconds / medians[first]:.1f} times {first}")


def start_up(scratch):
    files = {"job.sh": job(1), "launch.sh": job(1) + "python fit.py\n", "notes.txt": "no job here\n"}
    for name, text in (
        files | {"fit.py": "from torch.utils.data import DataLoader\nDataLoader([], num_workers=16)\n"}
    ).items():
        (scratch / name).write_text(text)
    commands = {"python -c pass": (sys.executable, "-c", "pass")} | {name: (GPULINT, scratch / name) for name in files}
    race(commands, rounds=31)


def growth(scratch):
    sizes = {
        "lines": [write(scratch / f"lines{count}", [job(1, count)]) for count in (2_000, 20_000)],
        "files": [write(scratch / f"files{count}", map(job, range(count))) for count in (1_000, 10_000)],
    }
    for name, folders in sizes.items():
        (small, _), (large, memory) = (measure(GPULINT, folder) for folder in folders)
        print(
            f"ten times the {name}: {small:.1f} s to {large:.1f} s, {large / small:.1f} times as long, {memory:.0f} MB"
        )
    seconds, memory = measure(GPULINT, write(scratch / "oci", [oci_script()]))
    print(f"50,000-line OCI script: {seconds:.1f} s, {memory:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.environ["GPULINT_CACHE_DIR"] = str(scratch / "cache")
        compare(Path(sys.argv[1]) if sys.argv[1:] else write(scratch / "jobs", map(job, range(1000))))
        start_up(scratch)
        growth(scratch)
