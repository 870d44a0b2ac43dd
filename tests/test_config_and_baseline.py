import json
from pathlib import Path

import pytest

from tests.support import CPU_JOB_ON_GPU_ACCOUNT, FIXTURES, cli, found, write

FAULT = "gpu-account-on-cpu-job"


def lines(*words):
    return [line.partition("]")[0] for line in cli("--format", "concise", *words).out.splitlines() if "[" in line]


def test_each_file_takes_the_nearest_config():
    config = f"exclude: [old/]\nper-file-ignores: {{'test_*': [{FAULT}]}}\nseverity: {{{FAULT}: note}}\n"
    write(dict.fromkeys(("a.sh", "test_a.sh", "old/a.sh", "sub/a.sh"), CPU_JOB_ON_GPU_ACCOUNT))
    write({".gpulint.yaml": config, "sub/pyproject.toml": "[tool.gpulint]\nfail-on = 'never'\n"})
    assert lines() == [f"a.sh:2:19: note[{FAULT}", f"sub/a.sh:2:19: error[{FAULT}"]
    assert (cli().status, cli("--fail-on", "note", "a.sh").status) == (0, 1)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        (".gpulint.yaml", "site: bmrc\nignor: []\n", "2: unknown key `ignor`; did you mean `ignore`?"),
        (
            ".gpulint.yaml",
            "ignore:\n  - unknown-qos\n  - unknown-qso\n",
            "3: unknown rule `unknown-qso`; did you mean `unknown-qos`?",
        ),
        (
            "pyproject.toml",
            "[project]\n\n[tool.gpulint]\nfail_on = 'note'\n",
            "4: unknown key `fail_on`; did you mean `fail-on`?",
        ),
        (".gpulint.yaml", "\nsite: phebe\n", "2: no site is named `phebe`; did you mean `phoebe`?"),
    ],
)
def test_a_bad_config_is_refused(name, text, complaint):
    write({"a.sh": CPU_JOB_ON_GPU_ACCOUNT, "b.sh": CPU_JOB_ON_GPU_ACCOUNT, name: text})
    outcome = cli()
    assert (outcome.status, outcome.err) == (2, f"gpulint: {name}:{complaint}\n")


def test_an_ignore_comment_covers_a_continued_command_unless_comments_are_off():
    write({"a.sh": f"#!/bin/bash\n# gpulint: ignore[{FAULT}] agreed\nsrun -p short \\\n  -A gpu_kir.prj ./align\n"})
    assert (lines(), lines("--no-ignores")) == ([], [f"a.sh:4:6: error[{FAULT}"])


def test_a_baseline_survives_edits_elsewhere_and_hides_nothing_new():
    write({"a.sh": CPU_JOB_ON_GPU_ACCOUNT, "b.sh": CPU_JOB_ON_GPU_ACCOUNT})
    assert cli("--write-baseline").status == 0
    write({"a.sh": CPU_JOB_ON_GPU_ACCOUNT.replace("bash\n", "bash\n#SBATCH --mem=8\n"), "c.sh": CPU_JOB_ON_GPU_ACCOUNT})
    assert lines("--baseline", ".gpulint-baseline.json") == [
        "a.sh:2:15: warning[memory-without-unit",
        f"c.sh:2:19: error[{FAULT}",
    ]


def test_writing_a_baseline_loses_neither_a_script_nor_other_entries():
    write({"a.sh": CPU_JOB_ON_GPU_ACCOUNT, "b.sh": CPU_JOB_ON_GPU_ACCOUNT})
    cli("--write-baseline", "known.json", "a.sh")
    cli("--baseline", "known.json", "--write-baseline", "b.sh")
    assert [entry["path"] for entry in json.loads(Path("known.json").read_text())["findings"]] == ["a.sh", "b.sh"]
    assert Path("b.sh").read_text() == CPU_JOB_ON_GPU_ACCOUNT


def test_files_in_format_1_still_open():
    """The files in fixtures/format-1 stand for what users have stored. Add to them; never change them."""
    assert found(FIXTURES / "format-1" / "job.sh") == ["many-gpus 2:23"]
