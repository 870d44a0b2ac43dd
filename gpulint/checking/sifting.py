"""Most files of a repository have nothing to do with jobs. This tells which, for little more than reading them."""

from __future__ import annotations

import os.path

from gpulint.base import limits
from gpulint.checking.config import Config
from gpulint.checking.discovery import HEAD_BYTES, Target
from gpulint.checking.session import Session
from gpulint.frontends import registry
from gpulint.text.source import BinaryFileError, Source
from gpulint.workspace import disk


class Sieve:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._configs: dict[str, Config] = {}  # by folder

    def passes_over(self, target: Target) -> bool:
        """Whether its check would come to nothing. In doubt it is checked, which names the trouble."""
        try:
            return self._config_of(target.path).excludes(target.path) or not _may_be_claimed(target)
        except BinaryFileError:
            return True
        except Exception:
            return False

    def _config_of(self, path: str) -> Config:
        place, _, _ = path.rpartition("/")
        if place not in self._configs or not place:
            self._configs[place] = self._session.configs.of_folder(os.path.dirname(path))
        return self._configs[place]


def _may_be_claimed(target: Target) -> bool:
    path = target.path
    file = disk.open_to_read(path)
    try:
        start = os.read(file, HEAD_BYTES + 1)
        is_whole = len(start) <= HEAD_BYTES
        text = _text(path, start[:HEAD_BYTES], is_whole)
        candidates = registry.candidates(path, text, is_named=target.is_named)
        if candidates and not is_whole:
            data = start + disk.read_rest(file, limits.FILE_BYTES)
            if len(data) > limits.FILE_BYTES:
                return True
            text = _text(path, data, True)
    finally:
        os.close(file)
    return any(front_end.claims(path, text) for front_end in candidates.values())


def _text(path: str, data: bytes, is_whole: bool) -> str:
    if data.isascii() and b"\0" not in data and b"\r" not in data:  # a Source would leave it as it is
        return data.decode("ascii")
    return Source.decode(path, data, is_whole=is_whole).text
