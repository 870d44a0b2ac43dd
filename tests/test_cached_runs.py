"""The cache of results is used, and is never stale."""

import contextlib
import os
import random
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from gpulint.base import timeouts
from gpulint.checking import stored_results
from gpulint.checking.cached_run import CachedRun
from gpulint.checking.one_file import Linter
from gpulint.checking.options import FORMATS, Options
from gpulint.data import cache, cache_folder
from gpulint.workspace.recording import RecordingWorkspace
from gpulint.workspace.workspace import Workspace
from tests.support import CPU_JOB_ON_GPU_ACCOUNT, ROOT, cli, write

GPU_JOB = "#!/bin/bash\n#SBATCH -A gpu_kir.prj -p gpu_a100_80gb --gres gpu:1 -t 30:00:00\n"
SBATCH = "sbatch -A kir.prj -p short --wrap true"
RULE = "id: lab\nseverity: note\neffect: policy\nsummary: s\nfor: {job: jobs}\nwhen: %s\nmessage: m\nhelp: h\n"
PROCESS = 'process A {\n    cpus 2\n    time "10h"\n    script:\n    "./work"\n}\n'

# Under each name, the texts that the file may have. It starts with the first; None is no file.
PROJECTS = {
    "shell": {
        "jobs/fit.sh": [GPU_JOB + "source jobs/env.sh\npython $PROGRAM\n", GPU_JOB + "python fit.py\n"],
        "jobs/env.sh": ["PROGRAM=fit.py\n", "PROGRAM=net.py\n"],
        "jobs/bare.sh": ["#!/bin/bash\n#SBATCH -p gpu_a100_80gb -t 30:00:00\npython fit.py\n"],
        "fit.py": ["import net\n", "import csv\n"],
        "net.py": ["import pandas\n" + "#" * 24, "import torch\ntorch.ones(1).cuda()\n####"],
        "submit.sh": [None, "sbatch -A gpu_kir.prj --gres gpu:1 jobs/bare.sh\n", "sbatch -A kir.prj jobs/bare.sh\n"],
    },
    "embedded": {
        "Makefile": [f"include vars.mk\nall:\n\t{SBATCH} -t $(TIME)\n"],
        "vars.mk": ["TIME = 10:00\n", "TIME = 1:2:x\n"],
        "justfile": [f"run:\n    {SBATCH}\n"],
        "README.md": [f"```bash\n{SBATCH}\n```\n"],
        "run.ipynb": ['{"cells": [{"cell_type": "code", "source": ["!' + SBATCH + '"]}], "nbformat": 4}'],
        ".gitlab-ci.yml": [f"run:\n  script:\n    - {SBATCH}\n"],
    },
    "python": {
        "go.py": [
            "import submitit\nrunner = submitit.AutoExecutor('x')\n"
            "runner.update_parameters(slurm_partition='short', slurm_account='kir.prj')\nrunner.submit(print)\n"
        ],
        "pool.py": ["from dask_jobqueue import SLURMCluster\nSLURMCluster(queue='short', cores=1, memory='1GB')\n"],
        "app.py": ["import hydra\n@hydra.main(config_path='conf', config_name='config')\ndef main(cfg): pass\n"],
        "conf/config.yaml": ["defaults:\n  - override hydra/launcher: lab\n"],
        "conf/hydra/launcher/lab.yaml": ["defaults: [submitit_slurm]\npartition: short\naccount: kir.prj\n"],
    },
    "snakemake": {
        "Snakefile": ['configfile: "config.yaml"\ninclude: "rules/a.smk"\n'],
        "config.yaml": ["minutes: 60\n", "minutes: 99999\n"],
        "rules/a.smk": [
            'rule a:\n    output: "x"\n    resources:\n        runtime=config["minutes"]\n    shell: "./a"\n'
        ],
        "profiles/default/config.yaml": [
            "executor: slurm\ndefault-resources:\n  slurm_account: kir.prj\n  slurm_partition: short\n"
        ],
    },
    "nextflow": {
        "main.nf": ["include { A } from './modules/a'\nworkflow {\n    A()\n}\n"],
        "modules/a.nf": [PROCESS, PROCESS.replace("10h", "99h")],
        "nextflow.config": ["includeConfig 'conf/base.config'\n"],
        "conf/base.config": [
            "process.executor = 'slurm'\nprocess.queue = 'short'\nprocess.clusterOptions = '-A kir.prj'\n"
        ],
    },
    "oci": {
        "infra/main.tf": [(ROOT / "examples/terraform/main.tf").read_text()],
        "infra/variables.tf": [(ROOT / "examples/terraform/variables.tf").read_text(), ""],
        "grow.sh": [(ROOT / "examples/grow-cluster.sh").read_text(), "oci compute compute-gpu-memory-cluster list\n"],
        "sdk.py": ["import oci\noci.core.ComputeClient({}).get_compute_gpu_memory_cluster('ocid1.instance.oc1..a')\n"],
        "plan.json": ['{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": []}'],
    },
}
SETTINGS = {
    ".gpulint.yaml": ["site: site.yaml\nrules: [own]\n", "site: kir\nexclude: [jobs, conf]\n", "fail-on: never\n"],
    "site.yaml": ["extends: kir\n", "extends: kir\nseverity: {lab: error}\n", "extends: phoebe\n"],
    "own/lab.yaml": [RULE % "job.nodes != 1", RULE % "job.nodes != 2"],
    "own/other.yaml": [None, (RULE % "job.nodes != 3").replace("lab", "other")],
    "home/gpulint/config.yaml": [None, "ignore: [gpu-unused, unknown-partition]\n"],
    ".gitignore": [None, "*.sh\n*.config\n"],
}
SLIPS = [("short", "shrot"), ("kir.prj", "kir.prk"), ("gpu:1", "gpu:9")]  # each keeps the file's size
VARIABLES = [{}, {}, {"SBATCH_PARTITION": "lnog"}, {"GPULINT_SITE": "phoebe"}, {"PRE_COMMIT": "1"}]
OPTIONS = [[], [], ["--site", "phoebe"], ["--diff"], ["--ignore", "lab"], ["--sbatch-args=-p lnog"]]


