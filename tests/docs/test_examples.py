"""Each example in the manual does what the manual says."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from gpulint.checking.options import FORMATS
from tests.docs.manual import BLOCKS, PAGES, example, files_for, set_up_login_node, shell
from tests.docs.transcripts import TRANSCRIPTS, replayed
from tests.support import CPU_JOB_ON_GPU_ACCOUNT, ROOT, cli, found, load_yaml, write

MAY_GO_UNTESTED = ("", "text", "elisp", "vim", "groovy")  # diagrams, and snippets for programs that the tests lack
GPU_JOB = "#!/bin/bash\n#SBATCH --gres gpu:1\n"


def test_every_example_has_a_test():
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    texts = {example(page, start) for page, start in re.findall(r'\bexample\("(.+?)", "(.+?)"\)', tests)}
    for transcript in TRANSCRIPTS:
        texts.update(block.text for block in [transcript, *files_for(transcript)])
    untested = [block for block in BLOCKS if block.text not in texts]
    assert [block for block in untested if block.language not in MAY_GO_UNTESTED] == []
    assert [block for block in untested if re.search(r"(?m)^ *(\$|gpulint) ", block.text)] == []


@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=lambda block: block.text.splitlines()[0])
def test_transcript(transcript, warm_cache):
    assert transcript.text.startswith("$ ")
    assert replayed(transcript) == transcript.text, "run `python -m tests.docs.transcripts`, and read the difference"


def test_the_alias_stops_a_faulty_job(warm_cache):
    set_up_login_node()
    alias, _ = example("usage.md", "alias sbatch").splitlines()
    status, output = shell(f"shopt -s expand_aliases\n{alias}\nsbatch examples/align.sh")
    assert (status, output.splitlines()[-1].partition(".")[0]) == (1, "gpulint: not submitted")


def test_the_snakemake_example_is_explained(warm_cache):
    set_up_login_node()
    status, output = shell("gpulint explain examples/snakemake")
    assert (status, re.findall(r"(?m)^\S+ rule (\w+)", output)) == (0, ["trim", "align", "embed"])


def test_the_comment_with_options():
    job = "#!/bin/bash\n#SBATCH --partition gpu_a100_80gb\n"
    assert found(text=job) == ["gpu-partition-without-gpu 2:21"]
    write({"job.sh": job + example("usage.md", "# gpulint: sbatch")})
    assert cli("job.sh").out.startswith("no findings in 1 file")


def test_the_config():
    write({"lab-rules/.keep": "", ".gpulint.yaml": example("usage.md", "# .gpulint.yaml")})
    assert found(text="#!/bin/bash\n#SBATCH -p gpu_interactive --gres gpu:1") == [
        "batch-job-on-interactive-partition 2:12",
        "gpu-type-unpinned 2:35",
    ]


def test_the_ignore_comments():
    header = "#!/bin/bash\n#SBATCH -A gpu_kir.prj -p gpu_a100_80gb -t 60\n#SBATCH -t 120\n"
    write({"job.sh": header + example("usage.md", "# gpulint: ignore")})
    assert cli("job.sh").out.startswith("no findings in 1 file")
    shown = re.findall(r"\[(.+?)\]", cli("--no-ignores", "--format", "concise", "job.sh").out)
    assert sorted(shown) == ["duplicate-option", "qos-would-boost", "restricted-option"]


def test_the_github_workflow_gives_inputs_that_the_action_has():
    *_, step = load_yaml(example("ci.md", "on: "))["jobs"]["gpulint"]["steps"]
    assert step["with"].keys() < load_yaml(ROOT / "action.yml")["inputs"].keys()


def test_the_gitlab_job_writes_its_report():
    set_up_login_node()
    job = load_yaml(example("ci.md", "gpulint:"))["gpulint"]
    assert shell(job["script"][-1]) == (1, "")
    report = json.loads(Path(job["artifacts"]["reports"]["codequality"]).read_text())
    assert report[0]["location"]["path"] == "examples/align.sh"


def test_the_table_of_formats():
    cells = re.findall(r"(?m)^\| (`\w+`(?:, `\w+`)*) \|", PAGES["ci.md"].partition("## JSON")[0])
    assert sorted(re.findall(r"\w+", " ".join(cells))) == sorted(FORMATS)


def test_the_table_of_json_fields():
    paths = [ROOT / "examples" / name for name in ("align.sh", "grow-cluster.sh")]
    check, explain = (json.loads(cli(command, "--format", "json", *paths).out) for command in ("check", "explain"))
    outputs = [check, check["findings"][0], explain, explain["jobs"][0], explain["calls"][0]]
    rows = re.findall(r"(?m)^\|.*\| (`.*`) \|$", PAGES["ci.md"].partition("## JSON")[2])
    assert [sorted(re.findall(r"\w+", row)) for row in rows] == [sorted(output) for output in outputs]


def test_the_python_api(capsys):
    write({"examples/align.sh": CPU_JOB_ON_GPU_ACCOUNT})
    exec(example("ci.md", "import gpulint"), {})
    assert capsys.readouterr().out == "examples/align.sh 2 gpu-account-on-cpu-job\n"


def test_the_two_ways_to_import_a_cluster_agree():
    set_up_login_node()
    write({"jobs/big.sh": "salloc -p rocky10 --gres gpu:9\n"})
    status, output = shell(example("sites.md", "gpulint sites import"))
    assert (status, re.findall(r"error\[(.+?)\]", output)) == (1, ["gpus-over-node"])
    live = Path("cluster.yaml").read_text()
    assert shell(example("sites.md", "mkdir saved")) == (0, "")
    assert Path("cluster.yaml").read_text() == live


def test_the_admins_site_and_policy_reach_every_user(project, monkeypatch):
    set_up_login_node()
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(project / "xdg"))
    assert shell(example("admins.md", "mkdir -p").replace("/etc/xdg", "xdg")) == (0, "")
    job = b"salloc -p rocky10 --gres gpu:9 --mem 64\n"
    assert verdicts(job) == [("gpus-over-node", "error", None), ("memory-without-unit", "warning", None)]
    files = {"policy.yaml": example("admins.md", "# policy.yaml"), "config.yaml": "site: policy.yaml"}
    write({f"xdg/gpulint/{name}": text for name, text in (files | {"rules/.keep": "", "tables/.keep": ""}).items()})
    assert verdicts(job) == [
        ("gpus-over-node", "error", "https://example.org/gpus#gpus-over-node"),
        ("memory-without-unit", "error", None),
    ]


def verdicts(job):
    findings = json.loads(cli("--format", "json", "-", stdin=job).out)["findings"]
    return [(finding["rule"], finding["severity"], finding["url"]) for finding in findings]


def test_the_fix_in_a_rule():
    rule = example("writing-rules.md", "# lab-rules/big-job") + example("writing-rules.md", "fix:")
    write({"lab-rules/mail.yaml": rule, "job.sh": "#!/bin/bash\n#SBATCH --gres=gpu:8\n"})
    assert cli("--rules", "lab-rules", "--unsafe-fixes", "job.sh").status == 0
    assert Path("job.sh").read_text() == "#!/bin/bash\n#SBATCH --gres=gpu:8\n#SBATCH --mail-user=lab@example.org\n"


def test_the_tables():
    jobs = [
        GPU_JOB + "run-with-licence --server a segment run\n",
        GPU_JOB + "segment run --device cuda:1\n",
        "#!/bin/bash\n#SBATCH -A gpu_kir.prj -p gpu_v100_16gb --gres gpu:1\n/apps/segment-3.1/bin/segment run --cuda\n",
    ]
    assert [found(text=job) for job in jobs] == [[], [], []]
    write(
        {
            ".gpulint.yaml": "tables: [lab-tables]",
            "lab-tables/wrappers.yaml": example("writing-rules.md", "# lab-tables/wrappers.yaml"),
            "lab-tables/programs.yaml": example("writing-rules.md", "# lab-tables/programs.yaml"),
            "lab-tables/builds.yaml": example("writing-rules.md", "# lab-tables/builds.yaml"),
        }
    )
    assert [found(text=job) for job in jobs] == [
        ["gpu-unused 2:16"],
        ["device-index-out-of-range 3:13"],
        ["gpu-build-unsupported 3:1"],
    ]


def test_a_target_size_lets_a_cluster_start_small():
    shutil.copytree(ROOT / "examples" / "terraform", ".", dirs_exist_ok=True)
    before = found(".")
    main = Path("main.tf").read_text()
    write({"main.tf": re.sub(r"size += var.first_hosts\n", example("oci.md", "size = 2"), main, count=1)})
    assert [finding.split()[0] for finding in before] == ["oci-size-as-increment", "oci-create-undersized"]
    assert [finding.split()[0] for finding in found(".")] == ["oci-size-as-increment"]


def test_the_step_that_checks_a_plan():
    set_up_login_node()
    status, output = shell(example("oci.md", "set -o pipefail"))
    assert status == 1
    assert "error[oci-size-exceeds-fabric]" in output


def test_the_extension_has_the_script_that_builds_it():
    folder, script = re.fullmatch(r"cd (\S+) && npm install && npm run (\S+)\n", example("editors.md", "cd ")).groups()
    assert "gpulint.vsix" in json.loads((ROOT / folder / "package.json").read_text())["scripts"][script]


def test_the_settings_for_helix_start_the_server():
    server = tomllib.loads(example("editors.md", "# ~/.config/helix"))["language-server"]["gpulint"]
    set_up_login_node()
    _, output = shell(" ".join([server["command"], *server["args"], "--help"]))
    assert "be a language server" in output
