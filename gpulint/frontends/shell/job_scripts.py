"""What makes a text a job script, and what sbatch refuses before it reads any option."""

from __future__ import annotations

import os.path
import re

from gpulint.base.lazy_regex import regex
from gpulint.facts.problems import Problem
from gpulint.frontends.shell.comments import comment_test
from gpulint.frontends.shell.languages import is_bash
from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.grammar import parse
from gpulint.slurm.header.reader import Header, read_header
from gpulint.slurm.options.table import OptionTable
from gpulint.text.placeholders import PLACEHOLDER
from gpulint.text.source import Origin, Source, Span, line_end
from gpulint.text.symbolic import is_known, show

_TEMPLATE_ENDINGS = frozenset(("tmpl", "tpl", "in", "j2", "jinja", "jinja2", "erb", "mako", "mustache"))
_LIKE_A_DIRECTIVE = regex(r"(?im)^.{0,9}#[ \t!]*(?:[sbatch]{3}|slurm)|\A#!.*#SBATCH")


def is_template(origin: Origin) -> bool:
    if not isinstance(origin, Source):
        return False
    name = os.path.basename(origin.path).lower()
    return "templ" in name or not _TEMPLATE_ENDINGS.isdisjoint(name.split(".")[1:])


def submits_itself(origin: Origin) -> bool:
    """Whether the script runs sbatch on itself with options, which its header then need not have."""
    may_name_itself = any(name in origin.text for name in ("$0", "{0", "BASH_SOURCE"))
    if not may_name_itself or "sbatch" not in origin.text or not is_bash(origin):
        return False
    commands = (node for node in nodes.walk(parse(origin.text).body) if isinstance(node, nodes.Simple))
    return any(map(_is_own_submission, commands))


def _is_own_submission(command: nodes.Simple) -> bool:
    names = [word.plain for word in command.words if isinstance(word, nodes.Word)]
    if "sbatch" not in names[:2]:  # `exec` may come first
        return False
    after_an_option = command.words[names.index("sbatch") + 2 :]
    parameters = (node for node in nodes.walk(after_an_option) if isinstance(node, nodes.Parameter))
    return any(parameter.name in ("0", "BASH_SOURCE") for parameter in parameters)


def header_of(origin: Origin, table: OptionTable, *, is_filled_in: bool = False) -> Header | None:
    if "\n#SBATCH" not in origin.text and not _LIKE_A_DIRECTIVE.search(origin.text):
        return None
    return read_header(origin, table, comment_test(origin), is_filled_in or is_template(origin))


def file_problems(origin: Origin) -> list[Problem]:
    problems = []
    if isinstance(origin, Source):
        problems += _encoding_problems(origin)
        problems += _stray_character_problems(origin)
    return problems + _shebang_problems(origin)


def _encoding_problems(source: Source) -> list[Problem]:
    first_character = Span(source, 0, min(1, len(source.text)))
    if source.encoding != "utf-8":
        return [Problem(kind="byte-order-mark", span=first_character, value=source.encoding.upper()[:6])]
    if source.mark:
        return [Problem(kind="byte-order-mark", span=first_character, value="a byte-order mark")]
    return []


def _stray_character_problems(source: Source) -> list[Problem]:
    problems = []
    if source.has_mac_lines:
        problems.append(Problem(kind="mac-line-endings", span=_first_line(source), is_refused=False))
    if "\r\n" in source.raw:
        problems.append(Problem(kind="dos-line-endings", span=_first_line_with("\r\n", source)))
    if "\0" in source.raw:
        problems.append(Problem(kind="nul-byte", span=_first_line_with("\0", source)))
    return problems


def _shebang_problems(origin: Origin) -> list[Problem]:
    text = origin.text
    if text.startswith("#!") or _starts_with_a_blank(text):
        return []
    later = re.search(r"(?m)^[ \t]*(#!|!#)/.*", text)
    if later is None:
        return [Problem(kind="missing-shebang", span=_first_line(origin))]
    if is_template(origin):  # what fills a template in may drop its opening comments
        return []
    return [Problem(kind="missing-shebang", span=_first_line(origin), value=show(later[0].strip()))]


def _starts_with_a_blank(text: str) -> bool:
    """Whatever fills it in may bring the shebang."""
    return not is_known(text[:2]) or PLACEHOLDER.match(text) is not None or text.startswith(("{#", "{%", "<%"))


def _first_line(origin: Origin) -> Span:
    return Span(origin, 0, line_end(origin.text, 0))


def _first_line_with(characters: str, source: Source) -> Span:
    lines_before = source.raw.count("\n", 0, source.raw.index(characters))
    start = source.line_starts[lines_before]
    return Span(source, start, line_end(source.text, start))
