"""The blanks of a template: names in marks, which a program or a person replaces before the script is used."""

from __future__ import annotations

import re

from gpulint.base.lazy_regex import regex

PLACEHOLDER = regex(
    r"""(?x)
      \$?\{\{ [^\n]{0,200}? \}\} | \{% [^\n]{0,200}? %\}                            # Jinja, Go, Mustache
    | <% [^\n]{0,200}? %> | \[% [^\n]{0,200}? %\]                                   # ERB, Template Toolkit
    | \[\[ [A-Za-z_][\w.]{0,80} \]\]
    | (?<!\$) \{ (?: [A-Za-z_][\w.\[\]'" -]{0,80} | \d? ) (?: [:!][^{}\s]{0,9} )? \}  # str.format
    | %\( \w{1,80} \) [-+0-9.]{0,6} [sdif]                                          # Python's %
    | %% [A-Za-z]\w{1,80} %% | %[A-Z]{2}\w{1,80}% | %[a-z]{3}\w{0,80}(?<!_)%        # but not Slurm's %x_%j
    | <{1,4} [A-Za-z\#][^<>\n]{0,80} >+ | <>
    | @{1,4} [A-Z]\w{0,80} @+ | (?<![\w.]) @{1,4} [a-z]\w{1,80} @+
    | (?<![A-Za-z0-9]) __[A-Z]\w{0,80}__
    | (?<![\w}%*$]) _[A-Z][A-Z0-9_]{1,80}_ (?![\w$%{*])
    | (?<![\w\#]) \#\#+ [A-Za-z_]\w{1,80} \#\#+ | (?<=[=\ ]) \# [A-Z_]{2,80} \#     # JUBE
    | XXX \w{1,80}? XXX                                                             # RELION
    | \#? \*{1,4} [A-Z_]{4,80} \*+
    | \[ (?i: your | my | insert | enter | add | put ) [ _-] [^\[\]\n]{1,80} \]
    | \b (?: YOUR | INSERT | REPLACE | EDIT ) _ [A-Z_]{2,80} \b
    | \b (?: [A-Z]{1,20}_ ){0,4} PLACEHOLDER (?: _[A-Z]{1,20} ){0,4} \b
    | \b (?: TEMPLATE | CHANGE_?ME | TODO | FIXME ) \b
    | (?<![A-Za-z]) (?: X{2,}+ | x{3,}+ ) (?= [GM]B?\b | [^A-Za-z] | $ )
    | (?: (?<!\.) \.\.\.++ | … ) (?= \s | $ )
    """
)
# Every placeholder holds one of these, or a name in marks. Most lines do not, and so never pay for a pattern.
_TELLTALES = (
    "{", "<", "[", "…", "...", "%(", "%%", "XX", "xxx",
    "YOUR_", "INSERT_", "REPLACE_", "EDIT_", "PLACEHOLDER", "TEMPLATE", "CHANGE", "TODO", "FIXME",
)  # fmt: skip
_NAME_IN_MARKS = regex(r"%\w{3,}+%|@\w++@|_[A-Z]\w{0,81}_|#\w++#|\*[A-Z_]")


def may_hold(text: str) -> bool:
    for telltale in _TELLTALES:
        if telltale in text:
            return True
    return max(map(text.count, "%@_#*")) > 1 and _NAME_IN_MARKS.search(text) is not None


def find_all(text: str) -> list[re.Match[str]]:
    if not may_hold(text):
        return []
    return list(PLACEHOLDER.finditer(text))
