"""Reads files in as few system calls as may be, since a run may read every file of a repository."""

from __future__ import annotations

import os

_PIECE = 2**16


def open_to_read(path: str) -> int:
    """Should the path be a pipe, neither this nor a read waits."""
    return os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)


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
