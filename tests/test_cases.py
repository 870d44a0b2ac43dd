"""Whole scripts against their whole lists of findings."""

import json

import pytest

from tests.support import FIXTURES, cli, load_yaml, write

CASES = {
    f"{path.stem}/{name}": case
    for path in sorted(FIXTURES.glob("cases/*.yaml"))
    for name, case in load_yaml(path).items()
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case):
    write(case["files"])
    script = next(iter(case["files"]))
    report = json.loads(cli("--format", "json", *case.get("args", ()), script).out)
    assert report["errors"] == []
    assert [f"{item['rule']} {item['line']}:{item['column']}" for item in report["findings"]] == case["findings"]
    assert cli("explain", script).status == 0
