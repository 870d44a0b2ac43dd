"""The state of one evaluation, which the modules that run each kind of command share."""

from __future__ import annotations

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Arm, Command, Context, Host, Write
from gpulint.shell.evaluation.budget import Budget
from gpulint.shell.syntax.nodes import Block, Node, Part, Word
from gpulint.shell.variables import ARGUMENTS, FOLDER, STDIN, STDOUT, Array, Changes, Variable, Variables
from gpulint.text.source import Origin, Span
from gpulint.text.symbolic import Sum, Text, show, symbol, unknown_text
from gpulint.workspace.named_files import start_folder

if TYPE_CHECKING:
    from gpulint.shell.evaluation.assuming import Assumptions

Status: TypeAlias = bool | None  # whether a command succeeds; None when that is unknown

# From the one that goes least far. `error` is a `return` with a failing status.
WAYS_OUT = ("continue", "break", "return", "error", "exit")


class Code(NamedTuple):
    """Commands kept for later: a function's body, or a branch that was not taken."""

    node: Node
    origin: Origin
    via: Span | None
    context: Context


class Escape(NamedTuple):
    """A branch that left by one of the ways out, and has yet to arrive."""

    kind: str
    arm: Arm
    names: list[str]  # the variables that it had changed
    time: int


class Trap(NamedTuple):
    code: Text
    command: Command


class _Entry(NamedTuple):
    """A running function or script."""

    doubts: int  # how many unknown conditions led to it
    calls: int  # how often it is running within itself
    time: int  # when the outermost call began


