"""The syntax tree. A block keeps its tokens, and is parsed only when something needs its statements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from gpulint.base.tuples import NamedTuple
from gpulint.frontends.nextflow.groovy.lexer import Token


@dataclass(slots=True, eq=False)
class Node:
    start: int
    end: int


class Statement(NamedTuple):
    node: Node
    tokens: Sequence[Token]


@dataclass(slots=True, eq=False)
class Opaque(Node):
    """Groovy that this reader does not follow, such as a loop."""


@dataclass(slots=True, eq=False)
class Name(Node):
    name: str


@dataclass(slots=True, eq=False)
class Number(Node):
    digits: str


@dataclass(slots=True, eq=False)
class Block(Node):
    """A closure, the body of a statement, or a `${...}` in a string."""

    tokens: Sequence[Token]
    parameters: Sequence[str] = ()
    statements: list[Statement] | None = None  # filled in by statements_of


@dataclass(slots=True, eq=False)
class String(Node):
    parts: list[Token | Block]
    quote: str


@dataclass(slots=True, eq=False)
class ListOf(Node):
    items: list[Node]


@dataclass(slots=True, eq=False)
class MapOf(Node):
    entries: dict[str, Node]


@dataclass(slots=True, eq=False)
class Property(Node):
    owner: Node
    name: str


@dataclass(slots=True, eq=False)
class Index(Node):
    owner: Node
    key: Node


@dataclass(slots=True, eq=False)
class Call(Node):
    """Named arguments are one MapOf, after the others."""

    callee: Node
    arguments: list[Node]


@dataclass(slots=True, eq=False)
class Unary(Node):
    operator: str
    operand: Node


@dataclass(slots=True, eq=False)
class Binary(Node):
    operator: str
    left: Node
    right: Node


@dataclass(slots=True, eq=False)
class Cast(Node):
    operand: Node
    type_name: str


@dataclass(slots=True, eq=False)
class Ternary(Node):
    condition: Node
    if_true: Node
    if_false: Node


@dataclass(slots=True, eq=False)
class Assignment(Node):
    target: Node
    value: Node
    is_declaration: bool = False


@dataclass(slots=True, eq=False)
class If(Node):
    condition: Node
    if_true: Block
    if_false: Block | None


@dataclass(slots=True, eq=False)
class Try(Node):
    body: Block


@dataclass(slots=True, eq=False)
class Return(Node):
    value: Node


@dataclass(slots=True, eq=False)
class Function(Node):
    name: str
    body: Block


@dataclass(slots=True, eq=False)
class Label(Node):
    """`script:`, `input:` and the like."""

    name: str


@dataclass(slots=True, eq=False)
class Selector(Node):
    """`withLabel: gpu { ... }` or `withName: 'A|B' { ... }`."""

    kind: str
    pattern: Node
    body: Block


def dotted_name(node: Node) -> list[str] | None:
    """The parts of `a.b.c`, if the node is no more than that."""
    names = []
    while isinstance(node, Property):
        names.append(node.name)
        node = node.owner
    first = plain_text(node)
    if first is None:
        return None
    return [first, *reversed(names)]


def plain_text(node: Node) -> str | None:
    """A bare word, or a string with nothing to fill in."""
    if isinstance(node, Name):
        return node.name
    if not isinstance(node, String):
        return None
    texts = [part.text for part in node.parts if isinstance(part, Token)]
    if len(texts) < len(node.parts):
        return None
    return "".join(texts)
