"""Names and the contents of boxes, kept in layers so that a branch can be tried, and then merged with the others."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterator

from gpulint.python.values.model import Alternatives, Box, Content, Entry, is_scalar, text_of, unknown, unknown_text
from gpulint.python.values.strings import what_is_shared
from gpulint.text.placed import Value
from gpulint.text.source import Span

Changes = dict[Hashable, Value | Content]  # by (frame, name), or by box

_MOST_ALTERNATIVES = 4


class Memory:
    def __init__(self) -> None:
        self._layers: list[Changes] = [{}]

    @property
    def depth(self) -> int:
        return len(self._layers)

    def get(self, key: Hashable) -> Value | Content | None:
        for layer in reversed(self._layers):
            held: Value | Content | None = layer.get(key)
            if held is not None:
                return held
        return None

    def put(self, key: Hashable, held: Value | Content) -> None:
        self._layers[-1][key] = held

    @contextlib.contextmanager
    def layer(self) -> Iterator[Changes]:
        """What is written meanwhile is collected, and then undone."""
        changes: Changes = {}
        self._layers.append(changes)
        try:
            yield changes
        finally:
            self._layers.pop()

    def changes_since(self, depth: int) -> Changes:
        changes: Changes = {}
        for layer in self._layers[depth:]:
            changes.update(layer)
        return changes

    def merge(self, outcomes: list[Changes]) -> None:
        """Keep what all the ways agree on."""
        if len(outcomes) == 1:
            self._layers[-1].update(outcomes[0])
            return
        for key in dict.fromkeys(key for changes in outcomes for key in changes):
            before = self.get(key)
            held = [changes.get(key, before) for changes in outcomes]
            contents = [one for one in held if isinstance(one, Content)]
            if contents:
                self.put(key, _merged_content(contents))
            else:
                self.put(key, merged([one for one in held if isinstance(one, Value)]))

    def forget(self, changes: Changes) -> None:
        """After a loop of unknown length, whatever it changes may have changed any number of times."""
        for key, held in changes.items():
            before = self.get(key)
            if isinstance(before, Content) and isinstance(held, Content):
                self.put(key, _merged_content([before, held]))
            elif isinstance(before, Value) and isinstance(held, Value) and not _is_same(before, held):
                self.put(key, _after_any_rounds(before, held))
            else:
                self.put(key, held)


def merged(values: list[Value]) -> Value:
    """What a value is, if it is one of these."""
    first = values[0]
    if all(_is_same(first, other) for other in values):
        return first
    span = first.span
    are_strings = all(isinstance(value.data, str) for value in values)
    if are_strings and (shared := what_is_shared(values)):
        return shared
    if all(is_scalar(value) for value in values):
        make = unknown_text if are_strings else unknown
        choices = tuple(dict.fromkeys(map(text_of, values)))
        return make(span, *values, choices=choices, producer=Alternatives(values=values))
    boxes: list[Value] = []
    for value in values:
        if isinstance(value.data, Alternatives):
            boxes += value.data.values
        elif value.data is not None:  # whoever uses it has ruled None out
            boxes.append(value)
    if len(boxes) <= _MOST_ALTERNATIVES and all(isinstance(box.data, Box) for box in boxes):
        return Value(Alternatives(values=boxes), span)
    return unknown(span)


def _after_any_rounds(before: Value, after: Value) -> Value:
    if isinstance(before.data, str) and isinstance(after.data, str):
        return what_is_shared([before, after]) or unknown(after.span)
    return unknown(after.span)


def _is_same(one: Value, other: Value) -> bool:
    return type(one.data) is type(other.data) and one.data == other.data


def _merged_content(contents: list[Content]) -> Content:
    """Lists keep the start and the end that they share."""
    lengths = {len(content.items) for content in contents}
    is_open = len(lengths) > 1 or any(content.is_open for content in contents)
    items = []
    for column in zip(*(content.items for content in contents), strict=False):
        if len(lengths) > 1 and not all(_is_same(column[0], item) for item in column):
            break
        items.append(merged(list(column)))
    entries = {}
    for content in contents:
        for key, entry in content.entries.items():
            if key not in entries:
                entries[key] = Entry(entry.key, _merged_entry(key, contents, entry.value.span))
    if not is_open:
        return Content(tuple(items), entries)
    return Content(tuple(items), entries, is_open=True, later=_shared_end(contents, len(items)))


def _shared_end(contents: list[Content], start: int) -> tuple[Value | None, ...]:
    shared: list[Value | None] = []
    for first, *others in zip(*(reversed(content.outline[start:]) for content in contents), strict=False):
        if not all(other is first or (first and other and _is_same(first, other)) for other in others):
            break
        shared.insert(0, first)
    return tuple(shared)


def _merged_entry(key: Hashable, contents: list[Content], span: Span) -> Value:
    values = [content.entries[key].value for content in contents if key in content.entries]
    if len(values) < len(contents):
        return unknown(span)
    return merged(values)
