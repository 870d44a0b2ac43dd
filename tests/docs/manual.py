"""The pages of the manual, their code blocks, and a place to run those."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from gpulint.sites.importing.slurm_output import COMMANDS
from tests.support import FIXTURES, ROOT, cli, write

PATHS = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
PAGES = {path.name: path.read_text() for path in PATHS}
CLUSTER = FIXTURES / "clusters" / "phoebe-22.05"


class Block(NamedTuple):
    page: str
    language: str
    text: str

    @property
    def file_name(self):
        """A YAML block is a file if its first line is a comment with the file's name."""
        named = re.match(r"# (\S+\.yaml)\n", self.text)
        return named and named[1]

    @property
    def commands(self):
        return re.findall(r"(?m)^\$ (.*)", self.text)


def blocks_of(page):
    fences = re.findall(r"(?ms)^ *```(\w*)\n(.*?)^ *```$", PAGES[page])
    return [Block(page, language, text) for language, text in fences]


BLOCKS = [block for page in PAGES for block in blocks_of(page)]


def example(page, start):
    """The text of the one block that starts so. Give both as literals: that is how a block counts as tested."""
    [text] = [block.text for block in blocks_of(page) if block.text.startswith(start)]
    return text


def files_for(transcript):
    """The files on a transcript's page that its commands name, alone or by their folder."""
    words = " ".join(transcript.commands).split()
    files = [block for block in blocks_of(transcript.page) if block.file_name]
    return [block for block in files if block.file_name.split("/")[0] in words]


def set_up_login_node():
    """Makes the working folder a project with the examples, on a cluster whose programs are stand-ins."""
    shutil.copytree(ROOT / "examples", "examples")
    answers = "".join(f'"{command}") cat "{CLUSTER / name}";;\n' for name, command in COMMANDS.items())
    query = f'case "${{0##*/}} $*" in\n{answers}*) exit 1;;\nesac'
    programs = {
        "gpulint": f'PYTHONPATH="{ROOT}" exec "{sys.executable}" -m gpulint "$@"',
        "scontrol": query,
        "sacctmgr": query,
        "sbatch": "echo Submitted batch job 4711",
        "terraform": f'if [ "$1" = show ]; then cat "{FIXTURES / "terraform" / "plan.json"}"; fi',
    }
    for name, script in programs.items():
        write({f".programs/{name}": f"#!/bin/sh\n{script}\n"})
        Path(".programs", name).chmod(0o755)
    today = cli("sites", "import", "--from", CLUSTER).out
    write({"last-month.yaml": today.replace("cpu: {max-time: 14-04:00:00", "cpu: {max-time: 7-00:00:00")})


def shell(script):
    """The exit status, and both streams as a terminal shows them."""
    environment = os.environ | {"PATH": f"{Path.cwd()}/.programs:{os.environ['PATH']}", "HOME": os.getcwd()}
    done = subprocess.run(
        ["bash", "-ec", script], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return done.returncode, done.stdout
