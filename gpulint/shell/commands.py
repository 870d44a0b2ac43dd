"""What evaluation yields: the commands that a script runs, each with its words and its place in the control flow."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated

from gpulint.base.lazy import Record
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Maybe
from gpulint.facts.things import Thing, fact
from gpulint.shell.variables import Variables, text_of
from gpulint.text.source import Span
from gpulint.text.symbolic import Symbol, Text, settled, show
from gpulint.workspace.named_files import Files, resolve


class Arm(Record):
    """One way through a branch. Commands are counted by their `number`."""

    fork: object
    skips_until: float = 0  # it left by exit, return, break or continue: later commands before this do not follow it
    after_failure_of: range = range(0)


class Loop(Record):
    rounds: int | None
    may_stop: bool = False  # it has a condition, or a way out in its body
    is_sampled: bool = False  # some of its rounds were left out


class Context(NamedTuple):
    arms: tuple[Arm, ...] = ()
    loops: tuple[Loop, ...] = ()
    parent: Command | None = None  # the wrapper or shell that starts the command
    in_background: bool = False
    is_captured: bool = False  # inside `$( )`
    is_speculative: bool = False  # in a second round that the loop may never make
    is_ruled_out: bool = False  # behind a condition known to be false
    in_other_script: bool = False  # in a script that this one runs rather than sources
    is_stand_in: bool = False  # in a round that stands for all those left out of a loop
    trap: Command | None = None  # the `trap` command whose code it is


class Moment(Thing):
    """A point in a program's control flow."""

    span: Span
    number: int
    context: Context

    def may_precede(self, later: Moment) -> bool:
        """Whether one run of the script can pass this point successfully and then the later one."""
        for arm in self.context.arms:
            if arm in later.context.arms:
                continue
            if later.number < arm.skips_until:
                return False
            if any(other.fork is arm.fork for other in later.context.arms):
                return False
        return not any(self.number in arm.after_failure_of for arm in later.context.arms)


class Command(Moment):
    """A command as the shell would run it, after variables, functions and loops."""

    words: list[Text]
    name: Annotated[str, "The program's name without its folder. An unknown part shows as written: `$TOOL`."]
    folder: str
    stdin: Text | None
    variables: Variables
    time: int
    is_followed: bool = False  # what it runs appears as commands of their own
    follows_unread_settings: bool = False  # a file that could not be read may have exported anything
    assumptions: Sequence[str] = ()  # the defaults and presets by which words are missing from it

    @fact
    def argv(self) -> list[Maybe[str]]:
        """The words of the command, the program first."""
        return [settled(word.text) for word in self.words]

    @fact
    def text(self) -> str:
        """The words joined by spaces, with unknown parts as written."""
        return show(" ".join(word.text for word in self.words))

    @fact
    def is_in_background(self) -> bool:
        """It is started with `&`."""
        return self.context.in_background

    @fact
    def is_conditional_in_task(self) -> bool:
        """It is in a branch of a shell that another command starts, so only some tasks may run it."""
        return any(len(parent.context.arms) < len(self.context.arms) for parent in self.parents())

    @property
    def name_place(self) -> Span:
        place = self.words[0].place
        if self.span.via:
            return place._replace(via=self.span.via)
        return place

    def variable(self, name: str) -> Text | None:
        """The variable's value in this command's environment, if the script exported one."""
        return text_of(self.variables.exported_at(self.time, name))

    def written_to(self, name: Text) -> Text | None:
        """What the script had written to the named file by now."""
        return self.variables.written_at(self.time, resolve(self.folder, name.text))

    def exported_names(self) -> list[str]:
        """The names for which `variable` gives a value."""
        return [name for name in self.variables.ever_exported() if self.variable(name)]

    def parents(self) -> Iterator[Command]:
        command = self.context.parent
        while command:
            yield command
            command = command.context.parent

    def __str__(self) -> str:
        return self.text


def printer_of(unknown: Symbol | None) -> Command | None:
    """The command whose output the unknown is."""
    if unknown and isinstance(unknown.producer, Command):
        return unknown.producer
    return None


class Wrapped(NamedTuple):
    """The command that a wrapper such as `timeout` or `srun` starts."""

    words: list[Text]
    environment: Mapping[str, Text | None] = {}
    folder: Text | None = None


class Host(NamedTuple):
    """What the caller knows and the shell does not."""

    files: Files
    unwrap: Callable[[Command], Wrapped | None]
    environment: Mapping[str, Text] = {}
    inherited: Mapping[str, Text] = {}  # like `environment`, but a settings file may replace them
    may_inherit_more: bool = False  # it may be given variables of which nothing is known, so no default is certain
    is_job: bool = False  # all that it runs matters, so `bash other.sh` is read and no loop's round is overlooked
    reads_ruled_out: bool = True  # also run, with nothing known, what a known condition skips
    repeats_loops: bool = False  # run a loop of unknown length twice, to show how its values move


class Write(NamedTuple):
    next_command: int  # its number
    path: str
    content: Text


class Trace(Record):
    commands: list[Command]
    exports: list[tuple[str, Text]]
    written: dict[str, Text]  # the last content of each file that the script writes
    writes: list[Write]
    exceeded: list[str]  # the limits that were reached
    mentioned: frozenset[str] = frozenset()  # the variables that it reads or sets
    is_sampled: bool = False  # a loop or a recursion was not gone through whole
    embedded_code: Sequence[Text] = ()  # the strings and heredocs that were run as shell
    has_defaults: bool = False  # it has `${name:-default}` for a name that may come from outside
    has_choices: bool = False  # it sets a variable in a branch that its user may choose
    steps: int = 0  # the work that it took

    def runs(self, name: str) -> bool:
        return any(command.name == name for command in self.commands)

    def started_by(self, parent: Command) -> list[Command]:
        """The commands that a wrapper or shell runs. They follow it directly."""
        end = parent.number + 1
        while end < len(self.commands) and parent in self.commands[end].parents():
            end += 1
        return self.commands[parent.number + 1 : end]
