"""Software whose path or manifest shows that it is for another CPU architecture than the job's nodes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import known
from gpulint.data.tables import table
from gpulint.shell.commands import Command
from gpulint.sites.gpus import Gpu, model_named_in
from gpulint.slurm.job import Job
from gpulint.text.symbolic import Text, show
from gpulint.workload.environment_modules import loaded_modules
from gpulint.workload.runs import Run
from gpulint.workload.software.commands import after, last_activation
from gpulint.workload.software.things import ForeignSoftware
from gpulint.workspace.named_files import Files

_SCRIPT = r".*\.(sh|bash|py|pl|R|jar)"
_CROSS_TOOL = r"^qemu|-(linux|none)-(gnu|musl|elf|android)\w*-"
_INSTALLER = r"(?i)(.*/)?(mini|ana)(conda|forge)[^/]*\.sh"


class _Sign(NamedTuple):
    kind: str
    path: Text
    command: Command


class _Mismatch(NamedTuple):
    kind: str
    path: Text
    built_for: str


def architecture_with(gpu: Gpu) -> str | None:
    """The architecture of the CPU that this GPU always comes with."""
    model = model_named_in(gpu.slice_of or gpu.name)
    for name, spec in table("architectures").items():
        if model in spec.get("gpus", ()):
            return str(name)
    return None


def foreign_software(job: Job, runs: list[Run], files: Files) -> list[ForeignSoftware]:
    signs = [sign for sign in _signs(job, runs) if _built_for(sign.path) and not sign.command.context.arms]
    pixi_commands = list(filter(_needs_pixi_environment, job.commands))
    if not signs and not pixi_commands:
        return []
    found: dict[str, ForeignSoftware] = {}
    architectures = _node_architectures(job)
    for architecture in sorted(architectures):
        platform = table("architectures")[architecture]["platform"]
        for mismatch in [*_foreign_paths(signs, architecture), *_pixi_without(platform, pixi_commands, files)]:
            software = ForeignSoftware(
                job=job,
                name=show(mismatch.path.text),
                kind=mismatch.kind,
                built_for=mismatch.built_for,
                architecture=architecture,
                platform=platform,
                is_on_every_node=len(architectures) == 1,
                span=mismatch.path.place,
            )
            found.setdefault(software.name, software)
    return list(found.values())


def _node_architectures(job: Job) -> set[str]:
    found: set[str | None] = set()
    for offer in known(job.offers) or ():
        groups = [candidate.nodes for candidate in offer.candidates if candidate.is_certain]
        found.update(offer.partition.inherited("architecture", nodes) for nodes in groups)
    found.add(known(job.architecture))
    if job.site is None:
        found.update(map(architecture_with, known(job.reachable_gpus) or ()))
    return {name for name in table("architectures") if name in found}


def _foreign_paths(signs: list[_Sign], architecture: str) -> Iterator[_Mismatch]:
    has_own_modules = any(sign.kind == "modules" and _built_for(sign.path) == architecture for sign in signs)
    for sign in signs:
        built_for = _built_for(sign.path)
        if built_for is None or built_for == architecture or (sign.kind == "modules" and has_own_modules):
            continue
        yield _Mismatch(sign.kind, sign.path, built_for)


def _built_for(path: Text) -> str | None:
    """The one architecture that the path names."""
    named = []
    for name, spec in table("architectures").items():
        if any(_has_word(path.text, pattern) for pattern in spec["names"]):
            named.append(name)
    if len(named) != 1:
        return None
    return str(named[0])


def _has_word(path: str, pattern: str) -> bool:
    for match in re.finditer(pattern, path, re.IGNORECASE):
        if not path[: match.start()][-1:].isalnum() and not path[match.end() :][:1].isalnum():
            return True
    return False


def _signs(job: Job, runs: list[Run]) -> Iterator[_Sign]:
    for run in runs:
        yield from _signs_of_run(run)
    loads = [command for command in job.commands if loaded_modules(command)]
    for command in job.commands:
        folders = after(command.words, "module use", "ml use") or ()
        if folders and loads and loads[-1].number > command.number:
            yield from (_Sign("modules", folder, command) for folder in folders)


def _signs_of_run(run: Run) -> Iterator[_Sign]:
    command = run.command
    for wrapping in run.wrappers:
        if wrapping.is_container:
            yield from (_Sign("image", _last_part(image), command) for image in wrapping.operands)
            return
    if program := _binary_of(command):
        yield _Sign("program", program, command)
    if "/" in command.words[0].text:
        return
    if folder := _own_folder_on_path(command):
        yield _Sign("program", folder, command)
    if run.python_call or run.launcher:
        activation = last_activation(command, run.job.commands)
        if activation and not activation.command.context.arms:
            yield _Sign("environment", activation.name, command)


def _last_part(path: Text) -> Text:
    return path.slice(path.text.rfind("/") + 1)


def _binary_of(command: Command) -> Text | None:
    """A script runs anywhere, and a cross-compiler or an emulator has its target in its name."""
    program = command.words[0]
    if command.name in ("bash", "sh"):
        return next((word for word in command.words[1:2] if re.fullmatch(_INSTALLER, word.text)), None)
    if re.fullmatch(_INSTALLER, program.text):
        return program
    if re.fullmatch(_SCRIPT, program.text) or re.search(_CROSS_TOOL, command.name):
        return None
    return program


def _own_folder_on_path(command: Command) -> Text | None:
    """A folder of PATH that is named after the program: `dorado-1.4.0-linux-x64/bin`."""
    path = command.variable("PATH")
    if path is None:
        return None
    for folder in path.words("[^:]+"):
        if re.search(rf"(?i)(^|/){re.escape(command.name)}[-_.][^/]*(/bin)?/?$", folder.text):
            return folder
    return None


def _needs_pixi_environment(command: Command) -> bool:
    if command.name != "pixi" or command.context.arms:
        return False
    return after(command.words[1:], "run", "install", "shell-hook") is not None


def _pixi_without(platform: str, commands: list[Command], files: Files) -> Iterator[_Mismatch]:
    if not commands:
        return
    from gpulint.workload.software.pixi import manifest_of

    for command in commands:
        manifest = manifest_of(command, files)
        if manifest and manifest.platforms and platform not in manifest.platforms:
            yield _Mismatch("pixi", command.words[0], ", ".join(manifest.platforms))
