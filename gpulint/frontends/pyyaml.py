"""YAML as PyYAML reads it for Snakemake and Hydra: version 1.1, where `no` is false and `12:00:00` is a number."""

from __future__ import annotations

import functools
import re

from gpulint.data.documents import Node, read_yaml
from gpulint.text.source import Source, Span

BASE_60 = re.compile(r"[1-9][0-9]{0,8}(:[0-5]?[0-9]){1,2}")
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9_]{0,17})")
_OCTAL = re.compile(r"0[0-7]{1,17}")
_FLOAT = re.compile(r"[-+]?[0-9]*\.[0-9]+([eE][-+][0-9]+)?")
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "null": None}


def root_of(source: Source) -> Node:
    """Raises GpulintError if the file is not YAML. Pass the spans of its nodes through `place_in`."""
    return _parse(source.path, source.text)


@functools.lru_cache(maxsize=512)
def _parse(path: str, text: str) -> Node:
    return read_yaml(Source(path, text), lenient=True)


def place_in(source: Source, span: Span | None) -> Span:
    """The parse is shared between checks, and each has its own Source."""
    if span is None:
        return Span(source, 0, 0)
    return Span(source, min(span.start, len(source.text)), min(span.end, len(source.text)))


def typed_scalar(text: str) -> int | float | None:
    """Raises ValueError for a scalar that is text."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text.replace("_", ""))
    if _OCTAL.fullmatch(text):
        return int(text, 8)
    if _FLOAT.fullmatch(text):
        return float(text)
    if BASE_60.fullmatch(text):
        return functools.reduce(lambda total, part: total * 60 + int(part), text.split(":"), 0)
    raise ValueError(text)
