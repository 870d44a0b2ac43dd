"""Advice and fixes in Snakemake's words, in forms that the executor accepts."""

from __future__ import annotations

import re

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import is_digits, parse_duration, parse_memory
from gpulint.data.tables import table
from gpulint.findings import Edit, Location
from gpulint.frontends.snakemake.resources import DEFAULTS, OVERRIDES, OWN, Resource, Resources
from gpulint.frontends.snakemake.spelling import as_written_at, literal, style_at
from gpulint.slurm.dialect import Dialect, Written
from gpulint.slurm.options.table import Option, OptionTable
from gpulint.text.source import Place, Source, Span, line_start
from gpulint.text.symbolic import Text

_GPU_OPTIONS = ("gres", "gpus", "gpus-per-node")
_BESIDE = {OWN: "in the rule's resources", OVERRIDES: "in the rule's set-resources"}
_LITERAL = re.compile(r"""[0-9]+|"[^"\\]*"|'[^'\\]*'|[\w.:,-]+""")
_FLAG = re.compile(r"(?<!\S)(?:--[\w-]+|-\w)")
_FILLED_OPTION = re.compile(r"""(?<!\S)(--[\w-]+|-\w)[= ]?["']?([\w:-]*)\{(?:resources\.(\w+)|(threads))\}([\w:]*)""")


class Assignment(NamedTuple):
    name: str
    value: int | str


class _SnakemakeDialect(Dialect):
    language = "snakemake"
    unit = "rule"

    def __init__(self, resources: Resources) -> None:
        self.resources = resources

    def assignment(self, option: str, value: str) -> Assignment | None:
        """The resource that gives a job this option, if one can."""
        raise NotImplementedError

    def spell(self, option: str, value: str) -> str:
        assignment = self.assignment(option, value)
        present = None
        if assignment:
            present = self.resources.get(assignment.name)
        if option in _GPU_OPTIONS:
            present = present or self.resources.get("gpu")
        if present is None:
            return self.spell_at(self.resources.rule.span, option, value)
        own_gpus = self._own_gpu_request()
        if own_gpus and present.origin == DEFAULTS and option in ("account", "partition"):
            # The default is right for the rules with no GPU.
            return f"{self.spell_at(own_gpus.key, option, value)} {_BESIDE[own_gpus.origin]}"
        return self.spell_at(present.key, option, value)

    def _own_gpu_request(self) -> Resource | None:
        for name, resource in self.resources.items():
            names_gpus = "gpu" in name or (name in ("gres", "slurm_extra") and "gpu" in resource.text.text)
            if names_gpus and resource.origin in _BESIDE and resource.number != 0:
                return resource
        return None

    def spell_at(self, key: Span, option: str, value: str) -> str:
        assignment = self.assignment(option, value)
        if assignment is None:
            return super().spell(option, value)
        if assignment.name == "threads":
            return f"threads: {assignment.value}"
        return as_written_at(key, *assignment)

    def set_option(self, job: Written, option: str, value: str, source: Source) -> Edit | None:
        """Only this rule changes: a default stays as it is for the others."""
        assignment = self.assignment(option, value)
        if assignment is None or assignment.name == "threads":
            return None
        present = self.resources.get(assignment.name)
        if present and present.origin in (OWN, OVERRIDES):
            if present.name != assignment.name or present.name == "slurm_extra":
                return None
            return _change(present.key, present.value.span, assignment, source)
        if option in job.options and present is None:  # it comes by another way, which would stay
            return None
        if present and present.name == "slurm_extra":
            return None
        return self._add_to_rule(assignment, source)

    def _add_to_rule(self, assignment: Assignment, source: Source) -> Edit | None:
        own = self.resources.rule.directives.get("resources")
        if own is None or own.is_open or not own.keys:
            return None
        first = next(iter(own.keys.values())).written()
        if first.source is not source or first.text not in own.keys or assignment.name in own.keys:
            return None
        before = source.text[line_start(source.text, first.start) : first.start]
        separator = " " if before.strip() else f"\n{before}"
        text = f"{assignment.name}={literal(assignment.value, 'python')},{separator}"
        return Edit(Location.of(Place(source, first.start, first.start)), text)


