"""Fills in `{}` templates, with each part still at its own place."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.frontends.snakemake.language.values import joined
from gpulint.text.source import Span
from gpulint.text.symbolic import Text

_FIELD = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


def fill(template: Text, value_of: Callable[[str, Span], Text]) -> Text:
    """Formats as Python does. `value_of` gets what is between a field's braces, and the field's place."""
    parts = []
    done = 0
    for match in _FIELD.finditer(template.text):
        parts.append(template.slice(done, match.start()))
        if match[1] is None:
            parts.append(template.slice(match.start(), match.start() + 1))
        else:
            parts.append(value_of(match[1], template.slice(*match.span()).place))
        done = match.end()
    parts.append(template.slice(done))
    return joined(parts, template.place)
