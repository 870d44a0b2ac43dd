"""Files as text, and places in them."""

from __future__ import annotations

import codecs
import json
import os
import re
import stat
from bisect import bisect_right
from typing import Protocol

from gpulint.base import limits
from gpulint.base.lazy import lazy
from gpulint.base.tuples import NamedTuple
from gpulint.errors import GpulintError
from gpulint.text.stray_bytes import with_stand_ins

# From here up, a character stands for an unknown shell value (see symbolic.py), so no file may bring its own.
FIRST_SYMBOL = "\U00040000"
STDIN = "-"  # the path of standard input


class BinaryFileError(GpulintError):
    """The file is not text."""


class Origin(Protocol):
    """Text that offsets can point into: a file, or a shell value built from files."""

    text: str

    def locate(self, start: int, end: int) -> Span:
        """The place that this stretch of the text came from."""


class Span(NamedTuple):
    origin: Origin
    start: int
    end: int
    via: Span | None = None  # the `$name`, call or `source` that brought this text into use

    @property
    def text(self) -> str:
        return self.origin.text[self.start : self.end]

    def places(self) -> list[Place]:
        """Where the text was written, then each use that carried it along, innermost first."""
        span = self
        uses = [span.via]
        while not isinstance(span.origin, Source):
            span = span.origin.locate(span.start, span.end)
            uses.append(span.via)
        places = [Place(span.origin, span.start, span.end)]
        for use in filter(None, reversed(uses)):
            places.append(use.written())
            if use.via:
                places += use.via.places()
        return places

    def written(self) -> Place:
        span = self
        while not isinstance(span.origin, Source):
            span = span.origin.locate(span.start, span.end)
        return Place(span.origin, span.start, span.end)


class Place(NamedTuple):
    """A stretch of a file."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]


class Source:
    """A file's text as if it had been saved cleanly. `raw` keeps every byte, for fixes."""

    def __init__(self, path: str, raw: str, *, encoding: str = "utf-8", mark: bytes = b"", is_file: bool = True):
        self.path = path
        self.raw = raw
        self.encoding = encoding
        self.mark = mark  # the byte-order mark
        self.is_file = is_file
        self.is_secret = False  # no line of it may be shown
        self.has_mac_lines = "\r" in raw and "\n" not in raw
        text = unix_lines(raw)
        if not text.isascii():
            text = re.sub(f"[{FIRST_SYMBOL}-\U0010ffff]", "\ufffd", with_stand_ins(text))
        self.text = text.replace("\0", " ")

    @classmethod
    def decode(cls, path: str, data: bytes, *, is_whole: bool = True) -> Source:
        """The start of a file may end inside a character."""
        codec = json.detect_encoding(data)
        try:
            raw = codecs.getincrementaldecoder(codec)("surrogateescape").decode(data, final=is_whole)
        except UnicodeDecodeError:
            raise BinaryFileError(f"{path}: this is a binary file, not text") from None
        if "\0" in raw and not raw.startswith(("#!", "#SBATCH")):
            raise BinaryFileError(f"{path}: this is a binary file, not text")
        mark = data[: len("".encode(codec))]
        return cls(path, raw, encoding=_exact_encoding(codec, mark), mark=mark)

    def encode(self) -> bytes:
        """The bytes that it was decoded from."""
        try:
            return self.mark + self.raw.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError:
            raise GpulintError(f"{self.path}: cannot be written back as {self.encoding}") from None

    def locate(self, start: int, end: int) -> Span:
        return Span(self, start, end)

    @lazy
    def line_starts(self) -> list[int]:
        return _line_starts(self.text)

    @lazy
    def raw_line_starts(self) -> list[int]:
        if self.has_mac_lines:
            return self.line_starts
        return _line_starts(self.raw)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_text(self, line: int, longest: int = limits.FILE_BYTES) -> str:
        start = self.line_starts[line - 1]
        return self.text[start : min(line_end(self.text, start), start + longest)]

    def offset(self, line: int, column: int) -> int:
        return self.line_starts[line - 1] + column - 1

    def raw_offset(self, line: int, column: int) -> int:
        return self.raw_line_starts[line - 1] + column - 1


def unix_lines(text: str) -> str:
    """A lone CR ends a line only in a file with no LF, as the old Mac OS saved them."""
    if "\r" not in text:
        return text
    if "\n" not in text:
        return text.replace("\r", "\n")
    return re.sub(r"(?<!\r)\r++\n", "\n", text)


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    if end < 0:
        return len(text)
    return end


def read_bytes(path: str, limit: int = limits.FILE_BYTES, *, head: bool = False) -> bytes:
    """Read a regular file of at most `limit` bytes, or with `head` the first `limit` bytes of any."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise GpulintError(f"{path}: not a regular file")
        with open(path, "rb") as file:
            data = file.read(min(status.st_size, limit) + 1)
    except (OSError, ValueError) as error:
        raise GpulintError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limit and not head:
        raise too_large(path, limit)
    return data


def too_large(path: str, limit: int) -> GpulintError:
    return GpulintError(f"{path}: larger than the limit of {limit / 2**20:g} MB")


def _line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text))]


def _exact_encoding(codec: str, mark: bytes) -> str:
    """The codec that writes the text back as it was, after its mark. `utf-16` would take this machine's byte order."""
    if mark.startswith(codecs.BOM_LE):
        return f"{codec}-le"
    if mark.endswith(codecs.BOM_BE):
        return f"{codec}-be"
    return codec.removesuffix("-sig")
