"""How far a run has come, for whoever cares to look."""

from __future__ import annotations

from collections.abc import Sequence

from gpulint.checking.discovery import Target


class Progress:
    def __init__(self) -> None:
        self.begin("looking for files")

    def begin(self, activity: str, targets: Sequence[Target] = ()) -> None:
        self.done = 0
        self._activity = activity
        self._targets = targets

    def describe(self) -> str:
        """It may be called between any two statements, by a timer."""
        if self.done >= len(self._targets):
            return self._activity
        return f"{self._activity} {self.done + 1}/{len(self._targets)} {self._targets[self.done].path}"
