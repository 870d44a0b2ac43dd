"""argparse: an option is its default if it has one, and otherwise unknown. An empty default is a blank to fill in."""

from __future__ import annotations

from collections.abc import Hashable

from gpulint.base.values import parse_integer
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import Content, Dotted, Entry, Foreign, Invocation, is_constant, unknown, unknown_text
from gpulint.text.placed import Value

_GIVE_A_PARSER = ("add_subparsers", "add_parser", "add_argument_group", "add_mutually_exclusive_group")


class Parser(Foreign):
    """It stands for its groups and subcommands too."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._options: dict[Hashable, Entry] = {}

    def call_method(self, call: Invocation) -> Value | None:
        if call.name in _GIVE_A_PARSER:
            return Value(self, call.span)
        if call.name == "add_argument":
            self._add(call)
        elif call.name == "set_defaults":
            self._options |= {name: Entry(entry.key, unknown(entry.key)) for name, entry in call.keywords.items()}
        elif call.name == "parse_args":
            return self._namespace(call)
        elif call.name == "parse_known_args":
            return self._machine.new_list([self._namespace(call), unknown(call.span)], call.span)
        return None

    def _namespace(self, call: Invocation) -> Value:
        return self._machine.new_box("object", Content(entries=dict(self._options), is_open=True), call.span)

    def _add(self, call: Invocation) -> None:
        flags = [argument for argument in call.arguments if isinstance(argument.data, str)]
        if not flags:
            return
        flag = next((flag for flag in flags if flag.data.startswith("--")), flags[0])
        destination = call.argument(None, "dest") or flag
        name = str(destination.data).lstrip("-").replace("-", "_")
        if name in self._options:  # two subcommands declare it
            self._options[name] = Entry(flag.span, unknown(flag.span))
        else:
            self._options[name] = Entry(flag.span, _value_of(call, flag))


def _value_of(declaration: Invocation, flag: Value) -> Value:
    kind, default = declaration.argument(None, "type"), declaration.argument(None, "default")
    if "action" in declaration.keywords or "nargs" in declaration.keywords or declaration.has_more_keywords:
        return unknown(flag.span)
    is_text = kind is None or kind.data == Dotted("str")
    if default is None or default.data in (None, "") or "required" in declaration.keywords:
        make = unknown_text if is_text else unknown
        return make(flag.span, role="environment")
    if is_constant(default) and isinstance(default.data, str) and kind and kind.data == Dotted("int"):
        default = default._replace(data=parse_integer(default.data))  # argparse converts a default that is a string
    if not is_constant(default) or default.data is None or (isinstance(default.data, str) and not is_text):
        return unknown(flag.span, role="environment")
    return default.as_default(flag.data)
