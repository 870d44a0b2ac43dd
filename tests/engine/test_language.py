import pytest

from gpulint.base.values import Unknown
from gpulint.engine.interpreter import compile_code
from gpulint.engine.type_checker import check_expression
from gpulint.engine.types import BOOL, NUMBER, Type
from tests.support import cli, found, write

UNKNOWN = Unknown("for the test")
TYPES = {"u": BOOL, "n": NUMBER, "unset": NUMBER, "some": Type("list", NUMBER), "hidden": Type("list", NUMBER)}
VALUES = {"u": UNKNOWN, "n": UNKNOWN, "unset": None, "some": [1, UNKNOWN], "hidden": UNKNOWN}
RULE = "id: mine\nseverity: error\nsummary: Mine.\nfor: {{job: jobs}}\nwhen:\n  - {}\nmessage: found\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("u and False", False), ("u and True", UNKNOWN), ("u or True", True), ("u or False", UNKNOWN),
        ("not u", UNKNOWN),
        ("n > 1", UNKNOWN), ("n is None", UNKNOWN), ("known(n) is None", True), ("1 < 2 < 2", False),
        ("unset > 1", False), ("unset <= 1", False), ("unset + 1", None), ("unset or 3", 3), ("1 / 0", None),
        ("any(x == 1 for x in some)", True), ("any(x == 2 for x in some)", UNKNOWN),
        ("all(x == 2 for x in some)", False),
        ("all(x for x in [])", True), ("any(x == 1 for x in hidden)", UNKNOWN),
        (r"matches('a pip', '\bpip\b')", True), (r"matches('aa', r'(a)\1')", True), (r"'\\b' == '\b'", True),
        ("2 in some", UNKNOWN), ("1 in some", True),
        ("hours(2) + minutes(5) == minutes(125)", True), ("version('2.10') > version('2.9')", True),
    ],
)  # fmt: skip
def test_three_valued_logic(text, expected):
    assert compile_code(check_expression(text, TYPES)[0])(dict(VALUES)) == expected


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("job.tmie > hours(1)", "`job` has no fact `tmie`; did you mean `time`?"),
        ("job.time > 60", "cannot compare duration and number; give a unit, as in minutes(60) or hours(1)"),
        ("job.__class__", "`job` has no fact `__class__`"),
        ("open('x')", "unknown function `open`"),
        ("job.name.upper()", "`job.name.upper()` is not part of the rule language"),
        ("matches(job.name, '(')", "not a valid regular expression"),
        ("job.gpus >", "not a valid expression"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_line(condition, cause):
    write({"rules/mine.yaml": RULE.format(condition)})
    outcome = cli("--rules", "rules")
    assert outcome.status == 2
    assert outcome.err.startswith(f"gpulint: rules/mine.yaml:6: {cause}")


def test_examples_are_read_with_the_tables_of_the_project():
    example = "examples:\n  - bad: run-with-licence --server a salloc --gpus 5\n"
    write({"rules/mine.yaml": RULE.format("job.gpus > 4") + example})
    assert cli("test", "rules").status == 1
    write({".gpulint.yaml": "tables: [tables]\n", "tables/wrappers.yaml": "run-with-licence: {values: [--server]}\n"})
    assert cli("test", "rules") == (0, "1 passed, 0 failed\n", "")


def test_own_rules_run_and_their_failing_examples_are_shown():
    write(
        {
            "rules/mine.yaml": RULE.format("job.gpus > 4")
            + "examples:\n  - bad: salloc --gpus 5\n  - bad: salloc --gpus 4\n"
        }
    )
    assert found(text="salloc --gpus 5", rules=["rules"]) == ["mine 1:1"]
    assert cli("test", "rules") == (
        1,
        "rules/mine.yaml:10: mine: it does not fire on the bad example\n1 passed, 1 failed\n",
        "",
    )
