"""A loaded rule. Its outline is enough to run it; its words, fixes and examples are read only once it fires."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from gpulint.base.lazy import Record, lazy
from gpulint.base.tuples import NamedTuple

Data = dict[str, Any]

OWN_GROUP = "own"  # of the rules that are not built in


class Outline(NamedTuple):
    """Expressions are JSON text here, so those that are never reached are never decoded, and equal ones are shared."""

    id: str
    is_enabled: bool
    needs_site: bool
    has_fix: bool
    judges_ignores: bool  # it must run last, since it looks at what the ignore comments silenced
    cases: list[list[list[str]]]  # of each, its loops and its conditions

    @classmethod
    def of(cls, data: Data) -> Outline:
        cases = data["cases"]
        return cls(
            id=data["id"],
            is_enabled=bool(data.get("enabled", True)),
            needs_site=bool(data.get("needs-site")),
            has_fix=any(case["fix"] for case in cases),
            judges_ignores=any(case["for"][0][1] == ["name", "ignores"] for case in cases),
            cases=[[_as_texts(case["for"]), _as_texts(case["when"])] for case in cases],
        )


def _as_texts(codes: list[Any]) -> list[str]:
    return [json.dumps(code, separators=(",", ":")) for code in codes]


class Rule(Record):
    path: str
    group: str  # the folder of a built-in rule
    outline: Outline
    read: Callable[[], Data]

    @lazy
    def data(self) -> Data:
        return self.read()

    @property
    def id(self) -> str:
        return self.outline.id

    @property
    def is_built_in(self) -> bool:
        return self.group != OWN_GROUP

    @property
    def is_enabled(self) -> bool:
        return self.outline.is_enabled

    @property
    def needs_site(self) -> bool:
        return self.outline.needs_site

    @property
    def judges_ignores(self) -> bool:
        return self.outline.judges_ignores

    @property
    def severity(self) -> str:
        return str(self.data["severity"])

    @property
    def summary(self) -> str:
        return str(self.data["summary"])

    @property
    def examples(self) -> list[Data]:
        return list(self.data.get("examples", ()))

    @property
    def warnings(self) -> list[str]:
        """What looks mistaken in a user's rule, though it loads. Each names the file and the line."""
        if self.is_built_in:
            return []
        return [f"{self.path}:{line}: {text}" for line, text in self.data["warnings"]]

    @property
    def traits(self) -> list[str]:
        traits = [self.severity]
        if not self.is_enabled:
            traits.append("off by default")
        fixes = [case["fix"] for case in self.data["cases"] if case["fix"]]
        if any(fix["safe"] for fix in fixes):
            traits.append("safe fix")
        if any(not fix["safe"] for fix in fixes):
            traits.append("unsafe fix")
        return traits
