"""Makes a finding out of a case that has fired: its words, its places and its fix."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple
from gpulint.engine.cases import Case
from gpulint.engine.edits import build_fix
from gpulint.engine.interpreter import Scope, evaluate
from gpulint.engine.places import first_owned, locate, places_of
from gpulint.engine.rule import Rule
from gpulint.facts.things import Thing
from gpulint.findings import Finding, Location, Related
from gpulint.script import Script
from gpulint.text.source import Place
from gpulint.text.stray_bytes import readable


class _Labelled(NamedTuple):
    place: Place
    label: str


def build_finding(rule: Rule, case: Case, scope: Scope, script: Script) -> Finding | None:
    """A finding always sits in the checked file, or in a companion. Places in other files are shown beside it."""
    severity = case.data["severity"] or rule.severity
    target = places_of(locate(case.data["at"], scope))
    further = _further_places(case, scope)
    further_places = [labelled.place for labelled in further]
    if severity != "error" and _is_about_another_script([*target[:1], *further_places], script):
        return None  # advice on another job script is given when that script is checked
    own = first_owned([*target, *further_places], script) or _anchor(case, scope, script)
    return Finding(
        rule=rule.id,
        severity=severity,
        effect=_effect(case, scope),
        message=readable(case.message(scope)),
        help=readable(case.help(scope)),
        location=Location.of(own),
        related=_related(target, further, own, script),
        fix=build_fix(case.data["fix"], scope, script.source),
    )


def _further_places(case: Case, scope: Scope) -> list[_Labelled]:
    further = []
    for label, code in case.data["also"]:
        span = locate(code, scope)
        if span:
            further.append(_Labelled(span.written(), evaluate(label, scope)))
    return further


def _is_about_another_script(written: list[Place], script: Script) -> bool:
    if first_owned(written, script):
        return False
    return any("#SBATCH" in place.source.text for place in written)


def _anchor(case: Case, scope: Scope, script: Script) -> Place:
    """For a fault that is written in another file: the place of the innermost thing that the rule loops over."""
    places = []
    for name, _ in reversed(case.data["for"]):
        thing = scope[name]
        if isinstance(thing, Thing):
            places += places_of(thing.place())
            places += places_of(thing.subject.place())
    return first_owned(places, script) or Place(script.source, 0, 0)


def _related(target: list[Place], further: list[_Labelled], own: Place, script: Script) -> tuple[Related, ...]:
    """One for each line, other than the finding's own."""
    shown = further
    if target:
        shown = [_Labelled(target[0], "written here"), _Labelled(target[-1], "used here"), *further]
    by_line = {}
    for place, label in shown:
        if place.source.is_file or place.source is script.source:
            by_line[place.source, place.line] = Related(Location.of(place), label)
    by_line.pop((own.source, own.line), None)
    return tuple(by_line.values())


def _effect(case: Case, scope: Scope) -> str:
    if case.data["rejected-when"] and evaluate(case.data["rejected-when"], scope) is True:
        return "rejected"
    return str(case.data["effect"])
