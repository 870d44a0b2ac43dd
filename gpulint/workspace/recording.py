"""What a workspace was told about each path, in a form that a later run can ask again.

A file is known by the digest of the bytes that were read, never by its times. So no edit goes unseen, however quick,
and a fresh checkout of the same text is no change. A path that changes during a run has two answers to one question,
and they never both hold again.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Mapping

from gpulint.data.cache_folder import digest
from gpulint.errors import GpulintError
from gpulint.workspace.stamps import Stamp
from gpulint.workspace.workspace import Workspace

Question = str | int  # `kind`, `names`, `real`, or how many bytes were read
Look = tuple[str, Question, str]  # a path, a question and its answer


class RecordingWorkspace(Workspace):
    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__(environment)
        self._working_folder = os.getcwd()
        self._known: set[Look] = set()
        self._unsorted: list[Look] = []  # a run that only recalls results never sorts them
        self._by_file: dict[str, list[Look]] = {}

    def looks_at(self, paths: Iterable[str]) -> list[Look]:
        """All that is known of these paths, whoever asked and however spelt. So a file once read may be held on to."""
        for look in self._unsorted:
            self._by_file.setdefault(self._file(look[0]), []).append(look)
        self._unsorted.clear()
        return [look for file in dict.fromkeys(map(self._file, paths)) for look in self._by_file[file]]

    def _file(self, path: str) -> str:
        """A closing slash stands for a folder's names."""
        absolute = os.path.normpath(path if path.startswith("/") else f"{self._working_folder}/{path}")
        return f"{absolute}/" if path.endswith("/") else absolute

    def still_holds(self, path: str, question: Question, answer: str) -> bool:
        look = (path, question, answer)
        if look not in self._known:
            self._ask(path, question)
        return look in self._known

    def _ask(self, path: str, question: Question) -> None:
        if isinstance(question, int):
            with contextlib.suppress(GpulintError):
                self._read(path, question)
        elif question == "names":
            self._list(path)
        elif question == "real":
            self._resolve(path)
        else:
            self.stamp(path)

    def _record(self, path: str, question: Question, answer: str) -> None:
        look = (path, question, answer)
        if look not in self._known:
            self._known.add(look)
            self._unsorted.append(look)

    def _take_stamp(self, path: str) -> Stamp | None:
        stamp = super()._take_stamp(path)
        answer = "link to " if path in self._links else ""
        if stamp:
            answer += str(stamp.size) if stamp.kind == "file" else stamp.kind
        self._record(path, "kind", answer)
        return stamp

    def _list(self, folder: str) -> list[str]:
        names = super()._list(folder)
        self._record(folder, "names", digest(ascii(names).encode()))
        return names

    def _resolve(self, path: str) -> str:
        real = super()._resolve(path)
        self._record(path, "real", real)
        return real

    def _read(self, path: str, length: int) -> bytes:
        try:
            data = super()._read(path, length)
        except GpulintError as error:
            self._record(path, length, str(error))
            raise
        # One more byte than the file has: reads of the whole of it are all one question, whatever their limits.
        self._record(path, min(length, len(data) + 1), digest(data))
        return data
