"""The shell and Python code in a Markdown file's fenced blocks, and the comments between them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text

_FENCE = regex(r"(?P<margin>[ \t>]*)(?:[-*+] +|\d+\. +)?(?P<marks>`{3,}|~{3,})[ \t]*\{?\.?(?P<language>[\w+-]*)")
_LANGUAGES = frozenset(("", "bash", "sh", "shell", "zsh", "console", "shell-session", "slurm", "sbatch", "sl", "text"))
_PROMPT = regex(r"(?:\[[^\]\n]*\]|[\w.-]+@[\w.:~/-]+)?[ \t]?\$ ")
_COMMENT_OR_INLINE_CODE = regex(r"<!--(?:(?!<!--|-->)[\s\S])*+-->|``.*?``|`.*?`")


class _Block(NamedTuple):
    fence: re.Match[str]
    lines: list[Span]  # without their margins

    def is_closed_by(self, line: str) -> bool:
        match = _FENCE.match(line)
        if match is None or not match["marks"].startswith(self.fence["marks"]):
            return False
        return not line[match.end("marks") :].strip()

    def add(self, line: Span) -> None:
        margin_characters = " \t>" if ">" in self.fence["margin"] else " \t"
        margin = len(line.text) - len(line.text.lstrip(margin_characters))
        self.lines.append(line._replace(start=line.start + min(margin, self.fence.start("marks"))))


def code_blocks(source: Source) -> Iterator[Text]:
    for block in _fenced_blocks(source):
        lines = _without_leading_blanks(block.lines)
        if not lines or not _is_shell(lines, block.fence["language"].lower()):
            continue
        if _PROMPT.match(lines[0].text):
            lines = list(_typed_lines(lines))
        yield _as_text(lines)


def python_blocks(source: Source) -> Iterator[Text]:
    for block in _fenced_blocks(source):
        if block.lines and block.fence["language"].lower() in ("python", "python3", "py"):
            yield _as_text(block.lines)


def _as_text(lines: list[Span]) -> Text:
    return Text.of([(line.text, line) for line in lines], lines[0])


def html_comments(source: Source) -> list[Span]:
    """One that is shown as code, in a block or between backticks, is not a comment."""
    if "<!--" not in source.text:
        return []
    edges = [0]
    for block in _fenced_blocks(source):
        if block.lines:
            edges += [block.lines[0].start, block.lines[-1].end]
    edges.append(len(source.text))
    comments = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        matches = _COMMENT_OR_INLINE_CODE.finditer(source.text, start, end)
        comments += [Span(source, *match.span()) for match in matches if match[0].startswith("<")]
    return comments


def _fenced_blocks(source: Source) -> Iterator[_Block]:
    block = None
    for line in re.finditer(r".*\n|.+", source.text):
        if block is None:
            fence = _FENCE.match(line[0])
            if fence and not _is_inline_code(fence):
                block = _Block(fence, [])
        elif block.is_closed_by(line[0]):
            yield block
            block = None
        else:
            block.add(Span(source, *line.span()))
    if block:
        yield block


def _is_inline_code(fence: re.Match[str]) -> bool:
    """Backticks open no block if their line has more of them."""
    return fence["marks"].startswith("`") and "`" in fence.string[fence.end("marks") :]


def _without_leading_blanks(lines: list[Span]) -> list[Span]:
    for number, line in enumerate(lines):
        if line.text.strip():
            return lines[number:]
    return []


def _is_shell(lines: list[Span], language: str) -> bool:
    if language in _LANGUAGES:
        return True
    # Guides often tag a job script with whichever language colours it best.
    return lines[0].text.startswith("#") and any(line.text.startswith("#SBATCH") for line in lines)


def _typed_lines(lines: list[Span]) -> Iterator[Span]:
    """The commands of a terminal transcript, without prompts and output."""
    continues = False
    for line in lines:
        prompt = _PROMPT.match(line.text)
        if prompt:
            yield line._replace(start=line.start + prompt.end())
        elif continues:
            yield line
        else:
            continue
        continues = line.text.endswith("\\\n")
