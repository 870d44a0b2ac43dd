"""Options of sbatch that stand after the script's name, where they go to the script."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.frontends.shell.argument_use import ArgumentUse, argument_use
from gpulint.slurm.building import Cluster
from gpulint.slurm.options.table import Option, OptionTable
from gpulint.text.source import Origin
from gpulint.text.symbolic import Text, is_known, show

# A user's own program has none of the first, and may well have the second.
_ONLY_SLURMS = regex(r"gres|qos|nodelist|job-name|mail-\w+|(mem|cpus|gpus|ntasks)-per-\w+|ntasks|dependency")
_OFTEN_SLURMS = ("time", "partition", "account", "array", "constraint", "mem")
_DATA_SPLIT = regex(r"--partition (train(ing)?|val(id(ation)?)?|test|[0-9])")  # of data, not of a cluster


class _Argument(NamedTuple):
    """A word after the script's name that is also an option of sbatch."""

    position: int  # its number among the script's arguments
    word: Text
    option: Option
    flag: str
    value: str
    shown: str


def options_after_script(rest: list[Text], origin: Origin | None, cluster: Cluster) -> list[Problem]:
    """The words after the script's name that are meant for sbatch rather than for the script."""
    if not is_known(rest[0].text[-1:]) or not rest[0].text.strip():
        return []
    use = argument_use(origin)
    return [
        Problem(
            kind="after-script",
            span=argument.word.place,
            option=show(argument.shown),
            value=show(rest[0].text),
            detail=argument.option.name,
            is_refused=False,
        )
        for argument in _like_options(rest, cluster.table("sbatch"))
        if _is_for_sbatch(argument, use, cluster)
    ]


def _like_options(rest: list[Text], table: OptionTable) -> list[_Argument]:
    arguments = []
    for position, word in enumerate(rest[1:], 1):
        flag, equals, value = word.text.partition("=")
        option = _option_named(flag, table)
        if option is None:
            continue
        shown = word.text
        if not equals and option.argument == "required" and position + 1 < len(rest):
            value = rest[position + 1].text
            shown = f"{flag} {value}"
        arguments.append(_Argument(position, word, option, flag, value, shown))
    return arguments


def _option_named(flag: str, table: OptionTable) -> Option | None:
    if flag.startswith("--"):
        return table.long.get(flag[2:])
    if flag.startswith("-"):
        return table.short.get(flag[1:])
    return None


def _is_for_sbatch(argument: _Argument, use: ArgumentUse, cluster: Cluster) -> bool:
    flag, value = argument.flag, argument.value
    if use.expects(flag):
        return False
    if use.never_reads(argument.position) or _ONLY_SLURMS.fullmatch(flag[2:]):
        return True
    if use.reads_all:
        return False
    if flag[2:] in _OFTEN_SLURMS and not _DATA_SPLIT.fullmatch(f"{flag} {value}"):
        return True
    return argument.option.name == "partition" and cluster.site is not None and value in cluster.site.partitions
