"""The text of a notebook's code cells, placed in its JSON."""

from __future__ import annotations

import json
import re
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.errors import GpulintError
from gpulint.frontends.texts import decoded_at, joined
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text

_STRING = r'"((?:[^"\\]++|\\.)*+)"'


class Notebook(NamedTuple):
    language: str
    cells: list[Text]


def read_notebook(source: Source) -> Notebook:
    try:
        data = json.loads(source.text)
        language = str(data.get("metadata", {}).get("kernelspec", {}).get("language", "python")).lower()
        return Notebook(language, _code_cells(data["cells"], source))
    except json.JSONDecodeError as error:
        raise GpulintError(f"{source.path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (KeyError, TypeError, AttributeError):
        raise GpulintError(f"{source.path}: not a notebook of format 4") from None


def _code_cells(cells: list[Any], source: Source) -> list[Text]:
    """The json module keeps no positions, so each cell's lines are sought in the file, in order."""
    written = iter(_written_sources(source))
    texts = []
    for cell in cells:
        lines = [cell["source"]] if isinstance(cell["source"], str) else cell["source"]
        places = next((places for places in written if [_decoded(place) for place in places] == lines), None)
        if cell["cell_type"] == "code" and places:
            parts = [decoded_at(line, place) for line, place in zip(lines, places, strict=True)]
            texts.append(joined(parts, places[0]))
    return texts


def _written_sources(source: Source) -> list[list[Span]]:
    """The strings under each `source` key."""
    found = []
    for key in re.finditer(rf'(?<!\\)"source"\s*:\s*(?:{_STRING}|\[(?:[\s,]*+{_STRING})*+\s*\])', source.text):
        strings = re.compile(_STRING).finditer(source.text, key.start() + len('"source"'), key.end())
        found.append([Span(source, *string.span(1)) for string in strings])
    return found


def _decoded(place: Span) -> str:
    text: str = json.loads(f'"{place.text}"')
    return text
