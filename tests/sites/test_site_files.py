import pytest

from gpulint.sites.loading import load_site
from gpulint.workspace.workspace import Workspace
from tests.support import cli, found, write

BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{f'*{old}, ' * 9}]\n" for old, new in zip("abcdefg", "bcdefgh", strict=True)
)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("name: a\npartitons: {}\n", "2: unknown key `partitons`; did you mean `partitions`?"),
        ("partitions:\n  a: {max-time: 4h}\n", "2: `max-time` must be a time such as 4:00:00 or 2-12:00:00, not `4h`"),
        ("extends: bmrk\n", "1: no site is named `bmrk`; did you mean `bmrc`?"),
        ("extends: site.yaml\n", "1: `extends` goes round in a circle"),
        (
            "partitions: {gpu: {}}\nnodes:\n  - {names: a, partitions: gpy}\n",
            "3: `partitions` has no `gpy`; did you mean `gpu`?",
        ),
        (
            "partitions:\n  a: {cpu-jobs-go-to: b}\n",
            "2: `partitions` has no `b`; expected one of a",
        ),
        ("qos:\n  old: {renamed-to: nwe}\n  new: {}\n", "2: `qos` has no `nwe`; did you mean `new`?"),
        (
            "required-options:\n  - time\n  - [mem, ntask]\n",
            "3: `ntask` is not the long name of a Slurm option; did you mean `ntasks`?",
        ),
        ("rules: [ours]\n", "1: `rules`: there is no ours"),
        ("help-links: {'*': wiki}\n", "1: `*` must be an address that starts with https:// or http://, not `wiki`"),
        ("version: 2\n", "1: `version`: this gpulint reads format 1, not 2; upgrade gpulint"),
        ("name: a\nname: b\n", "2: `name` is set twice"),
        ("", "1: the site file is empty"),
        (BOMB, "6: with its aliases, larger than the limit of 200000 values"),
    ],
)
def test_a_bad_site_file_is_refused(text, complaint):
    write({"site.yaml": text})
    assert cli("sites", "site.yaml") == (2, "", f"gpulint: site.yaml:{complaint}\n")


def test_a_restricted_option_that_does_not_exist_gets_a_warning_and_the_others_still_hold():
    restricted = "restricted-options:\n  options:\n    - gpus\n    - exclusve\n    - x11\n"
    write({"site.yaml": "plugin-options: [x11=]\n" + restricted})
    outcome = cli("--site", "site.yaml", "--format", "concise", "-", stdin=b"salloc --gpus 1\n")
    assert outcome.status == 1
    assert "warning[restricted-option]" in outcome.out
    assert outcome.err.count("\n") == 1
    assert "site.yaml:5: `exclusve` is not the long name of a Slurm option; did you mean `exclusive`?" in outcome.err


def test_paths_and_links_come_from_the_file_that_states_them():
    write(
        {
            "base/site.yaml": "rules: ours\nhelp-links: {'*': 'https://example.org/{rule}'}\n",
            "base/ours/.keep": "",
            "lab/site.yaml": "extends: ../base/site.yaml\nrules: ours\nhelp-links: {gpu-unused: 'https://gpus.example'}",
            "lab/ours/.keep": "",
        }
    )
    site = load_site("lab/site.yaml", Workspace())
    assert site.data["rules"] == ["lab/../base/ours", "lab/ours"]
    assert site.help_link("gpu-unused") == "https://gpus.example"
    assert site.help_link("unknown-qos") == "https://example.org/unknown-qos"


def test_a_site_is_chosen_by_option_then_comment_then_variable_then_config(monkeypatch):
    def site(*options):
        return cli("--format", "concise", *options, "job.sh").out.splitlines()[0].partition("(")[2]

    script = "#!/bin/bash\n#SBATCH --qos gpu_bmrc_4hr\n"
    write({"job.sh": script})
    assert site() == "site: bmrc, recognised from gpu_bmrc_4hr)"
    write({".gpulint.yaml": "site: kir\n"})
    assert site() == "site: kir, set in .gpulint.yaml)"
    monkeypatch.setenv("GPULINT_SITE", "koios")
    assert site() == "site: koios, set by GPULINT_SITE)"
    write({"job.sh": script + "# gpulint: site=phoebe\n"})
    assert site() == "site: phoebe, set by a comment)"
    assert site("--site", "none") == "no site, so only rules that hold on every cluster ran)"


def test_no_pattern_of_a_site_file_can_stall_a_run():
    stars = "*a" * 40
    write({"site.yaml": f"partitions:\n  gpu: {{accounts: ['{stars}*b[c]']}}\n"})
    assert found(text=f"salloc -p gpu -A {'a' * 200}b", site="site.yaml") == ["access-denied 1:18"]


@pytest.mark.parametrize(
    ("constraint", "features"),
    [("a100|h100", ["a100", "h100"]), ("[a100|h100]", ["a100", "h100"]), ("a100*2&(ib", ["a100*2&(ib"])],
)
def test_the_advised_constraint_is_slurms_syntax_and_no_regular_expression(constraint, features):
    write({"site.yaml": f"modern-frameworks: {{constraint: '{constraint}'}}\n"})
    assert load_site("site.yaml", Workspace()).modern_features == features