class PluginDialect(_SnakemakeDialect):
    def name_of(self, option: str) -> str:
        if option == "gpus" and "gpu" in self.resources:
            return "gpu"
        if option == "gpus" and "gpu_model" in self.resources:
            return "gpu_model"
        assignment = self.assignment(option, "1")
        if assignment is None or assignment.name == "slurm_extra":
            return super().name_of(option)
        return assignment.name

    def assignment(self, option: str, value: str) -> Assignment | None:
        data = table("snakemake")
        if option in _GPU_OPTIONS:
            return _gpus(option, value)
        if option == "cpus-per-task" and "cpus_per_task" not in self.resources:
            return Assignment("threads", _amount(option, value))
        names = [name for name, its_option in data["resources"].items() if its_option == option]
        if names and (option != "ntasks-per-node" or "mpi" in self.resources):
            return Assignment(names[0], _amount(option, value))
        if option in data["reserved-options"]:
            return None
        return Assignment("slurm_extra", f"--{option}={value}".removesuffix("="))


class _Slot(NamedTuple):
    """Where a template puts a resource: `--time=00:{resources.runtime}:00`."""

    before: str
    name: str
    after: str


class TemplateDialect(_SnakemakeDialect):
    """An option that the template fills in is spelt as its resource, and any other as the template would have it."""

    def __init__(self, resources: Resources, template: Text, options: OptionTable) -> None:
        super().__init__(resources)
        self.slots: dict[str, _Slot] = {}
        named = [_option_of(flag, options) for flag in _FLAG.findall(template.text)]
        self.in_template = {option.name for option in named if option}
        for match in _FILLED_OPTION.finditer(template.text):
            option = _option_of(match[1], options)
            if option:
                self.slots[option.name] = _Slot(match[2], match[3] or match[4], match[5])

    def spell(self, option: str, value: str) -> str:
        words = super().spell(option, value)
        if option not in self.in_template and self.assignment(option, value) is None:
            return f"{words} in {self.resources.executor.template_name}"
        return words

    def name_of(self, option: str) -> str:
        if option in self.slots:
            return self.slots[option].name
        return super().name_of(option)

    def assignment(self, option: str, value: str) -> Assignment | None:
        slot = self.slots.get(option)
        if slot is None:
            return None
        around = slot.before, slot.after
        takes_minutes = around == ("00:", ":00") or (slot.name == "runtime" and around == ("", ""))
        takes_megabytes = "_mb" in slot.name and slot.after in ("", "M", "MB")
        if takes_minutes or takes_megabytes:
            return Assignment(slot.name, _amount(option, value))
        if not (value.startswith(slot.before) and value.endswith(slot.after)):
            return None
        inner = value.removeprefix(slot.before).removesuffix(slot.after)
        return Assignment(slot.name, _amount("", inner))


def _option_of(flag: str, options: OptionTable) -> Option | None:
    return options.long.get(flag[2:]) or options.short.get(flag[1:])


def _gpus(option: str, value: str) -> Assignment:
    """`gres` is per node, which every site takes. A type with a hyphen gets through only in `slurm_extra`."""
    gres = value
    if option != "gres":
        gres = f"gpu:{value}"
    if "-" in gres and gres.startswith("gpu:"):
        return Assignment("slurm_extra", f"--gpus-per-node={gres.removeprefix('gpu:')}")
    return Assignment("gres", gres)


def _amount(option: str, value: str) -> int | str:
    amount: int | None = None
    if option == "time":
        amount = parse_duration(value)
    elif option in ("mem", "mem-per-cpu"):
        amount = parse_memory(value)
    elif is_digits(value):
        amount = int(value)
    return value if amount is None else int(amount)


def _change(key: Span, value: Span, assignment: Assignment, source: Source) -> Edit | None:
    """Only a plain value that stands right after its name."""
    name, written = key.written(), value.written()
    if name.source is not source or written.source is not source or not _LITERAL.fullmatch(written.text):
        return None
    if not re.fullmatch(r"\s*[=:] *", source.text[name.end : written.start]):
        return None
    style = style_at(key)
    if style == "python" and written.text.isidentifier():
        return None
    return Edit(Location.of(written), literal(assignment.value, style))