@contextlib.contextmanager
def checked_paths():
    paths = []

    def check(linter, claimed, *arguments):
        paths.append(claimed.source.path)
        return real_check(linter, claimed, *arguments)

    real_check = Linter.check
    with mock.patch.object(Linter, "check", check):
        yield paths


def run(*words):
    """The output, and the files that had to be checked for it."""
    with checked_paths() as paths:
        return cli("--format", "json", "--verbose", *words), paths


def run_without_cache(*words):
    """The parsed rules and tables stay at hand, which only saves time."""
    with mock.patch.object(cache, "switched", lambda on: contextlib.nullcontext()):
        return run("--no-cache", *words)


def rewrite(name, text):
    """Leaves the inode and the time of modification as they were."""
    before = os.stat(name) if os.path.exists(name) else None
    write({name: text})
    if before:
        os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))


def change_file(name, texts, chance):
    path = Path(name)
    change = chance.choice(["text", "text", "text", "slip", "slip", "delete", "rename", "link"])
    if change == "text" or not path.exists():
        rewrite(name, chance.choice([text for text in texts if text is not None]))
    elif change == "slip":
        text = path.read_text()
        rewrite(name, text.replace(*chance.choice([slip for slip in SLIPS if slip[0] in text] or SLIPS)))
    elif change == "delete":
        path.unlink()
    elif change == "rename":
        path.replace(path.with_name("old-" + path.name))
    elif not path.is_symlink():
        outside = Path("..", name.replace("/", "-")).absolute()
        path.replace(outside)
        path.symlink_to(outside)


def start_afresh(files):
    for name, texts in files.items():
        Path(name).unlink(missing_ok=True)
        if texts[0] is not None:
            write({name: texts[0]})


