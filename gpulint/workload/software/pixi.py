"""A pixi workspace: its platforms, and the pins of one environment in its manifest or its lock."""

from __future__ import annotations

import os.path
import re
from typing import Any

from gpulint.base.lazy import Record, lazy
from gpulint.data.tables import table
from gpulint.shell.commands import Command
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text
from gpulint.workload.arguments import Arguments
from gpulint.workload.project_files import pixi_manifests, section, toml_settings
from gpulint.workload.software.pins import UNKNOWN_INDEX, Pins, conda_pin, mappings_in, place_of, texts_in, wheel_pin
from gpulint.workload.software.pip import PipReader
from gpulint.workload.wrappers import read_wrapper
from gpulint.workspace.named_files import Files

_PLATFORM = r"(linux|osx|win|emscripten|wasi)-\w+"


class Manifest(Record):
    source: Source
    settings: dict[str, Any]  # pixi's own, wherever the file has them
    requirements: list[str]  # of a pyproject.toml's project

    @lazy
    def platforms(self) -> list[str]:
        """Of any of its environments. Empty if one cannot be read."""
        holders = [section(self.settings, "workspace"), section(self.settings, "project")]
        holders += [section(self.settings, "feature", name) for name in section(self.settings, "feature")]
        found = []
        for holder in holders:
            listed = holder.get("platforms")
            found += texts_in(listed) + [str(entry.get("platform")) for entry in mappings_in(listed)]
        if not all(re.fullmatch(_PLATFORM, name) for name in found):
            return []
        return list(dict.fromkeys(found))


def manifest_of(command: Command, files: Files) -> Manifest | None:
    named = Arguments(command.words[1:]).value("--manifest-path") or _short_manifest_option(command)
    if not named and not files.candidates(command.folder):
        return None
    for source in pixi_manifests(named, command.folder, files):
        settings = toml_settings(source, files)
        if not source.path.endswith("pyproject.toml"):
            return Manifest(source=source, settings=settings, requirements=[])
        if own := section(settings, "tool", "pixi"):
            requirements = texts_in(section(settings, "project").get("dependencies"))
            return Manifest(source=source, settings=own, requirements=requirements)
    return None


def _short_manifest_option(command: Command) -> Text | None:
    """A later -m may be the program's own, as in `pixi run python -m fit`."""
    wrapping = read_wrapper(command)
    return wrapping.options.get("-m") if wrapping else None


def pixi_pins(manifest: Manifest, environment: str, files: Files, architecture: str) -> list[Pins]:
    platform = table("architectures")[architecture]["platform"]
    lock = files.read_real(os.path.join(os.path.dirname(manifest.source.path), "pixi.lock"))
    if lock:
        # From its version 7, a lock may name several variants of a platform, such as one for each CUDA.
        variants = re.findall(rf"(?m)^- name: (\S+)\n  subdir: {re.escape(platform)}$", lock.text)
        return [_locked_pins(lock, environment, name, architecture) for name in [platform, *variants]]
    reader = PipReader(files, architecture)
    for requirement in manifest.requirements:
        reader.read_requirement(requirement, place_of(manifest.source, requirement))
    for feature in _features(manifest.settings, environment):
        _read_feature(feature, manifest.source, reader)
        _read_feature(section(feature, "target", platform), manifest.source, reader)
        _read_feature(section(feature, "target", "linux"), manifest.source, reader)
    return [reader.pins(is_installed=True, is_whole=True)]


def _features(settings: dict[str, Any], environment: str) -> list[dict[str, Any]]:
    entry = section(settings, "environments").get(environment, [])
    details = section(settings, "environments", environment)
    features = [section(settings, "feature", name) for name in texts_in(details.get("features", entry))]
    if details.get("no-default-feature"):
        return features
    return [settings, *features]


def _read_feature(feature: dict[str, Any], source: Source, reader: PipReader) -> None:
    for name, value in section(feature, "dependencies").items():
        details = _details(value)
        build = str(details.get("build", ""))
        if pin := conda_pin(name, str(details.get("version", "")), build, place_of(source, name)):
            reader.found.append(pin)
    for name, value in section(feature, "pypi-dependencies").items():
        details = _details(value)
        extras = ",".join(texts_in(details.get("extras")))
        requirement = f"{name}[{extras}]{details.get('version', '')}"
        pin = wheel_pin(requirement, place_of(source, name), reader.architecture)
        if pin is None:
            continue
        pin.index = details.get("index") and str(details["index"])
        if details.keys() & {"git", "url", "path"}:
            pin.index = UNKNOWN_INDEX
        reader.found.append(pin)
    options = section(feature, "pypi-options")
    reader.indexes += texts_in(options.get("index-url"))
    reader.extra_indexes += texts_in(options.get("extra-index-urls"))
    if "find-links" in options:
        reader.indexes.append(UNKNOWN_INDEX)


def _details(dependency: object) -> dict[str, Any]:
    details: dict[str, Any] = {"version": dependency}
    if isinstance(dependency, dict):
        details = dict(dependency)
    if details.get("version") == "*":
        del details["version"]
    return details


def _locked_pins(lock: Source, environment: str, platform: str, architecture: str) -> Pins:
    """pixi writes the lock in one fixed layout. A YAML parser would take seconds over a real one."""
    start, end = 0, len(lock.text)
    for depth, key in enumerate(("environments", environment, "packages", platform)):
        indent = "  " * depth
        block = re.compile(rf"(?m)^{indent}{re.escape(key)}:\n((?:{indent}[ -].*\n)*)").search(lock.text, start, end)
        if block is None:
            return Pins(pins=[], is_whole=True)
        start, end = block.span(1)
    pins = []
    for entry in re.compile(r"- (?:conda|pypi): (\S*/([^/\s]+))\n").finditer(lock.text, start, end):
        span = Span(lock, *entry.span(2))
        if conda := re.fullmatch(r"(.+)-([^-]+)-([^-]+)\.(?:conda|tar\.bz2)", entry[2]):
            pins.append(conda_pin(conda[1], conda[2], conda[3], span))
        elif wheel := wheel_pin(entry[2], span, architecture):
            wheel.index = _index_of_wheel(entry[1])
            pins.append(wheel)
    return Pins(pins=list(filter(None, pins)), is_installed=True, is_whole=True)


def _index_of_wheel(address: str) -> str | None:
    """The default index files its wheels by their hash."""
    if re.search(r"/packages/[0-9a-f]{2}/[0-9a-f]{2}/", address):
        return None
    return address.rpartition("/")[0]
