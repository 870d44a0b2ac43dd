"""The state of one walk through a program. The other modules act on it; `program.Walker` supplies what they share."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

from gpulint.base.lazy import Record
from gpulint.errors import LimitError
from gpulint.python.values.memory import Changes, Memory
from gpulint.python.values.model import (
    Alternatives,
    Box,
    Class,
    Content,
    Dotted,
    Entry,
    Frame,
    Function,
    Invocation,
    is_scalar,
    text_of,
    unknown,
    unknown_text,
)
from gpulint.shell.commands import Arm, Context, Moment
from gpulint.text.placed import Value
from gpulint.text.source import Span
from gpulint.text.symbolic import ancestry

_MOST_STEPS = 200_000


class NeverReturnsError(Exception):
    """The expression ends the program, as `sys.exit()` does."""


class Observer:
    """What a front end knows of its library."""

    def begin(self) -> None:
        """What follows is another way to run the file: first its top level, then each function that nothing ran."""

    def call(self, call: Invocation, machine: Machine) -> Value | None:
        """None if the call is nothing to it. It may then change its arguments, and its result is unknown."""
        raise NotImplementedError

    def set_variable(self, name: Value) -> None:
        """The program assigns to this item of `os.environ`."""

    def give_back(self, result: Value) -> None:
        """A function that nothing in the file runs returns this."""

    def is_worth_entering(self, code: str) -> bool:
        """For such a function, whatever names it has. It only spares work."""
        return False

    def is_of_interest(self, name: str) -> bool:
        """A function that nothing runs is followed only if it leads to such a name or attribute."""
        return True


class Landing(Record):
    """Where `return`, `break` or `continue` leads."""

    depth: int  # of the memory
    outcomes: list[Changes]
    results: list[Value]
    arms: list[Arm]  # that end by coming here


class Machine:
    def __init__(self, observer: Observer) -> None:
        self.observer = observer
        self.memory = Memory()
        self.module = self.frame = Frame(parent=None, outer_names={})
        self.context = Context()
        self.landings: dict[str, Landing] = {}  # by keyword
        self.running: list[Any] = []  # the functions that are being followed
        self.defined: dict[Any, Function] = {}  # by node
        self.followed: set[Any] = set()
        self.generators: set[Any] = set()  # the functions in which a `yield` was met
        self.doubted: frozenset[str] = frozenset()  # defaults that cannot hold on the way that is being walked
        self.tested: set[str] = set()  # strings on which a condition that could not be decided depends
        self.caught: tuple[str, ...] = ()  # the exceptions that an enclosing `try` names
        self.number = 0  # of the next moment
        self._last_landing: Landing | None = None
        self._steps = 0

    def span(self, node: Any) -> Span:
        raise NotImplementedError

    def evaluate(self, node: Any) -> Value:
        raise NotImplementedError

    def run(self, node: Any) -> bool:
        """A statement or a block. True if what follows it is reached."""
        raise NotImplementedError

    def assign(self, target: Any, value: Value) -> None:
        raise NotImplementedError

    def take_step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise LimitError(f"more than the limit of {_MOST_STEPS} Python expressions to evaluate")

    def moment(self, call: Invocation) -> Moment:
        """The place of a call in the control flow."""
        self.number += 1
        context = self.context._replace(is_captured=not call.is_discarded)
        return Moment(span=call.span, number=self.number - 1, context=context)

    def read(self, name: str, span: Span) -> Value:
        frame: Frame | None = self.frame.outer_names.get(name, self.frame)
        while frame:
            held = self.memory.get((frame, name))
            if isinstance(held, Value):
                return self.trusted(held)
            frame = frame.parent
        return Value(Dotted(name), span)

    def write(self, name: str, value: Value) -> None:
        self.memory.put((self.frame.outer_names.get(name, self.frame), name), value)

    def new_box(self, kind: str, content: Content, span: Span, made_by: Class | str = "") -> Value:
        box = Box(kind=kind, made_by=made_by)
        self.memory.put(box, content)
        return Value(box, span)

    def new_list(self, items: list[Value], span: Span, *, is_open: bool = False) -> Value:
        return self.new_box("list", Content(tuple(items), is_open=is_open), span)

    def content(self, value: Value, kind: str | None = None) -> Content | None:
        """None if the value is no box, or none of this kind."""
        if not isinstance(value.data, Box) or kind not in (None, value.data.kind):
            return None
        held = self.memory.get(value.data)
        if not isinstance(held, Content):
            return Content(is_open=True)
        if not self.doubted:
            return held
        entries = {key: Entry(entry.key, self.trusted(entry.value)) for key, entry in held.entries.items()}
        later = tuple(item and self.trusted(item) for item in held.later)
        return Content(tuple(map(self.trusted, held.items)), entries, held.is_open, later)

    def release(self, value: Value) -> None:
        """Code that is not followed has got hold of it, and may change it."""
        if isinstance(value.data, Alternatives):
            for one in value.data.values:
                self.release(one)
        elif isinstance(value.data, Box):
            self.memory.put(value.data, Content(is_open=True))

    def trusted(self, value: Value) -> Value:
        """Unknown if it rests on a default that is in doubt."""
        if self.doubted.isdisjoint(value.defaults) or not is_scalar(value):
            return value
        make = unknown_text if isinstance(value.data, str) else unknown
        return make(value.span, identity=("doubted", value.defaults, value.data))

    def note_undecided(self, condition: Value) -> None:
        for part in ancestry(text_of(condition)):
            self.tested.update(part.sources)

    @contextlib.contextmanager
    def within(self, context: Context) -> Iterator[None]:
        before, self.context = self.context, context
        try:
            yield
        finally:
            self.context = before

    def try_way(self, way: Callable[[], bool], arm: Arm | None) -> Changes | None:
        """Walks one way and undoes it. Gives its changes, or None if it does not lead on."""
        arms = self.context.arms
        if arm:
            arms = (*arms, arm)
        with self.within(self.context._replace(arms=arms)), self.memory.layer() as changes:
            try:
                if way():
                    return changes
            except NeverReturnsError:
                self._last_landing = None
        if arm:
            arm.skips_until = math.inf  # until its landing is reached, if it has one
            if self._last_landing:
                self._last_landing.arms.append(arm)
        return None

    def fork(self, ways: list[Callable[[], bool]]) -> bool:
        """Exactly one of the ways is taken. True if any leads on."""
        identity = object()
        return self.join([self.try_way(way, Arm(fork=identity)) for way in ways])

    def for_each_alternative(self, value: Value, act: Callable[[Value], Value], span: Span) -> Value:
        """Acts on each box that the value may be, as on a branch of its own."""
        if not isinstance(value.data, Alternatives):
            return act(value)
        results = []

        def take(one: Value) -> bool:
            results.append(act(one))
            return True

        self.fork([functools.partial(take, one) for one in value.data.values])
        return results[0] if len(results) == 1 else unknown(span)

    def join(self, outcomes: list[Changes | None]) -> bool:
        reached = [changes for changes in outcomes if changes is not None]
        self.memory.merge(reached)
        return bool(reached)

    def leave(self, keyword: str, result: Value | None = None) -> bool:
        """`raise` has no landing. Always False, like any statement that does not lead on."""
        landing = self._last_landing = self.landings.get(keyword)
        if landing:
            landing.outcomes.append(self.memory.changes_since(landing.depth))
        if landing and result:
            landing.results.append(result)
        return False

    def run_to_landing(self, keyword: str, way: Callable[[], bool]) -> Landing:
        """Afterwards the state is that of all the ways that got here, by the keyword or by their end."""
        landing = Landing(depth=self.memory.depth, outcomes=[], results=[], arms=[])
        before = self.landings
        self.landings = {keyword: landing}
        if keyword != "return":  # a function starts afresh, but a loop lies within its function and other loops
            self.landings = before | self.landings
        try:
            changes = self.try_way(way, None)
        finally:
            self.landings = before
        for arm in landing.arms:
            arm.skips_until = self.number
        if changes is not None:
            landing.outcomes.append(changes)
        self.memory.merge(landing.outcomes)
        return landing
