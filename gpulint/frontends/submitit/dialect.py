"""Advice in the words of submitit's executors, and of Hydra's launcher."""

from __future__ import annotations

from gpulint.base.values import UNLIMITED, parse_duration, parse_memory
from gpulint.data.tables import table
from gpulint.frontends.keywords import KeywordDialect, quoted
from gpulint.text.source import Span

PREFIX = "slurm_"
ADDITIONAL = "additional_parameters"


class SlurmExecutor(KeywordDialect):
    """Advice keeps to the name that the user gave an option, since another name might lose to it."""

    language = "submitit"

    def __init__(self, neighbour: Span | None = None) -> None:
        super().__init__(neighbour)
        self.keywords: dict[str, str] = {}  # by option
        self.additional: dict[str, str] = {}  # the key in additional_parameters, by option

    def own_name(self, parameter: str) -> str | None:
        """For one of SlurmExecutor's parameters."""
        return parameter

    def keyword_for(self, option: str) -> str | None:
        if option in self.additional:
            return None
        if option in self.keywords:
            return self.keywords[option]
        parameter = option.replace("-", "_")
        if parameter not in table("submitit")["options"]:
            return None
        return self.own_name(parameter)

    def name_of(self, option: str) -> str:
        return self.keyword_for(option) or f"{self._additional_key(option)} in {self.own_name(ADDITIONAL)}"

    def spell(self, option: str, value: str) -> str:
        if option == "array" and "%" in value and option not in self.additional:
            return self.assignment(str(self.own_name("array_parallelism")), value.rpartition("%")[2])
        keyword = self.keyword_for(option)
        if keyword is None:
            return self.additional_entry(self._additional_key(option), value)
        return self.assignment(keyword, _in_units_of(keyword.removeprefix(PREFIX), value))

    def assignment(self, keyword: str, value: str) -> str:
        if value.isdecimal() and not keyword.endswith(("account", "partition", "qos", "name")):
            return f"{keyword}={value}"
        return f"{keyword}={quoted(value)}"

    def additional_entry(self, key: str, value: str) -> str:
        return f'"{key}": {quoted(value)} in {self.own_name(ADDITIONAL)}'

    def _additional_key(self, option: str) -> str:
        return self.additional.get(option, option.replace("-", "_"))


class AutoExecutor(SlurmExecutor):
    def own_name(self, parameter: str) -> str | None:
        return shared_name(parameter) or PREFIX + parameter


def shared_name(parameter: str) -> str | None:
    """The name that AutoExecutor has for it on every kind of cluster."""
    for name, shared in table("submitit")["shared"].items():
        if shared["parameter"] == parameter:
            return str(name)
    return None


def option_of(keyword: str) -> str:
    """The option of sbatch that a parameter or a shared name stands for."""
    shared = table("submitit")["shared"].get(keyword)
    parameter: str = shared["parameter"] if shared else keyword
    return parameter.replace("_", "-")


def _in_units_of(keyword: str, value: str) -> str:
    if keyword in ("timeout_min", "time"):
        minutes = parse_duration(value)
        if minutes == UNLIMITED:
            return "0"
        if minutes is not None:
            return str(int(minutes))
    if keyword == "mem_gb":
        megabytes = parse_memory(value)
        if megabytes is not None:
            return str(max(megabytes // 1024, 1))  # rounded down, since most advice gives a limit
    return value
