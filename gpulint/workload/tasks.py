"""The shell code of a pixi task."""

from __future__ import annotations

import os.path
import shlex
from typing import Any

from gpulint.shell.commands import Command, Wrapped
from gpulint.text.symbolic import Text, is_known
from gpulint.workload.project_files import pixi_manifests, section, toml_settings
from gpulint.workspace.named_files import Files, real_folder

_MOST_TASKS = 20  # of those that one task depends on


def pixi_task(command: Command, words: list[Text], manifest_path: Text | None, files: Files) -> Wrapped | None:
    """`words` are a task's name and its arguments. None if the project has no such task, or one that is not plain."""
    name, *arguments = words
    if not is_known(name.text):
        return None
    for source in pixi_manifests(manifest_path, command.folder, files):
        if name.text not in source.text:
            continue
        settings = toml_settings(source, files)
        code = _code_of(name.text, _tasks_in(section(settings, "tool", "pixi") or settings), [])
        if not code:
            continue
        shell = [Text(word, name.place) for word in ("bash", "-c", f'{code} "$@"', name.text)]
        return Wrapped([*shell, *arguments], folder=Text(real_folder(os.path.dirname(source.path)), name.place))
    return None


def _tasks_in(manifest: dict[str, Any]) -> dict[str, Any]:
    """A name that several features give different meanings has none here."""
    holders = [manifest, *section(manifest, "feature").values()]
    tasks: dict[str, Any] = {}
    for holder in holders:
        own = section(holder, "tasks") | section(holder, "target", "linux-64", "tasks")
        for name, task in own.items():
            if tasks.setdefault(name, task) != task:
                tasks[name] = None
    return tasks


def _code_of(name: str, tasks: dict[str, Any], done: list[str]) -> str | None:
    """The task's command, after those of the tasks that it depends on."""
    task = tasks.get(name)
    if isinstance(task, (str, list)):
        task = {"cmd": task}
    if not isinstance(task, dict) or "args" in task or len(done) >= _MOST_TASKS:
        return None
    done.append(name)
    lines = []
    for earlier in _dependencies(task):
        if earlier in done:
            continue
        code = _code_of(earlier, tasks, done)
        if code is None:
            return None
        lines.append(f"({code})")
    own = _own_code(task)
    if own is None:
        return None
    return "\n".join([*lines, own])


def _dependencies(task: dict[str, Any]) -> list[str]:
    names = task.get("depends-on") or task.get("depends_on") or []
    if not isinstance(names, list):
        names = [names]
    return [str(name) for name in names]


def _own_code(task: dict[str, Any]) -> str | None:
    command = task.get("cmd", ":")
    if isinstance(command, list):
        command = " ".join(map(str, command))
    if not isinstance(command, str) or "{{" in command:
        return None
    lines = [f'export {name}="{value}"' for name, value in section(task, "env").items() if name.isidentifier()]
    if "cwd" in task:
        lines.append(f"cd {shlex.quote(str(task['cwd']))}")
    return "\n".join([*lines, command.strip()])
