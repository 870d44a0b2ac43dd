"""Runs rules over a script's facts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpulint.base.lazy import lazy
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Unknown
from gpulint.engine import patterns
from gpulint.engine.cases import Bindings, Case, cases_of
from gpulint.engine.interpreter import Scope
from gpulint.engine.places import first_owned, places_of
from gpulint.engine.rule import Rule
from gpulint.errors import LimitError
from gpulint.facts.things import Thing
from gpulint.findings import Doubt, Finding, Location
from gpulint.script import Script
from gpulint.text.source import Place

if TYPE_CHECKING:  # a file with no finding needs none of the code that words one
    from gpulint.engine.circumstances import Firing


class Outcome(NamedTuple):
    findings: list[Finding]
    doubts: list[Doubt]
    errors: list[str]


class Engine:
    def __init__(self, rules: list[Rule]) -> None:
        self._rules = rules

    @lazy
    def _on_a_site(self) -> list[tuple[Rule, list[Case]]]:
        return [(rule, cases_of(rule)) for rule in self._rules]

    @lazy
    def _without_a_site(self) -> list[tuple[Rule, list[Case]]]:
        return [(rule, cases_of(rule)) for rule in self._rules if not rule.needs_site]

    def _rules_for(self, script: Script) -> list[tuple[Rule, list[Case]]]:
        if script.site:
            return self._on_a_site
        return self._without_a_site

    def run(self, script: Script) -> Outcome:
        run = _Run(script)
        errors = []
        for rule, cases in self._rules_for(script):
            try:
                _judge(run, rule, cases)
            except LimitError:
                raise
            except patterns.SlowPatternError as error:
                errors.append(f"{script.source.path}: the rule {rule.id} ({rule.path}) was stopped: {error}")
            except Exception as error:  # a faulty rule must not stop the others
                errors.append(f"{script.source.path}: the rule {rule.id} ({rule.path}) crashed: {error!r}")
        return Outcome(run.findings(), run.doubts(), errors)


def _judge(run: _Run, rule: Rule, cases: list[Case]) -> None:
    if rule.is_built_in:
        run.judge(rule, cases)
        return
    with patterns.timed():
        run.judge(rule, cases)


class _Run:
    """What the rules have said of one script so far."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self._bindings = Bindings(script)
        self._by_place: dict[tuple[str, Location], list[Firing]] = {}
        self._fired_on: set[tuple[str, Thing | None]] = set()
        self._doubts: dict[tuple[str, Thing | None], Doubt] = {}

    def judge(self, rule: Rule, cases: list[Case]) -> None:
        for case in cases:
            for scope, unknown_list in self._bindings[case.loops]:
                verdict = unknown_list or case.verdict(scope)
                if verdict is True:
                    self._note_finding(rule, case, scope)
                elif verdict:
                    self._note_doubt(rule, scope.get(case.first_name), verdict)

    def findings(self) -> list[Finding]:
        if not self._by_place:
            return []
        from gpulint.engine.circumstances import combined

        findings = []
        reported = set()
        for firings in sorted(self._by_place.values(), key=lambda firings: firings[0].finding.location):
            rule = firings[0].rule
            if rule.data.get("once") and rule.id in reported:
                continue
            standing = [firing for firing in firings if not self._is_superseded(firing)]
            if standing:
                findings.append(combined(standing))
                reported.add(rule.id)
        return findings

    def doubts(self) -> list[Doubt]:
        """A rule that fired on a job is decided, whatever its other cases leave open."""
        return [doubt for key, doubt in self._doubts.items() if key not in self._fired_on]

    def _note_doubt(self, rule: Rule, thing: object, unknown: Unknown) -> None:
        key = (rule.id, _subject_of(thing))
        if key not in self._doubts:
            place = self._place_of(thing)
            self._doubts[key] = Doubt(rule.id, place.source.path, place.line, unknown.reason)

    def _note_finding(self, rule: Rule, case: Case, scope: Scope) -> None:
        from gpulint.engine.circumstances import Firing, assumptions_behind
        from gpulint.engine.wording import build_finding

        subject = _subject_of(scope[case.first_name])
        self._fired_on.add((rule.id, subject))
        finding = build_finding(rule, case, scope, self.script)
        if finding is None:
            return
        firings = self._by_place.setdefault((rule.id, finding.location), [])
        if not firings or firings[-1].subject is not subject:
            firings.append(Firing(finding, rule, subject, assumptions_behind(case, scope)))

    def _is_superseded(self, firing: Firing) -> bool:
        for other in firing.rule.data.get("superseded-by", ()):
            if (other, firing.subject) in self._fired_on or (other, firing.finding.location) in self._by_place:
                return True
        return False

    def _place_of(self, thing: object) -> Place:
        """In a workflow it is the same, whichever of its files is being checked."""
        places = []
        if isinstance(thing, Thing):
            places = places_of(thing.place())
        return first_owned(places, self.script) or Place(self.script.source, 0, 0)


def _subject_of(thing: object) -> Thing | None:
    if isinstance(thing, Thing):
        return thing.subject
    return None
