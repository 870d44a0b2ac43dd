"""The JSON that an option holds, perhaps with unknown shell values in it."""

from __future__ import annotations

import functools
import json
import re
from typing import Any

from gpulint.base.lazy_regex import regex
from gpulint.text.source import FIRST_SYMBOL
from gpulint.text.symbolic import Text, is_known

_STRING_OR_UNKNOWN = regex(rf'"(?:[^"\\]|\\.)*+"|(?P<unknown>[{FIRST_SYMBOL}-\U0010ffff]+)')
_KEY = regex(r"""(?=(?:"([^"]*+)"|'([^']*+)')\s*+:)""")
_COMMENT_KEY = regex(r"[-#/$]|comments?$")  # JSON has no comments, so `_comment` and the like stand in
_LONGEST_LITERAL = 2**16


def kebab(key: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", str(key)).lower()


def camel(key: str) -> str:
    return re.sub(r"-(.)", lambda match: match[1].upper(), key)


def is_meant_as_key(key: str) -> bool:
    return is_known(key) and not _COMMENT_KEY.match(key)


def parse(text: str) -> Any:
    """None if it is neither JSON nor a Python literal, which the CLI also takes."""
    if not is_known(text):
        text = _STRING_OR_UNKNOWN.sub(_quote_unknown, text)
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _parse_literal(text)


def with_strings_blanked(text: str) -> str:
    """Of the same length, so that a search finds only what stands outside strings."""
    return _STRING_OR_UNKNOWN.sub(lambda match: '"' * len(match[0]), text)


def locate(document: Text, key: str) -> tuple[Text, Text]:
    """A key as it is spelt, and the start of its value. The whole document stands in if the key is there twice."""
    spellings = "[-_]?".join(map(re.escape, key.split("-")))
    pattern = re.compile(rf"""(?i)["']({spellings})["']\s*:\s*("[^"]*"|[^\s,}}]+)""")
    starts = _key_starts(document.text).get(_letters(key), ())
    attempts = [pattern.match(document.text, start) for start in starts]
    found = [match for match in attempts if match]
    if len(found) != 1:
        return Text(camel(key), document.place), document
    return document.slice(*found[0].span(1)), document.slice(*found[0].span(2))


def _quote_unknown(match: re.Match[str]) -> str:
    """A bare unknown becomes a string, and so keeps its identity."""
    if match["unknown"]:
        return f'"{match[0]}"'
    return match[0]


def _parse_literal(text: str) -> Any:
    from gpulint.python.builtin_parser import literal_value  # the parser is slow to load

    if len(text) >= _LONGEST_LITERAL:
        return None
    try:
        return json.loads(json.dumps(literal_value(text.strip())))
    except (ValueError, TypeError, RecursionError):  # it holds something that JSON cannot
        return None


@functools.lru_cache(maxsize=4)
def _key_starts(text: str) -> dict[str, list[int]]:
    """Found in one pass: a search for every key would make a long document quadratic."""
    starts: dict[str, list[int]] = {}
    for match in _KEY.finditer(text):
        starts.setdefault(_letters(match[1] or match[2] or ""), []).append(match.start())
    return starts


def _letters(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "")
