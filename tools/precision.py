"""Computes precision from the labelled findings in benchmarks/labels.tsv, which are model-labelled.

    python tools/precision.py
    python tools/precision.py --unlabelled RUN.json --trees FOLDER

The second form prints a row to fill in for each error and warning of a `gpulint check --format json` that has no
label yet. FOLDER holds each repository as OWNER+NAME.

A finding is true if what its message says does happen when the file is used as it is meant to be used. One that cannot
be judged is false. One habit may be repeated in every script of a repository, so there is a second figure, which counts
each rule once in each repository, and as true only if all its findings there are.
"""

from __future__ import annotations

import argparse
import csv
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

LABELS = Path(__file__).resolve().parent.parent / "benchmarks" / "labels.tsv"
SEVERITIES = ("error", "warning")


class Label(NamedTuple):
    set: str
    repository: str
    commit: str
    path: str
    line: str
    rule: str
    severity: str
    verdict: str
    reason: str

    @property
    def finding(self) -> tuple[str, str, str, str]:
        return self.repository, self.path, self.line, self.rule


def read_labels(path: Path) -> list[Label]:
    with path.open(encoding="utf-8", newline="") as file:
        _heading, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    labels = []
    for number, row in enumerate(rows, 2):
        if len(row) != len(Label._fields):
            raise ValueError(f"{path}:{number}: expected {len(Label._fields)} columns, not {len(row)}")
        label = Label(*row)
        if label.severity not in SEVERITIES or label.verdict not in ("true", "false"):
            raise ValueError(f"{path}:{number}: expected error or warning, and then true or false")
        labels.append(label)
    return labels


def table(labels: list[Label]) -> list[str]:
    groups = defaultdict(list)
    for label in labels:
        groups[label.set, label.severity].append(label)
    lines = ["| Set | Severity | True, of all findings | Each rule once a repository |", "| --- | --- | ---: | ---: |"]
    for (name, severity), group in sorted(groups.items()):
        verdicts = [label.verdict == "true" for label in group]
        lines.append(f"| {name} | {severity} | {share(verdicts)} | {share(once_a_repository(group))} |")
    return lines


def once_a_repository(labels: list[Label]) -> list[bool]:
    verdicts = defaultdict(list)
    for label in labels:
        verdicts[label.repository, label.rule].append(label.verdict == "true")
    return [all(group) for group in verdicts.values()]


def share(verdicts: list[bool]) -> str:
    return f"{sum(verdicts)} of {len(verdicts)} ({sum(verdicts) / len(verdicts):.1%})"


def unlabelled(run: Path, trees: Path, labels: list[Label]) -> list[Label]:
    """With the set, the commit and the verdict left empty, and the message in place of a reason."""
    labelled = {label.finding for label in labels}
    rows = []
    for finding in json.loads(run.read_text(encoding="utf-8"))["findings"]:
        if finding["severity"] not in SEVERITIES:
            continue
        folder, *inside = Path(finding["path"]).resolve().relative_to(trees.resolve()).parts
        row = Label(
            set="",
            repository=folder.replace("+", "/", 1),
            commit="",
            path="/".join(inside),
            line=str(finding["line"]),
            rule=finding["rule"],
            severity=finding["severity"],
            verdict="",
            reason=" ".join(finding["message"].split()),
        )
        if row.finding not in labelled:
            rows.append(row)
    return rows


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--labels", type=Path, default=LABELS, metavar="FILE")
    parser.add_argument("--unlabelled", type=Path, metavar="RUN.json")
    parser.add_argument("--trees", type=Path, default=Path(), metavar="FOLDER")
    arguments = parser.parse_args(words)
    try:
        labels = read_labels(arguments.labels)
        if arguments.unlabelled:
            lines = ["\t".join(row) for row in unlabelled(arguments.unlabelled, arguments.trees, labels)]
        else:
            lines = table(labels)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    for line in lines:
        print(line)


if __name__ == "__main__":
    main()
