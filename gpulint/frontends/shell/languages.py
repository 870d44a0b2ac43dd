"""Which language a script is written in."""

from __future__ import annotations

import os.path

from gpulint.base.lazy_regex import regex
from gpulint.shell.syntax.grammar import parse
from gpulint.text.source import Origin, Source
from gpulint.text.symbolic import is_known

_SHEBANG = regex(r"\s*(?:#!|!#)[ \t]*(?:\S*/env[ \t]+(?:-\S+[ \t]+|\w+=\S*[ \t]+)*)?(?:\S*/)?(\S*)")
_USUAL_SHEBANGS = ("#!/bin/bash\n", "#!/bin/bash ", "#!/usr/bin/env bash\n")
_BY_EXTENSION = {".py": "python", ".r": "Rscript", ".pl": "perl", ".jl": "julia", ".csh": "csh", ".zsh": "zsh"}


def interpreter(origin: Origin) -> str:
    """The shebang's program, or else the language that the file's name implies. Empty if neither names one."""
    if origin.text.startswith(_USUAL_SHEBANGS):  # spares compiling the pattern
        return "bash"
    shebang = _SHEBANG.match(origin.text, 0, 400)
    if shebang:
        return shebang[1]
    if not isinstance(origin, Source):
        return ""
    extension = os.path.splitext(origin.path)[1]
    return _BY_EXTENSION.get(extension.lower(), "")


def is_bash(origin: Origin) -> bool:
    """Whether our parser is fit to read it. Most zsh is bash too, and is read for as long as it parses."""
    name = interpreter(origin)
    if name in ("zsh", "ksh"):
        return parse(origin.text).error is None
    return name in ("", "bash", "sh", "dash", "ash") or not is_known(name)
