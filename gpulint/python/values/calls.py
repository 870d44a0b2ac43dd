"""Calls: those of the file's own functions and classes are followed, and the observer is shown the rest."""

from __future__ import annotations

import libcst as cst

from gpulint.python.values import access, methods
from gpulint.python.values.builtins import BUILTINS
from gpulint.python.values.machine import Machine, NeverReturnsError
from gpulint.python.values.memory import merged
from gpulint.python.values.model import (
    Box,
    Class,
    Content,
    Dotted,
    Entry,
    Foreign,
    Frame,
    Function,
    Invocation,
    Symbolic,
    is_constant,
    unknown,
)
from gpulint.text.placed import Value

_DEEPEST_CALL = 8
# These leave their arguments, and the box that they are a method of, as they are.
_ONLY_LOOK = frozenset(
    (
        *("print", "pprint", "repr", "format", "echo", "to_dict", "dump", "dumps"),
        *("debug", "info", "warning", "error", "exception", "critical", "log"),
        *("len", "isinstance", "hasattr", "getattr", "any", "all", "sum", "min", "max", "sorted", "index", "count"),
    )
)


def evaluate_call(node: cst.Call, machine: Machine, *, is_discarded: bool = False) -> Value:
    owner = None
    name_node: cst.CSTNode = node.func
    if isinstance(node.func, cst.Attribute):
        owner, name_node = machine.evaluate(node.func.value), node.func.attr
        name = Value(node.func.attr.value, machine.span(name_node))
        callee = access.attribute_of(owner, name, machine.span(node.func), machine)
    else:
        callee = machine.evaluate(node.func)
    call = Invocation(
        callee=callee,
        name=name_of(callee),
        arguments=[],
        keywords={},
        span=machine.span(node),
        name_span=machine.span(name_node),
        is_discarded=is_discarded,
        owner=owner,
    )
    for argument in node.args:
        _add_argument(call, argument, machine)
    return _invoke(call, machine)


def name_of(callee: Value) -> str:
    if isinstance(callee.data, Dotted):
        return callee.data.name.rpartition(".")[2]
    if isinstance(callee.data, Symbolic):
        return callee.data.attribute
    return ""


def _add_argument(call: Invocation, argument: cst.Arg, machine: Machine) -> None:
    value = machine.evaluate(argument.value)
    if argument.keyword:
        call.keywords[argument.keyword.value] = Entry(machine.span(argument.keyword), value)
    elif argument.star == "**":
        content = machine.content(value, "dict") or Content(is_open=True)
        call.keywords.update({str(key): entry for key, entry in content.entries.items()})
        call.has_more_keywords |= content.is_open
    elif argument.star == "*":
        items = access.known_items(value, machine)
        call.has_more_arguments |= items is None
        if not call.has_more_arguments:
            call.arguments += items or []
    elif not call.has_more_arguments:  # after an unknown `*x`, no position is known
        call.arguments.append(value)


def _invoke(call: Invocation, machine: Machine) -> Value:
    result = _result_of(call, machine)
    if result:
        return result
    owner = call.owner
    if call.name not in _ONLY_LOOK:
        for value in call.all_values():
            machine.release(value)
        if owner and not (isinstance(owner.data, Box) and owner.data.kind == "object"):
            machine.release(owner)
    sources = call.all_values()
    if owner:
        sources.append(owner)
    return unknown(call.span, *sources)


def _result_of(call: Invocation, machine: Machine) -> Value | None:
    callee, owner = call.callee.data, call.owner
    if isinstance(callee, Function):
        return call_function(callee, call, machine)
    if isinstance(callee, Class):
        return instantiate(callee, call, machine)
    result = machine.observer.call(call, machine)
    if result:
        return result
    if call.dotted in BUILTINS:
        return BUILTINS[call.dotted](call, machine)
    if owner is None:
        return None
    if isinstance(owner.data, Foreign):
        return owner.data.call_method(call)
    return methods.call_method(owner, call, machine)


def call_function(function: Function, call: Invocation, machine: Machine) -> Value | None:
    """None if it is not followed."""
    node = function.node
    if node in machine.running or len(machine.running) >= _DEEPEST_CALL:
        return None
    machine.followed.add(node)
    machine.running.append(node)
    caller, machine.frame = machine.frame, Frame(parent=function.frame, outer_names={})

    def run_body() -> bool:
        _bind(function, call, machine)
        if isinstance(node, cst.Lambda):
            return machine.leave("return", machine.evaluate(node.body))
        return machine.run(node.body) and machine.leave("return", Value(None, call.span))

    try:
        landing = machine.run_to_landing("return", run_body)
    finally:
        machine.frame = caller
        machine.running.pop()
    if not landing.results:
        raise NeverReturnsError
    if node in machine.generators:
        return unknown(call.span)
    return merged(landing.results).used_at(call.span)


def _bind(function: Function, call: Invocation, machine: Machine) -> None:
    parameters = function.node.params
    arguments = call.arguments
    if function.receiver:
        arguments = [function.receiver, *arguments]
    keywords = call.named_entries()
    positional = [*parameters.posonly_params, *parameters.params]
    for position, parameter in enumerate([*positional, *parameters.kwonly_params]):
        name = parameter.name.value
        if position < min(len(arguments), len(positional)):
            machine.write(name, arguments[position])
        elif name in keywords:
            machine.write(name, keywords.pop(name).value)
        else:
            machine.write(name, _not_given(parameter, call, machine))
    if isinstance(parameters.star_arg, cst.Param):
        rest = machine.new_list(arguments[len(positional) :], call.span, is_open=call.has_more_arguments)
        machine.write(parameters.star_arg.name.value, rest)
    if parameters.star_kwarg:
        content = Content(entries=keywords, is_open=call.has_more_keywords)
        machine.write(parameters.star_kwarg.name.value, machine.new_box("dict", content, call.span))


def _not_given(parameter: cst.Param, call: Invocation, machine: Machine) -> Value:
    from_outside = unknown(machine.span(parameter.name), role="environment")
    if parameter.default is None:
        return from_outside
    default = machine.evaluate(parameter.default)
    if not call.has_more_arguments and not call.has_more_keywords:
        return default
    if is_constant(default) and default.data and default.data is not True:
        return default.as_default(parameter.name.value)
    return from_outside


def instantiate(kind: Class, call: Invocation, machine: Machine) -> Value:
    instance = machine.new_box("object", Content(), call.span, kind)
    initialiser = kind.members.get("__init__")
    if initialiser and isinstance(initialiser.data, Function):
        bound = Function(node=initialiser.data.node, frame=initialiser.data.frame, receiver=instance)
        if call_function(bound, call, machine) is None:
            machine.release(instance)
        return instance
    # Without one, it is taken for a dataclass or the like.
    entries = call.named_entries()
    entries |= {name: Entry(value.span, value) for name, value in zip(kind.fields, call.arguments, strict=False)}
    is_open = call.has_more_arguments or call.has_more_keywords or "__post_init__" in kind.members
    machine.memory.put(instance.data, Content(entries=entries, is_open=is_open))
    return instance
