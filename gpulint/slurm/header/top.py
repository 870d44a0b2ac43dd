"""The part of a script that sbatch reads, and whether there is cause to look for anything odd in it."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.slurm.header import templates
from gpulint.text import placeholders
from gpulint.text.source import Origin, Span, line_end

SHEBANG = regex(r"(?m)^[ \t]*+(?:#![ \t]*|!#?|#)/(?:usr/)?bin/")  # mistyped ones too
_DIRECTIVE = regex(r"(?m)^(?:#SBATCH|#SLURM)")
_COMMAND = regex(r"(?m)^[ \t\r\f\v]*+[^#\n].*")
_OPENS_CONDITION = ("{%", "{{", "<%", "<#", "[%", "#if")


class Top:
    """All before the first command. Lines that a template or a variable replaces are no commands."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.is_open = False  # such a line may bring more directives
        self.markup: list[Span] = []  # the lines of a template
        self.stop = self._find_first_command()
        self.text = origin.text[: self.stop]
        self.starts = [match.start() for match in _DIRECTIVE.finditer(self.text)]

    @property
    def last_line(self) -> int | None:
        """The line below which another directive would go: the last directive, or else the shebang."""
        if self.starts:
            return self.starts[-1]
        if shebang := SHEBANG.search(self.text):
            return shebang.start()
        if self.text.startswith("#!"):
            return 0
        return None

    @property
    def may_have_conditions(self) -> bool:
        """A template may write some of the directives only at times."""
        return self.is_open or any(mark in self.text for mark in _OPENS_CONDITION)

    @property
    def may_miss_directives(self) -> bool:
        """Some line that sbatch passes over has the marker of a directive, or a comment up here has an option."""
        lines = self.text.split("\n")
        if self.origin.text.count("SBATCH") > sum(line.startswith("#SBATCH") for line in lines):
            return True
        comments = [line for line in lines if not line.startswith(("#SBATCH", "#!/", "##"))]
        return any(" -" in line or "\t-" in line for line in comments)

    def _find_first_command(self) -> int:
        text = self.origin.text
        position = 0
        while match := _COMMAND.search(text, position):
            line = match[0].strip()
            if not _may_be_replaced(line):
                return match.start()
            end = templates.end_of_markup(text, match.start(), line)
            if end is not None:
                self.markup.append(Span(self.origin, *match.span()))
            elif not templates.is_unknown_line(line):
                return match.start()
            self.is_open = True
            position = line_end(text, end or match.start())
        return len(text)


def _may_be_replaced(line: str) -> bool:
    if line[:1].isalpha():  # such a placeholder is one bare name
        return line.isidentifier() and placeholders.may_hold(line)
    return line.startswith("%") or not line.isascii() or placeholders.may_hold(line)
