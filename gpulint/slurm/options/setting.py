"""One option with its value, read by the option's type."""

from __future__ import annotations

import re
from typing import Annotated, Any

from gpulint.base.lazy_regex import regex
from gpulint.base.values import Maybe, Unknown, parse_duration, parse_memory
from gpulint.facts.problems import Problem
from gpulint.facts.things import Thing, fact
from gpulint.slurm.options import blanks, value_types
from gpulint.slurm.options.table import Option, OptionTable
from gpulint.text import placeholders
from gpulint.text.source import Span, line_end
from gpulint.text.symbolic import Text, is_known, settled, show

_AMOUNT = regex(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([a-z])[a-z]*")
_MEGABYTES = {"m": 1, "g": 1024, "t": 1024**2}
_MINUTES = {"m": 1, "h": 60, "d": 1440}


class Setting(Thing):
    """One option of a job or a step."""

    name: Annotated[str, "The option's long name, without dashes."]
    origin: Annotated[str, "`header`, `command line`, `environment`, `#PBS`, `#BSUB` or `first component`."]
    option: Option
    word: Text  # the argument that names the option
    text: Text | None
    parsed: Any = None
    problem: Problem | None = None

    @property
    def written(self) -> str:
        """The value's text, unknown parts and all."""
        if self.text is None:
            return ""
        return self.text.text

    @fact
    def value(self) -> Maybe[str]:
        """The value as written. Empty for an option that takes none."""
        if isinstance(self.parsed, Unknown):
            return self.parsed
        return settled(self.written)

    @fact
    def remark(self) -> str:
        """The comment at the end of its line."""
        place = self.place().written()
        text = place.source.text
        rest_of_line = text[place.end : line_end(text, place.end)]
        return rest_of_line.partition("#")[2].strip()

    @fact
    def is_from_variable(self) -> bool:
        """Its value comes from a variable, and so may differ from one run to the next."""
        return len(self.place().places()) > 1 or "$" in self.place().written().text

    @fact
    def flag(self) -> Span:
        """The place of the option's name."""
        if self.word.text.startswith("--"):
            return self.word.slice(0, len(self.word.text.partition("=")[0])).place
        return self.word.slice(0, 2).place

    def place(self, name: str | None = None) -> Span:
        if self.text and self.text.text:
            return self.text.place
        return self.word.place

    def set_unknown(self, reason: str) -> None:
        """Forget the value, and any fault in it, because a deeper cause is reported."""
        self.parsed = Unknown(reason)
        self.problem = None

    def set_placeholder(self, blank: re.Match[str]) -> None:
        """`blank` is the part of the value that is still to be filled in."""
        assert self.text is not None
        self.set_unknown(f"{show(blank[0])} is a placeholder")
        self.problem = Problem(kind="placeholder", span=self.text.slice(*blank.span()).place, value=show(blank[0]))

    def __str__(self) -> str:
        if self.text is None:
            return f"--{self.name}"
        return f"--{self.name}={show(self.written)}"


def make_setting(table: OptionTable, option: Option, word: Text, text: Text | None, origin: str) -> Setting:
    setting = Setting(name=option.name, origin=origin, option=option, word=word, text=text, parsed=True)
    if text is None:
        return setting
    if is_known(text.text) or _can_be_read_in_part(option, text):
        setting.parsed = value_types.parse(option.type, text.text, table.releases)
    else:
        setting.parsed = settled(text.text)
    if blank := _placeholder_in(setting, table):
        setting.set_placeholder(blank)
    elif setting.parsed is None:
        _refuse(setting)
    return setting


def _placeholder_in(setting: Setting, table: OptionTable) -> re.Match[str] | None:
    if setting.origin not in ("header", "command line") or setting.name == "wrap":
        return None
    if setting.origin == "command line":  # a header's marks are found before its words are split
        marked = placeholders.find_all(setting.written)
        if marked:
            return marked[0]
    if not _may_be_blank(setting):
        return None
    return blanks.blank_in(setting.option, setting.written, table.releases)


def _may_be_blank(setting: Setting) -> bool:
    """Of the values that Slurm takes, only a name in marks or a count of GPUs in letters can be a blank."""
    text = setting.written
    if setting.parsed is None or isinstance(setting.parsed, Unknown):
        return True
    if setting.option.type in ("name", "names"):
        return not text[:1].isalnum() or text.lower().startswith("your")
    return setting.option.type in ("gres", "gpus") and not text[-1:].isdigit()


def _can_be_read_in_part(option: Option, text: Text) -> bool:
    """`gpu:$N` still asks for GPUs."""
    if option.type == "gres":
        return not text.splits
    return option.type in ("gpus", "tres")


def _refuse(setting: Setting) -> None:
    setting.set_unknown(f"the value of --{setting.name} is refused")
    if not is_known(setting.written):
        return
    setting.problem = Problem(
        kind="invalid-value",
        span=setting.place(),
        option=f"--{setting.name}",
        value=setting.written,
        detail=value_types.value_type(setting.option.type)["expects"],
        suggestion=_corrected(setting.option, setting.written),
    )


def _corrected(option: Option, text: str) -> str | None:
    """The same amount in a form that Slurm takes."""
    match = _AMOUNT.fullmatch(text.lower())
    if match is None:
        return None
    number = float(match[1])
    unit = match[2]
    if option.type == "memory" and unit in _MEGABYTES:
        return str(parse_memory(str(round(number * _MEGABYTES[unit]))))
    if option.type == "time" and unit in _MINUTES:
        minutes = max(round(number * _MINUTES[unit]), 1)
        return str(parse_duration(str(minutes)))
    return None
