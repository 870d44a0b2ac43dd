"""Settings that Nextflow drops, misreads or stops at."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from gpulint.base.spelling import nearest
from gpulint.facts.problems import Problem
from gpulint.frontends.nextflow.dialect import Nextflow, groovy_value
from gpulint.frontends.nextflow.groovy.amounts import SECOND, Amount, parse_duration, parse_size
from gpulint.frontends.nextflow.groovy.lexer import Token, names_in, sequences
from gpulint.frontends.nextflow.groovy.operators import as_integer
from gpulint.frontends.nextflow.groovy.values import Closure, Unsettled, Value, as_text, is_settled, known_string, truth
from gpulint.frontends.nextflow.loading import syntax_of
from gpulint.frontends.nextflow.request import account_of, cluster_lines
from gpulint.frontends.nextflow.scripts import DIRECTIVES
from gpulint.frontends.nextflow.settings import Setting
from gpulint.frontends.nextflow.table import directive_for, nextflow_table
from gpulint.frontends.nextflow.task import RESOURCES, Task, amount_of, is_misread
from gpulint.frontends.translation import ignored_setting, refused_setting
from gpulint.slurm.job import Job
from gpulint.text.symbolic import is_known, show

_NEAR = 0.85
_EXAMPLES = {"cpus": "4", "time": "4.h", "memory": "16.GB"}
_OWN_TO_EXECUTOR = ("account", "cpus", "memory")  # the last two size the local executor
_ACCOUNT_OPTION = re.compile(r"(?<!\S)(?:-A\s*|--account[=\s]\s*)['\"]?([^\s'\"]+)")


class Mistakes:
    def __init__(self, task: Task, job: Job, dialect: Nextflow) -> None:
        self.task = task
        self.job = job
        self.dialect = dialect

    def all(self) -> Iterator[Problem]:
        for name in RESOURCES:
            if name in self.task.settings:
                yield from self._resource(name, self.task.value(name))
        yield from self._unknown_directives()
        yield from self._accelerator()
        yield from self._overridden_account()
        yield from self._unknown_names()
        yield from self._outside_process_scope()

    def _resource(self, name: str, value: Value) -> Iterator[Problem]:
        data = value.data
        if is_misread(name, data) and truth(data):
            yield self._misread(name, value)
            return
        is_malformed = isinstance(data, Unsettled) and data.is_malformed
        if is_malformed or (is_settled(data) and truth(data) and amount_of(name, data) is None):
            yield self._refused(name, value)

    def _refused(self, name: str, value: Value) -> Problem:
        string = known_string(value.data)
        shown = f"'{string}'" if string else value.span.text
        mended = _mended(name, string or value.span.text)
        if mended:
            advice = f"write {self.dialect.assignment(name, mended)}"
        else:
            advice = f"write it like {self.dialect.assignment(name, _EXAMPLES[name])}"
        return refused_setting(value.span, name, f"Nextflow does not take {shown} as {name}, and stops", advice)

    def _misread(self, name: str, value: Value) -> Problem:
        number = as_integer(value.data) or 0
        if name == "time":
            effect = "one minute"
            if number < SECOND:
                effect = "no time limit"
            consequence = f"Nextflow reads time {number} as milliseconds, so the job asks for {effect}"
            units = (f"{number}.h", f"{number}.min")
        else:
            consequence = (
                f"Nextflow reads memory {number} as bytes and writes --mem 0M, which asks for a whole node's memory"
            )
            units = (f"{number}.GB", f"{number}.MB")
        return ignored_setting(value.span, name, consequence, f"give it a unit: {units[0]} or {units[1]}")

    def _unknown_directives(self) -> Iterator[Problem]:
        for key in self.task.definition.unknown_directives:
            consequence = f"Nextflow has no directive {key.text}, and stops"
            yield refused_setting(key, key.text, consequence, self._instead(key.text, None) or "remove it")

    def _accelerator(self) -> Iterator[Problem]:
        setting = self.task.settings.get("accelerator")
        if setting is None or not truth(self.task.value("accelerator").data):
            return
        has_own_options = "clusterOptions" in self.task.settings and self.job.options.is_open
        if self.job.wants_gpus is True or has_own_options or self._is_read("accelerator", in_script=False):
            return
        if self.task.config.unread:
            return
        count = self.task.accelerator_count()
        consequence = "Nextflow's Slurm executor ignores accelerator, so this job asks for no GPU"
        yield ignored_setting(setting.key, "accelerator", consequence, f"add --gres=gpu:{count} to clusterOptions")

    def _overridden_account(self) -> Iterator[Problem]:
        account = account_of(self.task)
        winner = known_string(account.value.data) if account else None
        if winner is None:
            return
        for line in cluster_lines(self.task):
            match = _ACCOUNT_OPTION.search(line.text)
            if match and is_known(match[1]) and match[1].lower() != winner.lower():
                consequence = f"executor.account is written after clusterOptions, so {winner} replaces {match[1]}"
                advice = "remove executor.account, and give every process its account in clusterOptions"
                yield ignored_setting(line.slice(*match.span(1)).place, "clusterOptions", consequence, advice)

    def _unknown_names(self) -> Iterator[Problem]:
        table = nextflow_table()
        for name, setting in self.task.settings.items():
            is_unknown = name not in table.directives or name in table.mistaken
            if is_unknown and not name.startswith("ext.") and self._is_lost(name, setting):
                consequence = f"Nextflow has no process setting {name}, so it never reaches Slurm"
                yield ignored_setting(setting.key, name, consequence, self._instead(name, setting))

    def _outside_process_scope(self) -> Iterator[Problem]:
        config = self.task.config
        for name, setting in {**config.executor, **config.slurm_executor}.items():
            if name not in _OWN_TO_EXECUTOR and self._is_lost(name, setting):
                consequence = f"Nextflow has no setting executor.{name}, so it never reaches Slurm"
                yield ignored_setting(setting.key, name, consequence, self._in_process_scope(name, setting))
        for name, setting in config.loose.items():
            is_directive = name in nextflow_table().options or name == "clusterOptions"
            if is_directive and not self._is_variable(name) and self._is_lost(name, setting):
                consequence = f"{name} is outside the process scope, so it never reaches Slurm"
                yield ignored_setting(setting.key, name, consequence, self._in_process_scope(name, setting))

    def _is_lost(self, name: str, setting: Setting) -> bool:
        """Whether it is meant for Slurm, and the job does not get the same thing another way."""
        meant = _meant(name)
        if meant is None or truth(setting.value.data) is False or self._is_read(name, in_script=True):
            return False
        written = known_string(setting.value.data)
        if meant == "clusterOptions":
            real = self.task.value(meant).data
            return real is None or written != known_string(real)
        if meant == "gpus-per-node":
            return self.job.wants_gpus is not True
        if meant not in self.job.options:
            return True
        return meant in ("partition", "account", "qos") and written not in (None, self.job.options[meant].value)

    def _instead(self, name: str, setting: Setting | None) -> str:
        meant = _meant(name)
        if meant is None:
            near = nearest(name, nextflow_table().directives, _NEAR)
            if near:
                return f"did you mean {near}?"
            return ""
        directive = _directive_for(meant)
        if directive:
            return f"call it {directive}"
        value = "..."
        if setting and is_settled(setting.value.data):
            value = show(as_text(setting.value).text)
        return f"add --{meant}={value} to clusterOptions"

    def _in_process_scope(self, name: str, setting: Setting) -> str:
        directive = _directive_for(_meant(name) or "")
        if directive:
            return f"set process.{directive} instead"
        return self._instead(name, setting)

    def _is_read(self, name: str, *, in_script: bool) -> bool:
        """Whether a closure, a directive or the script names it as a property of the task."""
        codes: list[Sequence[Token]] = []
        for setting in self.task.settings.values():
            if isinstance(setting.value.data, Closure):
                codes.append(setting.value.data.block.tokens)
        if call := self.task.definition.call:
            for section, statements in call.process.sections.items():
                if in_script or section == DIRECTIVES:
                    codes += [statement.tokens[1:] or statement.tokens for statement in statements]
        return any({"task", name} <= set(names_in(code)) for code in codes)

    def _is_variable(self, name: str) -> bool:
        """Whether the config uses a name that it sets outside any scope."""
        tokens = syntax_of(self.task.config.loose[name].key.origin.text).block.tokens
        return any(_uses(name, tokens))


def _uses(name: str, tokens: Sequence[Token]) -> Iterator[bool]:
    for sequence in sequences(tokens):
        kinds = ["", *(token.kind for token in sequence), ""]
        for number, token in enumerate(sequence):
            if token.is_word(name):
                yield kinds[number] != "." and kinds[number + 2] not in ("=", ":")


def _meant(name: str) -> str | None:
    """The sbatch option that a name stands for, or `clusterOptions`."""
    table = nextflow_table()
    known = {**table.mistaken, **table.options, "clusterOptions": "clusterOptions"}
    if name in known:
        return known[name]
    near = nearest(name, [*table.options, "clusterOptions"], _NEAR)
    if near:
        return known[near]
    return None


def _directive_for(meant: str) -> str | None:
    if meant == "clusterOptions":
        return meant
    return directive_for(meant)


def _mended(name: str, written: str) -> str:
    """The same amount in a form that Nextflow takes, or nothing if what was meant is not plain."""
    written = written.strip()
    if name == "time" and re.fullmatch(r"[0-9]+-[0-9:]+|[0-9]+:[0-9]+:[0-9]+", written):
        return groovy_value(name, written)
    amount: Amount | None = None
    if name == "time":
        amount = parse_duration(re.sub(r"(?<=[0-9])\.(?=[a-z])|(?<=h)rs?\b|(?<=min)s\b", "", written.lower()))
    elif name == "memory" and re.search("[A-Za-z]", written):
        amount = parse_size(written.upper().replace("IB", "B"))
    if amount:
        return f"'{amount}'"
    return ""
