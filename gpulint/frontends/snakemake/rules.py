"""A workflow's rules, as its files define them."""

from __future__ import annotations

from collections.abc import Collection

from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.frontends.snakemake.language.values import Arguments, Scope, Value, truth
from gpulint.text.source import Place, Source, Span
from gpulint.text.symbolic import Text

_ACTIONS = frozenset(("run", "shell", "script", "notebook", "wrapper", "cwl"))


class Rule(NamedTuple):
    name: str
    span: Span
    directives: dict[str, Arguments]
    folder: str  # of its file
    scope: Scope  # the names that its shell command can use
    hidden: frozenset[str] = frozenset()  # names that must have another value for it to be defined
    is_ruled_out: bool = False  # with the config as it stands, it is not defined
    is_piped: bool = False
    has_unread_base: bool = False  # it is made from a rule that could not be read
    run_keyword: Place | None = None  # where its `run:` block starts

    def first(self, directive: str) -> Value | None:
        arguments = self.directives.get(directive)
        if arguments and arguments.positional:
            return arguments.positional[0]
        return None

    def keywords(self, directive: str) -> dict[str, Value]:
        if directive in self.directives:
            return self.directives[directive].keywords
        return {}

    def is_set(self, directive: str) -> bool | None:
        """None if it cannot be told."""
        value = self.first(directive)
        return truth(value) if value else False

    @property
    def runs_something(self) -> bool:
        return self.has_unread_base or not _ACTIONS.isdisjoint(self.directives)


class Workflow:
    def __init__(self, only: Collection[Source] | None = None) -> None:
        self.only = only
        self.rules: list[Rule] = []
        self.local_names: set[str] = set()
        self.sources: list[Source] = []
        self.comments: list[Span] = []
        self.problems: list[Problem] = []
        self.errors: list[str] = []
        self.shell_prefix: Text | None = None
        self.is_whole = True  # every rule's name is known

    def wants(self, source: Source) -> bool:
        """The rules in this file are read in full."""
        return self.only is None or source in self.only

    def is_submitted(self, rule: Rule) -> bool:
        """A rule that may be local is not."""
        is_local = rule.name in self.local_names or any(
            rule.is_set(directive) is not False for directive in ("localrule", "handover")
        )
        return rule.runs_something and (not is_local or rule.is_set("group") is True)
