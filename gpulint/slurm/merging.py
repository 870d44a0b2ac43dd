"""Layers a job's options: the header, then `#PBS` lines, then variables, then the command line."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from gpulint.base.spelling import nearest
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import first_unknown
from gpulint.facts.problems import Problem
from gpulint.slurm.options import value_types
from gpulint.slurm.options.arguments import Arguments, no_arguments
from gpulint.slurm.options.setting import Setting, make_setting
from gpulint.slurm.options.table import OptionTable
from gpulint.slurm.request import MEMORY_OPTIONS, Options
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, show

_PREFIXES = {"sbatch": "SBATCH_", "salloc": "SALLOC_", "srun": "SLURM_"}
_READ_BY_ALL = ("account", "partition", "qos", "time", "gres", "constraint", "gpus")
_FOREIGN = ("#PBS", "#BSUB")

_Exported = Callable[[str], Text | None]


class Merged(NamedTuple):
    options: Options  # those that win
    problems: list[Problem]  # met on the way


def outside_text(name: str, text: str) -> Text:
    """Text that comes from outside any file, such as gpulint's own command line."""
    source = Source(name, text, is_file=False)
    return Text(source.text, Span(source, 0, len(source.text)))


def read_variables(table: OptionTable, exported: _Exported | None, environment: Mapping[str, str]) -> Arguments:
    """The options set by variables: those that the script exports, else gpulint's own."""
    arguments = no_arguments()
    # SLURM_* is left out: inside a job it describes that job, not the script being checked.
    inherited = {name: environment[name] for name in environment if name.startswith(("SBATCH_", "SALLOC_"))}
    if exported is None and not inherited:
        return arguments
    for variable, option in table.variables.items():
        name = _PREFIXES[table.command] + variable.removeprefix("SBATCH_")
        text = _variable(name, exported, inherited)
        if text is None or not text.text:
            continue
        if table.command == "sbatch" or option.name in _READ_BY_ALL:
            value = text if option.argument == "required" else None
            arguments.settings.append(make_setting(table, option, text, value, "environment"))
    return arguments


def _variable(name: str, exported: _Exported | None, inherited: dict[str, str]) -> Text | None:
    if exported and (text := exported(name)):
        return text
    if name in inherited:
        return outside_text(name, inherited[name])
    return None


def merge(layers: list[Arguments], table: OptionTable, inherited: Options | None = None) -> Merged:
    """A later layer wins. `inherited` is the previous component of a heterogeneous job."""
    options = Options()
    if inherited is not None:
        _inherit(options, inherited)
    problems: list[Problem] = []
    for layer in layers:
        if layer.is_open and layer is not layers[0]:
            _forget_overridable(options)
        problems += [problem for _, problem in layer.problems]
        for setting in layer.settings:
            problems += _value_problems(setting)
            problems += _override_problems(setting, options.pop(setting.name, None), table)
            options[setting.name] = setting
        options.is_open |= layer.is_open
        options.meant |= layer.meant
    problems += _problems_of_winners(options)
    _drop_overridden_memory(options)
    return Merged(options, problems)


def _inherit(options: Options, inherited: Options) -> None:
    options.is_open = inherited.is_open
    for name, setting in inherited.items():
        if not setting.option.resets:
            options[name] = Setting(**vars(setting))
            options[name].origin = "first component"
            options[name].problem = None


def _forget_overridable(options: Options) -> None:
    """An unknown word on the command line may override anything before it."""
    for name in options.keys() - {"wrap"}:
        del options[name]


def _drop_overridden_memory(options: Options) -> None:
    """Any memory option that is written out overrides the memory variables."""
    present = [name for name in MEMORY_OPTIONS if name in options]
    from_variables = [name for name in present if options[name].origin == "environment"]
    if from_variables != present:
        for name in from_variables:
            del options[name]


def _value_problems(setting: Setting) -> list[Problem]:
    """What the command itself finds in a value, even one that is overridden later."""
    if setting.problem and not value_types.is_checked_last(setting.option.type):
        return [setting.problem]
    if setting.option.type == "mail-events" and setting.text and isinstance(setting.parsed, str):
        dropped = value_types.unknown_mail_events(setting.parsed)
        if dropped:
            return [_dropped_event(word) for word in setting.text.words("[^,]+") if word.text in dropped]
    return []


def _dropped_event(word: Text) -> Problem:
    return Problem(
        kind="dropped-word",
        span=word.place,
        option="--mail-type",
        value=word.text,
        suggestion=nearest(word.text, value_types.value_type("mail-events")["words"]),
        is_refused=False,
    )


def _problems_of_winners(options: Options) -> list[Problem]:
    problems = []
    for setting in options.values():
        if setting.problem is None or not value_types.is_checked_last(setting.option.type):
            continue
        unread_with = value_types.value_type(setting.option.type).get("unread-with", ())
        if options.keys().isdisjoint(unread_with):
            problems.append(setting.problem)
    return problems


def _override_problems(setting: Setting, replaced: Setting | None, table: OptionTable) -> list[Problem]:
    """Where one line of a script overrides another. A command line that does so means to."""
    if replaced is None:
        if setting.origin in _FOREIGN and setting.text:
            return [_foreign_only(setting)]
        return []
    if replaced.origin != "header" or not _changes(setting, replaced, table):
        return []
    if setting.origin == "header":
        return [_override("duplicate", setting, replaced, at=replaced, other=setting)]
    if setting.origin in _FOREIGN:
        return [_override("foreign", setting, replaced, at=setting, other=replaced)]
    return []


def _changes(setting: Setting, replaced: Setting, table: OptionTable) -> bool:
    if setting.name == "mail-type" and not table.releases.all_since("25.05"):  # the events add up
        return False
    if first_unknown(setting.parsed, replaced.parsed):
        return False
    return bool(setting.parsed != replaced.parsed and setting.value != replaced.value)


def _override(kind: str, setting: Setting, replaced: Setting, *, at: Setting, other: Setting) -> Problem:
    return Problem(
        kind=kind,
        span=at.word.place,
        other=other.word.place,
        option=setting.origin,
        value=str(replaced),
        detail=str(setting),
        is_refused=False,
    )


def _foreign_only(setting: Setting) -> Problem:
    detail = show(str(setting))
    return Problem(kind="foreign-only", span=setting.word.place, option=setting.origin, detail=detail, is_refused=False)
