"""The builds that a job is certain to run, and that have no kernels for a GPU which it can get."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Version, known
from gpulint.data.tables import table
from gpulint.sites.gpus import Gpu
from gpulint.text.source import Span
from gpulint.text.symbolic import Text
from gpulint.workload.environment_modules import loaded_modules
from gpulint.workload.frameworks import find_frameworks, framework_of
from gpulint.workload.runs import Run
from gpulint.workload.software.architectures import architecture_with
from gpulint.workload.software.commands import last_activation
from gpulint.workload.software.environments import Environment
from gpulint.workload.software.flavours import CPU, covers, flavours_of
from gpulint.workload.software.pins import Pins, release_of
from gpulint.workload.software.things import Evidence, UnsupportedBuild

_MOST_RUNS = 20  # whose environments are looked into


class _Build(NamedTuple):
    flavour: str
    version: str | None
    span: Span


class _Node(NamedTuple):
    gpu: Gpu
    capability: Version
    architecture: str


def unsupported_builds(runs: list[Run], gpus: list[Gpu]) -> list[UnsupportedBuild]:
    job_architecture = known(runs[0].job.architecture) or "x86_64"
    nodes = []
    for gpu in gpus:
        if capability := known(gpu.capability):
            nodes.append(_Node(gpu, capability, architecture_with(gpu) or job_architecture))
    found: dict[str, UnsupportedBuild] = {}
    by_line = {run.command.span.written(): run for run in reversed(runs) if not run.is_conditional}
    for run in sorted(by_line.values(), key=lambda run: run.command.number)[:_MOST_RUNS]:
        for build in _unsupported_in(run, nodes):
            found.setdefault(build.name, build)
    return list(found.values())


def _unsupported_in(run: Run, nodes: list[_Node]) -> Iterator[UnsupportedBuild]:
    if run.is_python_tool or run.is_probe or (run.usage and not run.usage.takes_gpu):
        return
    for architecture in dict.fromkeys(node.architecture for node in nodes):
        for name, builds in _builds_by_name(run, architecture).items():
            spec = table("builds")[name]
            failing = [node for node in nodes if node.architecture == architecture and _all_fail(builds, spec, node)]
            if failing and _puts_on_gpu(run, name):
                yield _described(run, name, builds[0], failing[0])


def _builds_by_name(run: Run, architecture: str) -> dict[str, list[_Build]]:
    """For each framework or program, all the builds that it may be. Empty where that is not certain."""
    specs = table("builds")
    if run.usage and run.usage.name in specs:
        return {run.usage.name: _named_builds(_names_of_program(run), specs[run.usage.name])}
    if images := _images(run):
        if last_activation(run.command, run.job.commands) or _installs_anything(run):
            return {}
        return {name: _named_builds(images, spec) for name, spec in specs.items()}
    if architecture not in table("architectures"):
        return {}
    return _builds_in_environment(run, architecture)


def _builds_in_environment(run: Run, architecture: str) -> dict[str, list[_Build]]:
    environment = Environment(run=run, architecture=architecture)
    installs = environment.installs()
    ready_made = []
    if not any(pins.is_open or pins.is_whole for pins in installs):
        ready_made = environment.ready_made()
    found = {}
    for name, spec in table("builds").items():
        lists = _deciding_installs(installs, spec)
        if lists == [] and ready_made and not _is_given_by_site(run, name):
            lists = ready_made
        found[name] = _pinned_builds(lists or [], spec, architecture)
    return found


def _deciding_installs(installs: list[Pins], spec: dict[str, Any]) -> list[Pins] | None:
    """Those that name the framework. None if a later one may replace it unseen."""
    found: list[Pins] = []
    for pins in installs:
        if pins.named(*spec.get("packages", ()), *spec.get("conda-packages", ()), *spec.get("plugins", ())):
            found.append(pins)
        elif pins.is_open or pins.named(*spec.get("moved-by", ())):
            return None
    return found


def _pinned_builds(lists: list[Pins], spec: dict[str, Any], architecture: str) -> list[_Build]:
    builds = []
    for pins in lists:
        for pin in pins.pins:
            if pin.name not in spec.get("conda-packages" if pin.is_conda else "packages", ()):
                continue
            flavours = flavours_of(pin, pins, spec, architecture)
            if not flavours:
                return []
            version = pin.version if "." in (pin.version or "") else None
            builds += [_Build(flavour, version, pin.span) for flavour in flavours]
    if builds and builds[0].flavour == CPU and _has_plugin(lists, spec):
        return []
    return builds


def _has_plugin(lists: list[Pins], spec: dict[str, Any]) -> bool:
    return any(pins.named(*spec.get("plugins", ())) for pins in lists)


def _images(run: Run) -> list[Text]:
    for wrapping in run.wrappers:
        if wrapping.is_container or wrapping.command.name == "shifter":
            return wrapping.operands or wrapping.command.words[:1]
    if run.step:
        words = run.step.command.words
        if image := next((word for word in words if word.text.startswith("--container-image")), None):
            return [image, *words[words.index(image) + 1 :][:1]]
    setting = run.job.options.get("container-image")
    if setting and setting.text:
        return [setting.text]
    return []


def _installs_anything(run: Run) -> bool:
    if any(wrapping.command.name in ("uv", "pixi", "poetry", "conda") for wrapping in run.wrappers):
        return True
    return "/" in run.command.words[0].text or any(" install " in command.text for command in run.job.commands)


def _names_of_program(run: Run) -> list[Text]:
    if images := _images(run):
        return images
    if "/" in run.command.words[0].text:
        return run.command.words[:1]
    names = []
    for command in run.job.commands:
        names += loaded_modules(command)
    return [*names, *filter(None, [run.variable("PATH")])]


def _named_builds(names: list[Text], spec: dict[str, Any]) -> list[_Build]:
    builds = []
    for name in names:
        for row in spec.get("names", ()):
            if match := re.search(row["pattern"], name.text):
                groups = match.groupdict()
                flavour = row["flavour"] + (groups.get("cuda") or "").replace(".", "")
                version = release_of(groups.get("version") or "")
                builds.append(_Build(flavour, version, name.slice(*match.span()).place))
    return builds


def _is_given_by_site(run: Run, name: str) -> bool:
    """A module of the framework takes the place of what the project's files pin."""
    loads = [command for command in run.job.commands if loaded_modules(command)]
    return any(framework.name == name for framework in find_frameworks(loads, [], run.files))


