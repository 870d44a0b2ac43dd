"""What a patch changes, judged by reading the text before and after it."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import product

from gpulint.base.tuples import NamedTuple
from gpulint.checking.fixes.applying import Patch
from gpulint.checking.fixes.states import Asked, Run, State, Stretch
from gpulint.findings import Edit, Finding
from gpulint.text.source import Source, line_end, line_start

# These decide what a job costs and where it runs. Each also stands for the options whose names start with it.
_RESOURCES = (
    "account", "array", "cluster", "constraint", "core", "cpus", "exclu", "gpu", "gres", "licenses", "mem", "mincpus",
    "node", "ntasks", "overcommit", "oversubscribe", "partition", "prefer", "qos", "reservation", "sockets",
    "threads-per-core", "time", "tmp", "tres",
)  # fmt: skip


class _OptionChange(NamedTuple):
    name: str
    is_at_edit: bool
    was_meant: bool


class Change:
    def __init__(self, before: State, after: State, patch: Patch) -> None:
        self.before = before
        self.after = after
        source = before.source
        self._edited = [_stretch(edit, source) for edit in patch.edits]
        self._lines = _merged([whole_lines(edit, source) for edit in patch.edits])
        self._inserted = list(_inserted(patch, self._edited))

    @property
    def lost_sites(self) -> list[str]:
        return list(self.before.sites - self.after.sites)

    def is_sound(self, findings: list[Finding]) -> bool:
        """Whether it cures these findings, and does nothing else."""
        if not self._cures(findings) or self._brings_errors() or self._rests_on_a_guess(findings):
            return False
        return self._keeps_jobs() and self._keeps_commands() and self._keeps_margins()

    def is_safe(self, findings: list[Finding]) -> bool:
        """Only a job that was refused, and so asked for nothing, may come to ask for what its mended line says."""
        if len(self.before.jobs) != len(self.after.jobs):
            return False
        was_refused = all(finding.effect == "rejected" for finding in findings)
        for change in self._option_changes():
            if change.name.startswith(_RESOURCES) and not (was_refused and change.is_at_edit):
                return False
        return True

    def _cures(self, findings: list[Finding]) -> bool:
        cured = self.before.messages - self.after.messages
        return not Counter((finding.rule, finding.message) for finding in findings) - cured

    def _brings_errors(self) -> bool:
        return bool(self.after.error_counts - self.before.error_counts) or self.after.failures > self.before.failures

    def _rests_on_a_guess(self, findings: list[Finding]) -> bool:
        """One line may ask for several jobs. It is not changed for one of them if that may be wrong for another."""
        was_refused = all(finding.effect == "rejected" for finding in findings)
        rules = {finding.rule for finding in findings}
        for old, new in zip(self.before.jobs, self.after.jobs, strict=False):
            changes = [change for change in self._changes_of(old, new) if not change.was_meant]
            if not any(change.name.startswith(_RESOURCES) for change in changes):
                continue
            if not self.before.undecided.isdisjoint(product(rules, old.lines)):
                return True
            may_be_overridden = old.meant & old.options.keys()
            if not was_refused and any(name.startswith(_RESOURCES) for name in may_be_overridden):
                return True
        return False

    def _keeps_jobs(self) -> bool:
        before, after = self.before, self.after
        if not before.jobs and len(after.jobs) == 1:  # its only directive was misspelt
            return True
        if len(before.jobs) != len(after.jobs) or len(before.steps) != len(after.steps) or before.calls != after.calls:
            return False
        if self.lost_sites:
            return False
        return all(change.is_at_edit or change.was_meant for change in self._option_changes())

    def _option_changes(self) -> Iterator[_OptionChange]:
        for old, new in zip(self.before.jobs, self.after.jobs, strict=True):
            yield from self._changes_of(old, new)
        for old, new in zip(self.before.steps, self.after.steps, strict=True):
            yield from self._changes_of(old, new)

    def _changes_of(self, old: Asked, new: Asked) -> Iterator[_OptionChange]:
        for name in old.options.keys() | new.options.keys():
            was, becomes = old.options.get(name), new.options.get(name)
            if was and becomes and was.text == becomes.text:
                continue
            stretches = []
            if was:
                stretches += was.stretches
            if becomes:
                stretches += map(self._as_before, becomes.stretches)
            is_at_edit = any(_overlaps(stretch, self._lines) for stretch in stretches)
            yield _OptionChange(name, is_at_edit, name in old.meant)

    def _keeps_commands(self) -> bool:
        """A mended word may become another command or none, and a line may join the one before it."""
        old = Counter(self.before.runs)
        new = Counter(map(self._run_as_before, self.after.runs))
        mended = 0
        for run in (old - new).elements():
            if run.stretch is None or not _overlaps(run.stretch, self._lines):
                return False
            if _overlaps(run.stretch, self._edited):
                mended += 1
            elif not self._starts_line(run.stretch):
                return False
        return (new - old).total() <= mended

    def _keeps_margins(self) -> bool:
        """The line after a whole line that comes or goes keeps its indent, on which Markdown and YAML depend."""
        old, new = self.before.source.text, self.after.source.text
        for replaced, inserted in zip(self._edited, self._inserted, strict=True):
            endings = (old[replaced.start : replaced.end][-1:], new[inserted.start : inserted.end][-1:])
            if "\n" in endings and margin_at(old, replaced.end) != margin_at(new, inserted.end):
                return False
        return True

    def _starts_line(self, stretch: Stretch) -> bool:
        line, column = self.before.source.position(stretch.start)
        return not self.before.source.line_text(line, column - 1).strip()

    def _run_as_before(self, run: Run) -> Run:
        if run.stretch is None:
            return run
        return Run(run.name, self._as_before(run.stretch))

    def _as_before(self, stretch: Stretch) -> Stretch:
        """Where a stretch of the new text was in the old."""
        last = max(stretch.start, stretch.end - 1)
        return Stretch(self._offset_before(stretch.start), self._offset_before(last) + 1)

    def _offset_before(self, offset: int) -> int:
        number = bisect_right(self._inserted, offset, key=lambda stretch: stretch.start) - 1
        if number < 0:
            return offset
        inserted, replaced = self._inserted[number], self._edited[number]
        if offset < inserted.end:
            return replaced.start
        return replaced.end + offset - inserted.end


def whole_lines(edit: Edit, source: Source) -> Stretch:
    """The lines that an edit is on, with those that backslashes join to them, or will."""
    first, last = edit.location.line, edit.location.end_line
    if edit.text.endswith("\\"):
        last = min(last + 1, len(source.line_starts))
    while first > 1 and _continues(source, first - 1):
        first -= 1
    while last < len(source.line_starts) and _continues(source, last):
        last += 1
    return Stretch(source.line_starts[first - 1], source.line_starts[last - 1] + len(source.line_text(last)))


def margin_at(text: str, offset: int) -> str:
    """The indent of that line, with Markdown's quote marks."""
    line = text[line_start(text, offset) : line_end(text, offset)]
    return line.removesuffix(line.lstrip(" \t>"))


def _continues(source: Source, line: int) -> bool:
    return source.line_text(line).rstrip().endswith("\\")


def _stretch(edit: Edit, source: Source) -> Stretch:
    at = edit.location
    return Stretch(source.offset(at.line, at.column), source.offset(at.end_line, at.end_column))


def _inserted(patch: Patch, edited: list[Stretch]) -> Iterator[Stretch]:
    """Where each edit's text is in the new text."""
    growth = 0
    for edit, replaced in zip(patch.edits, edited, strict=True):
        start = replaced.start + growth
        yield Stretch(start, start + len(edit.text))
        growth += len(edit.text) - (replaced.end - replaced.start)


def _merged(stretches: list[Stretch]) -> list[Stretch]:
    merged: list[Stretch] = []
    for stretch in sorted(stretches):
        if merged and stretch.start <= merged[-1].end:
            previous = merged.pop()
            stretch = Stretch(previous.start, max(previous.end, stretch.end))
        merged.append(stretch)
    return merged


def _overlaps(stretch: Stretch, others: list[Stretch]) -> bool:
    """The others are in order and apart. Touching counts."""
    number = bisect_right(others, stretch.end, key=lambda other: other.start)
    return number > 0 and others[number - 1].end >= stretch.start
