"""Whether a script's exit status tells of a failure of its last program."""

from __future__ import annotations

import re

from gpulint.running import syntax
from gpulint.running.things import Ending
from gpulint.shell.commands import Command
from gpulint.shell.syntax import nodes
from gpulint.slurm.job import Job
from gpulint.text.source import Origin, Span
from gpulint.workload.job_commands import is_program

_ALWAYS_SUCCEED = ("echo", "printf", "date", "sleep", "deactivate", "conda", "true")
_KEEPS_STATUS = frozenset(("?", "PIPESTATUS"))
_DECIDES = (nodes.Chain, nodes.If, nodes.Case, nodes.While, nodes.Function, nodes.Not, nodes.Substitution)


def hiding_ending(job: Job) -> Ending | None:
    origin = job.body.origin
    programs = [command for command in job.commands if is_program(command) and not command.context.is_captured]
    if origin is None or not job.body.is_whole or not programs or _may_check_status(job, origin):
        return None
    program = programs[-1]
    path = syntax.path_to(program)
    is_in_own_script = syntax.as_written(program).span.origin is origin
    if not is_in_own_script or not path or any(isinstance(node, _DECIDES) for node in path):
        return None
    later = _statements_after(path)
    if not all(map(_cannot_fail, later)):
        return None
    return _ending(origin, program, later)


def _ending(origin: Origin, program: Command, later: list[nodes.Node]) -> Ending | None:
    def at(kind: str, simple: nodes.Simple) -> Ending:
        span = Span(origin, simple.start, simple.end)
        return Ending(kind=kind, name=simple.name or "", program=program.name, span=span)

    simples = [node for node in later if isinstance(node, nodes.Simple)]
    options = _shell_options(origin)
    if program.context.in_background:
        return next((at("wait", simple) for simple in simples if simple.name == "wait"), None)
    tee = _tee_after(syntax.path_to(program))
    if tee and "pipefail" not in options:
        return at("tee", tee)
    if "errexit" in options or not simples:
        return None
    return at("exit" if simples[-1].name == "exit" else "command", simples[-1])


def _may_check_status(job: Job, origin: Origin) -> bool:
    for command in job.commands:
        if command.name == "trap" or (command.name in ("source", ".") and (command.is_followed or is_program(command))):
            return True
    everything = nodes.walk(syntax.simples_of(origin))
    return any(isinstance(node, nodes.Parameter) and node.name in _KEEPS_STATUS for node in everything)


def _statements_after(path: tuple[object, ...]) -> list[nodes.Node]:
    """In each block round a command, from the inside out."""
    later: list[nodes.Node] = []
    for block in reversed(path):
        if isinstance(block, nodes.Block):
            position = next(number for number, node in enumerate(block.commands) if syntax.is_in(path, node))
            later += block.commands[position + 1 :]
    return later


def _cannot_fail(node: nodes.Node) -> bool:
    """Any other command may be there to check the work, or may fail for lack of its results."""
    if not isinstance(node, nodes.Simple):
        return False
    return not node.words or node.name in _ALWAYS_SUCCEED or syntax.literals_of(node) in (["wait"], ["exit", "0"])


def _tee_after(path: tuple[object, ...]) -> nodes.Simple | None:
    for node in path:
        if isinstance(node, nodes.Pipeline):
            last = node.commands[-1]
            if isinstance(last, nodes.Simple) and last.name == "tee":
                return last
    return None


def _shell_options(origin: Origin) -> set[str]:
    """Those that the first line or any `set` turns on."""
    words: list[str | None] = []
    if origin.text.startswith("#!"):
        words += origin.text.partition("\n")[0].split()
    for simple in syntax.simples_of(origin):
        if simple.name == "set":
            words += syntax.literals_of(simple)
    options = set(filter(None, words))
    if any(re.fullmatch("-[a-zA-Z]*e[a-zA-Z]*", word) for word in options):
        options.add("errexit")
    return options
