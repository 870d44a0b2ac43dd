import re
import shutil
from pathlib import Path

import pytest

import gpulint
from tests.sites import limits_in_slurm
from tests.support import FIXTURES, cli, found, load_yaml, write

CLUSTERS = FIXTURES / "clusters"
GPU_JOB = "-A gpu_kir.prj -p gpu_a100_80gb"
SPANK_COMMENT = "# Slurm does not show the options that SPANK plugins add: list any under `plugin-options`."


@pytest.fixture(autouse=True)
def saved(project):
    shutil.copytree(CLUSTERS / "bmrc-22.05", "saved")


def edit(name, pattern, replacement):
    path = Path("saved", name)
    text, count = re.subn(pattern, replacement, path.read_text(), flags=re.MULTILINE)
    assert count
    path.write_text(text)


def set_cell(name, row_start, column, value):
    path = Path("saved", name)
    heading, *rows = [line.split("|") for line in path.read_text().splitlines()]
    (row,) = [row for row in rows if "|".join(row).startswith(row_start)]
    row[heading.index(column)] = value
    path.write_text("".join("|".join(cells) + "\n" for cells in (heading, *rows)))


def imported():
    outcome = cli("sites", "import", "--from", "saved")
    assert outcome.status == 0
    write({"site.yaml": outcome.out})
    return outcome


def rules_for(options):
    report = gpulint.check(text=f"#!/bin/bash\n#SBATCH {options}\nsrun ./run\n", site="site.yaml")
    assert (report.errors, report.files) == ([], 1)
    return [finding.rule for finding in report.findings if finding.severity != "note"]


def test_the_limits_agree_with_the_recorded_verdicts_of_sbatch():
    write({"site.yaml": cli("sites", "import", "--from", limits_in_slurm.FOLDER).out})
    verdicts = load_yaml(limits_in_slurm.VERDICTS)
    assert list(verdicts) == limits_in_slurm.JOBS
    called_rejected = set()
    for options in verdicts:
        findings = gpulint.check(text=limits_in_slurm.script_for(options), site="site.yaml").findings
        if any(finding.effect == "rejected" for finding in findings):
            called_rejected.add(options)
    refused = {options for options, verdict in verdicts.items() if verdict != "accepted"}
    assert called_rejected - refused == set()
    # Each of these might fit once it is placed, so gpulint does not call it certain.
    assert refused - called_rejected == {
        "-p big -N 2-3",
        "-p cpu -q minnodes -N 1-2",
        "-p cpu -q minnodes -n 100",
        "-p cpu -q minmem -n 2 --mem 32G",
        "-p gpu -q mincpus --gres gpu:2 --cpus-per-gpu 8",
        "-p cpu,capped -q mem --mem 64G",
    }


def test_a_whole_import_leaves_nothing_out():
    outcome = imported()
    assert outcome.err == ""
    assert [line for line in outcome.out.splitlines() if line.startswith("#")] == [SPANK_COMMENT]
    assert "daemon" not in outcome.out


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "options", "rule"),
    [
        ("partitions.txt", "OverSubscribe=NO", "OverSubscribe=EXCLUSIVE", "--gres gpu:1", "whole-node-unused"),
        ("partitions.txt", "ExclusiveUser=NO", "Exclusive=NODE", "--gres gpu:1", "whole-node-unused"),
        ("config.txt", "cons_tres", "linear", "--gres gpu:1", "whole-node-unused"),
        ("config.txt", r"\Z", "JobSubmitPlugins = require_timelimit\n", "--gres gpu:1", "option-required"),
        ("config.txt", r"MaxMemPerNode.*", "MaxMemPerNode = 200000", "--gres gpu:1 --mem 200G", "memory-over-node"),
        (
            "config.txt",
            r"\Z",
            "SchedulerParameters = bf_continue,max_array_tasks=50\n",
            "--gres gpu:1 -a 1-51",
            "invalid-value",
        ),
    ],
)
def test_a_setting_is_carried(name, pattern, replacement, options, rule):
    imported()
    assert rules_for(f"{GPU_JOB} {options}") == []
    edit(name, pattern, replacement)
    assert imported().err == ""
    assert rules_for(f"{GPU_JOB} {options}") == [rule]


def test_other_gres_keep_their_counts():
    edit("config.txt", "= gpu$", "= gpu,shard,tmp")
    edit("nodes.txt", "(Gres=gpu:a100-pcie-80gb:4)", r"\1(S:0-1),shard:a100:16(S:0,1),tmp:no_consume:2G")
    imported()
    assert rules_for(f"{GPU_JOB} --gres gpu:1,tmp:2G") == []
    assert rules_for(f"{GPU_JOB} --gres gpu:1,tmp:3G") == ["constraint-unsatisfiable"]
    assert rules_for(f"{GPU_JOB} --gres shard:16") == []
    assert rules_for(f"{GPU_JOB} --gres shard:99") == ["constraint-unsatisfiable"]


