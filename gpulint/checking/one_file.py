"""Checks one file under one config: reads it, runs the rules, and applies what silences them."""

from __future__ import annotations

import os.path
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gpulint.checking.config import Config
from gpulint.checking.discovery import Claimed
from gpulint.checking.options import Options
from gpulint.checking.reading import Reader, View
from gpulint.checking.rule_set import RuleSet
from gpulint.checking.silencing import apply_ignores
from gpulint.engine.running import Outcome
from gpulint.findings import Definition, FileResult, Finding
from gpulint.script import Script
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import symbol_scope
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gpulint.sites.model import Site


class Linter:
    def __init__(self, options: Options, config: Config, workspace: Workspace) -> None:
        self.options = options
        self.config = config
        self.reader = Reader(options, config, workspace)
        self.workspace = workspace
        usual_site = self.reader.choice.site if self.reader.choice else None
        self.rules_on(usual_site).check_ids(options)

    def rules_on(self, site: Site | None) -> RuleSet:
        return self.workspace.keep((self, site), lambda: RuleSet(self.options, self.config, site, self.workspace))

    def check(self, claimed: Claimed) -> FileResult:
        path = claimed.source.path
        with symbol_scope():
            views, outcome = self._read_and_judge(claimed)
            rules = self.rules_on(views[-1].choice.site)
            findings = self._without_ignored(outcome.findings, views[-1], rules)
            findings = _without_rules_turned_off(findings, rules)
            if claimed.command_line:  # a submission is never fixed, and should not wait for fixes to be tried
                findings = [finding._replace(fix=None) for finding in findings]
            if any(finding.fix for finding in findings):
                findings = self._with_sound_fixes(findings, claimed, views, outcome)
        ignored = rules.ignored_in(path)
        scripts = [view.script for view in views]
        has_content = any(script.jobs or script.calls or script.problems for script in scripts)
        return FileResult(
            path=path,
            is_checked=views[0].counts_as_checked or bool(outcome.findings) or has_content,
            findings=tuple(findings),
            doubts=tuple(doubt for doubt in outcome.doubts if doubt.rule not in ignored),
            errors=tuple(outcome.errors),
            sites=tuple(_site_of(view) for view in views if view.script.jobs),
            fail_on=self.options.fail_on or self.config.data.get("fail-on", "warning"),
            warnings=tuple(rules.warnings),
            jobs=sum(len(script.jobs) for script in scripts),
            calls=len(scripts[0].calls),
            submitted=_submitted_scripts(scripts) if findings else {},
            covered=frozenset(os.path.abspath(source.path) for source in views[0].covered),
            shared=frozenset(definition for script in scripts for definition in _shared_definitions(script)),
        )

    def _read_and_judge(self, claimed: Claimed) -> tuple[list[View], Outcome]:
        """The project's submitters may give a job what it seems to lack. They are sought only for such a finding."""
        views = self.reader.views(claimed)
        outcome = self._judge(views)
        if not outcome.findings or claimed.command_line:
            return views, outcome
        from gpulint.frontends.shell import submitters

        scripts = [view.script for view in views]
        if not (submitters.could_change(outcome.findings, scripts) and self._may_be_submitted(scripts[0])):
            return views, outcome
        return self._judge_as_submitted(claimed)

    def _may_be_submitted(self, script: Script) -> bool:
        from gpulint.frontends.shell import submitters

        return submitters.may_exist(script, self.reader.cluster(script.site))

    def _judge_as_submitted(self, claimed: Claimed) -> tuple[list[View], Outcome]:
        views = self.reader.views(claimed, seeks_submitters=True)
        return views, self._judge(views)

    def _judge(self, views: list[View]) -> Outcome:
        """What all the views give, each thing once."""
        findings = {}
        doubts = []
        errors = []
        for view in views:
            script = view.script
            rules = self.rules_on(script.site)
            with self.reader.tables(script.site).in_use():  # facts are computed only now
                outcome = rules.engine.run(script)
            for finding in outcome.findings:
                findings[finding.rule, finding.location] = rules.as_configured(finding)
            if outcome.errors:  # a rule crashed, or ran out of time
                self.workspace.note_failure()
            doubts += outcome.doubts
            errors += [*script.errors, *outcome.errors]
            errors += [f"{script.source.path}: not fully checked: {limit}" for limit in script.exceeded]
        return Outcome(list(findings.values()), list(dict.fromkeys(doubts)), errors)

    def _with_sound_fixes(
        self, findings: list[Finding], claimed: Claimed, views: list[View], outcome: Outcome
    ) -> list[Finding]:
        """A fix must suit every submission, so both texts are judged with the submitters, whatever their findings."""
        from gpulint.checking.fixes import Judged, with_sound_fixes

        def judged(views: list[View], outcome: Outcome) -> Judged:
            return Judged([view.script for view in views], outcome.findings, outcome.errors, outcome.doubts)

        def judge(fixed: Source) -> Judged:
            return judged(*self._judge_as_submitted(claimed._replace(source=fixed)))

        if not views[0].sought_submitters and self._may_be_submitted(views[0].script):
            views, outcome = self._judge_as_submitted(claimed)
        return with_sound_fixes(findings, judged(views, outcome), judge)

    def _without_ignored(self, findings: list[Finding], view: View, rules: RuleSet) -> list[Finding]:
        if not view.ignores or self.options.no_ignores or self.config.data.get("no-ignores"):
            return findings
        return apply_ignores(findings, view.ignores, view.script, rules)


def _without_rules_turned_off(findings: list[Finding], rules: RuleSet) -> list[Finding]:
    ignored = {path: rules.ignored_in(path) for path in {finding.path for finding in findings}}
    kept = [finding for finding in findings if finding.rule not in ignored[finding.path]]
    return sorted(kept, key=lambda finding: (finding.location, finding.rule))


def _site_of(view: View) -> tuple[str, str]:
    site = view.choice.site
    return (site.name if site else ""), view.choice.how


def _submitted_scripts(scripts: list[Script]) -> dict[int, set[str]]:
    submitted: dict[int, set[str]] = {}
    for script in scripts:
        for job in script.jobs:
            origin = job.body.origin
            if job.submission is None or not isinstance(origin, Source) or origin is script.source:
                continue
            for line in _lines_of(job.submission.span, script.source):
                submitted.setdefault(line, set()).add(os.path.abspath(origin.path))
    return submitted


def _lines_of(span: Span, source: Source) -> Iterator[int]:
    for place in span.places():
        if place.source is source:
            last_line, _ = source.position(place.end)
            yield from range(place.line, last_line + 1)


def _shared_definitions(script: Script) -> list[Definition]:
    if not script.companions:
        return []
    jobs = [_definition(job.span, job.defined_name or "", is_job=True) for job in script.jobs]
    return jobs + [_definition(call.span, str(call.address), is_job=False) for call in script.calls]


def _definition(span: Span, name: str, *, is_job: bool) -> Definition:
    place = span.written()
    return Definition(is_job, os.path.abspath(place.source.path), place.start, name)
