"""What the check of a submission tells the process that goes on to submit."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple

PASSES = "passes"
HAS_ERRORS = "has errors"
NEEDS_STDIN = "needs standard input"
FAILED = "failed"

_END = "\0"


class Verdict(NamedTuple):
    kind: str
    text: str = ""  # the findings, or why the check failed

    def encode(self) -> bytes:
        return f"{self.kind}\n{self.text}{_END}".encode(errors="backslashreplace")

    @classmethod
    def decode(cls, data: bytes) -> Verdict:
        message = data.decode(errors="replace")
        if not message.endswith(_END):
            return cls(FAILED, "gpulint crashed")
        kind, _, text = message.removesuffix(_END).partition("\n")
        return cls(kind, text)
