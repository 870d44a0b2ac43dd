"""Measures what share of faults gpulint catches, by planting one at a time in real scripts.

    python tools/plant_faults.py LIST [--each 40] [--seed 0] [--only WORD] [--misses]

LIST names the scripts, one to a line. Faults are planted in memory, and no script is run or changed. A fault is caught
if it brings one more error or warning from a rule that names its kind. The result is a Markdown table.
"""

import argparse
import difflib
import functools
import os
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

from planting.header_faults import moved_to_bmrc
from planting.kinds import KINDS
from planting.script import Script

import gpulint

MOST_FROM_A_REPOSITORY = 2  # for each kind, as one repository's scripts are much alike


class Fault(NamedTuple):
    path: str
    before: str
    after: str
    site: str | None


@functools.cache
def read(path):
    try:
        return Script(Path(path).read_bytes().decode())
    except UnicodeDecodeError:
        return Script("")


def plant(kind, path, random):
    script = read(path)
    if script.directives and kind.is_on_bmrc:
        script = moved_to_bmrc(script)
    if not (script and script.directives and script.statements):
        return None
    faulty = kind.plant(script, random)
    if not faulty or not script.is_sound:
        return None
    return Fault(path, script.text, faulty, "bmrc" if kind.is_on_bmrc else None)


def sample(kind, paths, size, seed):
    """A script's repository is taken to be its first folder below the one that holds them all."""
    random = Random(f"{seed} {kind.title}")
    root = os.path.commonpath(paths)
    taken = Counter()
    for path in random.sample(paths, len(paths)):
        repository = Path(path).relative_to(root).parts[:1]
        if taken[repository] < MOST_FROM_A_REPOSITORY and (fault := plant(kind, path, random)):
            taken[repository] += 1
            yield fault
        if taken.total() == size:
            return


@functools.cache
def alarms(path, text, site):
    report = gpulint.check(text=text, path=path, site=site)
    return Counter(finding.rule for finding in report.findings if finding.severity != "note")


def is_caught(kind, fault):
    after = alarms(fault.path, fault.after, fault.site)
    fitting = [rule for rule in after if rule in kind.rules.split() or not kind.rules]
    return any(after[rule] > alarms(fault.path, fault.before, fault.site)[rule] for rule in fitting)


def describe(fault):
    changes = difflib.unified_diff(fault.before.split("\n"), fault.after.split("\n"), n=0, lineterm="")
    return "\n    ".join([f"  missed in {fault.path}", *list(changes)[2:12]])


def row(title, planted, caught):
    share = f"{caught / planted:.0%}" if planted else ""
    return f"| {title} | {planted} | {caught} | {share} |"


def measure(kinds, paths, arguments):
    """Prints a row for each kind, and gives the totals."""
    planted = caught = 0
    for kind in kinds:
        faults = list(sample(kind, paths, arguments.each, arguments.seed))
        misses = [fault for fault in faults if not is_caught(kind, fault)]
        print(row(kind.title, len(faults), len(faults) - len(misses)), flush=True)
        if arguments.misses and kind.rules:
            for fault in misses:
                print(describe(fault))
        planted += len(faults)
        caught += len(faults) - len(misses)
    return planted, caught


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("list", type=Path, metavar="LIST")
    parser.add_argument("--each", type=int, default=40, help="the most faults of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", metavar="WORD", help="only the kinds whose titles hold this")
    parser.add_argument("--misses", action="store_true", help="show each edit that a rule should have caught")
    arguments = parser.parse_args()
    paths = sorted(os.path.abspath(line) for line in arguments.list.read_text().splitlines() if line)
    if not paths:
        parser.error(f"{arguments.list} names no script")
    kinds = [kind for kind in KINDS if arguments.only in kind.title]
    print("| Fault | Planted | Caught | Share |\n| --- | ---: | ---: | ---: |")
    planted, caught = measure([kind for kind in kinds if kind.rules], paths, arguments)
    print(row("**Kinds with a rule**", planted, caught))
    more_planted, more_caught = measure([kind for kind in kinds if not kind.rules], paths, arguments)
    print(row("**All kinds**", planted + more_planted, caught + more_caught))


if __name__ == "__main__":
    main()
