"""A job of GitLab CI as a script: `before_script` and `script` share a shell, and `after_script` has its own."""

from __future__ import annotations

from collections.abc import Iterator

from gpulint.data.documents import Node
from gpulint.frontends.ci.scalars import entries, listed, text_of
from gpulint.frontends.embedding import EmbeddedScript
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, unknown_text

_NOT_JOBS = ("default", "include", "stages", "variables", "workflow")
_SECTIONS = ("before_script", "script", "after_script")
_MOST_PARENTS = 32


def scripts_in(pipeline: Node, anchor: Span) -> Iterator[EmbeddedScript]:
    top = entries(pipeline)
    extended = {str(name.value) for job in top.values() for name in listed(job, "extends")}
    for name, job in top.items():
        is_used_template = name.startswith(".") and name in extended
        if name in _NOT_JOBS or is_used_template or not entries(job):
            continue
        script = EmbeddedScript(job.key_span or anchor)
        _write_job(script, _lineage(job, top), pipeline, anchor)
        yield script


def _lineage(job: Node, top: dict[str, Node]) -> list[Node | None]:
    """The job, then what it extends, strongest first. None is a parent in another file."""
    lineage: list[Node | None] = []
    pending: list[Node | None] = [job]
    while pending and len(lineage) < _MOST_PARENTS:
        current = pending.pop()
        lineage.append(current)
        pending += [top.get(str(name.value)) for name in listed(current, "extends")]
    return lineage


def _write_job(script: EmbeddedScript, lineage: list[Node | None], pipeline: Node, anchor: Span) -> None:
    for name, value in _variables(lineage, pipeline, anchor).items():
        script.export(name, value)
    holders = [*lineage, entries(pipeline).get("default"), pipeline]
    lines = {}
    for section in _SECTIONS:
        holder = next((holder for holder in holders if section in entries(holder)), None)
        lines[section] = _lines(listed(holder, section))
    script.run_in_new_shell(Text.join("\n", lines["before_script"] + lines["script"], anchor))
    script.run_in_new_shell(Text.join("\n", lines["after_script"], anchor))


def _variables(lineage: list[Node | None], pipeline: Node, anchor: Span) -> dict[str, Text]:
    values: dict[str, Text] = {}
    for holder in (pipeline, *reversed(lineage)):
        if holder is None:  # it may set any of those beneath it
            values = {}
        for name, node in entries(holder, "variables").items():
            value = text_of(entries(node).get("value", node))
            if value is None or not value.text or "$" in value.text:
                value = unknown_text(anchor, f"${name}")
            values[name] = value
    for holder in (entries(pipeline).get("workflow"), *lineage):
        for name in _names_that_vary(holder):
            values.pop(name, None)
    return values


def _names_that_vary(holder: Node | None) -> Iterator[str]:
    """Those that a rule or a matrix sets."""
    for rule in listed(holder, "rules"):
        yield from entries(rule, "variables")
    for row in listed(entries(holder).get("parallel"), "matrix"):
        yield from entries(row)


def _lines(items: list[Node]) -> list[Text]:
    """An anchor can put a list inside the list."""
    lines = []
    for item in items:
        text = text_of(item)
        if text:
            lines.append(text)
        elif isinstance(item.value, list):
            lines += _lines(item.value)
    return lines
