"""Commands that run a project's Python without naming Python: console scripts, notebook runners and `wandb agent`."""

from __future__ import annotations

import os.path
import re
from collections.abc import Sequence

from gpulint.shell.commands import Command
from gpulint.text.source import Source
from gpulint.text.symbolic import Text, is_known, unknown_at
from gpulint.workload.project_files import SETTINGS_BYTES, project_files, section, toml_settings, yaml_settings
from gpulint.workload.python_calls import PythonCall
from gpulint.workspace.named_files import Files, resolve

_EXECUTES_NOTEBOOK = ("papermill", "jupyter execute", "jupyter-execute", "jupyter run")
_CONVERTS_NOTEBOOK = ("nbconvert", "jupyter nbconvert", "jupyter-nbconvert")


def python_run_by(
    command: Command, python: PythonCall | None, job_commands: Sequence[Command], files: Files
) -> PythonCall | None:
    """`python` is the command as a `python -m`, if it is one."""
    name, arguments = command.name, command.words[1:]
    if python:
        name, arguments = python.target.text, python.arguments
    if notebook := _notebook(name, arguments):
        return notebook
    if name == "wandb" and arguments and arguments[0].text == "agent":
        return _sweep_program(command, job_commands, files)
    return python or _console_script(command, files)


def _notebook(name: str, arguments: list[Text]) -> PythonCall | None:
    words = [word.text for word in arguments]
    spellings = {name, " ".join([name, *words[:1]])}
    is_executed = spellings & {*_EXECUTES_NOTEBOOK} or (spellings & {*_CONVERTS_NOTEBOOK} and "--execute" in words)
    if not is_executed:
        return None
    for word, before in zip(arguments, ["", *words], strict=False):
        if word.text.endswith(".ipynb") and not word.text.startswith("-") and before != "--output":
            return PythonCall("notebook", word, [])
    unknown_names = [word for word in arguments if not is_known(word.text)]
    if unknown_names:
        return PythonCall("notebook", unknown_names[0], [])
    return None


def _sweep_program(agent: Command, job_commands: Sequence[Command], files: Files) -> PythonCall | None:
    """The program of the sweep that the job itself creates. The agent gives it options that cannot be known."""
    sweeps = [command for command in job_commands if command.text.startswith("wandb sweep ")]
    if len(sweeps) != 1:
        return None
    name = next((word for word in sweeps[0].words if word.text.endswith((".yaml", ".yml"))), None)
    source = name and files.read(resolve(sweeps[0].folder, name.text), SETTINGS_BYTES)
    if not name or not source:
        return None
    sweep = yaml_settings(source) or {}
    program = sweep.get("program")
    if not isinstance(program, str) or not _runs_program_plainly(sweep.get("command")):
        return None
    return PythonCall("script", Text(program, name.place), [unknown_at(agent.span, splits=True)])


def _runs_program_plainly(command: object) -> bool:
    """A sweep's own `command` may put a launcher before the program."""
    if command is None:
        return True
    if not isinstance(command, list) or "${program}" not in command:
        return False
    before = command[: command.index("${program}")]
    return all(re.fullmatch(r"\$\{(env|interpreter)\}|python[0-9.]*|-u", str(word)) for word in before)


def _console_script(command: Command, files: Files) -> PythonCall | None:
    written = command.words[0]
    is_installed = "/" not in written.text or written.text.endswith(f"/bin/{command.name}")
    if not is_installed or not is_known(written.text[-len(command.name) :]):
        return None
    for source in project_files(("pyproject.toml", "setup.cfg"), command.folder, files):
        if command.name not in source.text:
            continue
        target = re.fullmatch(r"\s*([\w.]+)\s*:\s*([\w.]+).*", str(_scripts_in(source, files).get(command.name)))
        if target:
            module = Text(target[1], written.place)
            return PythonCall("module", module, command.words[1:], target[2], os.path.dirname(source.path) or ".")
    return None


def _scripts_in(source: Source, files: Files) -> dict[str, object]:
    if source.path.endswith(".toml"):
        settings = toml_settings(source, files)
        return section(settings, "tool", "poetry", "scripts") | section(settings, "project", "scripts")
    import configparser

    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(source.text)
        lines = parser.get("options.entry_points", "console_scripts").splitlines()
    except configparser.Error:
        return {}
    return {line.partition("=")[0].strip(): line.partition("=")[2] for line in lines}
