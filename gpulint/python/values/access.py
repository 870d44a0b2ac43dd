"""Reading attributes and items, and going through a collection."""

from __future__ import annotations

from collections.abc import Callable

from gpulint.python.values.machine import Machine
from gpulint.python.values.model import (
    Box,
    Class,
    Content,
    Dotted,
    Entry,
    Foreign,
    Function,
    Symbolic,
    is_constant,
    key_of,
    text_of,
    unknown,
    unknown_text,
)
from gpulint.text.placed import Value
from gpulint.text.source import Span


class Selection(Foreign):
    """A list of unknown length, of which `make` gives another item each time."""

    def __init__(self, make: Callable[[Span], Value]) -> None:
        self._make = make
        self._items: dict[str, Value] = {}

    def item(self, key: Value, whole: Span) -> Value | None:
        if text_of(key) not in self._items:
            self._items[text_of(key)] = self._make(whole)
        return self._items[text_of(key)]

    def some_item(self, span: Span) -> Value | None:
        return self._make(span)


def decorators_of(node: object) -> list[str]:
    """Those that are a bare name."""
    expressions = [decorator.decorator for decorator in getattr(node, "decorators", ())]
    return [expression.value for expression in expressions if isinstance(getattr(expression, "value", None), str)]


def attribute_of(owner: Value, name: Value, whole: Span, machine: Machine) -> Value:
    data = owner.data
    if isinstance(data, Dotted):
        return Value(Dotted(f"{data.name}.{name.data}"), whole)
    found = None
    if isinstance(data, Foreign):
        found = data.attribute(name, whole)
    elif isinstance(data, Class):
        found = data.members.get(name.data)
    elif isinstance(data, Box) and data.kind == "object":
        found = _own_attribute(owner, name.data, machine)
    if found:
        return found
    character = unknown(whole, owner, identity=("attribute", text_of(owner), name.data)).data.character
    return Value(Symbolic(character, name.data, data), whole)


def _own_attribute(instance: Value, name: str, machine: Machine) -> Value | None:
    content = machine.content(instance)
    assert content
    if name in content.entries or not isinstance(instance.data.made_by, Class):
        return content.get(name)
    member: Value | None = instance.data.made_by.members.get(name)
    if member is None or not isinstance(member.data, Function):
        return None if content.is_open else member
    function = member.data
    decorators = decorators_of(function.node)
    if "property" in decorators or "cached_property" in decorators:
        return None
    if "staticmethod" in decorators:
        return member
    return member._replace(data=Function(node=function.node, frame=function.frame, receiver=instance))


def item_of(owner: Value, key: Value, whole: Span, machine: Machine) -> Value:
    identity = ("item", text_of(owner), text_of(key))
    if owner.data in (Dotted("os.environ"), Dotted("sys.argv")):
        return unknown_text(whole, identity=identity, role="environment")
    found = None
    if isinstance(owner.data, Foreign):
        found = owner.data.item(key, whole)
    content = machine.content(owner)
    if content:
        found = _item_in(content, key)
    if found:
        return found.resting_on(key)
    return unknown(whole, owner, key, identity=identity)


def _item_in(content: Content, key: Value) -> Value | None:
    if content.entries or not isinstance(key.data, int):
        return content.get(key_of(key))
    if key.data < 0 and content.is_open:  # its end is not known
        return None
    if -len(content.items) <= key.data < len(content.items):
        return content.items[key.data]
    return None


def store(owner: Value, key: Value, value: Value, machine: Machine) -> None:
    """Sets an attribute, or an item of a dict."""
    if owner.data == Dotted("os.environ"):
        machine.observer.set_variable(key)
    content = machine.content(owner)
    if content is None or owner.data.kind == "list" or not is_constant(key):
        machine.release(owner)
    else:
        machine.memory.put(owner.data, content.with_entries({key.data: Entry(key.span, value)}))


def known_items(collection: Value, machine: Machine) -> list[Value] | None:
    """What a loop over it gets. None unless all of that is known."""
    content = machine.content(collection)
    if content is None or content.is_open or collection.data.kind == "object":
        return None
    return [*content.items, *(Value(key, entry.key) for key, entry in content.entries.items())]


def some_item(collection: Value, span: Span) -> Value:
    """Of a collection whose items are not all known."""
    if isinstance(collection.data, Foreign):
        return collection.data.some_item(span) or unknown(span)
    return unknown(span)
