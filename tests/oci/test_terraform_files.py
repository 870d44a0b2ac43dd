"""Terraform as a user meets it: broken files, unrelated modules, limits and `explain`."""

import json
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

import gpulint
from gpulint.checking.one_file import Linter
from tests.support import ROOT, cli, found, write

CLUSTER = """\
resource "oci_core_compute_gpu_memory_cluster" "rack" {
  availability_domain       = "é"
  compartment_id            = "b"
  compute_cluster_id        = "c"
  instance_configuration_id = "i"
  gpu_memory_fabric_id      = var.fabric
  size                      = var.hosts
}
"""
VARIABLES = 'variable "fabric" {}\nvariable "hosts" { default = 4 }\n'
UNDERSIZED = "oci-create-undersized 2:30"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("  ", "\t").rstrip().encode(),
    ],
    ids=["crlf", "bom", "utf-16", "tabs and no last newline"],
)
def test_however_it_is_saved(save):
    write({"main.tf": save(VARIABLES + CLUSTER)})
    assert found("main.tf") == [UNDERSIZED]


def test_a_broken_file_is_named_and_stops_nothing_else():
    write({"main.tf": VARIABLES + CLUSTER, "broken.tf": "locals {\n  a = 1\n}\n\nlocals {\n  b = = 2\n}\n"})
    report = gpulint.check(".")
    assert [finding.rule for finding in report.findings] == ["oci-create-undersized"]
    assert [error.partition(", so")[0] for error in report.errors] == ["broken.tf:6: not valid Terraform"]


def test_a_broken_tfvars_file_may_set_anything():
    write({"main.tf": VARIABLES + CLUSTER, "terraform.tfvars": "hosts = [18\n"})
    report = gpulint.check("main.tf")
    assert report.findings == []
    assert [error.partition(":")[0] for error in report.errors] == ["terraform.tfvars"]


def test_unsaved_text_is_read_with_its_module():
    write({"main.tf": CLUSTER, "variables.tf": VARIABLES.replace("4", "18")})
    assert found(".") == []
    assert found(text=VARIABLES, path="variables.tf") == [UNDERSIZED]


def test_a_caller_is_found_without_a_repository(project):
    (project / ".git").rmdir()
    write(
        {
            "modules/rack/main.tf": VARIABLES + CLUSTER,
            "main.tf": 'module "a" {\n source = "./modules/rack"\n hosts = 5\n}',
        }
    )
    assert found("modules/rack/main.tf") == ["oci-create-undersized 3:10"]


@pytest.mark.parametrize(("shape", "is_parsed"), [("VM.Standard.E4.Flex", False), ("BM.GPU.GB200.4", True)])
def test_unrelated_terraform_costs_no_parse(shape, is_parsed):
    write({"main.tf": f'resource "oci_core_instance" "a" {{ shape = "{shape}" }}\n'})
    code = "import sys, gpulint; gpulint.check('.'); print('tree_sitter' in sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r}); {code}"], capture_output=True
    )
    assert run.stdout.decode().strip() == str(is_parsed)


@pytest.mark.parametrize(
    ("size", "limit"),
    [
        ("length([for a in range(999) : [for b in range(999) : b]])", "Terraform expressions"),
        ("length(local.l30)", "parts"),
        ("local.s30", "characters"),
    ],
)
def test_what_grows_without_bound_is_refused(size, limit):
    steps = [f'l{n + 1} = [local.l{n}, local.l{n}]\ns{n + 1} = "${{local.s{n}}}${{local.s{n}}}"\n' for n in range(30)]
    write({"main.tf": 'locals {\nl0 = 1\ns0 = "1"\n' + "".join(steps) + "}\n" + CLUSTER.replace("var.hosts", size)})
    [error] = gpulint.check("main.tf").errors
    assert error.startswith("main.tf: not checked: ")
    assert limit in error


def test_explain_lists_a_cluster_once():
    write({"main.tf": CLUSTER, "variables.tf": VARIABLES, "terraform.tfvars": 'fabric = "f"\n'})
    assert cli("explain").out == (
        "main.tf:1: oci_core_compute_gpu_memory_cluster.rack\n"
        "  availability_domain é\n"
        "  compartment_id b\n"
        "  compute_cluster_id c\n"
        "  instance_configuration_id i\n"
        "  gpu_memory_fabric_id f\n"
        "  size 4\n"
        "  = size is 4, with the default hosts = 4\n"
        "  = cluster: size 4, ceiling 4, fabric f\n"
    )
    [call] = json.loads(cli("explain", "--format", "json").out)["calls"]
    assert call["cluster"] == {"size": 4, "ceiling": 4, "fabric": "f"}


def test_the_example():
    report = gpulint.check(str(ROOT / "examples" / "terraform"))
    assert [finding.rule for finding in report.findings] == ["oci-size-as-increment", "oci-create-undersized"]


def test_a_walked_root_is_worked_out_once_and_a_shared_module_for_each_root():
    call = 'module "{0}" {{\n  source = "../rack"\n  fabric = "{0}"\n  hosts = {1}\n}}\n'
    write({"rack/main.tf": CLUSTER, "rack/variables.tf": VARIABLES, "test/main.tf": call.format("c", 3)})
    write({"prod/a.tf": call.format("a", 18), "prod/b.tf": call.format("b", 2), "prod/notes.tf": ""})
    with mock.patch.object(Linter, "check", autospec=True, side_effect=Linter.check) as check:
        walked = gpulint.check(".")
    assert "prod/b.tf" not in [call.args[1].source.path for call in check.call_args_list]
    assert [finding.path for finding in walked.findings] == ["prod/b.tf", "test/main.tf"]
    named = gpulint.check(*map(str, sorted(Path().glob("*/*.tf"))))
    assert (named.findings, named.files) == (walked.findings, walked.files)
    assert found("prod/a.tf") == []