@pytest.mark.parametrize("row", ["bmrc|kir.prj||", "bmrc|kir.prj|daemon"])
def test_a_limit_that_every_user_of_an_account_has_is_carried(row):
    set_cell("associations.txt", row, "MaxSubmit", "10")
    assert imported().err == ""
    assert rules_for("-A kir.prj --array 1-10") == []
    assert rules_for("-A kir.prj --array 1-50") == ["size-over-cap"]


def test_a_limit_of_zero_is_a_limit():
    set_cell("associations.txt", "bmrc|kir.prj||", "GrpSubmit", "0")
    set_cell("qos.txt", "gpu_bmrc_4hr", "MaxTRES", "gres/gpu=0")
    imported()
    assert rules_for("-A kir.prj") == ["size-over-cap"]
    assert rules_for(f"{GPU_JOB} --gres gpu:1 -q gpu_bmrc_4hr") == ["gpus-over-cap"]


def test_a_limit_of_one_user_binds_no_other():
    edit("associations.txt", r"^(bmrc\|kir.prj\|)daemon(.*)", r"\g<0>\n\1alice\2")
    set_cell("associations.txt", "bmrc|kir.prj|alice", "MaxSubmit", "10")
    outcome = imported()
    assert outcome.err == "gpulint: left out: account kir.prj: limits of single users\n"
    assert "alice" not in outcome.out
    assert rules_for("-A kir.prj --array 1-50") == []


def test_what_a_site_file_cannot_say_is_named_on_standard_error_and_in_the_file():
    set_cell("qos.txt", "normal", "MaxTRESMins", "cpu=6000,gres/gpu=240")
    set_cell("qos.txt", "normal", "MaxJobsPU", "5")
    set_cell("qos.txt", "gpu_bmrc_4hr", "Flags", "Relative")
    set_cell("qos.txt", "gpu_bmrc_4hr", "MaxTRES", "cpu=10")
    edit("partitions.txt", r"(=long) AllowGroups=ALL(.*)MaxMemPerNode=\S+", r"\1 AllowGroups=bob\2MaxMemPerCPU=4096")
    left_out = [
        "QOS normal: MaxTRESMins cpu=6000, MaxJobsPU=5",
        "QOS gpu_bmrc_4hr: MaxTRES cpu=10",
        "partition long: MaxMemPerCPU=4096, AllowGroups",
    ]
    outcome = imported()
    assert outcome.err.splitlines() == [f"gpulint: left out: {line}" for line in left_out]
    assert outcome.out.splitlines()[:3] == [f"# Left out: {line}" for line in left_out]


def test_a_submit_plugin_may_move_a_job_that_names_no_partition():
    imported()
    assert rules_for("-A gpu_kir.prj --gres gpu:1") == ["gpu-on-cpu-partition"]
    edit("config.txt", r"\Z", "JobSubmitPlugins = lua\n")
    assert "JobSubmitPlugins=lua: it may refuse, change or move any job" in imported().err
    assert rules_for("-A gpu_kir.prj --gres gpu:1") == []


@pytest.mark.parametrize(
    ("name", "pattern", "complaint"),
    [
        ("partitions.txt", r"^PartitionName=gpu_v100_32gb[\s\S]*", "lacks the partition gpu_a100_40gb and 7 more"),
        ("partitions.txt", r" Nodes=.*\n\Z", "cut short: the record of long has no Nodes"),
        ("partitions.txt", r" JobDefaults=.*\n\Z", "cut short: the record of long has no MaxMemPer"),
        ("nodes.txt", r"^NodeName=compgh019[\s\S]*", "lacks compgh[019-020] of the partition gpu_gh200_144gb"),
        ("nodes.txt", r"0 AllocMem=.*\n\Z", "cut short: the record of compgh020 has no State"),
        ("qos.txt", r"^gpu_bmrc_4hr[\s\S]*", "lacks the QOS gpu_bmrc_24hr and 1 more"),
        ("qos.txt", r"^interactive.*\n", "lacks the QOS interactive"),
        ("qos.txt", r"gres/gpu=1.*\n", "cut short: line 5 has 20 of the 26 columns"),
        ("associations.txt", r"r.prj\|daemon.*\n\Z", "cut short: line 7 has 2 of the 20 columns"),
    ],
)
def test_output_that_is_cut_short_is_refused(name, pattern, complaint):
    edit(name, pattern, "")
    outcome = cli("sites", "import", "--from", "saved")
    assert (outcome.status, outcome.out) == (2, "")
    assert re.match(rf"gpulint: saved/{name}:? {re.escape(complaint)}", outcome.err)