class Shell(Budget, ABC):
    """Running and expanding call each other, so both are only declared here. The Evaluator supplies them."""

    assumptions: Assumptions | None = None  # set when the script is run in just one of its ways

    def __init__(self, origin: Origin, host: Host, via: Span | None, arguments: list[Text] | None) -> None:
        super().__init__(lines=origin.text.count("\n"))
        self.origin = origin
        self.via = via
        self.host = host
        self.context = Context()

        self.variables: Variables = Variables({**host.inherited, **host.environment})
        self.functions: dict[str, Code] = {}
        self.integers: set[str] = set()
        self.locals: list[dict[str, Variable | None]] = []  # for each running function, what its locals hide
        self.exports_all = False
        self.in_sourced_file = False
        self.traps: dict[str, Trap] = {}  # by their code

        self._entered: dict[object, _Entry] = {}
        self._endless: set[object] = set()  # functions and scripts whose recursion was given up
        self.leaving: str | None = None  # the way out that is being taken
        self.escapes: list[Escape] = []
        self.visited: dict[int, Node] = {}
        self.skipped: list[Code] = []
        self.skips = 0  # how often code that has never run was passed over

        self.commands: list[Command] = []
        self.exports: list[tuple[str, Text]] = []
        self.writes: list[Write] = []
        self.mentioned: set[str] = set()
        self.embedded_code: list[Text] = []
        self.is_sampled = False
        self.has_defaults = False
        self.has_choices = False
        self.has_unread_settings = False

        self.repeats = 1  # the rounds planned for all running loops, multiplied
        self.depth = 0
        self.costly: dict[int, list[str]] = {}  # functions that are not followed again, with the variables they set

        if FOLDER not in host.environment:
            self.variables.set(FOLDER, Text(start_folder(), self.nowhere))
        self.set_arguments(arguments, self.nowhere)

    @abstractmethod
    def run(self, node: Node) -> Status: ...

    @abstractmethod
    def run_code(self, origin: Origin, span: Span) -> None:
        """Parse a text and run it in this shell. `span` is what brought it into use."""

    @abstractmethod
    def fields(self, word: Word) -> list[Text]:
        """Expand a word of a command, which may give any number of words."""

    @abstractmethod
    def string(self, word: Word) -> Text:
        """Expand a word to one string, as in an assignment."""

    @abstractmethod
    def joined(self, parts: tuple[Part, ...], span: Span) -> Text:
        """Expand parts of a word to one string."""

    @abstractmethod
    def calculate(self, text: str, span: Span) -> Sum:
        """The value of an arithmetic expression."""

    def matches(self, word: Word, decide: Callable[[str], Status]) -> Status:
        """Decide a `case` by the value of its word."""
        return decide(self.string(word).text)

    # What the script does

    def record(self, words: list[Text], span: Span) -> Command:
        command = Command(
            words=words,
            name=show(words[0].text.rpartition("/")[2]),
            span=span,
            number=len(self.commands),
            context=self.context,
            folder=self.folder,
            stdin=self.variables.text(STDIN),
            variables=self.variables,
            time=len(self.variables.log),
            follows_unread_settings=self.has_unread_settings,
        )
        self.commands.append(command)
        return command

    def record_unknown(self, span: Span) -> None:
        """Something runs here that is not followed."""
        self.record([unknown_text(span)], span)

    def write_file(self, path: str, content: Text) -> None:
        self.variables.set(STDOUT + path, content)
        self.writes.append(Write(len(self.commands), path, content))

    def written(self, path: str) -> Text | None:
        """What the script has written to a file so far."""
        return self.variables.text(STDOUT + path)

    def skip(self, node: Node) -> None:
        """Keep code that this run does not reach, to be checked apart."""
        if isinstance(node, Block) and (not node.commands or id(node.commands[0]) in self.visited):
            return
        self.skips += 1
        if self.host.reads_ruled_out:
            self.skipped.append(self.code_here(node))

    # Where it is

    @property
    def nowhere(self) -> Span:
        """The place of a value that no word of the script gives."""
        return Span(self.origin, 0, 0)

    @property
    def folder(self) -> str:
        folder = self.variables.text(FOLDER)
        if folder is None:
            return symbol("$PWD")
        return folder.text

    @property
    def arguments(self) -> list[Text]:
        arguments = self.variables.current[ARGUMENTS].value
        if not isinstance(arguments, Array):
            return []
        return list(arguments.items.values())

    def set_arguments(self, arguments: list[Text] | None, span: Span) -> None:
        """None stands for any arguments."""
        if arguments is None:
            arguments = [unknown_text(span, "$@", splits=True)]
        self.variables.set(ARGUMENTS, Array.of(arguments))

    def code_here(self, node: Node) -> Code:
        return Code(node, self.origin, self.via, self.context)

    @contextlib.contextmanager
    def reading(self, origin: Origin, via: Span | None) -> Iterator[None]:
        """Meanwhile, the offsets of nodes point into this text."""
        before = self.origin, self.via
        if origin is not self.origin:
            self.origin, self.via = origin, via
        yield
        self.origin, self.via = before

    @contextlib.contextmanager
    def subshell(self, **context_changes: object) -> Iterator[None]:
        """Nothing that happens inside lasts, except what it prints or writes to files."""
        mark = self.variables.mark()
        context = self.context
        escapes = len(self.escapes)
        process = self.variables.shell
        if context_changes:
            self.context = context._replace(**context_changes)  # type: ignore[arg-type]
        yield
        self.land(WAYS_OUT, escapes)
        self.context = context
        self.variables.shell = process
        for name, variable in self.variables.undo(mark).items():
            if name[0] == STDOUT:
                self.variables.put(name, variable)

    def apart(self) -> Arm:
        """A way that follows none of the commands so far."""
        return Arm(fork=object(), after_failure_of=range(len(self.commands)))

    def aside(self, context: Context) -> contextlib.AbstractContextManager[None]:
        """For code that the script's own run does not lead to."""
        context = context._replace(arms=(self.apart(),), loops=(), is_speculative=False, is_stand_in=False)
        return self.subshell(**context._asdict())

    # What it prints

    @property
    def is_capturing(self) -> bool:
        return self.variables.text(STDOUT) is not None

    def capture(self, node: Node, span: Span) -> Text:
        """Run commands, and give what they print."""
        before = self.variables.current.get(STDOUT)
        self.variables.set(STDOUT, Text("", span))
        self.run(node)
        output = self.variables.text(STDOUT)
        self.variables.put(STDOUT, before)
        return output or unknown_text(span)

    def emit(self, text: Text) -> None:
        before = self.variables.text(STDOUT)
        if before is None:
            return
        if before.text:
            text = self.bounded(Text.join("", (before, text), text.span))
        self.variables.set(STDOUT, text)

    # Ways out

    def leave_later(self, arm: Arm, changes: Changes) -> None:
        """One way through a branch has left; the others go on."""
        assert self.leaving
        self.escapes.append(Escape(self.leaving, arm, list(changes), len(self.variables.log)))
        self.leaving = None

    def land(self, kinds: tuple[str, ...], since: int, number: float | None = None) -> None:
        """Arrive where `break` or the like leads. What changed on only some of the ways here is unknown."""
        if self.leaving in kinds:
            self.leaving = None
        arriving = [escape for escape in self.escapes[since:] if escape.kind in kinds]
        if not arriving:
            return
        self.escapes[since:] = [escape for escape in self.escapes[since:] if escape.kind not in kinds]
        for escape in arriving:
            escape.arm.skips_until = number or len(self.commands)
        successes = [escape for escape in arriving if escape.kind not in ("error", "exit")]
        if successes:
            self._forget_what_differs(successes)

    def _forget_what_differs(self, escapes: list[Escape]) -> None:
        names = self.variables.log[escapes[0].time :]
        for escape in escapes:
            names += escape.names
        has_printed = any(STDOUT in escape.names for escape in escapes)
        self.variables.forget(name for name in names if name[0] != STDOUT or (has_printed and name == STDOUT))

    def run_traps(self) -> None:
        """At the end of a shell process. A trap may run at any point, so its commands follow none of the others."""
        traps = list(self.traps.values())
        self.traps = {}
        for code, command in traps:
            with self.aside(command.context._replace(trap=command)):
                self.run_code(code, command.span)
        self.traps = {}  # one that a trap sets is most often itself

    def enter(self, key: object, run: Callable[[], Status], span: Span) -> Status:
        """Go into a function or script. Recursion is followed for a few calls, and only while it is certain."""
        doubts = len(self.context.arms) + len(self.escapes) + sum(loop.rounds is None for loop in self.context.loops)
        outer = self._entered.get(key)
        if outer and outer.calls >= limits.RECURSION:
            self._endless.add(key)
        is_doubtful = outer is not None and (doubts > outer.doubts or key in self._endless)
        if is_doubtful or self.is_exhausted or self.depth > limits.NESTING:
            self._pass_over(outer, span)
            return None
        if outer is None:
            self._entered[key] = _Entry(doubts, 1, len(self.variables.log))
        else:
            self._entered[key] = _Entry(doubts, outer.calls + 1, outer.time)
        status = run()
        if outer is None:
            del self._entered[key]
        else:
            self._entered[key] = outer
        return status

    def _pass_over(self, outer: _Entry | None, span: Span) -> None:
        self.is_sampled = True
        self.record_unknown(span)
        self.emit(unknown_text(span))
        if outer:  # the calls that are left out may set what the earlier ones did
            hidden = self.locals[-1] if self.locals else {}
            written = self.variables.written_since(outer.time)
            self.variables.forget(name for name in written if name.isidentifier() and name not in hidden)
