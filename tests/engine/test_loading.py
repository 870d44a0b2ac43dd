import gpulint
from gpulint.engine import loading
from gpulint.engine.loading import load_rules
from gpulint.workspace.workspace import Workspace
from tests.support import found, write

RULE = "id: mine\nseverity: error\nsummary: Mine.\nfor: {job: jobs}\nmessage: found\n"


def test_a_case_has_its_own_severity():
    write({"rules/mine.yaml": RULE + "cases: [{when: job.gpus > 4}, {when: job.gpus > 2, severity: note}]\n"})
    report = gpulint.check(text="salloc --gpus 3\nsalloc --gpus 5\n", rules=["rules"])
    assert [(finding.line, finding.severity) for finding in report.findings] == [(1, "note"), (2, "error")]


def test_a_rule_that_needs_a_site_runs_only_with_one():
    write({"rules/mine.yaml": RULE + "needs-site: true\n"})
    assert found(text="salloc -t 10", rules=["rules"]) == []
    assert found(text="salloc -t 10", rules=["rules"], site="phoebe") == ["mine 1:1"]


def test_a_new_folder_is_a_group(monkeypatch):
    write({f"rules/{folder}/x.yaml": "" for folder in ("tables", "sites", "slurm", "zebra", "apple")})
    monkeypatch.setattr(loading, "RULES_FOLDER", "rules")
    assert loading.groups() == ["slurm", "policy", "workload", "oci", "apple", "zebra"]


def test_an_unsaved_rule_file_is_listed_and_noted():
    write({"rules/README": ""})
    workspace = Workspace()
    with workspace.noting() as stamps:
        assert "mine" not in load_rules(["rules"], workspace)
    workspace.set_buffer("rules/mine.yaml", RULE.encode())
    assert "mine" in load_rules(["rules"], workspace)
    assert "rules" in dict(stamps.items())
