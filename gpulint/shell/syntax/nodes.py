"""The shell syntax tree. Offsets point into the text that was parsed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from gpulint.base.lazy import Record
from gpulint.base.tuples import NamedTuple
from gpulint.shell.syntax.comments import Comments

_PLAIN_FIELDS = frozenset((int, bool, str))


class Literal(NamedTuple):
    start: int
    end: int
    text: str
    quoted: bool


class Parameter(NamedTuple):
    start: int
    end: int
    name: str  # empty if bash would call it a bad substitution
    quoted: bool
    prefix: str = ""  # "#" or "!"
    subscript: tuple[Part, ...] | None = None
    operator: str = ""
    operand: tuple[Part, ...] = ()


class Substitution(NamedTuple):
    """`$( )`, backticks, or with `is_file` a process substitution."""

    start: int
    end: int
    body: Block | None  # None if it cannot be read
    quoted: bool
    is_file: bool = False


class Arithmetic(NamedTuple):
    """`$(( ))` in a word, or `(( ))` as a command."""

    start: int
    end: int
    parts: tuple[Part, ...]


Part: TypeAlias = Literal | Parameter | Substitution | Arithmetic


class Word(NamedTuple):
    start: int
    end: int
    parts: tuple[Part, ...]
    plain: str | None = None  # the text, if there is no quote or expansion in it

    @property
    def literal(self) -> str | None:
        """The text without its quotes, if there is no expansion in it."""
        texts = [part.text for part in self.parts if isinstance(part, Literal)]
        if len(texts) < len(self.parts):
            return None
        return "".join(texts)


class Assignment(NamedTuple):
    start: int
    end: int
    name: str
    subscript: tuple[Part, ...] | None
    appends: bool
    value: Word | list[Word]


class Heredoc:
    """Filled in when the lexer reaches the end of the line that announced it."""

    def __init__(self, delimiter: str, *, expands: bool, strips_tabs: bool) -> None:
        self.delimiter = delimiter
        self.expands = expands
        self.strips_tabs = strips_tabs
        self.body = Word(0, 0, ())


class Redirect(NamedTuple):
    operator: str
    descriptor: str
    target: Word | Heredoc


class Simple(NamedTuple):
    start: int
    end: int
    assignments: list[Assignment]
    words: list[Word | Assignment]  # `declare` and its kin take assignments as arguments
    redirects: list[Redirect]

    @property
    def name(self) -> str | None:
        """The first word, if there is no quote or expansion in it."""
        if self.words and isinstance(self.words[0], Word):
            return self.words[0].plain
        return None


class Test(NamedTuple):
    """`[[ ]]`: an operator over words, or `!`, `&&` and `||` over other tests."""

    operator: str
    operands: tuple[Word | Test, ...]


class Pipeline(NamedTuple):
    commands: list[Node]


class Not(NamedTuple):
    command: Node


class Link(NamedTuple):
    operator: str
    command: Node


class Chain(NamedTuple):
    """Commands joined by `&&` and `||`."""

    first: Node
    rest: list[Link]


class Subshell(NamedTuple):
    body: Node
    in_background: bool = False


class Block(NamedTuple):
    commands: list[Node]


class Redirected(NamedTuple):
    command: Node
    redirects: list[Redirect]


class IfClause(NamedTuple):
    condition: Node
    body: Block


class If(NamedTuple):
    clauses: list[IfClause]
    otherwise: Block | None


class CaseClause(NamedTuple):
    patterns: list[Word]
    body: Block
    falls_through: bool = False


class Case(NamedTuple):
    word: Word
    clauses: list[CaseClause]


class For(NamedTuple):
    variable: Word
    words: list[Word] | None  # None loops over "$@"
    body: Block
    is_menu: bool = False  # `select`


class While(NamedTuple):
    """`while`, `until` and `for (( ))`."""

    condition: Node
    body: Block
    step: Node | None = None


class Function(NamedTuple):
    name: str
    body: Node


class Opaque(NamedTuple):
    """Text that could not be parsed, with the whole commands found inside it."""

    salvaged: list[Block]


Node: TypeAlias = (
    Simple
    | Arithmetic
    | Test
    | Pipeline
    | Not
    | Chain
    | Subshell
    | Block
    | Redirected
    | If
    | Case
    | For
    | While
    | Function
    | Opaque
)


class ShellSyntaxError(Exception):
    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end


class Program(Record):
    """A parsed script. The lexer fills in what it passes on its way."""

    body: Block
    comments: Comments
    blanks: list[tuple[int, int]]  # where a word holds something like `<project>`
    command_names: set[str | None]  # also of commands that could not be parsed to their end
    has_option_as_command: bool = False  # the name of one starts with `-`
    error: ShellSyntaxError | None = None


def walk(node: object) -> Iterator[object]:
    """The node and everything below it."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if type(node) is not Literal:
            pending += _children(node)


def _children(node: object) -> Sequence[object]:
    if type(node) is Word:
        return node.parts
    if type(node) is list:
        return node
    if type(node) is Heredoc:
        return [node.body]
    if isinstance(node, tuple):
        return [child for child in node if child and type(child) not in _PLAIN_FIELDS]
    return ()


def assigned_in(node: Node) -> list[str]:
    """The name of each assignment in it, whether that runs or not."""
    return [inner.name for inner in walk(node) if isinstance(inner, Assignment)]
