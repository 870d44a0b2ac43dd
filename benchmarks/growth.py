"""Shows how much longer ten times the input takes, for every front end, with no findings and with one for each job.

    python benchmarks/growth.py [FRONT_END...]

Start-up would hide quadratic work, so it is left out: each check runs in a fork that has already checked a project of
one job, and the time of that project is taken off. The time is the processor's, on one core, and the least of a few.
"""

import contextlib
import gc
import io
import json
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from growth_inputs import INPUTS, Run

from gpulint.cli import main as cli
from gpulint.frontends.registry import front_ends

TARGET = 12
FEWEST_ROUNDS = 2
MOST_ROUNDS = 5  # for a ratio over the target, which is often another program's doing


def gpulint(folder, *words):
    """The seconds that the command takes in this process, and the JSON that it prints."""
    output = io.StringIO()
    start = time.process_time()
    with contextlib.chdir(folder), contextlib.redirect_stdout(output):
        cli.main([*words, "--format", "json", "--site", "bmrc"])
    return time.process_time() - start, json.loads(output.getvalue())


def forked(function, *arguments):
    """Leaves nothing behind that could speed up a later check."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


class Project:
    def __init__(self, kind, count, scratch, *, is_faulty):
        self.kind = kind
        self.count = count
        self.faults = count if is_faulty else 0
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        (self.folder / ".git").mkdir()  # so that no project sees another
        for name, text in kind.files([Run(number, is_faulty) for number in range(count)]).items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def seconds_to_check(self):
        seconds, report = gpulint(self.folder, "check", "--no-cache", self.kind.checked)
        rules = [finding["rule"] for finding in report["findings"]]
        if report["errors"] or rules != [self.kind.fault] * self.faults:
            found = f"{len(rules)} findings of {sorted(set(rules))}, and the errors {report['errors']}"
            sys.exit(f"{self.kind.name}: expected {self.faults} of {self.kind.fault}, but got {found}")
        return seconds

    def count_read(self):
        _, report = gpulint(self.folder, "explain", self.kind.checked)
        read = len(report["jobs"]) + len(report["calls"])
        if read < (self.kind.jobs or self.count):
            sys.exit(f"{self.kind.name}: only {read} of {self.count} jobs or calls were read")
        return read


def both_times(base, project):
    base.seconds_to_check()  # a fork first has to copy the pages that it writes to
    fixed = base.seconds_to_check()
    return fixed, project.seconds_to_check()


def least_times(base, small, large):
    """The sizes take turns, so that a busy spell slows both."""
    fixed = shorter = longer = float("inf")
    for rounds in range(1, MOST_ROUNDS + 1):
        fixed, shorter = map(min, (fixed, shorter), forked(both_times, base, small))
        fixed, longer = map(min, (fixed, longer), forked(both_times, base, large))
        if rounds >= FEWEST_ROUNDS and longer - fixed <= (shorter - fixed) * TARGET:
            break
    return shorter - fixed, longer - fixed


def measure(kind):
    """Prints its row, and gives the greater of its two ratios."""
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GPULINT_CACHE_DIR"] = f"{scratch}/cache"
        for is_faulty in (False, True):
            sizes = (1, 1 + kind.count, 1 + kind.count * 10)
            base, small, large = (Project(kind, size, scratch, is_faulty=is_faulty) for size in sizes)
            base.seconds_to_check()
            times.append(least_times(base, small, large))
            if not is_faulty:  # the findings show that the faulty ones were read
                read = forked(large.count_read)
    cells = [f"{shorter:.3f} s to {longer:.3f} s | {longer / shorter:.1f}" for shorter, longer in times]
    print(f"| {kind.name} | {read} | {' | '.join(cells)} |", flush=True)
    return max(longer / shorter for shorter, longer in times)


def main(wanted):
    names = {kind.front_end for kind in INPUTS}
    missing = {*front_ends(), *wanted} - names
    if missing:
        sys.exit(f"there is no input for {', '.join(sorted(missing))}; there is for {', '.join(sorted(names))}")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # gpulint then starts no workers
    gc.set_threshold(100_000, 100, 100)  # as the command does
    print("| Input | Jobs or calls read | Clean | Ratio | A finding each | Ratio |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    kinds = [kind for kind in INPUTS if not wanted or kind.front_end in wanted]
    over = [kind.name for kind in kinds if forked(measure, kind) > TARGET]
    if over:
        sys.exit(f"over {TARGET} times: {'; '.join(over)}")


if __name__ == "__main__":
    main(sys.argv[1:])
