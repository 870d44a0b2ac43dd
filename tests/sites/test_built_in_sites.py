import itertools
import re
from fnmatch import fnmatchcase

import pytest

from gpulint.sites import matches
from gpulint.sites.loading import built_in, built_in_names
from gpulint.sites.recognition import likely_site, recognise, seems_foreign
from gpulint.sites.typos import typo_of
from tests.support import ROOT, cli, write


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_site_passes_the_checks_of_a_users_file_and_says_where_it_is_from(name):
    write({"copy.yaml": (ROOT / "rules" / "sites" / f"{name}.yaml").read_text()})
    outcome = cli("sites", "copy.yaml")
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.out.startswith(f"{name}: ")
    assert {"source", "date"} <= built_in(name).data.keys()


def test_a_site_is_shown_as_a_table():
    write(
        {
            "elm.yaml": """
title: Elm
date: 2026-01-31
default-partition: small
required-options: [account]
partitions:
  small: {max-time: "4:00:00", has-gpus: false}
  gpu: {whole-nodes: true, min-gpus: 2, max-nodes: 4, architecture: aarch64}
  old: {retired: true, successor: gpu}
nodes:
  - {count: 3, partitions: gpu, gpus: {gh200: 4}, cpus: 288, memory: 800G, at-most: memory}
qos:
  long: {max-time: 7-00:00:00, max-gpus-by-type: {gh200: 8}}
"""
        }
    )
    assert cli("sites", "elm.yaml").out == (
        """\
elm: Elm

as of     2026-01-31
must set  --account

partition        time limit  nodes  GPUs a node  CPUs  memory
small (default)  4:00:00     ?      none         ?     ?
gpu              ?           3      4 x gh200    288   up to 800G
  - at least 2 GPUs; up to 4 nodes; Arm CPUs; whole nodes, billed in full

QOS   time limit  limits
long  7-00:00:00  up to gh200:8

retired  old (use gpu)
?        not stated in the site file, so no job is reported against it; there may be more partitions
file     elm.yaml
"""
    )


@pytest.mark.parametrize(
    ("names", "site"),
    [
        ({"accounts": ["project_465000001"]}, "lumi"),
        ({"accounts": ["project_46500000"]}, None),
        ({"accounts": ["project_4650000011"], "partitions": ["standard", "small", "debug", "small-gpu"]}, None),
        ({"accounts": ["project_2000001"], "partitions": ["gpularge"]}, "roihu"),
        ({"accounts": ["project_2000001"], "partitions": ["gputest"], "gpu-types": ["gh200"]}, "roihu"),
        ({"accounts": ["project_2000001"], "partitions": ["gpumedium", "small"], "gpu-types": ["a100"]}, None),
        ({"partitions": ["gpularge"], "gpu-types": ["gh200"]}, None),
        ({"partitions": ["ami100"]}, "alpine"),
        ({"partitions": ["acpu", "amem", "gh200", "a100", "l40"], "qos": ["gpu-normal"], "gres": ["gpu"]}, None),
        ({"partitions": ["gpu-h200-141g-short"]}, "triton"),
        ({"partitions": ["gpu-debug", "gpu-amd", "gpu-a100-80g"], "gres": ["gpu", "min-vram"]}, None),
        ({"features": ["CLASS:SH4_G8TF64"]}, "sherlock"),
        ({"features": ["GPU_SKU:H100"], "partitions": ["owners", "normal"], "nodes": ["sh03"]}, None),
        ({"gpu-types": ["a100l"]}, "mila"),
        ({"partitions": ["unkilable"], "gres": ["gpu"]}, "mila"),
        ({"partitions": ["killable", "main", "long", "main-cpu", "long-cpu"], "gres": ["gpu"]}, None),
        ({"partitions": ["gpu_a100_80g"], "gpu-types": ["a100-pcie-80gb"]}, "bmrc"),
        ({"partitions": ["gpu_a100_80g"], "gres": ["gpu"]}, None),
        ({"accounts": ["kir.prj"], "partitions": ["short"]}, None),
    ],
)
def test_a_site_is_recognised_only_beyond_doubt(names, site):
    found = recognise(names)
    assert (found and found.site.name) == site


@pytest.mark.parametrize(
    ("site", "names", "is_foreign"),
    [
        ("lumi", {"partitions": ["small"]}, False),
        ("lumi", {"partitions": ["gpu"]}, True),
        ("lumi", {"partitions": ["small"], "accounts": ["project_2000001"]}, True),
        ("roihu", {"partitions": ["small"], "accounts": ["project_2000001"]}, False),
        ("mila", {"partitions": ["long"], "accounts": ["any"]}, False),
        ("bmrc", {"partitions": ["shrot"], "accounts": ["lab"]}, False),
    ],
)
def test_a_job_beside_a_recognised_one_may_be_for_another_cluster(site, names, is_foreign):
    assert seems_foreign(names, built_in(site)) is is_foreign


def test_the_guess_from_the_text_needs_every_part_of_a_name():
    assert likely_site("#SBATCH -A gpu_lab.prj").name == "bmrc"
    assert likely_site("#SBATCH -p gpu_short") is None


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("shrot", "short"),
        ("lng", "long"),
        ("Short", "short"),
        ("gpu_kit", "gpu_kir"),
        ("gpu-a100-80gb", "gpu_a100_80gb"),
        ("gpu_a100_80g", "gpu_a100_80gb"),
        ("gpu_h100_80gb", None),
        ("gpu_a10_80gb", None),
        ("gpu_a10080gb", None),
        ("gpu_inter", None),
        ("gpu1", None),
        ("gpu", None),
        ("gh200", None),
        ("teat", None),  # as close to test as to text
        ("short", None),
        ("", None),
    ],
)
def test_a_typo_is_one_slip_from_one_name(written, meant):
    names = ["short", "long", "cpu", "gpu_cs", "gpu_kir", "gpu_a100_80gb", "gpu_interactive", "h200", "test", "text"]
    assert typo_of(written, names) == meant


def test_the_guide_lists_every_site_with_its_date():
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\| ([\d-]{10}) \|$", (ROOT / "docs" / "sites.md").read_text())
    assert rows == [(name, built_in(name).date) for name in built_in_names()]


def test_names_fit_patterns_as_fnmatch_has_it():
    texts = ["".join(letters) for size in range(5) for letters in itertools.product("ab", repeat=size)]
    pieces = ["a", "b", "*", "?", "[ab]", "[!a]", "["]
    patterns = ["".join(chosen) for size in range(4) for chosen in itertools.product(pieces, repeat=size)]
    pairs = itertools.product([*texts, "a[", "[b"], patterns)
    assert [(name, pattern) for name, pattern in pairs if matches(name, [pattern]) != fnmatchcase(name, pattern)] == []
