"""The manual's links, lists and generated pages agree with the project."""

import json
import re
import runpy

import jsonschema

import gpulint
from gpulint.engine.loading import built_in_rules, load_rules
from gpulint.sites.loading import built_in, built_in_names
from tests.docs.manual import PAGES, PATHS, set_up_login_node, shell
from tests.support import ROOT, cli, load_yaml


def anchors_in(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere():
    broken = []
    for path in PATHS:
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", PAGES[path.name]):
            target = path.parent / (name or path.name)
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append((path.name, name, anchor))
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert {*re.findall(r"\]\((?:docs/)?([\w-]+\.md)", PAGES["README.md"]), "README.md"} == PAGES.keys()


def test_the_version_is_the_same_everywhere():
    extension = json.loads((ROOT / "editors" / "vscode" / "package.json").read_text())
    latest = re.search(r"(?m)^## (\S+)", PAGES["CHANGELOG.md"])[1]
    assert (extension["version"], latest) == (gpulint.__version__, gpulint.__version__)


def test_every_command_is_listed():
    set_up_login_node()
    _, output = shell("gpulint --help")
    commands = re.findall(r"(?m)^    (\w+)", output)
    assert sorted(re.findall(r"(?m)^\| `gpulint \[?(\w+)", PAGES["usage.md"])) == sorted(commands)


def test_every_built_in_site_is_listed_with_its_date():
    listed = re.findall(r"(?m)^\| `(\w+)` \|.*\| ([\d-]+) \|$", PAGES["sites.md"])
    assert listed == [(name, built_in(name).date) for name in built_in_names()]


def test_the_tables_name_rules_that_exist():
    last_cells = re.findall(r"(?m)\|[^|\n]*\|$", PAGES["sites.md"] + PAGES["policies.md"])
    named = re.findall(r"`([a-z0-9]+(?:-[a-z0-9]+)+)`", "".join(last_cells))
    assert len(named) > 40
    assert set(named) - load_rules().keys() == set()


def test_generated_files_are_current():
    files = runpy.run_path(ROOT / "tools" / "generate_docs.py")["generated_files"]()
    assert [name for name, text in files.items() if (ROOT / name).read_text() != text] == [], "run `make docs`"


def test_the_schemas_accept_the_built_in_files():
    paths = {"rule": [ROOT / rule.path for rule in built_in_rules()], "site": ROOT.glob("rules/sites/*")}
    for kind in paths:
        validator = jsonschema.Draft202012Validator(json.loads(cli("schema", kind).out))
        files = [json.loads(json.dumps(load_yaml(path), default=str)) for path in paths[kind]]
        assert [error.message for data in files for error in validator.iter_errors(data)] == []
        assert not validator.is_valid({"partitons": {}})