def test_the_nodes_of_another_cluster_are_refused():
    shutil.copy(CLUSTERS / "phoebe-22.05" / "nodes.txt", "saved")
    outcome = cli("sites", "import", "--from", "saved")
    assert (outcome.status, outcome.out) == (2, "")
    assert "not from the same cluster" in outcome.err


@pytest.mark.parametrize(
    ("name", "text", "said", "list_name"),
    [
        (
            "qos.txt",
            "sacctmgr: error: Connection refused\n",
            "but it says `sacctmgr: error: Connection refused`",
            "qos",
        ),
        (
            "associations.txt",
            (CLUSTERS / "phoebe-22.05" / "associations.txt").read_text(),
            "nothing in saved/associations.txt is known to be of the cluster bmrc",
            "accounts",
        ),
        ("associations.txt", "Cluster|Account|User\nbmrc|root|\nbmrc|root|root\n", "may be cut short", "accounts"),
    ],
)
def test_accounting_that_cannot_be_used_is_named_and_not_called_complete(name, text, said, list_name):
    write({f"saved/{name}": text})
    outcome = imported()
    assert said in outcome.err
    assert said in outcome.out
    assert list_name not in load_yaml(Path("site.yaml"))["complete"]


def test_files_saved_on_windows_give_the_same_site():
    clean = imported()
    for path in Path("saved").iterdir():
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert imported() == clean


def test_a_live_slurm_may_hide_nodes(project, monkeypatch):
    edit("nodes.txt", r"^NodeName=compgh020.*\n", "")
    answers = "*partition) f=partitions;; *node) f=nodes;; *config) f=config;; *qos) f=qos;; *) f=associations;;"
    for program in ("scontrol", "sacctmgr"):
        write({f"bin/{program}": f'#!/bin/sh\ncase "$*" in {answers} esac\n/bin/cat saved/$f.txt\n'})
        Path("bin", program).chmod(0o755)
    monkeypatch.setenv("PATH", str(project / "bin"))
    outcome = cli("sites", "import")
    write({"site.yaml": outcome.out})
    assert outcome.err == "gpulint: left out: partition gpu_gh200_144gb: its nodes, some of which Slurm does not show\n"
    assert rules_for("-A gpu_kir.prj -p gpu_gh200_144gb -N 20 --gres gpu:1 -x compgh020") == []


def test_an_unchanged_cluster_has_no_drift_whatever_the_admin_has_added():
    imported()
    write({"ours.yaml": "extends: site.yaml\nplugin-options: [x11]\npartitions: {short: {use: batch}}\n"})
    assert cli("sites", "import", "--from", "saved", "--compare", "site.yaml") == (0, "", "")
    assert cli("sites", "import", "--from", "saved", "--compare", "ours.yaml") == (0, "", "")


def test_drift_is_listed():
    imported()
    edit("partitions.txt", "MaxTime=1-06:00:00", "MaxTime=1-00:00:00")
    edit("partitions.txt", "=long ", "=week ")
    edit("nodes.txt", "short,long", "short,week")
    edit("nodes.txt", "gpu:v100-pcie-32gb:2", "gpu:v100-pcie-32gb:1")
    set_cell("qos.txt", "normal", "MaxTRES", "mem=1T")
    outcome = cli("sites", "import", "--from", "saved", "--compare", "site.yaml")
    assert (outcome.status, outcome.err) == (1, "")
    assert outcome.out.splitlines() == [
        "partition short: max-time is 30:00:00 in the file, but 24:00:00 on the cluster",
        "partition long: in the file, but not on the cluster",
        "partition week: on the cluster, but not in the file",
        "QOS normal: max-memory is not set in the file, but 1024G on the cluster",
        "node compa[001-004]: partitions is long,short in the file, but short,week on the cluster",
        "node compg016: gpus is v100-pcie-32gb:2 in the file, but v100-pcie-32gb:1 on the cluster",
    ]


def test_a_failing_sacctmgr_is_not_drift():
    imported()
    Path("saved/qos.txt").unlink()
    outcome = cli("sites", "import", "--from", "saved", "--compare", "site.yaml")
    assert outcome == (2, "", "gpulint: cannot compare without saved/qos.txt: No such file or directory\n")


def test_import_works_without_accounting_and_keeps_no_user_names():
    shutil.copytree(CLUSTERS / "phoebe-26.05", "part", ignore=shutil.ignore_patterns("qos*", "assoc*"))
    outcome = cli("sites", "import", "--from", "part")
    write({"site.yaml": outcome.out})
    assert (outcome.status, outcome.err.count("going on without")) == (0, 3)
    assert found(text="salloc -p gpu -A any -q any\nsalloc -p rocky10 --gres gpu:9", site="site.yaml") == [
        "retired-partition 1:11",
        "gpus-over-node 2:26",
    ]
    assert "daemon" not in cli("sites", "import", "--from", "saved").out
