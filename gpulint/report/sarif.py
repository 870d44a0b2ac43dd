"""SARIF 2.1.0, with each rule's help and each finding's fix."""

from __future__ import annotations

import os
from typing import Any
from urllib.parse import quote

from gpulint.engine.loading import load_rules
from gpulint.engine.rule import Rule
from gpulint.findings import Finding, Location, Report
from gpulint.report import Style, with_help
from gpulint.report.fingerprints import fingerprints
from gpulint.report.json import dump
from gpulint.version import __version__


def render(report: Report, style: Style) -> str:
    rules = load_rules(style.rule_paths)
    examples = {finding.rule: finding for finding in report.findings}
    rule_numbers = {name: number for number, name in enumerate(examples)}
    driver = {
        "name": "gpulint",
        "version": __version__,
        "rules": [_rule(finding, rules.get(name)) for name, finding in examples.items()],
    }
    findings = report.findings
    results = []
    for finding, fingerprint in zip(findings, fingerprints(findings), strict=True):
        results.append(_result(finding, rule_numbers[finding.rule], fingerprint))
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [_invocation(report)],
        "results": results,
    }
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _rule(finding: Finding, rule: Rule | None) -> dict[str, Any]:
    """A rule that only a subfolder's config or a site brings is not at hand, so one of its findings speaks for it."""
    summary, details, severity = finding.message, finding.help, finding.severity
    if rule:
        summary, details, severity = rule.summary, rule.data.get("details", ""), rule.severity
    description = f"{summary} {details}".strip()
    entry = {
        "id": finding.rule,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": description},
        "help": {"text": description},
        "defaultConfiguration": {"level": severity},
    }
    if finding.url:
        entry["helpUri"] = finding.url
    return entry


def _invocation(report: Report) -> dict[str, Any]:
    notifications = [{"level": "error", "message": _message(error)} for error in report.errors]
    for result in report.results:
        if result.skipped:
            message = _message(f"{result.path}: not checked: {result.skipped}")
            notifications.append({"level": "note", "message": message})
    return {"executionSuccessful": not report.errors, "toolExecutionNotifications": notifications}


def _result(finding: Finding, index: int, fingerprint: str) -> dict[str, Any]:
    result = {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": finding.severity,
        "message": _message(with_help(finding)),
        "locations": [_location(finding.location)],
        "relatedLocations": [
            {"id": number, **_location(at), "message": _message(label)}
            for number, (at, label) in enumerate(finding.related)
        ],
        "partialFingerprints": {"gpulint/v1": fingerprint},
        "properties": {"effect": finding.effect},
    }
    if finding.fix and finding.fix.edits:
        replacements = [
            {"deletedRegion": _region(at), "insertedContent": {"text": text}} for at, text in finding.fix.edits
        ]
        change = {"artifactLocation": _artifact(finding.path), "replacements": replacements}
        description = _message(finding.help or finding.rule)
        properties = {"safe": finding.fix.is_safe}
        result["fixes"] = [{"description": description, "artifactChanges": [change], "properties": properties}]
    return result


def _message(text: str) -> dict[str, str]:
    """In SARIF `[text](target)` is a link, which users' text must not become."""
    if "](" in text:
        text = text.replace("[", "\\[").replace("]", "\\]")
    return {"text": text}


def _location(location: Location) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": _artifact(location.path), "region": _region(location)}}


def _artifact(path: str) -> dict[str, str]:
    uri = quote(os.fsencode(os.path.normpath(path)))
    if os.path.isabs(path):
        uri = f"file://{uri}"
    return {"uri": uri}


def _region(at: Location) -> dict[str, int]:
    return {"startLine": at.line, "startColumn": at.column, "endLine": at.end_line, "endColumn": at.end_column}
