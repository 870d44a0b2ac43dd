"""Notes that are named like a script: commands and prose, with job scripts pasted in to be copied out."""

from __future__ import annotations

from itertools import pairwise

from gpulint.base.lazy_regex import regex
from gpulint.facts.problems import Problem
from gpulint.frontends.interface import job_not_read
from gpulint.frontends.shell.comments import comment_test
from gpulint.text.source import Source, Span, line_end
from gpulint.text.symbolic import Text

_SCRIPT_START = regex(r"(?m)^#! ?/.*\n(?:[ \t]*+(?:#(?!!|SBATCH).*)?\n)*+#SBATCH")
_COMMAND_OR_PROSE = regex(r"(?m)^[ \t]*\w")
_FENCE = "\n```"


def pasted_scripts(source: Source) -> list[Text]:
    """Empty unless the file is notes. One stray line above a shebang is a slip in a script that is meant to run."""
    text = source.text
    is_comment = comment_test(source)
    shebangs = [match.start() for match in _SCRIPT_START.finditer(text)]
    starts = [start for start in shebangs if is_comment(start)]
    if not starts:
        starts = [start for start in shebangs if _follows_fence(text, start)]
    if not starts or not _is_notes(text[: starts[0]]):
        return []
    scripts = []
    for start, end in pairwise([*starts, len(text)]):
        code = text[start:end].partition(_FENCE)[0]
        scripts.append(Text(code, Span(source, start, start + len(code))))
    return scripts


def _follows_fence(text: str, start: int) -> bool:
    """To bash, the backquotes of a fence open a command."""
    return text[:start].rstrip().rpartition("\n")[2].startswith("```")


def _is_notes(above: str) -> bool:
    if "\n#SBATCH" in "\n" + above:
        return False
    return _FENCE in "\n" + above or len(_COMMAND_OR_PROSE.findall(above)) > 1


def unread_notes(first_script: Text) -> Problem:
    source, start = first_script.span.origin, first_script.span.start
    return job_not_read(
        Span(source, start, line_end(source.text, start)),
        what="the text above this line",
        cause="it seems to be notes on a script that is pasted in",
        advice="to submit the script, save it from this line on: sbatch refuses the file as a whole",
    )
