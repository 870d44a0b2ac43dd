"""What the real sbatch did with each script, replayed without Slurm."""

import json

import pytest

from tests.support import FIXTURES, cli, load_yaml, write


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    for cluster in (FIXTURES / "clusters").iterdir():
        (folder / f"{cluster.name}.yaml").write_text(cli("sites", "import", "--from", cluster).out)
    return folder


@pytest.mark.parametrize("verdict", load_yaml(FIXTURES / "sbatch-verdicts.yaml"))
def test_agrees_with_sbatch(verdict, sites, monkeypatch):
    write({"job.sh": verdict["script"]})
    for name, value in verdict.get("env", {}).items():
        monkeypatch.setenv(name, value)
    options = ["--format", "json", "--site", sites / f"{verdict['cluster']}.yaml", *verdict["args"], "job.sh"]
    report = json.loads(cli("check", *options).out)
    assert report["errors"] == []
    if verdict["refused"]:
        assert "error" in [finding["severity"] for finding in report["findings"]]
    else:
        assert [finding for finding in report["findings"] if finding["effect"] == "rejected"] == []
    if "job" in verdict:
        job = json.loads(cli("explain", *options).out)["jobs"][0]
        assert {field: job[field] for field in verdict["job"]} == verdict["job"]
