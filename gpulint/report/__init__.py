"""What gpulint prints.

Each format of `check` is a module of its name, with `render(report, style) -> str`. `explanation` is the way in for
`gpulint explain`, and `site_description` for `gpulint sites`.
"""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.findings import Finding
from gpulint.text.stray_bytes import readable

BOLD = "1"
_CONTROL = regex("[\x00-\x08\x0a-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff\ufffe\uffff]")


class Style(NamedTuple):
    colour: bool = False
    verbose: bool = False
    rule_paths: tuple[str, ...] = ()

    def paint(self, text: str, code: str) -> str:
        if not self.colour:
            return text
        return f"\x1b[{code}m{text}\x1b[0m"


def with_help(finding: Finding) -> str:
    """For the formats that have one text for a finding."""
    lines = [finding.message]
    if finding.help:
        lines.append(f"help: {finding.help}")
    if finding.url:
        lines.append(f"see: {finding.url}")
    return "\n".join(lines)


def visible(text: str) -> str:
    """Users' text with control and invisible characters spelt out, so that none can act on a terminal."""
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], readable(text))
