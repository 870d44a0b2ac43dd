"""The quick reading of a command line must give what argparse gives."""

import pytest

from gpulint.cli.arguments import read_plain_check
from gpulint.cli.parser import parse

SWITCHES = ["--no-cache", "--no-ignores", "--fix", "--unsafe-fixes", "--diff", "-v", "--verbose"]


@pytest.mark.parametrize(
    "rest", [[], ["a.sh", "jobs/", "a.sh", ""], *(["a.sh", switch, "b.sh"] for switch in SWITCHES)]
)
def test_agrees_with_argparse(rest):
    assert vars(read_plain_check(["check", *rest])) == vars(parse(["check", *rest]))


@pytest.mark.parametrize("line", ["explain a.sh", "check -", "check --site bmrc", "check --fi", "check -- --fix"])
def test_leaves_other_lines_to_argparse(line):
    assert read_plain_check(line.split()) is None
