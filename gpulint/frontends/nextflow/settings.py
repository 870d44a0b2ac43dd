"""What the config files of one run come to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.frontends.nextflow.groovy.amounts import Amount
from gpulint.frontends.nextflow.groovy.lexer import Token
from gpulint.frontends.nextflow.groovy.values import UNSET, Data, Value, as_text, is_settled, known_string
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text

DIRECTIVE = "directive"
DEFAULT = "process scope"
_LONGEST_SHOWN = 80


class Setting(NamedTuple):
    value: Value
    key: Span  # the name, as written
    origin: str  # DIRECTIVE, DEFAULT, or a selector as written
    profile: str | None = None


Settings = dict[str, Setting]


def data_in(settings: Settings, name: str) -> Data:
    if name not in settings:
        return None
    return settings[name].value.data


class Selector(NamedTuple):
    kind: str  # withLabel or withName
    pattern: str | None  # None if it is not known

    def __str__(self) -> str:
        return f"{self.kind}: {self.pattern or '?'}"


@dataclass
class Config:
    params: dict[str, Value] = field(default_factory=dict)
    has_unseen_params: bool = False
    defaults: Settings = field(default_factory=dict)
    selected: dict[Selector, Settings] = field(default_factory=dict)
    selector_spans: dict[Selector, Span] = field(default_factory=dict)
    executor: Settings = field(default_factory=dict)
    slurm_executor: Settings = field(default_factory=dict)  # executor.$slurm, which beats the rest of the scope
    environment: Settings = field(default_factory=dict)
    loose: Settings = field(default_factory=dict)  # outside any scope
    profiles: dict[str, None] = field(default_factory=dict)  # every declared one, in order
    request_code: list[Sequence[Token]] = field(default_factory=list)  # what may turn a parameter into a request
    sources: list[Source] = field(default_factory=list)
    unread: list[Problem] = field(default_factory=list)  # parts that may set anything
    refused: list[Problem] = field(default_factory=list)

    def process_settings(self) -> Iterator[tuple[str, Setting]]:
        for settings in (self.defaults, *self.selected.values()):
            yield from settings.items()

    def executor_setting(self, name: str) -> Setting | None:
        return self.slurm_executor.get(name) or self.executor.get(name)


def set_param(params: dict[str, Value], names: Sequence[str], value: Value) -> None:
    """Gives `params.a.b` its default. Inner maps are copied, since another run may share them."""
    for name in names[:-1]:
        inner = {}
        earlier = params.get(name)
        if earlier and isinstance(earlier.data, dict):
            inner = dict(earlier.data)
        params[name] = Value(inner, value.span)
        params = inner
    params[names[-1]] = _as_default(".".join(names), value)


def _as_default(name: str, value: Value) -> Value:
    """A parameter that is null or empty waits for the command line to give it."""
    if value.data is None or known_string(value.data) == "":
        return Value(UNSET, value.span)
    if not isinstance(value.data, int | Amount | Text) or not is_settled(value.data):
        return value
    return value.assuming(f"the default params.{name} = {_shown(value)}")


def _shown(value: Value) -> str:
    if isinstance(value.data, bool):
        return str(value.data).lower()
    return as_text(value).text[:_LONGEST_SHOWN]
