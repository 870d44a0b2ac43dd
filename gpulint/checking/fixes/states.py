"""What a text comes to, in plain values that can be compared before and after a fix."""

from __future__ import annotations

from collections import Counter

from gpulint.base.tuples import NamedTuple
from gpulint.findings import Doubt, Finding
from gpulint.script import Script
from gpulint.shell.commands import Command
from gpulint.slurm.job import Job
from gpulint.slurm.options.setting import Setting
from gpulint.slurm.request import Request
from gpulint.text.source import Source, Span


class Judged(NamedTuple):
    """A text as each of its sites sees it, with what the rules say before any comment or config silences them."""

    scripts: list[Script]
    findings: list[Finding]
    errors: list[str]
    doubts: list[Doubt]


class Stretch(NamedTuple):
    """Offsets in the checked text."""

    start: int
    end: int


class Value(NamedTuple):
    text: str
    stretches: list[Stretch]  # where the checked text has a hand in it


class Asked(NamedTuple):
    """A job or a step."""

    site: str
    options: dict[str, Value]
    meant: frozenset[str]  # options that are written where Slurm does not read them, or that a submitter may give
    lines: set[int]  # of the checked text, on which it is asked for


class Run(NamedTuple):
    """A command."""

    name: str
    stretch: Stretch | None  # of its name, if that is in the checked text


class State:
    """It must be made within the symbol scope of the reading."""

    def __init__(self, judged: Judged) -> None:
        self.source = judged.scripts[0].source
        self.messages = Counter((finding.rule, finding.message) for finding in judged.findings)
        self.error_counts = Counter(finding.rule for finding in judged.findings if finding.severity == "error")
        self.undecided = {(doubt.rule, doubt.line) for doubt in judged.doubts if doubt.path == self.source.path}
        self.failures = len(judged.errors)
        self.calls = len(judged.scripts[0].calls)
        self.runs = [self._run(command) for command in judged.scripts[0].commands]
        self.jobs: list[Asked] = []
        self.steps: list[Asked] = []
        self.languages: set[str] = set()
        for script in judged.scripts:
            self.jobs += [self._asked(job, job) for job in script.jobs]
            self.steps += [self._asked(step, step.job) for step in script.steps]
            self.languages.update(job.language for job in script.jobs)

    @property
    def sites(self) -> Counter[str]:
        return Counter(job.site for job in self.jobs if job.site)

    def _asked(self, request: Request, job: Job) -> Asked:
        site = job.site.name if job.site else ""
        options = {name: self._value(setting) for name, setting in request.options.items()}
        lines = {place.line for place in request.span.places() if place.source is self.source}
        return Asked(site, options, request.options.meant, lines)

    def _value(self, setting: Setting) -> Value:
        stretches = _stretches(setting.word.place, self.source) + _stretches(setting.place(), self.source)
        return Value(str(setting), stretches)

    def _run(self, command: Command) -> Run:
        place = command.words[0].place.written()
        if place.source is not self.source:
            return Run(command.name, None)
        return Run(command.name, Stretch(place.start, place.end))


def _stretches(span: Span, source: Source) -> list[Stretch]:
    return [Stretch(place.start, place.end) for place in span.places() if place.source is source]
