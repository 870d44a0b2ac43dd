"""The recipes of a Makefile, as GNU make hands them to the shell."""

from __future__ import annotations

import os.path

from gpulint.base.lazy_regex import regex
from gpulint.frontends.claims import FrontEnd
from gpulint.frontends.started_workflows import may_lead_to_jobs

_NAMES = ("Makefile", "makefile", "GNUmakefile")
_ENDINGS = (".mk", ".make", ".makefile")
_OTHER_LANGUAGES = ("am", "in", "md", "PL")  # after `Makefile.`
_INCLUDES = regex(r"(?m)^[-s]?include[ \t]")


def _is_makefile(path: str, head: str) -> bool:
    if "akefile" not in path:
        return path.endswith(_ENDINGS)
    name, _, variant = os.path.basename(path).partition(".")
    return path.endswith(_ENDINGS) or (name in _NAMES and "." not in variant and variant not in _OTHER_LANGUAGES)


def _claims(path: str, text: str) -> bool:
    """The command's name may come from a file that it includes."""
    return may_lead_to_jobs(path, text) or _INCLUDES.search(text) is not None


FRONT_END = FrontEnd(may_claim=_is_makefile, claims=_claims, is_exclusive=True)
