"""Loads the built-in rules and the user's own."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable

from gpulint.base import limits
from gpulint.base.spelling import did_you_mean
from gpulint.data import cache
from gpulint.data.tables import RULES_FOLDER
from gpulint.engine.rule import OWN_GROUP, Data, Outline, Rule
from gpulint.errors import GpulintError
from gpulint.text.source import Source, read_bytes
from gpulint.workspace.workspace import Workspace

_FIRST_GROUPS = ("slurm", "policy", "workload", "oci")  # rules are listed in this order; other groups follow by name
_OTHER_FOLDERS = ("sites", "tables")


def groups() -> list[str]:
    """The folders of the built-in rules."""
    folders = {entry.name for entry in os.scandir(RULES_FOLDER) if entry.is_dir()}
    return [*_FIRST_GROUPS, *sorted(folders.difference(_FIRST_GROUPS, _OTHER_FOLDERS))]


@functools.cache
def built_in_rules() -> list[Rule]:
    rules = []
    for group, name, outline in cache.shipped("outlines", _built_in_paths, _built_in_outlines):
        path = f"{RULES_FOLDER}{os.sep}{name}"
        read = functools.partial(_built_in_data, path)
        rules.append(Rule(path=path, group=group, outline=Outline(*outline), read=read))
    return rules


def _built_in_paths() -> list[str]:
    workspace = Workspace()
    return [path for group in groups() for path in rule_files(os.path.join(RULES_FOLDER, group), workspace)]


def _built_in_outlines() -> list[tuple[str, str, Outline]]:
    outlines = []
    for path in _built_in_paths():
        name = os.path.relpath(path, RULES_FOLDER)
        outlines.append((name.partition(os.sep)[0], name, Outline.of(_built_in_data(path))))
    return outlines


@functools.cache
def _built_in_data(path: str) -> Data:
    name = os.path.basename(path).removesuffix(".yaml")
    data: Data = cache.shipped(f"rule-{name}", lambda: [path], lambda: _read_rule(path, read_bytes(path)))
    return data


def load_rules(
    folders: Iterable[str] = (), workspace: Workspace | None = None, site_folders: Iterable[str] = ()
) -> dict[str, Rule]:
    """Of rules with one id, the user's wins over the site's, and the site's over the built-in one."""
    workspace = workspace or Workspace()
    rules = {rule.id: rule for rule in built_in_rules()}
    for layer in (site_folders, folders):
        for rule in _own_rules(layer, workspace):
            is_built_in_file = rule.id in rules and _is_same_file(rules[rule.id].path, rule.path)
            if not is_built_in_file:
                rules[rule.id] = rule
    for rule in rules.values():
        if not rule.is_built_in:
            _check_superseders(rule, rules, workspace)
    return rules


def _own_rules(folders: Iterable[str], workspace: Workspace) -> list[Rule]:
    """A file that is named twice counts once."""
    rules: dict[str, Rule] = {}
    for folder in folders:
        for rule in _rules_in(folder, workspace):
            first = rules.setdefault(rule.id, rule)
            if not _is_same_file(first.path, rule.path):
                raise _error_at(rule, "id", f"the id `{rule.id}` is taken by {first.path}", workspace)
    return list(rules.values())


def _check_superseders(rule: Rule, rules: dict[str, Rule], workspace: Workspace) -> None:
    for other in rule.data.get("superseded-by", ()):
        if other not in rules:
            raise _error_at(rule, "superseded-by", f"unknown rule `{other}`{did_you_mean(other, rules)}", workspace)


def rule_files(path: str, workspace: Workspace) -> list[str]:
    """A file itself, or the rule files in a folder and below it."""
    if not path or not workspace.is_folder(path):
        return [path]
    files = []
    files_below = []
    for name in workspace.names_in(path):
        entry = os.path.join(path, name)
        if not workspace.is_folder(entry):
            if _is_rule_name(name):
                files.append(entry)
        elif name not in _OTHER_FOLDERS and not name.startswith(".") and not os.path.islink(entry):
            files_below += rule_files(entry, workspace)
    return files + files_below


def _is_rule_name(name: str) -> bool:
    return name.endswith((".yaml", ".yml")) and not name.startswith(".")


def _is_same_file(first: str, second: str) -> bool:
    try:
        return first == second or os.path.samefile(first, second)
    except OSError:  # one of them is not saved yet
        return False


def _rules_in(folder: str, workspace: Workspace) -> list[Rule]:
    """One cache entry holds them all, so that a warm run opens one file more, not one for each."""
    contents = {path: workspace.read_bytes(path, limits.YAML_BYTES) for path in rule_files(folder, workspace)}
    key = cache.joined(contents.values())
    loaded = cache.remembered("rules", key, lambda: [_read_rule(*file) for file in contents.items()])
    return [
        Rule(path=path, group=OWN_GROUP, outline=Outline.of(data), read=data.copy)
        for path, data in zip(contents, loaded, strict=True)
    ]


def _read_rule(path: str, content: bytes) -> Data:
    from gpulint.engine.rule_reading import read_rule

    return read_rule(Source.decode(path, content))


def _error_at(rule: Rule, key: str, cause: str, workspace: Workspace) -> GpulintError:
    from gpulint.data.documents import read_yaml

    return read_yaml(workspace.require(rule.path)).at(key).error(cause)
