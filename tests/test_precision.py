import json

import pytest

from tools import precision


def labels_file(folder, *rows):
    path = folder / "labels.tsv"
    lines = ["\t".join(precision.Label._fields), *(row.replace(" ", "\t") for row in rows)]
    path.write_text("\n".join(lines) + "\n")
    return str(path)


def test_a_rule_counts_once_in_a_repository_and_only_if_always_true(tmp_path, capsys):
    labels = labels_file(
        tmp_path,
        "one ann/fit c0 a.sh 2 invalid-value error true why",
        "one ann/fit c0 b.sh 2 invalid-value error true why",
        "one ann/fit c0 c.sh 2 invalid-value error false why",
        "one bob/sim c1 a.sh 2 invalid-value error true why",
        "one bob/sim c1 a.sh 3 gpu-unused warning false why",
    )
    precision.main(["--labels", labels])
    assert capsys.readouterr().out.splitlines()[2:] == [
        "| one | error | 3 of 4 (75.0%) | 1 of 2 (50.0%) |",
        "| one | warning | 0 of 1 (0.0%) | 0 of 1 (0.0%) |",
    ]


def test_findings_without_a_label_are_listed(tmp_path, capsys):
    labels = labels_file(tmp_path, "one ann/fit c0 jobs/a.sh 2 invalid-value error true why")
    labelled = {"path": str(tmp_path / "ann+fit/jobs/a.sh"), "line": 2, "rule": "invalid-value", "severity": "error"}
    findings = [labelled, labelled | {"line": 3, "message": "refused"}, labelled | {"line": 4, "severity": "note"}]
    (tmp_path / "run.json").write_text(json.dumps({"findings": [{"message": ""} | found for found in findings]}))
    precision.main(["--labels", labels, "--unlabelled", str(tmp_path / "run.json"), "--trees", str(tmp_path)])
    assert capsys.readouterr().out == "\tann/fit\t\tjobs/a.sh\t3\tinvalid-value\terror\t\trefused\n"


@pytest.mark.parametrize("row", ["one ann/fit c0 a.sh 2 invalid-value error maybe why", "one ann/fit"])
def test_a_faulty_row_is_named(tmp_path, capsys, row):
    with pytest.raises(SystemExit):
        precision.main(["--labels", labels_file(tmp_path, row)])
    assert "labels.tsv:2: expected" in capsys.readouterr().err


def test_every_labelled_repository_is_listed_as_used():
    used = set(precision.LABELS.with_name("repositories.txt").read_text().splitlines())
    labelled = {label.repository for label in precision.read_labels(precision.LABELS)}
    assert labelled
    assert labelled <= used
