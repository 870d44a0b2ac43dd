"""The manual's ways to install gpulint work, from a copy of the project in a git repository of its own."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.docs.manual import example, set_up_login_node, shell
from tests.support import CPU_JOB_ON_GPU_ACCOUNT, ROOT, cli, write

FOLDERS = ("gpulint", "rules", "tools", "admin", "examples")
FILES = ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml", "Makefile")
NOT_FOR_A_PLAIN_SCRIPT = (
    r"(?m) (?:ruamel|bashlex|libcst|pygls|regex|tree_sitter|packaging|pathspec|dataclasses|gpulint\.oci"
    r"|gpulint\.frontends\.(?!shell)\w+\.reader)$"
)

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def commit(folder):
    for words in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-qm", "a"],
    ):
        subprocess.run(["git", *words], cwd=folder, check=True)
    return subprocess.run(["git", "rev-parse", "HEAD"], cwd=folder, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def demo_output():
    """What this checkout says of the examples, each kind of which has a fault."""
    shutil.copytree(ROOT / "examples", "examples")
    output = cli("examples").out
    places = " ".join(re.findall(r"--> (\S+)", output))
    assert [kind for kind in ("align", "grow", "snakemake", "nextflow", "terraform") if kind not in places] == []
    return output


@pytest.fixture
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name)
    for name in FILES:
        shutil.copy(ROOT / name, folder / name)
    return folder


def test_the_install_lines(release, demo_output, tmp_path_factory):
    commit(release)
    home = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    environment = os.environ | {"PATH": f"{home}/bin:{os.environ['PATH']}", "GPULINT_URL": release.as_uri()}
    *installs, check = example("README.md", "pip install").splitlines()
    for install in installs:
        subprocess.run(["sh", "-ec", f"pip uninstall -y gpulint; {install}"], cwd=release, env=environment, check=True)
        done = subprocess.run(["sh", "-c", f"{home}/bin/{check}"], env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr, done.stdout) == (1, "", demo_output)
    assert subprocess.run([home / "bin/gpulint-sbatch"], env={"PATH": "/nowhere"}).returncode == 127
    command = [home / "bin/python", "-X", "importtime", "-m", "gpulint", "--no-cache", "examples/align.sh"]
    traced = subprocess.run(command, capture_output=True, text=True)
    assert traced.stdout == cli("examples/align.sh").out
    assert re.findall(NOT_FOR_A_PLAIN_SCRIPT, traced.stderr) == []


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_the_demo(release, demo_output):
    done = subprocess.run(
        ["make", "-s", "demo", f"PYTHON={sys.executable}"], cwd=release, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, demo_output)


def test_the_hooks(release, tmp_path_factory):
    config = example("ci.md", "# .pre-commit-config.yaml")
    config = config.replace("GPULINT_URL", f"'{release}'").replace("COMMIT", f"'{commit(release)}'")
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


def test_the_admins_install_and_the_link_named_sbatch(release, project, monkeypatch):
    set_up_login_node()
    monkeypatch.setenv("PYTHON", sys.executable)
    install = example("admins.md", "admin/install").replace("/opt/gpulint", str(project / "opt"))
    status, output = shell(f'module() {{ ls "$2"; }}\ncd "{release}"\n{install}')
    assert (status, output.splitlines()[-2:]) == (0, ["gpulint", "gpulint-sbatch"])
    _, link = example("usage.md", "alias sbatch").splitlines()
    linked = f'mkdir ~/bin\nPATH="$HOME/bin:$HOME/opt/$(uname -m)/bin:$PATH"\n{link}\n'
    assert shell(linked + "sbatch examples/clean.sbatch\n! sbatch examples/align.sh 2> errors") == (
        0,
        "Submitted batch job 4711\n",
    )
