"""Runs a script again in the ways that it offers: with its defaults, and with each preset of a `case` or `if`.

Each way is a whole run, so its later conditions are decided by its own values, and no two presets are mixed.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from gpulint.base import limits
from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Command, Host, Trace
from gpulint.shell.evaluation.assuming import Assumptions, is_set_by_system, marked
from gpulint.shell.evaluation.evaluator import Evaluator
from gpulint.shell.evaluation.state import Status
from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.default_idioms import assignment_if_empty, is_option_loop
from gpulint.shell.syntax.menus import Choice, Menu, as_menu
from gpulint.shell.syntax.nodes import Node
from gpulint.text.source import Origin, Place, Span
from gpulint.text.symbolic import Text, ancestry, as_symbol, is_known, show, symbols_in, unknown_text

_WILDCARD = regex(r"[*?\[(]")
_NO_NAME = regex(r"(?i)[0-9]*|true|false|y(es)?|no?|on|off")


class _Selection(NamedTuple):
    menu: Place  # of its subject
    choice: int
    kept_open: frozenset[str]  # the defaults that would make the choice


class Preset(NamedTuple):
    """A run with one arm of a menu."""

    trace: Trace
    phrase: str  # completes "with ..."
    is_whole: bool  # else the trace ends at a branch that may not go with the preset


class Ways(NamedTuple):
    default: Trace
    menus: list[list[Preset]]


def run_each_way(
    origin: Origin, host: Host, via: Span | None, arguments: list[Text] | None, *, with_presets: bool
) -> Ways:
    start = partial(_OneWay, origin, host._replace(reads_ruled_out=False), via, arguments)
    first = start(None)
    default = first.evaluate()
    if not with_presets:
        return Ways(default, [])
    affordable = min(limits.PRESETS, limits.PRESET_STEPS // max(default.steps, 1))
    menus = []
    for presets in first.menus.values():
        if len(presets) <= affordable:
            affordable -= len(presets)
            menus.append([start(preset).as_preset() for preset in presets])
    return Ways(default, menus)


class _OneWay(Evaluator):
    assumptions: Assumptions

    def __init__(
        self, origin: Origin, host: Host, via: Span | None, arguments: list[Text] | None, preset: _Selection | None
    ) -> None:
        super().__init__(origin, host, via, arguments)
        self.assumptions = Assumptions(self.variables, preset.kept_open if preset else frozenset())
        self.menus: dict[Place, list[_Selection]] = {}
        self._preset = preset
        self._deciding: list[str] = []  # the assumptions that have settled a condition
        self._undecided_on: set[str] = set()  # the unknowns that have left one open
        self._subject_was_tested = False
        self._trusted_until: int | None = None
        self._phrase = ""  # of the preset, once its menu is reached

    def as_preset(self) -> Preset:
        trace = self.evaluate()
        return Preset(trace, self._phrase, is_whole=bool(self._phrase) and self._trusted_until is None)

    def trace(self) -> Trace:
        trace = super().trace()
        trace.commands = trace.commands[: self._trusted_until]
        return trace

    def record(self, words: list[Text], span: Span) -> Command:
        command = super().record(words, span)
        command.assumptions = list(dict.fromkeys(self.assumptions.unplaced))
        return command

    def starts_afresh_after(self, command: Node) -> bool:
        return False

    def run(self, node: Node) -> Status:
        if self._keeps_defaults(node) or self._sets_default(node):
            return None
        if isinstance(node, (nodes.If, nodes.Case, nodes.Chain)):
            return self._run_branch(node)
        if _is_test(node):
            return self._run_test(partial(super().run, node))
        if isinstance(node, (nodes.Simple, nodes.Redirected)):
            self.assumptions.unplaced = []
        return super().run(node)

    def _keeps_defaults(self, node: Node) -> bool:
        """Pass over a loop that reads the script's options, as if none were given."""
        if not isinstance(node, nodes.While) or self.host.is_job or not is_option_loop(node):
            return False
        if [show(argument.text) for argument in self.arguments] != ["$@"]:
            return False
        for name in dict.fromkeys(nodes.assigned_in(node)):
            value = self.variables.text(name)
            # One that starts empty is there to be given.
            default = value and value.text and self.assumptions.assume_default(name, value, value.text)
            if default:
                self.variables.set(name, default)
            else:
                self.variables.forget([name])
        self.variables.set("OPTIND", unknown_text(self.nowhere, "$OPTIND"))
        self.set_arguments(None, self.nowhere)
        return True

    def _sets_default(self, node: Node) -> bool:
        """Run `[ -z "$N" ] && N=8` as the `: ${N:=8}` that it is."""
        assignment = assignment_if_empty(node)
        if assignment is None or not isinstance(assignment.value, nodes.Word) or not assignment.value.parts:
            return False
        start, end = assignment.start, assignment.end
        parameter = nodes.Parameter(start, end, assignment.name, True, operator=":=", operand=assignment.value.parts)
        self.joined((parameter,), Span(self.origin, start, end))
        return True

    def _run_test(self, test: Callable[[], Status]) -> Status:
        assumptions = self.assumptions
        met_before = len(assumptions.met)
        unknowns_before = len(assumptions.unknowns_read)
        status = test()
        if status is not None:
            self._deciding += assumptions.met_since(met_before)
            return status
        for unknown in assumptions.unknowns_read[unknowns_before:]:
            sources = {source.character for source in ancestry(unknown.character)}
            self._undecided_on |= sources
            may_follow_from_subject = self._subject_was_tested and bool(unknown.choices) and not unknown.default
            if self._trusted_until is None and (sources & assumptions.subject or may_follow_from_subject):
                self._trusted_until = len(self.commands)  # a branch from here on may not go with the preset
        return None

    def _run_branch(self, node: nodes.If | nodes.Case | nodes.Chain) -> Status:
        deciding_before = len(self._deciding)
        time_before = len(self.variables.log)
        choice = self._forced_choice(node)
        status = super().run(choice.body if choice else node)
        phrases = list(dict.fromkeys(self._deciding[deciding_before:]))
        del self._deciding[deciding_before:]
        if phrases:
            written = filter(str.isidentifier, self.variables.written_since(time_before))
            self.assumptions.note_outcome({*written, *nodes.assigned_in(node)}, phrases)
        return status

    def matches(self, word: nodes.Word, decide: Callable[[str], Status]) -> Status:
        return self._run_test(lambda: decide(self.string(word).text))

    def _forced_choice(self, node: Node) -> Choice | None:
        """The preset of this run, if the node is its menu. The run with the defaults notes the menus that it meets."""
        menu = as_menu(node, self.origin.text)
        if menu is None or any(loop.rounds is None for loop in self.context.loops):
            return None
        place = Span(self.origin, menu.subject.start, menu.subject.end).written()
        if self._preset is None:
            self._note_menu(menu, place)
            return None
        if self._preset.menu != place:
            return None
        subject = self.string(menu.subject)
        if is_known(subject.text):
            return None
        choice = menu.choices[self._preset.choice]
        self._phrase = _phrase(menu, choice)
        self._assume(subject, choice.pattern, self._phrase)
        return choice

    def _note_menu(self, menu: Menu, place: Place) -> None:
        met_before = len(self.assumptions.met)
        subject = self.string(menu.subject).text
        defaults = frozenset(self.assumptions.met_since(met_before))
        if is_known(subject) and not defaults:
            return
        if any(source.producer or is_set_by_system(source) for source in ancestry(subject)):
            return  # the machine chooses, not the user
        if any(nodes.assigned_in(choice.body) for choice in menu.choices):
            self.menus.setdefault(place, [_Selection(place, number, defaults) for number in range(len(menu.choices))])

    def _assume(self, subject: Text, pattern: str, phrase: str) -> None:
        self._deciding.append(phrase)
        unknowns = {source.character for source in ancestry(subject.text)}
        for unknown in symbols_in(subject.text):
            if unknown.default:
                unknowns.add(unknown.choices[0])
        self.assumptions.subject |= unknowns
        self._subject_was_tested = self._subject_was_tested or bool(unknowns & self._undecided_on)
        if as_symbol(subject.text) and not _WILDCARD.search(pattern):
            self.assumptions.bound[subject.text] = marked(Text(pattern, subject.span), [phrase])


def _phrase(menu: Menu, choice: Choice) -> str:
    names = [part.name for part in menu.subject.parts if isinstance(part, nodes.Parameter)]
    name = "".join(names[:1])
    if choice.pattern == "*":
        return f"any other ${name}"
    if not _NO_NAME.fullmatch(choice.pattern):
        return f"the preset {show(choice.pattern)}"
    if name.isdigit():
        return f"${name}={choice.pattern}"
    return f"{name}={choice.pattern}"


def _is_test(node: Node) -> bool:
    if isinstance(node, nodes.Simple):
        return node.name in ("[", "test")
    return isinstance(node, (nodes.Test, nodes.Arithmetic))
