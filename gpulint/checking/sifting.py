"""Most files of a repository have nothing to do with jobs. This tells which, for little more than reading them."""

from __future__ import annotations

import os.path

from gpulint.base import limits
from gpulint.checking.config import CONFIG_NAMES, Config
from gpulint.checking.discovery import HEAD_BYTES, Target
from gpulint.checking.session import Session
from gpulint.frontends import registry
from gpulint.text.source import BinaryFileError, Source
from gpulint.workspace import disk

_MARKS_OF_A_NEW_CONFIG = (*CONFIG_NAMES, ".git")
# A walk does not open these: media, archives, data, and languages that no shebang can run.
_NEVER_JOBS = frozenset(
    """png jpg jpeg gif svg pdf tif tiff bmp ico webp wav mp3 mp4 flac ttf woff woff2 zip gz bz2 xz zst tar whl jar
    npy npz pt pth ckpt pkl h5 hdf5 nc parquet safetensors onnx mat bam pyc so o a
    c h cc cpp cxx hpp cu cuh f90 java go rs css html""".split()  # noqa: SIM905
)


class Sieve:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._configs: dict[str, Config] = {}  # by folder

    def passes_over(self, target: Target) -> bool:
        """Whether its check would come to nothing. In doubt it is checked, which names the trouble."""
        folder, slash, name = target.path.rpartition("/")
        if not target.is_named and "." in name and name.rpartition(".")[2] in _NEVER_JOBS:
            return True
        try:
            return self._config_of(folder or slash).excludes(target.path) or not _may_be_claimed(target)
        except BinaryFileError:
            return True
        except Exception:
            return False

    def _config_of(self, folder: str) -> Config:
        if folder not in self._configs:
            parent, name = os.path.split(folder)
            if name in ("", ".", "..") or any(disk.has_entry(folder, mark) for mark in _MARKS_OF_A_NEW_CONFIG):
                self._configs[folder] = self._session.configs.of_folder(folder)
            else:
                self._configs[folder] = self._config_of(parent)
        return self._configs[folder]


def _may_be_claimed(target: Target) -> bool:
    path = target.path
    file = disk.open_to_read(path)
    if file is None:
        return target.is_named
    try:
        start = os.read(file, HEAD_BYTES + 1)
        is_whole = len(start) <= HEAD_BYTES
        text = _text(path, start[:HEAD_BYTES], is_whole)
        candidates = registry.candidates(path, text, is_named=target.is_named)
        if not candidates:
            return False
        if not is_whole:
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