def runs_after_changes(kind, seed, rounds):
    """A run with the cache and one without, after each of a row of random changes. It works in a new folder."""
    own = PROJECTS[kind]
    chance = random.Random(f"{kind} {seed}")
    Path("project/.git").mkdir(parents=True)
    with contextlib.chdir("project"), mock.patch.dict(os.environ, XDG_CONFIG_HOME=os.path.abspath("project/home")):
        for _ in range(rounds):
            start_afresh(own | SETTINGS)
            named = [name for name in own if chance.random() < 0.7 and os.path.exists(name)]
            paths = chance.choice([["."], named, [f"./{name}" for name in named]])
            yield run(*paths), run_without_cache(*paths)
            for files in (own, own, chance.choice([own, SETTINGS])):
                change_file(*chance.choice(list(files.items())), chance)
                yield run(*paths), run_without_cache(*paths)
            words = [*chance.choice(OPTIONS), *paths]
            with mock.patch.dict(os.environ, chance.choice(VARIABLES)):
                pair = run(*words), run_without_cache(*words)
            yield pair


@pytest.mark.parametrize("kind", PROJECTS)
@pytest.mark.parametrize("seed", range(int(os.environ.get("GPULINT_TEST_SEEDS", 1))))
def test_a_cached_run_says_what_a_fresh_one_does(kind, seed):
    spared = 0
    with contextlib.closing(runs_after_changes(kind, seed, rounds=5)) as runs:
        for (cached, checked), (fresh, needed) in runs:
            assert cached == fresh
            spared += len(needed) - len(checked)
    assert spared > 0


def forgetting(question):
    real = RecordingWorkspace.still_holds

    def still_holds(workspace, path, asked, answer):
        return (asked if isinstance(asked, str) else "content") == question or real(workspace, path, asked, answer)

    return mock.patch.object(RecordingWorkspace, "still_holds", still_holds)


BROKEN_KEYS = {
    "content": forgetting("content"),
    "presence": forgetting("kind"),
    "listings": forgetting("names"),
    "shared values": mock.patch.object(CachedRun, "_group_holds", return_value=True),
    "options": mock.patch.object(CachedRun, "_circumstances", lambda run: [os.getcwd(), run.workspace.environment]),
    "variables": mock.patch.object(CachedRun, "_circumstances", lambda run: [os.getcwd(), run.options]),
}


@pytest.mark.parametrize("broken_key", BROKEN_KEYS.values(), ids=BROKEN_KEYS)
def test_the_property_fails_if_the_key_lacks_a_part(broken_key):
    with broken_key, contextlib.closing(runs_after_changes("shell", seed=0, rounds=100)) as runs:
        assert any(cached != fresh for (cached, _), (fresh, _) in runs)


@pytest.mark.parametrize("output", FORMATS)
def test_every_format_gives_the_same_bytes(output):
    write({f"{kind}/{name}": texts[-1] for kind, files in PROJECTS.items() for name, texts in files.items()})
    words = ["--format", output, "--site", "phoebe", "."]
    fresh, _ = run_without_cache(*words)
    assert (fresh.status, fresh.err) == (1, "")
    assert run(*words)[0] == fresh
    assert run(*words) == (fresh, [])


def test_a_workflow_is_told_of_once_though_its_files_were_first_checked_alone():
    write({name: texts[0] for name, texts in PROJECTS["nextflow"].items()})
    names = ["main.nf", "modules/a.nf", "nextflow.config"]
    cli("--site", "phoebe", "--write-baseline", "--", *names)
    options = ["--site", "phoebe", "--baseline", ".gpulint-baseline.json", "--format", "text"]
    for name in names:
        run(*options, name)
    outcome, checked = run(*options, *names)
    assert (outcome, checked) == (run_without_cache(*options, *names)[0], [])
    assert "in the baseline" in outcome.out


@pytest.mark.parametrize("kind", PROJECTS)
def test_a_second_run_checks_nothing_and_gives_equal_values(kind):
    write({name: texts[-1] for name, texts in PROJECTS[kind].items()})

    def report():
        return CachedRun(list(PROJECTS[kind]), Options(site="phoebe"), Workspace()).report()

    first = report()
    with checked_paths() as checked:
        assert report() == first
    assert (checked, first.errors) == ([], [])
    assert first.findings


