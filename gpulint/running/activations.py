"""Environments and modules that are set up in a process which ends before the work starts."""

from __future__ import annotations

from collections.abc import Iterator

from gpulint.running import syntax
from gpulint.running.things import Activation
from gpulint.shell.commands import Command
from gpulint.shell.evaluation.other_scripts import SHELLS
from gpulint.shell.syntax import nodes
from gpulint.text.source import Place
from gpulint.text.symbolic import show
from gpulint.workload.environment_modules import loaded_modules
from gpulint.workload.job_commands import is_program


def setup_text(command: Command) -> str | None:
    """The command as text, if it activates an environment or loads a module."""
    words = [word.text for word in command.words]
    if command.name in ("source", ".") and len(words) > 1 and words[1].rpartition("/")[2] == "activate":
        return command.text
    if command.name in syntax.CONDAS and words[1:2] == ["activate"]:
        return command.text
    if loaded_modules(command):
        return command.text
    return None


def vain_activations(commands: list[Command]) -> Iterator[Activation]:
    last_program = max((command.number for command in commands if is_program(command)), default=-1)
    vain: dict[Place, Activation] = {}
    effective = set()
    for command in commands:
        if command.number >= last_program or command.context.is_captured:
            continue
        if found := _run_as_program(command) or _in_passing_process(command, commands):
            vain.setdefault(found.span.written(), found)
        elif text := setup_text(command):
            effective.add(text.split()[-1])
    for found in vain.values():
        if found.text.split()[-1] not in effective:
            yield found


def _run_as_program(command: Command) -> Activation | None:
    path = command.words[0].text
    if command.name in SHELLS and len(command.words) == 2:
        path = command.words[1].text
    if not path.endswith("bin/activate"):
        return None
    return Activation(text=f"source {show(path)}", how="program", span=command.span)


def _in_passing_process(command: Command, commands: list[Command]) -> Activation | None:
    text = setup_text(command)
    if text is None:
        return None
    parent = command.context.parent
    if parent and parent.name == "srun":
        return Activation(text=text, how="srun", span=parent.span)
    if parent:
        return _in_idle_script(text, parent, commands)
    path = syntax.path_to(command)
    outer = [node for node in path[:-1] if not isinstance(node, list)]
    if outer and isinstance(outer[-1], nodes.Pipeline):
        return Activation(text=text, how="pipeline", span=command.span)
    subshells = [node for node in outer if isinstance(node, nodes.Subshell)]
    if subshells and sum(isinstance(node, nodes.Simple) for node in nodes.walk(subshells[-1])) == 1:
        return Activation(text=text, how="subshell", span=command.span)
    return None


def _in_idle_script(text: str, shell: Command, commands: list[Command]) -> Activation | None:
    inside = [command for command in commands if shell in command.parents()]
    if not all(map(_only_sets_up, inside)) or shell.context.parent:
        return None
    script = inside[0].span.written().source
    if script is not shell.span.written().source:
        words = [word.text for word in shell.words if not word.text.startswith("-")]
        if shell.name in SHELLS:
            words = words[1:]
        text = "source " + show(" ".join(words))
    return Activation(text=text, how="script", span=shell.span)


def _only_sets_up(command: Command) -> bool:
    if command.name in syntax.CONDAS:  # `conda create` is work
        return command.context.is_captured or setup_text(command) is not None
    if command.name in ("source", "."):
        return not is_program(command)
    return command.name in ("echo", "module", "ml", "cd") or command.context.is_captured
