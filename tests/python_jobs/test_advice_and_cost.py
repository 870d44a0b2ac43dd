"""Fixes and advice in each tool's language, files as people save them, and what ordinary files cost."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from gpulint.frontends.dask.dialect import Dask
from gpulint.frontends.hydra.dialect import Hydra
from gpulint.frontends.submitit.dialect import AutoExecutor, SlurmExecutor
from tests.support import cli, found, write

SUBMITIT = """import submitit
executor = submitit.AutoExecutor(folder="logs")
executor.update_parameters(
    slurm_partition="gpu_a100_80gb",
    timeout_min=1800,
    gpus_per_node=1,
)
executor.submit(print)
"""
LAUNCHER = "defaults:\n  - override hydra/launcher: submitit_slurm\nhydra:\n  launcher:\n"
HYDRA = f"{LAUNCHER}    partition: gpu_a100_80gb\n    timeout_min: 1800\n    gpus_per_node: 1\n"
DASK = """from dask_jobqueue import SLURMCluster
SLURMCluster(queue="gpu_a100_80gb", walltime="30:00:00", cores=8, memory="8GB", job_extra_directives=["--gres=gpu:1"])
"""
WITHOUT_ACCOUNT = {
    "submitit": ("launch.py", SUBMITIT, "    slurm_partition", '    slurm_account="gpu_kir.prj",\n'),
    "hydra": ("config.yaml", HYDRA, "    partition", "    account: gpu_kir.prj\n"),
    "dask": ("cluster.py", DASK, "queue=", 'account="gpu_kir.prj", '),
}
ADVICE = {"time": "4:00:00", "mem": "64G", "partition": "short,long", "gres": "gpu:1", "nodes": "2", "nice": "5"}


@pytest.mark.parametrize(("name", "text", "before", "added"), WITHOUT_ACCOUNT.values(), ids=WITHOUT_ACCOUNT)
@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_a_fix_adds_the_account_in_the_tools_words(name, text, before, added, ending, encoding):
    def saved(content):
        return content.replace("\n", ending).encode(encoding)

    write({name: saved(text)})
    assert [finding.split()[0] for finding in found(name, site="kir")] == ["gpu-account-missing"]

    cli("--site", "kir", "--fix", "--unsafe-fixes", name)

    assert Path(name).read_bytes() == saved(text.replace(before, added + before))
    assert found(name, site="kir") == []


def test_a_fix_changes_a_value_but_not_a_constant_that_others_may_use():
    program = SUBMITIT.replace('"gpu_a100_80gb"', '"short", slurm_account=ACCOUNT').replace("node=1", "node=0")
    with_constant = f'ACCOUNT = "gpu_kir.prj"\n{program}'
    write({"plain.py": program.replace("ACCOUNT", '"gpu_kir.prj"'), "constant.py": with_constant})

    cli("--site", "kir", "--fix", "--unsafe-fixes", "plain.py", "constant.py")

    assert Path("plain.py").read_text() == program.replace("ACCOUNT", '"kir.prj"')
    assert Path("constant.py").read_text() == with_constant


def as_keyword(advice):
    setting, _, collection = advice.partition(" in ")
    if not collection:
        return setting
    if collection == "job_extra_directives":
        return f"{collection}=[{setting}]"
    return f"{collection}={{{setting}}}"


def following(tool, option, value):
    """A file that holds only the advice."""
    if tool is Dask:
        keywords = {"cores": "cores=1", "memory": 'memory="1GB"'}
        keyword = as_keyword(Dask(None).spell(option, value))
        keywords[keyword.partition("=")[0]] = keyword
        return {"a.py": f"import dask_jobqueue\ndask_jobqueue.SLURMCluster({', '.join(keywords.values())})\n"}
    if tool is Hydra:
        advice = Hydra(None, set(), adds_to_command_line=True).spell(option, value)
        return {"a.sh": f"#!/bin/bash\npython app.py -m hydra/launcher=submitit_slurm {advice}\n"}
    keyword = as_keyword(tool().spell(option, value))
    return {"a.py": f"import submitit\nsubmitit.{tool.__name__}('logs').update_parameters({keyword})\n"}


@pytest.mark.parametrize("tool", [AutoExecutor, SlurmExecutor, Hydra, Dask])
@pytest.mark.parametrize(("option", "value"), ADVICE.items())
def test_following_the_advice_gives_slurm_that_value(tool, option, value):
    files = following(tool, option, value)
    write(files)

    [job] = json.loads(cli("explain", "--format", "json", *files).out)["jobs"]

    assert found(*files) == []
    assert {one["name"]: one["read_as"] or one["value"] for one in job["options"]}[option] == value


def test_ordinary_python_and_yaml_are_not_parsed(warm_cache):
    files = {
        "train.py": "import subprocess\nsubprocess.run(['ls'])\nswa.update_parameters(model)  # run with sbatch\n",
        "app.py": "import hydra\n@hydra.main(config_path='conf', config_name='config')\ndef main(cfg): ...\n",
        "conf/config.yaml": "lr: 0.1\nhydra:\n  run: {dir: out}\n",
        "job.sh": "#!/bin/bash\n#SBATCH --time=5\ntrue\n",
    }
    write(files)
    assert found(*files) == []
    code = (
        f"import sys, gpulint; print(len(gpulint.check(*{list(files)}).findings),"
        "[name for name in ('libcst', 'ruamel.yaml') if name in sys.modules])"
    )

    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "0 []\n"