def _puts_on_gpu(run: Run, name: str) -> bool:
    """Beside another framework, one may only load the data."""
    if run.usage:
        return name in (run.usage.name, run.usage.framework)
    if run.program is None:
        return run.launcher is not None and run.launcher.spec.get("framework") == name
    either = table("frameworks")["any-backend"]
    imported = {framework_of(item.name) for item in run.program.imports() if item.package not in either}
    return imported - {None} == {name}


def _rows(build: _Build, spec: dict[str, Any]) -> list[dict[str, Any]]:
    return [row for row in spec["builds"] if build.flavour in row["flavour"] and covers(row, build.version)]


def _all_fail(builds: list[_Build], spec: dict[str, Any], node: _Node) -> bool:
    for build in builds:
        rows = _rows(build, spec)
        if build.flavour != CPU and not (rows and all(_lacks_kernels(row, node) for row in rows)):
            return False
    return bool(builds)


def _lacks_kernels(row: dict[str, Any], node: _Node) -> bool:
    """Kernels also run on later GPUs of the same major version."""
    kernels = row.get(node.architecture, {})
    if "oldest" in kernels and node.capability < Version(kernels["oldest"]):
        return True
    return "newest" in kernels and node.capability[0] > Version(kernels["newest"])[0]


def _described(run: Run, name: str, build: _Build, node: _Node) -> UnsupportedBuild:
    spec = table("builds")[name]
    title = " ".join(filter(None, (name, build.version)))
    if build.flavour not in (CPU, "release"):
        title += f" ({build.flavour})"
    found = UnsupportedBuild(
        job=run.job,
        name=title,
        run=run,
        evidence=Evidence(span=build.span),
        gpu=node.gpu,
        architecture=node.architecture,
        has_cuda=build.flavour != CPU,
        oldest=None,
        newest=None,
        error=spec.get("without-cuda", "it runs on the CPU"),
        instead=_advice(spec, build, node),
        span=run.span,
    )
    if found.has_cuda:
        kernels = _rows(build, spec)[0][node.architecture]
        found.error = spec["error"]
        if "oldest" in kernels and node.capability < Version(kernels["oldest"]):
            found.oldest = Version(kernels["oldest"])
        else:
            found.newest = Version(kernels["newest"])
    return found


def _advice(spec: dict[str, Any], build: _Build, node: _Node) -> str:
    """The last build in the table that runs there, and if possible one of the same version."""
    for row in _rows(build, spec):
        if "instead" in row:
            return str(row["instead"])
    rows = [row for row in spec["builds"] if "advice" in row and node.architecture in row]
    rows = [row for row in rows if not _lacks_kernels(row, node)]
    same_version = [row for row in rows if build.version and covers(row, build.version)]
    if same_version:
        return str(same_version[-1]["advice"].replace("{version}", build.version))
    if rows:
        return str(rows[-1]["advice"].replace("{version}", rows[-1].get("example", "VERSION")))
    return str(spec.get("advice", "use a build that supports it"))
