"""The job that submitit writes for a set of parameters."""

from __future__ import annotations

import math

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.frontends import translation
from gpulint.frontends.interface import Context, Reading
from gpulint.frontends.job_bodies import unseen_setup
from gpulint.frontends.keywords import UNSETTLED, Entries, Given, texts_of
from gpulint.frontends.submitit.dialect import ADDITIONAL, SlurmExecutor
from gpulint.frontends.texts import joined
from gpulint.frontends.translation import Option, Words
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, is_known, unknown_at

_DEFAULT = "submitit's default"


class Submission(NamedTuple):
    name: str
    span: Span
    dialect: SlurmExecutor
    parameters: dict[str, Given]  # by SlurmExecutor's names
    command: Text | None  # the shell words that run the function, if it is known
    folder: str | None
    tasks: Given | None = None  # how many an array has
    is_open: bool = False
    meant: frozenset[str] = frozenset()


def add_job(reading: Reading, submission: Submission, context: Context) -> None:
    request = _Request(submission)
    definition = translation.Definition(
        name=submission.name,
        span=submission.span,
        dialect=submission.dialect,
        options=request.options(reading),
        body=_body(submission),
        folder=submission.folder,
        is_open=request.is_open,
        unseen=tuple(request.unseen),
    )
    translation.add_job(reading, definition, context)


class _Request:
    def __init__(self, submission: Submission) -> None:
        self.submission = submission
        self.dialect = submission.dialect
        self.unseen = set(submission.meant)
        self.is_open = submission.is_open or ADDITIONAL.replace("_", "-") in submission.meant
        self.additional = self._additional()
        self.lines = self._own() | self.additional  # by the key that submitit makes an option of

    def options(self, reading: Reading) -> list[Option | Words]:
        """submitit sorts the lines by key, so of two spellings of an option the one with underscores wins."""
        options: list[Option | Words] = []
        for key, given in sorted(self.lines.items()):
            option = key.replace("_", "-")
            if key not in self.additional:
                options.append(self._own_option(option, given))
            elif "-" in key and key.replace("-", "_") in self.lines:
                self._note_overridden(given, reading)
            else:
                self.dialect.additional[option] = key
                options.append(Words([_word(option, given)], given.origin))
        return options

    def _own_option(self, option: str, given: Given) -> Option | Words:
        if given.name:
            self.dialect.keywords[option] = given.name
        if given.data is True:
            return Words([_word(option, given)], given.origin)
        return Option(option, given.text, given.key, given.origin)

    def _note_overridden(self, given: Given, reading: Reading) -> None:
        winner = given.name.replace("-", "_")
        rival = self.lines[winner]
        if not rival.is_settled or rival.text.text == given.text.text:
            return
        consequence = f"submitit writes --{given.name}={rival.data} after this one, so Slurm does not use this value"
        advice = f"spell the key {winner}, which replaces submitit's own"
        reading.problems.append(translation.ignored_setting(given.key, given.name, consequence, advice))

    def _additional(self) -> Entries:
        given = self.submission.parameters.get(ADDITIONAL)
        if given is None or given.data is None:
            return Entries()
        if not isinstance(given.data, Entries):
            self.is_open = True
            return Entries()
        known = Entries({key: entry for key, entry in given.data.items() if is_known(key)})
        self.is_open |= given.data.is_open or len(known) < len(given.data)
        return known

    def _own(self) -> dict[str, Given]:
        parameters = self._defaults() | self.submission.parameters
        if "num_gpus" in parameters and parameters["num_gpus"].data is not None:
            parameters["gpus_per_node"] = parameters["num_gpus"]
        names = table("submitit")["options"]
        own = {name: given for name, given in parameters.items() if name in names and given.data is not None}
        if "mem" in own and own["mem"].name.endswith("mem_gb"):
            own["mem"] = _from_gigabytes(own["mem"])
        if self.submission.tasks:
            own["array"] = _array(self.submission.tasks, parameters.get("array_parallelism"))
        self._drop_likely_none(own)
        return own

    def _defaults(self) -> dict[str, Given]:
        if self.is_open:
            return {}
        span = self.submission.span
        defaults = table("submitit")["defaults"].items()
        kept = {name: value for name, value in defaults if name.replace("_", "-") not in self.unseen}
        return {name: Given("", span, value, span, _DEFAULT) for name, value in kept.items()}

    def _drop_likely_none(self, own: dict[str, Given]) -> None:
        """An unknown value may be None, so it does not conflict with another way to ask for the same."""
        for alternatives in table("submitit")["alternatives"]:
            for name in reversed(alternatives):
                present = [other for other in alternatives if other in own]
                if name in own and len(present) > 1 and _may_be_none(own[name]):
                    self.unseen.add(name.replace("_", "-"))
                    del own[name]


def _may_be_none(given: Given) -> bool:
    return given.data is UNSETTLED or (not given.is_settled and len(given.data) == 1)


def _word(option: str, given: Given) -> Text:
    flag = Text(f"--{option}", given.key)
    if given.data is True:
        return flag
    return joined([flag, Text("=", given.key), given.text], given.key)


def _from_gigabytes(given: Given) -> Given:
    amount = given.data
    if not isinstance(amount, (int, float)) or not math.isfinite(amount):
        return given.unsettled()
    if amount == int(amount):
        return given._replace(data=f"{int(amount)}GB")
    return given._replace(data=f"{int(amount * 1024)}MB")


def _array(tasks: Given, parallelism: Given | None) -> Given:
    at_once = parallelism.data if parallelism else table("submitit")["array-parallelism"]
    if not isinstance(tasks.data, int) or not isinstance(at_once, int):
        return tasks.unsettled()
    return tasks._replace(data=f"0-{tasks.data - 1}%{min(tasks.data, at_once)}")


def _body(submission: Submission) -> Text:
    span, parameters = submission.span, submission.parameters
    words = [submission.command or unknown_at(span)]
    if "python" in parameters:  # the user's own command starts the interpreter, perhaps in a container
        words = [unknown_at(span)]
    use_srun = parameters.get("use_srun")
    if use_srun is None or use_srun.data is True:
        words = [Text("srun --unbuffered", span), *texts_of(parameters.get("srun_args")), *words]
    elif not use_srun.is_settled:
        words = [unknown_at(span)]
    lines = [*texts_of(parameters.get("setup")), Text.join(" ", words, span), *texts_of(parameters.get("teardown"))]
    if submission.is_open and "setup" not in parameters:
        lines.insert(0, unseen_setup(span))
    return Text.join("\n", lines, span)
