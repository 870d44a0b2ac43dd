"""Where the job ids in --dependency come from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gpulint.base.lazy_regex import regex
from gpulint.running.endings import hiding_ending
from gpulint.running.things import Prerequisite
from gpulint.shell.commands import Command, printer_of
from gpulint.slurm.job import Job
from gpulint.text.symbolic import Symbol, Text, ancestry, as_symbol, symbols_in

_ID_FIELD = 4  # of `Submitted batch job 123`
_FIELD_PICKERS = {
    "cut": regex(r"-d ? +-f ?([0-9])|-f ?([0-9]) -d ? "),
    "awk": regex(r"\{ ?print \$([1-9]) ?;? ?\}"),
}


def prerequisites(listing: Text, jobs: Sequence[Job]) -> Iterator[Prerequisite]:
    submitted: dict[Command | None, Job] = {
        job.submission: job for job in jobs if job.submission and job.command_name == "sbatch"
    }
    for item in listing.words(r"[^,?]+"):
        kind = item.text.partition(":")[0]
        for word in item.words(r"[^:+]+"):
            unknown = as_symbol(word.text)
            if unknown is None:
                continue
            if unknown.label == "$?":
                yield Prerequisite(kind=kind, holds="status", span=word.place)
            elif job := submitted.get(_sbatch_behind(unknown)):
                holds = _content(unknown, job)
                ending = hiding_ending(job)
                yield Prerequisite(kind=kind, holds=holds, submission=job.submission, ending=ending, span=word.place)


def _sbatch_behind(unknown: Symbol) -> Command | None:
    """Through the filters and edits that pick the id out of what it prints."""
    for source in ancestry(unknown.character):
        command = printer_of(source)
        if command is None:
            continue
        if command.name == "sbatch":
            return command
        piped = symbols_in(command.stdin.text) if command.stdin else []
        if len(piped) == 1:
            return _sbatch_behind(piped[0])
    return None


def _content(unknown: Symbol, job: Job) -> str:
    printer = printer_of(unknown)
    prints_id = "parsable" in job.options
    if printer is None or (not prints_id and _may_print_id(job)):
        return "id"
    if printer is job.submission and not prints_id:
        return "sentence"
    field = _field_picked(printer, job)
    if field is None or (prints_id and printer.name == "cut"):  # cut passes on a line that has no delimiter
        return "id"
    last_field = 1 if prints_id else _ID_FIELD
    if field > last_field:
        return "nothing"
    if field < last_field:
        return "word"
    return "id"


def _may_print_id(job: Job) -> bool:
    """An unknown word before the script may be --parsable."""
    assert job.submission is not None
    if job.submission.words[0].text != "sbatch":  # somebody's wrapper
        return True
    for before, word in pairwise(job.submission.words[:-1]):
        may_be_value = before.text.startswith("-") and "=" not in before.text
        if not word.text.startswith("-") and not may_be_value:
            return word.splits
    return False


def _field_picked(printer: Command, job: Job) -> int | None:
    """The word that `cut` or `awk` takes straight from sbatch."""
    pattern = _FIELD_PICKERS.get(printer.name)
    if pattern is None or printer.stdin is None:
        return None
    if printer_of(as_symbol(printer.stdin.text.strip())) is not job.submission:
        return None
    match = pattern.fullmatch(" ".join(word.text for word in printer.words[1:]))
    if match is None:
        return None
    return int(match[1] or match[2])
