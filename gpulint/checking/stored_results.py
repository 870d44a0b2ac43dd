"""The cache's file of results. There is one for each working folder and set of options, however many scripts it has."""

from __future__ import annotations

import json
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.data import cache_folder
from gpulint.findings import Definition, Doubt, Edit, FileResult, Finding, Fix, Location, Related

MOST_BYTES = cache_folder.MOST_BYTES // 4


class Entry(NamedTuple):
    """The parts stay JSON text until they are needed, so that a run over one file does not pay for the others."""

    result: str
    looks: str
    groups: list[str]  # the names of further looks, which other entries share


class Stored(NamedTuple):
    entries: dict[str, Entry]  # the latest last
    groups: dict[str, str]

    def update(self, newer: Stored) -> None:
        for key, entry in newer.entries.items():
            self.entries.pop(key, None)
            self.entries[key] = entry
        self.groups.update(newer.groups)


def load(name: str, signature: str) -> Stored:
    """Nothing, if another version of gpulint wrote it."""
    written_by, _, text = (cache_folder.load(name) or b"").partition(b"\n")
    if written_by != signature.encode():
        return Stored({}, {})
    entries, groups = json.loads(text)
    return Stored({key: Entry(*fields) for key, fields in entries.items()}, groups)


def add(name: str, signature: str, new: Stored) -> None:
    """The file is read anew, to keep what other runs have added meanwhile: pre-commit starts several at once."""
    stored = load(name, signature)
    stored.update(new)
    cache_folder.save(name, f"{signature}\n{as_json(_latest(stored))}".encode())
    cache_folder.prune()


def _latest(stored: Stored) -> Stored:
    """As many entries as fit, and only the groups that those need."""
    entries = []
    groups: dict[str, str] = {}
    size = 0
    for key, entry in reversed(stored.entries.items()):
        needed = {name: stored.groups[name] for name in entry.groups if name not in groups}
        size += sum(map(len, (key, entry.result, entry.looks, *entry.groups, *needed.values())))
        if size > MOST_BYTES:
            break
        entries.append((key, entry))
        groups |= needed
    return Stored(dict(reversed(entries)), groups)


def as_json(value: object) -> str:
    """Named tuples and sets become lists."""
    return json.dumps(value, separators=(",", ":"), default=sorted)


def result_from(text: str) -> FileResult:
    plain = FileResult(*json.loads(text))
    return plain._replace(
        findings=tuple(map(_finding, plain.findings)),
        doubts=tuple(map(Doubt._make, plain.doubts)),
        errors=tuple(plain.errors),
        sites=tuple((name, how) for name, how in plain.sites),
        shared=frozenset(map(Definition._make, plain.shared)),
        submitted={int(line): set(paths) for line, paths in plain.submitted.items()},
        warnings=tuple(plain.warnings),
        covered=frozenset(plain.covered),
    )


def _finding(fields: Any) -> Finding:
    plain = Finding(*fields)
    return plain._replace(
        location=Location(*plain.location),
        related=tuple(Related(Location(*location), label) for location, label in plain.related),
        fix=_fix(plain.fix) if plain.fix else None,
    )


def _fix(fields: Any) -> Fix:
    plain = Fix(*fields)
    return plain._replace(edits=tuple(Edit(Location(*location), text) for location, text in plain.edits))