def test_only_the_files_that_rest_on_a_change_are_checked_again():
    on_gpu = "import torch\ntorch.ones(1).cuda()\n"
    write({f"{name}/job.sh": GPU_JOB + "python fit.py\n" for name in "ab"} | {"a/fit.py": on_gpu, "b/fit.py": on_gpu})
    assert run("a/job.sh")[1] == ["a/job.sh"]
    assert run("b/job.sh", "a/job.sh")[1] == ["b/job.sh"]
    write({"b/fit.py": on_gpu + "print()\n", "a/job.sh": GPU_JOB + "python fit.py\n"})
    assert run("a/job.sh", "b/job.sh")[1] == ["b/job.sh"]


def test_a_new_neighbour_is_seen():
    write({"jobs/bare.sh": PROJECTS["shell"]["jobs/bare.sh"][0]})
    before, _ = run("jobs/bare.sh")
    write({"submit.sh": PROJECTS["shell"]["submit.sh"][1]})
    assert before != run("jobs/bare.sh")[0] == run_without_cache("jobs/bare.sh")[0]


def test_a_folder_that_now_leads_out_of_the_project_is_seen():
    write({"in/.git/HEAD": "", "in/job.sh": GPU_JOB + "python a/b/fit.py\n", "in/a/b/fit.py": "import pandas\n"})
    before, _ = run("in/job.sh")
    Path("in/a").rename("out")
    Path("in/a").symlink_to("../out")
    assert before != run("in/job.sh")[0] == run_without_cache("in/job.sh")[0]


def test_a_file_that_changes_during_its_check_is_checked_again():
    def check_and_edit(linter, claimed, *arguments):
        rewrite("job.sh", CPU_JOB_ON_GPU_ACCOUNT.replace("short", "shrot"))
        return real_check(linter, claimed, *arguments)

    write({"job.sh": CPU_JOB_ON_GPU_ACCOUNT})
    real_check = Linter.check
    with mock.patch.object(Linter, "check", check_and_edit):
        assert "shrot" not in cli("job.sh").out
    assert "shrot" in cli("job.sh").out


def after_a_timeout(linter, claimed, *arguments, real_check=Linter.check):
    timeouts.note()
    return real_check(linter, claimed, *arguments)


@pytest.mark.parametrize(
    "mishap",
    [
        mock.patch.object(Linter, "check", side_effect=MemoryError),
        mock.patch.object(Linter, "check", after_a_timeout),
        mock.patch("gpulint.engine.patterns._Allowance.seconds", 0),
    ],
    ids=["crash", "timeout", "slow rule"],
)
def test_a_mishap_is_not_remembered(mishap):
    slow = RULE % "matches(job.name, '(a|aa)+$')"
    write({"job.sh": f"#!/bin/bash\n#SBATCH -J {'a' * 16}b\n./a\n", "own/lab.yaml": slow})
    with mishap:
        cli("--format", "json", "--rules", "own", "job.sh")
    outcome, checked = run("--rules", "own", "job.sh")
    assert (outcome.err, checked) == ("", ["job.sh"])


@pytest.fixture
def results_file():
    """Of a run over job.sh."""
    write({"job.sh": CPU_JOB_ON_GPU_ACCOUNT})
    before = set(Path(cache_folder.folder()).glob("results-*"))
    run("job.sh")
    [path] = set(Path(cache_folder.folder()).glob("results-*")) - before
    return path


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(path.read_bytes().replace(b"gpu_kir", b"cpu_kir")),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.chmod(0o666),
        lambda path: (path.unlink(), os.mkfifo(path)),
    ],
    ids=["altered", "cut short", "open to others", "a pipe"],
)
def test_a_spoilt_file_is_made_anew(results_file, spoil):
    spoil(results_file)
    assert run("job.sh") == run_without_cache("job.sh")
    assert run("job.sh")[1] == []


def test_a_full_disk_leaves_nothing_behind(results_file):
    results_file.unlink()
    with mock.patch("os.replace", side_effect=OSError(28, "No space left on device")):
        assert run("job.sh") == run_without_cache("job.sh")
    assert list(results_file.parent.glob(f"{results_file.name}*")) == []


