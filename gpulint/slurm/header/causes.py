"""The deeper fault of a directive, which is reported rather than what getopt makes of the line."""

from __future__ import annotations

from gpulint.facts.problems import Problem
from gpulint.slurm.header import lookalikes, templates
from gpulint.slurm.header.word_splitting import Directive
from gpulint.slurm.options import value_types
from gpulint.slurm.options.arguments import Arguments
from gpulint.slurm.options.setting import Setting
from gpulint.slurm.options.table import OptionTable
from gpulint.text.symbolic import Text, is_known, show


class Causes:
    """Adds each cause to `problems`, and makes unknown what it spoils of the arguments."""

    def __init__(self, table: OptionTable, arguments: Arguments, problems: list[Problem]) -> None:
        self._table = table
        self._arguments = arguments
        self._problems = problems

    def find(self, directive: Directive) -> None:
        if directive.is_spoilt:
            self._spoil(directive, directive.settings)
            return
        if self._blame_lookalike(directive) or self._blame_variable(directive):
            return
        if directive.faults and not is_known(directive.text):
            directive.is_spoilt = True  # an unknown part may be what makes sense of the line
            self._arguments.is_open = True

    def _blame_lookalike(self, directive: Directive) -> bool:
        cause = lookalikes.find(directive.span, directive.words, directive.settings, self._table)
        if cause is None:
            return False
        self._blame(directive, cause, _changed_by_fault(directive, directive.settings))
        return True

    def _blame_variable(self, directive: Directive) -> bool:
        with_variable = [setting for setting in directive.settings if _unexpanded(setting)]
        if with_variable:
            variable = _unexpanded(with_variable[0])
        elif _is_refused_at_once(directive):
            variable = next(filter(None, map(_variable_in, directive.words)), None)
        else:
            variable = None
        if variable is None:
            return False
        cause = Problem(kind="variable", span=variable.place, value=show(variable.text))
        if not with_variable:
            self._arguments.is_open = True
            self._blame(directive, cause, directive.settings)
            return True
        cause.option = f"--{with_variable[0].name}"
        if variable.text.startswith("`"):  # free text keeps its backquotes
            with_variable = _changed_by_fault(directive, with_variable)
        self._blame(directive, cause, with_variable)
        return True

    def _blame(self, directive: Directive, cause: Problem, misread: list[Setting]) -> None:
        cause.is_refused = _is_refused_at_once(directive) or any(setting.problem for setting in directive.settings)
        self._problems.append(cause)
        self._spoil(directive, misread)

    def _spoil(self, directive: Directive, misread: list[Setting]) -> None:
        directive.is_spoilt = True
        for setting in misread:
            setting.set_unknown(f"--{setting.name} is not read as it was meant")
        self._arguments.meant |= self._table.options_in(lookalikes.in_ascii(directive.span.text))


def _is_refused_at_once(directive: Directive) -> bool:
    """sbatch stops at this line, whatever follows it."""
    if any(fault.is_refused for fault in directive.faults):
        return True
    faulty = [setting for setting in directive.settings if setting.problem]
    return any(not value_types.is_checked_last(setting.option.type) for setting in faulty)


def _changed_by_fault(directive: Directive, settings: list[Setting]) -> list[Setting]:
    """Free text is taken as it stands, unless sbatch refuses the line."""
    if _is_refused_at_once(directive):
        return settings
    return [setting for setting in settings if setting.option.type]


def _variable_in(word: Text) -> Text | None:
    match = templates.VARIABLE.search(word.text)
    if match is None:
        return None
    return word.slice(*match.span())


def _unexpanded(setting: Setting) -> Text | None:
    """The part of a value that a shell would have expanded."""
    if setting.text is None or setting.name in ("wrap", "comment"):
        return None
    if setting.option.type == "path" and setting.written.startswith("~"):
        return setting.text.slice(0, 1)
    return _variable_in(setting.text)
