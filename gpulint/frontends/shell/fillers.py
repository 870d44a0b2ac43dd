"""Whether a job script is a template: a file near it replaces words of its header, and submits the result."""

from __future__ import annotations

import ast
import os.path
import re
from itertools import chain

from gpulint.frontends.interface import Context
from gpulint.frontends.shell import submitter_files, submitter_lines
from gpulint.python.builtin_parser import syntax_tree
from gpulint.slurm.header.reader import Header
from gpulint.text.source import Source
from gpulint.workspace.named_files import Files

_REPLACING_COMMANDS = ("sed", "perl", "awk", "m4")
_REPLACING_METHODS = ("replace", "sub")
_FILLING_METHODS = ("substitute", "safe_substitute", "render", "expandvars")


def is_filled_in(header: Header, context: Context) -> bool:
    names = _names_in_faults(header)
    if not names:
        return False
    script = context.files.script
    for source in submitter_files.naming(context.files):
        if source.path.endswith(".py"):
            if _python_fills(source, script, names):
                return True
        elif _shell_fills(source, names, context):
            return True
    return False


def _names_in_faults(header: Header) -> set[str]:
    settings = chain.from_iterable(component.settings for component in header.components)
    problems = filter(None, [*header.problems, *(setting.problem for setting in settings)])
    values = [problem.value or "" for problem in problems if problem.kind in ("variable", "invalid-value")]
    return _names_in(" ".join(values))


def _names_in(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w+", text, re.ASCII))


def _shell_fills(source: Source, names: set[str], context: Context) -> bool:
    files = Files(source, context.files.workspace)
    if not submitter_lines.may_handle(files, context):
        return False
    commands = submitter_lines.commands_in(files, context) or []
    if not any(submitter_lines.copies_or_lists(command, context.files.script) for command in commands):
        return False
    for command in commands:
        if command.name == "envsubst":
            return True
        if command.name in _REPLACING_COMMANDS and any(names & _names_in(word.text) for word in command.words[1:]):
            return True
    return False


def _python_fills(source: Source, script: Source, names: set[str]) -> bool:
    tree = syntax_tree(source.text)
    if tree is None or not any(text.endswith(os.path.basename(script.path)) for text in _strings_in(tree)):
        return False
    for call in ast.walk(tree):
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
            continue
        if call.func.attr in _FILLING_METHODS:
            return True
        if call.func.attr in _REPLACING_METHODS and names & _names_in(" ".join(_strings_in(call))):
            return True
    return False


def _strings_in(tree: ast.AST) -> list[str]:
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
