"""The real pre-commit installs gpulint from a git repository, which builds its wheel, and runs both hooks."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import CPU_JOB_ON_GPU_ACCOUNT, ROOT, write

SHIPPED = ("gpulint", "rules", "pyproject.toml", "README.md", ".pre-commit-hooks.yaml")


def commit(folder):
    for words in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-qm", "a"],
    ):
        subprocess.run(["git", *words], cwd=folder, check=True)
    return subprocess.run(["git", "rev-parse", "HEAD"], cwd=folder, capture_output=True, text=True).stdout.strip()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_hooks(tmp_path_factory):
    release = tmp_path_factory.mktemp("release")
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, release / name)
    hooks = "[{id: gpulint}, {id: gpulint-markdown}]"
    config = f"repos:\n- {{repo: '{release}', rev: '{commit(release)}', hooks: {hooks}}}\n"
    write({"job.sbatch": CPU_JOB_ON_GPU_ACCOUNT, "align": CPU_JOB_ON_GPU_ACCOUNT, "notes.txt": "sbatch -t 1h (oops\n"})
    write({"guide.md": "```\nsbatch -t 1h job.sh\n```\n", ".pre-commit-config.yaml": config})
    commit(".")
    environment = os.environ | {"PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("hooks"))}
    done = subprocess.run(
        [sys.executable, "-m", "pre_commit", "run", "--all-files"], env=environment, capture_output=True, text=True
    )
    assert [line.strip() for line in done.stdout.splitlines() if "-->" in line or "hook id" in line] == [
        "- hook id: gpulint",
        "--> align:2:19",
        "--> job.sbatch:2:19",
        "- hook id: gpulint-markdown",
        "--> guide.md:2:11",
    ]
