"""The files that a program writes. Their texts are kept in a box, so that branches merge them."""

from __future__ import annotations

from collections.abc import Callable

from gpulint.python.values import operators
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import (
    Content,
    Entry,
    Foreign,
    Invocation,
    as_string,
    as_text,
    text_of,
    unknown,
    unknown_text,
)
from gpulint.text.placed import Value, concatenated
from gpulint.text.source import Span
from gpulint.text.symbolic import Text

_TEMPORARY = ("tempfile.NamedTemporaryFile", "tempfile.TemporaryFile")
_OPENERS = ("open", "io.open", "codecs.open", "os.fdopen")


class Stream(Foreign):
    """An open file, or the standard input of a process. `on_close` is told when nothing more can be written."""

    def __init__(self, path: Value, files: WrittenFiles, machine: Machine) -> None:
        self.path = path
        self.on_close: Callable[[], None] | None = None
        self._files = files
        self._machine = machine

    def attribute(self, name: Value, whole: Span) -> Value | None:
        return self.path if name.data == "name" else None

    def call_method(self, call: Invocation) -> Value | None:
        if call.name == "close" and self.on_close:
            self.on_close()
        if call.name not in ("write", "writelines") or not call.arguments:
            return None
        parts = call.arguments[:1]
        if call.name == "writelines" and not isinstance(parts[0].data, str):
            parts = operators.items_or_unknown(parts[0], self._machine)
        self.write(parts, call.span)
        return unknown(call.span)

    def write(self, parts: list[Value], span: Span) -> None:
        before = self._files.text_at(self.path, self._machine) or unknown_text(span)
        self._files.put(self.path, concatenated([as_string(part) for part in [before, *parts]], span), self._machine)


class WrittenFiles:
    def __init__(self) -> None:
        self._box: Value | None = None
        self.scripts: dict[str, Value] = {}  # by path, the last text of each file that has a directive

    def begin(self) -> None:
        self._box = None

    def call(self, call: Invocation, machine: Machine) -> Value | None:
        if call.dotted in _TEMPORARY:
            return self.new_stream(call.span, machine)
        if call.dotted == "tempfile.mkstemp":  # the path stands for the descriptor too
            return machine.new_list([unknown_text(call.span, is_filled=True)] * 2, call.span)
        if call.dotted in _OPENERS and (path := call.argument(0, "file")):
            return self._open(path, call.argument(1, "mode"), call, machine)
        if call.dotted == "print":
            self._print(call)
        elif call.dotted or call.owner is None:
            self._note_escapes(call)
        elif call.name == "open":
            return self._open(call.owner, call.argument(0, "mode"), call, machine)
        elif call.name in ("write_text", "write_bytes") and call.arguments:
            self.put(call.owner, call.arguments[0], machine)
        else:
            self._note_escapes(call)
        return None

    def new_stream(self, span: Span, machine: Machine) -> Value:
        path = unknown_text(span, is_filled=True)
        self.put(path, Value("", span), machine)
        return Value(Stream(path, self, machine), span)

    def text_at(self, path: Value, machine: Machine) -> Value | None:
        entry = self._content(machine).entries.get(text_of(path))
        return as_string(entry.value) if entry else None

    def named_in(self, command: str, machine: Machine) -> dict[str, Text]:
        """The texts of those that a command may use, by path."""
        entries = self._content(machine).entries
        paths = [path for path in map(str, entries) if path.rpartition("/")[2] in command]
        return {path: as_text(as_string(entries[path].value)) for path in paths}

    def put(self, path: Value, text: Value, machine: Machine) -> None:
        content = self._content(machine)
        self._box = self._box or machine.new_box("dict", content, path.span)
        machine.memory.put(self._box.data, content.with_entries({text_of(path): Entry(path.span, text)}))
        if "#SBATCH" in text_of(text) and not machine.context.is_speculative:
            self.scripts[text_of(path)] = as_string(text)

    def _content(self, machine: Machine) -> Content:
        content = machine.memory.get(self._box.data) if self._box else None
        return content if isinstance(content, Content) else Content()

    def _open(self, path: Value, mode: Value | None, call: Invocation, machine: Machine) -> Value:
        if mode and ("w" in text_of(mode) or "x" in text_of(mode)):
            self.put(path, Value("", call.span), machine)
        return Value(Stream(path, self, machine), call.span)

    def _print(self, call: Invocation) -> None:
        target = call.argument(None, "file")
        if target is None or not isinstance(target.data, Stream):
            return
        separator = call.argument(None, "sep") or Value(" ", call.name_span)
        parts = []
        for argument in call.arguments:
            parts += [separator, argument]
        if call.has_more_arguments:
            parts += [separator, unknown_text(call.span)]
        target.data.write([*parts[1:], call.argument(None, "end") or Value("\n", call.name_span)], call.span)

    def _note_escapes(self, call: Invocation) -> None:
        """Code that is not followed may write anything to a file that it is given."""
        for value in call.all_values():
            if isinstance(value.data, Stream):
                value.data.write([unknown_text(call.span), Value("\n", call.span)], call.span)
