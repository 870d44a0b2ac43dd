"""Recognises a built-in site from the names that a job uses. A look-alike must never pass for it."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gpulint.base.tuples import NamedTuple
from gpulint.data import cache
from gpulint.sites import BUILT_IN_FOLDER, literal_parts, loading, matches, typos

if TYPE_CHECKING:
    from gpulint.sites.model import Site

Names = Mapping[str, Sequence[str]]  # by kind: `accounts`, `partitions` and so on


class Recognised(NamedTuple):
    site: Site
    evidence: str  # the job's names that show it


class _Marks(NamedTuple):
    """A site file's `recognise`."""

    site_name: str
    own: Names
    together: list[Names]
    hints: Names


def recognise(names: Names) -> Recognised | None:
    """A site's own name comes first, then a set of names that only it has together, then a typo."""
    for kind, used in names.items():
        for marks in all_marks():
            name = _first_match(used, marks.own.get(kind, ()))
            if name:
                return Recognised(loading.built_in(marks.site_name), name)
    for find_evidence in (_names_together, _typo_with_hint):
        for marks in all_marks():
            evidence = find_evidence(names, marks)
            if evidence:
                return Recognised(loading.built_in(marks.site_name), " with ".join(evidence))
    return None


def seems_foreign(names: Names, site: Site) -> bool:
    """Whether a job that stands beside one of the site's may be meant for some other cluster.

    Where the site's partitions are all known, a strange name is rather a mistake, and is reported as one.
    """
    if "partitions" in site.complete:
        return False
    if any(name not in site.partitions for name in names.get("partitions", ())):
        return True
    marks = site.data.get("recognise", {})
    account_patterns = list(marks.get("accounts", ()))
    for wanted in marks.get("together", ()):
        account_patterns += wanted.get("accounts", ())
    accounts = names.get("accounts", ())
    return bool(account_patterns and accounts) and _first_match(accounts, account_patterns) is None


def likely_site(text: str) -> Site | None:
    """A built-in site whose names seem to be somewhere in the text."""
    for site_name, pieces in _literal_pieces():
        if all(piece in text for piece in pieces):
            return loading.built_in(site_name)
    return None


def _first_match(used: Sequence[str], patterns: Sequence[str]) -> str | None:
    if not patterns:  # as for most kinds of name on most sites
        return None
    for name in used:
        if matches(name, patterns):
            return name
    return None


def _names_together(names: Names, marks: _Marks) -> list[str]:
    for wanted in marks.together:
        found = [_first_match(names.get(kind, ()), patterns) for kind, patterns in wanted.items()]
        if all(found):
            return [name for name in found if name]
    return []


def _typo_with_hint(names: Names, marks: _Marks) -> list[str]:
    """A typo alone proves nothing: gpu-a100-80gb is another cluster's name, not a slip for gpu_a100_80gb."""
    hints = [_first_match(names.get(kind, ()), patterns) for kind, patterns in marks.hints.items()]
    hint = next(filter(None, hints), None)
    if hint is None:
        return []
    for kind, own_names in marks.own.items():
        for name in names.get(kind, ()):
            if name != hint and typos.typo_of(name, own_names):
                return [name, hint]
    return []


@functools.cache
def all_marks() -> list[_Marks]:
    """They are one entry of the cache, so that a job of no site loads none."""
    return [_Marks(*fields) for fields in cache.shipped("marks-of-sites", _built_in_paths, _read_marks)]


def _built_in_paths() -> list[str]:
    return [os.path.join(BUILT_IN_FOLDER, name) for name in sorted(os.listdir(BUILT_IN_FOLDER))]


def _read_marks() -> list[_Marks]:
    found = []
    for site_name in loading.built_in_names():
        own: dict[str, Any] = dict(loading.built_in(site_name).data.get("recognise", {}))
        together, hints = own.pop("together", []), own.pop("hints", {})
        found.append(_Marks(site_name, own, together, hints))
    return found


@functools.cache
def _literal_pieces() -> list[tuple[str, list[str]]]:
    """For each of the sites' own names, the site and the parts of the name that are not wildcards."""
    pieces = []
    for marks in all_marks():
        for patterns in marks.own.values():
            pieces += [(marks.site_name, literal_parts(pattern)) for pattern in patterns]
    return pieces
