"""Which of its arguments a script may read."""

from __future__ import annotations

import functools
import re
import sys

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.shell.languages import interpreter, is_bash
from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.grammar import parse
from gpulint.text.source import Origin

_READS_ALL = regex(r"(?i:argv)|argparse|commandArgs|optparse|ARGS\b|\$\{?[@*#]|\bshift\b|getopts")
_READS_ONE = regex(r"\$\{?([1-9])")
_ARGUMENT_MODULES = frozenset(("sys", "argparse", "optparse", "fileinput", "unittest", "runpy"))


class ArgumentUse(NamedTuple):
    is_known: bool  # the script could be read
    reads_all: bool = False
    last_read: int = 0
    words: str = ""  # its code without the comments

    def expects(self, flag: str) -> bool:
        return (self.reads_all or self.last_read > 0) and flag in self.words

    def never_reads(self, position: int) -> bool:
        return self.is_known and not self.reads_all and position > self.last_read


def argument_use(origin: Origin | None) -> ArgumentUse:
    if origin is None:
        return ArgumentUse(is_known=False)
    if interpreter(origin).startswith("python"):
        return _of_python(origin.text)
    return _of_text(origin.text, is_bash(origin))


@functools.lru_cache(4)
def _of_python(text: str) -> ArgumentUse:
    """Any library may read `sys.argv`, as Hydra, Fire and tyro do."""
    import ast

    from gpulint.python.builtin_parser import syntax_tree

    tree = syntax_tree(text)
    if tree is None:
        return ArgumentUse(is_known=False, reads_all=True)
    modules = []
    words = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            words.append(node.value)
    packages = {module.partition(".")[0] for module in modules}
    reads_all = not packages <= sys.stdlib_module_names - _ARGUMENT_MODULES
    return ArgumentUse(True, reads_all, words=" ".join(words))


@functools.lru_cache(4)  # a sweep submits one script again and again
def _of_text(text: str, is_shell: bool) -> ArgumentUse:
    if is_shell and parse(text).error is None:
        return _of_shell(parse(text).body)
    # There is no parser for its language, so anything that may read arguments is taken to.
    code = re.sub(r"(?m)^[ \t]*#.*", "", text)
    positions = map(int, _READS_ONE.findall(code))
    return ArgumentUse(True, _READS_ALL.search(code) is not None, max(positions, default=0), code)


def _of_shell(body: nodes.Block) -> ArgumentUse:
    reads_all = False
    positions = [0]
    words = []
    for node in nodes.walk(body):
        if isinstance(node, nodes.Literal):
            words.append(node.text)
        elif isinstance(node, nodes.Parameter) and node.name.isdigit():
            positions.append(int(node.name[:9]))
        elif _reads_all(node):
            reads_all = True
    return ArgumentUse(True, reads_all, max(positions), " ".join(words))


def _reads_all(node: object) -> bool:
    if isinstance(node, nodes.Simple):
        return node.name in ("shift", "getopts", "eval")
    if isinstance(node, nodes.For):
        return node.words is None
    if isinstance(node, nodes.Parameter):
        return node.name in ("@", "*", "#", "BASH_ARGV") or node.prefix == "!"
    return False
