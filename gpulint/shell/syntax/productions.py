"""Builds our nodes from the productions of bashlex's grammar."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.lexer import Token
from gpulint.shell.syntax.nodes import Block, Chain, Literal, Node, Part, Simple

Builder = Callable[[list[Any]], Any]


def builder_for(name: str, length: int) -> Builder | None:
    """None passes a lone child through, and makes nothing of any other number."""
    if length == 1 and name not in _WRAPS_A_LONE_CHILD:
        return None
    return _BUILDERS.get(name)


def _blocks(values: list[Any]) -> list[Block]:
    return [value for value in values if isinstance(value, Block)]


def _appended(values: list[Any]) -> list[Any]:
    """A growing list, with any separator dropped."""
    if len(values) == 1:
        return [values[0]]
    items: list[Any] = values[0]
    items.append(values[-1])
    return items


def simple_command(values: list[Any]) -> Simple:
    element = values[-1]
    if len(values) == 1 and type(element) is Token and element.kind == "WORD":  # by far the most common
        return Simple(element.start, element.end, [], element.value, [])
    command = Simple(-1, -1, [], [], [])  # it has no place until it has more than redirections
    if len(values) == 2:
        command = values[0]
    if isinstance(element, nodes.Redirect):
        command.redirects.append(element)
        return command
    if element.kind == "WORD":
        command.words.extend(element.value)
    else:
        command.assignments.append(element.value)
    start = command.start
    if start < 0:
        start = element.start
    return Simple(start, element.end, command.assignments, command.words, command.redirects)


def _list(values: list[Any]) -> Block:
    """Join two lists by `;`, `&`, `&&` or `||`, or end one. The grammar has already settled precedence."""
    if len(values) == 1:
        return Block([values[0]])
    block: Block = values[0]
    commands = block.commands
    separator: str = values[1].kind
    following: list[Node] = []
    if len(values) == 4:
        following = values[3].commands
    if separator == "AMPERSAND":
        commands[-1] = nodes.Subshell(commands[-1], in_background=True)
    elif separator == "AND_AND":
        commands[-1] = _chained(commands[-1], nodes.Link("&&", following.pop(0)))
    elif separator == "OR_OR":
        commands[-1] = _chained(commands[-1], nodes.Link("||", following.pop(0)))
    commands.extend(following)
    return block


def _chained(command: Node, link: nodes.Link) -> Chain:
    if not isinstance(command, Chain):
        return Chain(command, [link])
    command.rest.append(link)
    return command


def _pipeline(values: list[Any]) -> Node:
    return nodes.Pipeline(_piped_commands(values[0]) + _piped_commands(values[-1]))


def _piped_commands(side: Node) -> list[Node]:
    if isinstance(side, nodes.Pipeline):
        return side.commands
    return [side]


def _prefixed(values: list[Any]) -> Node:
    """A pipeline after `!` or `time`, which may also stand alone."""
    prefix = values[0]
    command: Node = values[1]
    if isinstance(values[1], Token):
        command = Block([])
    if prefix and prefix.kind == "BANG":
        return nodes.Not(command)
    return command


def _while(values: list[Any]) -> Node:
    condition, body = _blocks(values)
    if values[0].kind == "WHILE":
        return nodes.While(condition, body)
    return nodes.While(nodes.Not(condition), body)


def _for(values: list[Any]) -> Node:
    return nodes.For(values[1].value[0], _listed_words(values), values[-2], is_menu=values[0].kind == "SELECT")


def _listed_words(values: list[Any]) -> list[nodes.Word] | None:
    if not any(isinstance(value, Token) and value.kind == "IN" for value in values):
        return None
    if not isinstance(values[4], list):
        return []
    return [token.value[0] for token in values[4]]


def _counting_for(values: list[Any]) -> Node:
    header: nodes.Arithmetic = values[1].value
    sections: list[list[Part]] = [[]]
    for part in header.parts:
        if not isinstance(part, Literal):
            sections[-1].append(part)
            continue
        first, *others = part.text.split(";")
        sections[-1].append(part._replace(text=first))
        sections += [[part._replace(text=text)] for text in others]
    if len(sections) != 3:
        raise nodes.ShellSyntaxError("`for (( ))` needs three expressions", header.start, header.end)
    start, condition, step = (header._replace(parts=tuple(section)) for section in sections)
    if all(isinstance(part, Literal) and not part.text.strip() for part in condition.parts):
        return Block([start, nodes.While(Block([]), values[-2], step)])
    return Block([start, nodes.While(condition, values[-2], step)])


def _if(values: list[Any]) -> nodes.If:
    condition, body, *otherwise = _blocks(values)
    clause = nodes.IfClause(condition, body)
    for value in values:
        if isinstance(value, nodes.If):  # from `elif`
            return nodes.If([clause, *value.clauses], value.otherwise)
    if otherwise:
        return nodes.If([clause], otherwise[0])
    return nodes.If([clause], None)


def _clause(values: list[Any]) -> nodes.CaseClause:
    return nodes.CaseClause([token.value[0] for token in values[-3]], values[-1] or Block([]))


def _ended_clause(values: list[Any]) -> list[Any]:
    *earlier, clause, ending = values
    return _appended([*earlier, clause._replace(falls_through=ending.kind != "SEMI_SEMI")])


def _redirection(values: list[Any]) -> nodes.Redirect:
    operator, descriptor = values[0].value
    return nodes.Redirect(operator, descriptor, values[1].value[0])


def _function(values: list[Any]) -> nodes.Function:
    name = next(token.value[0] for token in values if token.kind == "WORD")
    return nodes.Function(name.plain or "", values[-1])


def _redirected(values: list[Any]) -> Node:
    return nodes.Redirected(values[0], values[1])


_WRAPS_A_LONE_CHILD = frozenset(
    ("word_list", "redirection_list", "pattern", "case_clause", "simple_command", "list1", "arith_command")
)
_BUILDERS: dict[str, Builder] = {
    "word_list": _appended,
    "redirection_list": _appended,
    "pattern": _appended,
    "case_clause": _appended,
    "case_clause_sequence": _ended_clause,
    "pattern_list": _clause,
    "case_command": lambda values: nodes.Case(values[1].value[0], values[4] or []),
    "redirection": _redirection,
    "simple_command": simple_command,
    "command": _redirected,
    "function_body": _redirected,
    "function_def": _function,
    "shell_command": _while,
    "for_command": _for,
    "select_command": _for,
    "arith_for_command": _counting_for,
    "if_command": _if,
    "elif_clause": _if,
    "subshell": lambda values: nodes.Subshell(values[1]),
    "group_command": lambda values: values[1],
    "coproc": lambda values: nodes.Subshell(values[1], in_background=True),
    "arith_command": lambda values: values[0].value,
    "cond_command": lambda values: values[1].value,
    "list": lambda values: values[1],
    "compound_list": lambda values: values[1],
    "list0": _list,
    "list1": _list,
    "pipeline": _pipeline,
    "pipeline_command": _prefixed,
}
