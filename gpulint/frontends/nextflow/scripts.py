"""What a .nf file defines: processes, workflows and includes."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field

from gpulint.base.tuples import NamedTuple
from gpulint.frontends.nextflow.groovy import nodes
from gpulint.frontends.nextflow.groovy.expressions import closure, string
from gpulint.frontends.nextflow.groovy.lexer import Token, names_in
from gpulint.frontends.nextflow.groovy.nodes import Node, Statement
from gpulint.frontends.nextflow.groovy.statements import statements_of
from gpulint.frontends.nextflow.loading import syntax_of

ENTRY = ""  # the name of the workflow that has none
DIRECTIVES = ""  # the name of a process's first section
PROJECT_FOLDER = "$projectDir"  # starts the path of an include that is not relative to its file
_FOLDERS = {"moduleDir": ".", **dict.fromkeys(("projectDir", "baseDir", "workflow.projectDir"), PROJECT_FOLDER)}
_LONGEST_PATH = 4096
_CODE_SECTIONS = ("script", "shell", "exec")


class Process(NamedTuple):
    name: Token
    sections: dict[str, list[Statement]]


class Include(NamedTuple):
    name: str  # in its own file
    path: str | None  # as written, or None if it is computed
    written: Token
    has_own_params: bool


@dataclass
class Script:
    processes: dict[str, Process] = field(default_factory=dict)
    workflows: dict[str, list[str]] = field(default_factory=dict)  # each with the names that it mentions
    includes: dict[str, Include] = field(default_factory=dict)  # by the name that this file uses
    code: list[Statement] = field(default_factory=list)  # the other statements
    paths: dict[str, str] = field(default_factory=_FOLDERS.copy)  # the variables that an include may use


@functools.lru_cache(maxsize=2048)
def script_of(text: str) -> Script:
    script = Script()
    for statement in statements_of(syntax_of(text).block):
        if not _add_definition(script, statement):
            script.code.append(statement)
    return script


def _add_definition(script: Script, statement: Statement) -> bool:
    tokens = statement.tokens
    kinds = [token.kind for token in tokens]
    if tokens[0].is_word("process") and kinds[1:] in (["name", "{"], ["string", "{"], ["name", "(", "{"]):
        name = tokens[1]
        if tokens[1].children:
            name = tokens[1].children[0]
        script.processes[name.text] = Process(name, _sections(tokens[-1]))
    elif tokens[0].is_word("workflow") and kinds[1:] == ["{"]:
        script.workflows[ENTRY] = names_in(tokens[1].children)
    elif tokens[0].is_word("workflow") and kinds[1:] == ["name", "{"]:
        script.workflows[tokens[1].text] = names_in(tokens[2].children)
    elif tokens[0].is_word("include"):
        script.includes.update(_includes(tokens, script.paths))
    else:
        if isinstance(statement.node, nodes.If):
            _add_conditional(script, statement.node)
        elif isinstance(statement.node, nodes.Assignment):
            _note_path(script, statement.node)
        return False
    return True


def _add_conditional(script: Script, node: nodes.If) -> None:
    """Older pipelines define processes and include modules under an `if`."""
    for branch in (node.if_true, node.if_false):
        if branch is None:
            continue
        for statement in statements_of(branch):
            _add_definition(script, statement)


def _sections(body: Token) -> dict[str, list[Statement]]:
    current: list[Statement] = []
    sections = {DIRECTIVES: current}
    for statement in statements_of(closure(body)):
        node = statement.node
        if isinstance(node, nodes.Label) and node.name in (*_CODE_SECTIONS, "input", "output", "when", "stub", "stage"):
            current = sections.setdefault(node.name, [])
        else:
            current.append(statement)
    has_code = any(name in sections for name in _CODE_SECTIONS)
    if current and not has_code and "stub" not in sections:  # the label may be left out before the last statement
        sections["script"] = [current.pop()]
    return sections


def _includes(tokens: Sequence[Token], paths: dict[str, str]) -> dict[str, Include]:
    """`include { A; B as C } from './module'`."""
    if len(tokens) < 4 or tokens[1].kind != "{" or tokens[3].kind != "string":
        return {}
    path = _path_of(string(tokens[3]), paths)
    words = [token.text for token in tokens[1].children if token.kind == "name"]
    includes = {}
    position = 0
    while position < len(words):
        name = alias = words[position]
        if words[position + 1 : position + 2] == ["as"] and position + 2 < len(words):
            position += 2
            alias = words[position]
        includes[alias] = Include(name, path, tokens[3], has_own_params=len(tokens) > 4)
        position += 1
    return includes


def _path_of(node: Node, paths: dict[str, str]) -> str | None:
    """A string that is made of plain text and of variables that hold such strings."""
    if isinstance(node, nodes.Name | nodes.Property):
        return paths.get(".".join(nodes.dotted_name(node) or ()))
    if not isinstance(node, nodes.String):
        return None
    path = ""
    for part in node.parts:
        text = part.text if isinstance(part, Token) else paths.get("".join(token.text for token in part.tokens))
        if text is None or len(path) + len(text) > _LONGEST_PATH:
            return None
        path += text
    return path


def _note_path(script: Script, node: nodes.Assignment) -> None:
    name = ".".join(nodes.dotted_name(node.target) or ())
    path = _path_of(node.value, script.paths)
    script.paths.pop(name, None)
    if path is not None:
        script.paths[name] = path
