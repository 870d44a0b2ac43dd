"""Which files are checked, what is said of the rest, and that a run keeps to its project."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import gpulint
from tests.support import cli, found, write

CLEAN = "#!/bin/bash\n#SBATCH --time=10\n./fit\n"
FAULTY = "#!/bin/bash\n#SBATCH --mem=1.5G\n./fit\n"
DOS = CLEAN.replace("\n", "\r\n")
HUGE = 17 * 2**20


@pytest.fixture
def inner(project, monkeypatch):
    """A real repository, with room beside it for files that are not its own."""
    shutil.rmtree(".git")
    subprocess.run(["git", "init", "-q", "inner"], check=True)
    monkeypatch.chdir("inner")


def faulty_files(*paths):
    report = gpulint.check(*paths)
    assert report.errors == []
    return [finding.path for finding in report.findings]


def skipped(*paths):
    return {result.path: result.skipped for result in gpulint.check(*paths).results if result.skipped}


@pytest.mark.parametrize(
    ("patterns", "checked", "ignored"),
    [
        ("*\n!*.sh\n!*/\n", "jobs/fit.sh", "jobs/fit.sbatch"),
        ("runs/**\n!runs/*.sbatch\n", "runs/fit.sbatch", "runs/fit.sh"),
    ],
)
def test_git_decides_what_is_ignored(inner, patterns, checked, ignored):
    write({".gitignore": patterns, checked: FAULTY, ignored: FAULTY})
    assert faulty_files() == [checked]


def test_what_git_tracks_is_checked_whatever_would_hide_it(inner):
    write({".gitignore": "old/\n", "old/kept.sh": FAULTY, "old/stray.sh": FAULTY})
    write({"env/pyvenv.cfg": "", "env/kept.sh": FAULTY, "env/stray.sh": FAULTY, "gone.sh": FAULTY, "top.sh": FAULTY})
    subprocess.run(["git", "add", "--force", "old/kept.sh", "env/kept.sh", "gone.sh"], check=True)
    os.unlink("gone.sh")
    assert faulty_files() == ["top.sh", "env/kept.sh", "old/kept.sh"]


def test_an_ignored_folder_that_is_named_and_an_inner_repository_are_checked(inner):
    write({".gitignore": "runs/\n", "runs/job.sh": FAULTY, "vendor/job.sh": FAULTY})
    subprocess.run(["git", "init", "-q", "vendor"], check=True)
    assert faulty_files("runs") == ["runs/job.sh"]
    assert faulty_files() == ["vendor/job.sh"]


def test_a_repositorys_git_config_runs_nothing(inner):
    write({"job.sh": FAULTY})
    subprocess.run(["git", "add", "job.sh"], check=True)
    subprocess.run(["git", "config", "core.fsmonitor", "touch ran"], check=True)
    assert (faulty_files(), os.path.exists("ran")) == (["job.sh"], False)


def test_a_named_file_is_checked_or_the_reason_is_given():
    write({".gpulint.yaml": "exclude: [old/]\n", "old/job.sh": FAULTY, "plot.py": "print(1)\n"})
    write({"submit.txt": "cd results\nsbatch --mem=1.5G --wrap ./report\n", "table": b"#\n" + b"a" * HUGE})
    assert found("submit.txt") == ["invalid-value 2:14"]
    assert skipped("old/job.sh", "plot.py", "table", "submit.txt") == {
        "old/job.sh": "the config excludes it",
        "plot.py": "no job or OCI call was found in it",
        "table": "it is larger than the limit of 16 MB",
    }
    assert skipped(".") == {}


def test_huge_files_of_other_kinds_and_a_template_pyproject_fail_nothing():
    write({"job.sh": FAULTY, "data/calls": b"# sample\n" + b"s1\n" * (HUGE // 3), "installer.sh": b"#" * HUGE})
    write({"pyproject.toml": "[project]\nname = {{ name }}\ndependencies = ['gpulint']\n"})
    assert faulty_files() == ["job.sh"]


def test_a_walk_opens_no_image_or_compiled_source_but_a_name_does():
    write({"job.sh": FAULTY, "job.c": FAULTY, "job.png": FAULTY, "c": FAULTY})
    assert faulty_files() == ["c", "job.sh"]
    assert found("job.c") == ["invalid-value 2:15"]


def test_the_hook_passes_over_what_is_none_of_its_business(monkeypatch):
    files = {".gpulint.yaml": "exclude: [old/]\n", "old/job.sh": FAULTY, "notes.txt": "sbatch -t 1h x\n"}
    files |= {"counts.csv": b"a,\0\n", "cut.csv": ("a" * 2046 + "\U0001f600").encode("utf-16"), "job.sh": CLEAN}
    write(files | {"-dash.sh": FAULTY})
    monkeypatch.setenv("PRE_COMMIT", "1")
    quiet = cli("check", *files)
    assert (quiet.status, quiet.err) == (0, "")
    assert [name for name in files if name in quiet.out] == []
    assert cli("check", "--format", "concise", "-dash.sh", "job.sh").out.startswith("-dash.sh:2:15: error")


def test_a_link_to_outside_is_followed_only_when_named(inner):
    write({"../elsewhere.sh": DOS, "own.sh": DOS})
    os.symlink("../elsewhere.sh", "linked.sh")
    assert skipped(".") == {"linked.sh": "it is a link to a file outside the project"}
    cli("--fix", ".")
    assert (Path("own.sh").read_bytes(), Path("linked.sh").read_bytes()) == (CLEAN.encode(), DOS.encode())
    cli("--fix", "linked.sh")
    assert Path("../elsewhere.sh").read_bytes() == CLEAN.encode()


@pytest.mark.parametrize("config", ["baseline: ../baseline.json\n", ""])
def test_a_baseline_outside_is_written_only_when_named(inner, config):
    write({".gpulint.yaml": config, "job.sh": FAULTY})
    os.symlink("../baseline.json", ".gpulint-baseline.json")
    refused = cli("--write-baseline")
    assert (refused.status, "outside the project" in refused.err) == (2, True)
    assert not os.path.exists("../baseline.json")
    assert cli("--write-baseline", "../baseline.json").status == 0


@pytest.mark.parametrize("key", ["site", "rules"])
def test_an_outside_file_that_the_config_names_is_quoted_only_when_named(inner, key):
    write({".gpulint.yaml": f"{key}: ../private.yaml\n", "../private.yaml": "hunter2: x\n", "job.sh": CLEAN})
    hidden = cli()
    assert (hidden.status, "../private.yaml:1: " in hidden.err, "hunter2" in hidden.err) == (2, True, False)
    assert "hunter2" in cli(f"--{key}", "../private.yaml").err
