"""Reads files in as few system calls as may be, since a run may read every file of a repository."""

from __future__ import annotations

import os

_PIECE = 2**16
_READING = os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY


def has_entry(folder: str, name: str) -> bool:
    return os.access(f"{folder}/{name}", os.F_OK)


def open_to_read(path: str) -> int | None:
    """None if no file is there. A link to a device is never opened, and a pipe makes nothing wait."""
    try:
        return os.open(path, _READING | os.O_NOFOLLOW)
    except OSError:
        if not os.path.isfile(path):
            return None
    return os.open(path, _READING)


def read_rest(file: int, limit: int) -> bytes:
    """Up to the end, or until that many bytes are read."""
    pieces = []
    while limit > 0:
        piece = os.read(file, min(limit, _PIECE))
        if not piece:
            break
        pieces.append(piece)
        limit -= len(piece)
    return b"".join(pieces)
