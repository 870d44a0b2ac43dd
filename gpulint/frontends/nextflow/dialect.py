"""Advice and fixes in Nextflow's words."""

from __future__ import annotations

import re

from gpulint.base.values import UNLIMITED, parse_duration, parse_memory
from gpulint.findings import Edit, Location
from gpulint.frontends.nextflow.groovy.amounts import MINUTE, Duration
from gpulint.frontends.nextflow.settings import DEFAULT, DIRECTIVE, Setting, Settings
from gpulint.frontends.nextflow.table import directive_for
from gpulint.slurm.dialect import Dialect, Written, replace
from gpulint.slurm.request import GPU_OPTIONS
from gpulint.text.source import Place, Source

_PLAIN_AMOUNT = re.compile(r"""[0-9.]+(\.[A-Za-z]+)?|'[\w :.]+'|"[\w :.]+\"""")
_PLAIN_WORD = re.compile(r"[\w@%+=:,./-]+")


class Nextflow(Dialect):
    """The advice for a process depends on where its settings are written."""

    language = "nextflow"
    unit = "process"

    def __init__(self, settings: Settings, *, has_executor_account: bool) -> None:
        self.settings = settings
        self.has_executor_account = has_executor_account
        self.from_cluster_options: set[str] = set()  # these beat the directives

    def name_of(self, option: str) -> str:
        if option == "account" and self.has_executor_account:
            return "executor.account"
        return self._directive(option) or f"--{option}"

    def spell(self, option: str, value: str) -> str:
        directive = self._directive(option)
        if directive == "queue" and (own := self._own_options_under_default_queue()):
            # The default is right for the other processes.
            if own.origin == DIRECTIVE:
                return f"queue {groovy_value(directive, value)} in the process"
            return f"queue = {groovy_value(directive, value)} under {own.origin}"
        if directive:
            return self.assignment(directive, groovy_value(directive, value))
        words = f"--{option}={value} in clusterOptions"
        if option == "account" and self.has_executor_account:
            return f"{words} (executor.account overrides it, so give every process its account that way)"
        return words

    def _own_options_under_default_queue(self) -> Setting | None:
        queue, options = self.settings.get("queue"), self.settings.get("clusterOptions")
        asks_for_gpus = not self.from_cluster_options.isdisjoint(GPU_OPTIONS)
        if asks_for_gpus and options and options.origin != DEFAULT and (queue is None or queue.origin == DEFAULT):
            return options
        return None

    def assignment(self, directive: str, value: str) -> str:
        setting = self.settings.get(directive)
        if setting and setting.origin == DIRECTIVE:
            return f"{directive} {value}"
        return f"{directive} = {value}"

    def set_option(self, job: Written, option: str, value: str, source: Source) -> Edit | None:
        directive = self._directive(option) or "clusterOptions"
        setting = self.settings.get(directive)
        # A default serves other processes too, for which the change may be wrong.
        if setting is None or setting.origin == DEFAULT or not _PLAIN_WORD.fullmatch(value):
            return None
        if option == "account" and self.has_executor_account:
            return None
        if option not in job.options:
            if directive == "clusterOptions":
                return self._append(f" --{option}={value}", source)
            return None
        span = job.options[option].place()
        if directive not in ("time", "memory"):
            return replace(span, value, source)
        place = span.written()
        is_own = place.source is source and len(span.places()) == 1 and job.options[option].origin != "resourceLimits"
        if is_own and _PLAIN_AMOUNT.fullmatch(place.text):
            return Edit(Location.of(place), groovy_value(directive, value))
        return None

    def _append(self, words: str, source: Source) -> Edit | None:
        place = self.settings["clusterOptions"].value.span.written()
        if place.source is not source or not re.fullmatch(r"""'[^'\n#]+'|"[^"\n#]+\"""", place.text):
            return None
        return Edit(Location.of(Place(source, place.end - 1, place.end - 1)), words)

    def _directive(self, option: str) -> str | None:
        if option in self.from_cluster_options:
            return None
        return directive_for(option)


def groovy_value(directive: str, value: str) -> str:
    """A value of sbatch's, as a directive takes it. What is not one, such as `HOURS`, stays as it is."""
    if directive == "time":
        minutes = parse_duration(value)
        if minutes is None or minutes == UNLIMITED:
            return f"'{value}'"
        if minutes % 60 == 0:
            return f"{minutes // 60}.h"
        return f"'{Duration(minutes * MINUTE)}'"
    if directive == "memory":
        megabytes = parse_memory(value)
        if megabytes is None:
            return f"'{value}'"
        gigabytes, rest = divmod(int(megabytes), 1024)
        if rest:
            return f"{int(megabytes)}.MB"
        return f"{gigabytes}.GB"
    if directive == "cpus":
        return value
    return f"'{value}'"