def test_a_run_keeps_what_another_has_added_meanwhile():
    write(dict.fromkeys(["a.sh", "b.sh"], GPU_JOB + "./a\n"))
    runs = [CachedRun([name], Options(), Workspace()) for name in ("a.sh", "b.sh")]
    assert [each.report().files for each in runs] == [1, 1]
    assert run("a.sh", "b.sh")[1] == []


@pytest.mark.parametrize("words", [["--no-cache", "job.sh"], ["--fix", "job.sh"], ["--stdin-filename", "job.sh"]])
def test_some_runs_neither_read_nor_write_results(results_file, words):
    with mock.patch.object(stored_results, "load") as load, checked_paths() as checked:
        cli(*words, stdin=CPU_JOB_ON_GPU_ACCOUNT.encode())
    assert ("job.sh" in checked, load.called) == (True, False)


def test_the_oldest_results_give_way(results_file, monkeypatch):
    monkeypatch.setattr(stored_results, "MOST_BYTES", 4 * results_file.stat().st_size)
    names = [f"{number}/job.sh" for number in range(12)]
    write(dict.fromkeys(names, CPU_JOB_ON_GPU_ACCOUNT))
    run(*names)
    assert results_file.stat().st_size < 1.5 * stored_results.MOST_BYTES
    assert run(names[0], names[-1])[1] == [names[0]]


@pytest.mark.parametrize(("bound", "most"), [("MOST_FILES", 3), ("MOST_BYTES", 3500)])
def test_the_folder_is_bounded_and_other_files_are_left_alone(bound, most, monkeypatch):
    monkeypatch.setenv("GPULINT_CACHE_DIR", "cache")
    write({"cache/notes.json": "mine"})
    names = [cache_folder.name_for("python", b"%d" % number) for number in range(6)]
    for age, name in enumerate(names):
        cache_folder.save(name, b"x" * 1000)
        os.utime(f"cache/{name}", (1000 - age, 1000 - age))
    monkeypatch.setattr(cache_folder, bound, most)
    assert cache_folder.load(names[-1])
    cache_folder.prune()
    assert set(os.listdir("cache")) == {"notes.json", names[0], names[1], names[-1]}


def test_another_installation_checks_again(results_file):
    with mock.patch.object(cache_folder, "installation_signature", return_value="other"):
        assert run("job.sh")[1] == ["job.sh"]


def test_the_installation_is_its_code_its_rules_and_its_libraries(monkeypatch):
    write({"gpulint/a.py": "", "rules/slurm/a.yaml": "", "site/libcst-1.4.dist-info/METADATA": ""})
    monkeypatch.setattr(cache_folder, "PACKAGE_FOLDER", os.path.abspath("gpulint"))
    monkeypatch.setattr(cache_folder, "code_signature", cache_folder.code_signature.__wrapped__)
    monkeypatch.syspath_prepend("site")
    signatures = []
    for name in ("gpulint/__pycache__/a.pyc", "gpulint/a.py", "rules/slurm/a.yaml", "site/libcst-1.5.dist-info/A"):
        signatures.append(cache_folder.installation_signature())
        write({name: "changed"})
    signatures.append(cache_folder.installation_signature())
    assert signatures[0] == signatures[1]
    assert len(set(signatures)) == 4


def test_a_second_run_imports_no_parser_rule_or_front_end(warm_cache):
    names = [f"{number}.sh" for number in range(130)]  # enough for workers
    write(dict.fromkeys(names, CPU_JOB_ON_GPU_ACCOUNT.replace("gpu_", "")) | {"0.sh": CPU_JOB_ON_GPU_ACCOUNT})
    command = [sys.executable, "-X", "importtime", "-m", "gpulint", "--site", "kir", "."]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    heavy = ["gpulint.shell", "gpulint.engine", "gpulint.sites", "gpulint.slurm", "gpulint.frontends.shell"]
    assert [name for name in heavy if f" {name}" in first.stderr] == heavy
    assert [name for name in heavy if f" {name}" in second.stderr] == []
    assert "1 error in 130 files" in second.stdout
    assert second.stdout == first.stdout
