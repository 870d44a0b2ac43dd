"""A private Slurm controller on loopback, started by the slurm-lab script beside this file."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

SCRIPT = Path(__file__).with_name("slurm-lab")
PROGRAMS = ("sbatch", "slurmctld", "slurmdbd", "mariadbd", "munged", "ss")


def why_unavailable():
    missing = [name for name in PROGRAMS if not shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")]
    if missing:
        return f"Slurm is not installed here (no {', '.join(missing)})"
    return None if os.geteuid() == 0 else "only root can start the Slurm lab"


class Lab:
    def __init__(self, environment):
        self.environment = environment

    def refusal(self, script):
        """What sbatch says against a script, or None if it takes it. Root may skip checks, so `daemon` submits."""
        done = subprocess.run(
            ["sbatch"], input=script, env=self.environment, user="daemon", cwd="/", capture_output=True, timeout=60
        )
        return (" ".join(done.stderr.decode(errors="replace").split()) or "refused") if done.returncode else None


@contextlib.contextmanager
def running(cluster, port=26817):
    with tempfile.TemporaryDirectory() as parent:
        os.chmod(parent, 0o755)
        folder = f"{parent}/lab"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM_", "SBATCH_"))}
        environment = inherited | {
            "SLURM_LAB_DIR": folder,
            "SLURM_LAB_PORT": str(port),
            "SLURM_CONF": f"{folder}/slurm.conf",
        }
        subprocess.run(["bash", SCRIPT, "up", cluster], env=environment, check=True, timeout=180)
        try:
            yield Lab(environment)
        finally:
            subprocess.run(["bash", SCRIPT, "down"], env=environment, check=True, timeout=180)
