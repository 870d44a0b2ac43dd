"""A block together with the names in force inside it, and how `count`, `for_each` and `dynamic` repeat it."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Maybe, Unknown
from gpulint.frontends.terraform import values
from gpulint.frontends.terraform.evaluator import Scope
from gpulint.frontends.terraform.nodes import Block
from gpulint.frontends.terraform.values import InvalidError, Many
from gpulint.text.placed import Value
from gpulint.text.symbolic import ancestry

_MOST_INSTANCES = 200  # of one block; later ones are worked out only when something refers to them


class Body(NamedTuple):
    block: Block
    scope: Scope

    def argument(self, name: str) -> Value | None:
        """None if it is not set, which null also means."""
        attribute = self.block.attributes.get(name)
        if attribute is None:
            return None
        value = self.scope.value_of(attribute)
        return None if value.data is None else value

    def nested(self, name: str) -> Maybe[Body]:
        """The first nested block of a type, whether it is written out or `dynamic`."""
        written = self.block.nested(name)
        if written:
            return Body(written[0], self.scope)
        for block in self.block.nested("dynamic"):
            if block.labels == [name]:
                generated = self._generated(block)
                if generated is not None:
                    return generated
        return None

    def argument_at(self, path: list[str]) -> Value | None:
        """An argument inside nested blocks."""
        if not path:
            return None
        if len(path) == 1:
            return self.argument(path[0])
        inner = self.nested(path[0])
        if isinstance(inner, Body):
            return inner.argument_at(path[1:])
        return None

    def _generated(self, dynamic: Block) -> Maybe[Body]:
        collection = Body(dynamic, self.scope).argument("for_each")
        entries = _entries(collection)
        if entries is None or not dynamic.nested("content"):
            return Unknown(f"whether there is a {dynamic.labels[0]} block is not known")
        if not entries:
            return None
        iterator = dynamic.labels[0]
        if "iterator" in dynamic.attributes:
            iterator = dynamic.attributes["iterator"].expression.span.text
        key, item = entries[0]
        names = {iterator: Value({"key": key, "value": item}, dynamic.header)}
        return Body(dynamic.nested("content")[0], self.scope.with_names(names))


class Repetition:
    """The instances of a resource or of a module call."""

    def __init__(self, block: Block, scope: Scope) -> None:
        self._outer = Body(block, scope)
        self.argument = next((name for name in ("count", "for_each") if name in block.attributes), None)
        self.given = Value(1, block.header)
        if self.argument:
            self.given = scope.value_of(block.attributes[self.argument])
        self.keys = self._keys()  # None if they are unknown

    @property
    def is_unfollowed(self) -> bool:
        """The files settle which instances there are, in a way that gpulint cannot work out."""
        unknown = self.given.unknown
        return bool(unknown) and any(part.role == values.UNFOLLOWED for part in ancestry(self.given.data))

    @property
    def may_be_several(self) -> bool:
        """For unknown keys."""
        unknown = self.given.unknown
        return not (unknown and unknown.choices and set(unknown.choices) <= {"0", "1"})

    def sample_key(self, number: int) -> Value:
        """For unknown keys: the first, or the second."""
        span = self.given.span
        if self.argument == "count":
            return Value(number, span)
        return values.unknown_from(span, f"key {number}", self.given)

    def body(self, key: Value) -> Body:
        block, scope = self._outer
        if self.argument == "count":
            scope = scope.with_names({"count": Value({"index": key}, key.span)})
        elif self.argument == "for_each":
            scope = scope.with_names({"each": Value({"key": key, "value": self._item(key)}, key.span)})
        return Body(block, scope)

    def _item(self, key: Value) -> Value:
        if isinstance(self.given.data, (dict, Many)) or self.given.unknown:
            return values.item_of(self.given, key, self.given.span)
        return key

    def _keys(self) -> list[Value] | None:
        if self.argument == "for_each":
            entries = _entries(self.given)
            if entries is None or not all(isinstance(key.data, (str, int)) for key, _ in entries):
                return None
            return [key for key, _ in entries[:_MOST_INSTANCES]]
        try:
            count = values.as_number(self.given)
        except InvalidError:
            return None
        if count is None:
            return None
        return [Value(index, self.given.span) for index in range(min(int(count), _MOST_INSTANCES))]

    def is_complete(self) -> bool:
        return self.keys is not None and len(self.keys) < _MOST_INSTANCES


def _entries(collection: Value | None) -> list[tuple[Value, Value]] | None:
    if collection is None:
        return None
    try:
        return values.entries_of(collection)
    except InvalidError:
        return None
