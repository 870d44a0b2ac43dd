"""Finds and reads the files around a workflow: Snakefiles, profiles and the scripts that start it."""

from __future__ import annotations

import os.path
import re
from collections.abc import Iterable, Iterator

from gpulint.base import limits
from gpulint.frontends.launchers import holds_recipes
from gpulint.frontends.snakemake import has_snakefile_name, is_profile, runs_snakemake
from gpulint.text.source import Source
from gpulint.workspace.named_files import Files
from gpulint.workspace.projects import ancestors, repository_root

_USUAL_SNAKEFILES = ("Snakefile", "snakefile", "workflow/Snakefile", "workflow/snakefile")
_PROFILE_NAME = re.compile(r"(?:profile|config)(?:\.v([0-9]{1,3})\+)?\.yaml")
_LEADS_TO_PROFILES = re.compile(r"(?i)profile|slurm|cluster|conf|workflow|hpc|snakemake|drmaa")
_LEADS_TO_SCRIPTS = re.compile(r"(?i)workflow|scripts?|bin|slurm|cluster|hpc|jobs?|run|sbatch|submit")
_LEADS_TO_SNAKEFILES = re.compile(r"(?i)workflows?|rules|pipelines?|snakemake|snakefiles")
_MAY_BE_SCRIPT = re.compile(r"[^.]+|.+\.(sh|bash|sbatch|slurm|sl|sb|sub|job|batch|run)")
_MOST_NAMES = 400  # a folder with more holds data
_FOLDERS_UP = 4  # outside a repository
_SCRIPT_BYTES = 2**18


class Project:
    """Paths are relative to the working folder if the checked file's is, so that each file has one name."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.workspace = files.workspace
        self._read: dict[str, Source | None] = {}

    def path(self, *parts: str) -> str:
        path = os.path.join(*parts) or "."
        if os.path.isabs(self.files.script.path):
            return os.path.abspath(path)
        return os.path.relpath(path)

    def read(self, path: str) -> Source | None:
        if "\0" in path:
            return None
        path = self.path(path)
        if not self.workspace.is_file(path):
            return None
        if path not in self._read:
            self._read[path] = self.files.read_real(path, limits.YAML_BYTES)
        return self._read[path]

    def read_first(self, paths: Iterable[str]) -> Source | None:
        return next(filter(None, map(self.read, paths)), None)

    def folder_of(self, source: Source) -> str:
        return self.path(os.path.dirname(source.path))

    def folders_upward(self, folder: str) -> list[str]:
        folders = [self.path(above) for above in ancestors(folder, self.workspace)]
        if repository_root(folder, self.workspace) is None:
            return folders[:_FOLDERS_UP]
        return folders

    def working_folder(self, snakefile: Source) -> str:
        """Where Snakemake is usually started for this file."""
        folder = self.folder_of(snakefile)
        if os.path.basename(os.path.abspath(folder)) in ("workflow", "workflows"):
            return self.path(folder, "..")
        if not snakefile.path.endswith(".smk"):
            return folder
        # A file of rules that nothing is seen to include belongs to the workflow above it.
        main = next(filter(None, map(self.usual_snakefile, self.folders_upward(folder))), None)
        if main:
            return self.working_folder(main)
        return folder

    def usual_snakefile(self, folder: str) -> Source | None:
        """The one that Snakemake takes when none is named."""
        return self.read_first(os.path.join(folder, name) for name in _USUAL_SNAKEFILES)

    def snakefiles_in(self, folder: str) -> list[Source]:
        return self._sources([path for path in self._paths_in(folder) if has_snakefile_name(path)])

    def snakefiles_under(self, folder: str) -> list[Source]:
        found = []
        for inner in self._folders_under(folder, _LEADS_TO_SNAKEFILES):
            found += self.snakefiles_in(inner)
        return found

    def profile_at(self, path: str) -> Source | None:
        """A profile is named by its folder or by its file. Of several files, the one for the newest release counts."""
        if self.workspace.is_file(path):
            return self.read(path)
        matches = filter(None, map(_PROFILE_NAME.fullmatch, self.workspace.names_in(path)))
        newest = max(matches, key=lambda match: int(match[1] or 0), default=None)
        if newest:
            return self.read(os.path.join(path, newest[0]))
        return None

    def first_profile(self, paths: list[str]) -> Source | None:
        return next(filter(None, map(self.profile_at, paths)), None)

    def profiles_under(self, folder: str) -> list[Source]:
        profiles = filter(None, map(self.profile_at, self._folders_under(folder, _LEADS_TO_PROFILES)))
        return [profile for profile in profiles if is_profile(profile.path, profile.text)]

    def scripts_near(self, folder: str) -> list[Source]:
        """The scripts that mention `snakemake`: in the folder, above it, or where scripts are kept beneath it."""
        folders = self.folders_upward(folder)
        if repository_root(folder, self.workspace) is None:
            folders = folders[:1]
        folders += [path for path in self._paths_in(folder) if _LEADS_TO_SCRIPTS.fullmatch(os.path.basename(path))]
        paths: list[str] = []
        for near in folders:
            paths += filter(self._may_be_script, self._paths_in(near))
        return [script for script in self._sources(paths) if runs_snakemake(script.path, script.text)]

    def _may_be_script(self, path: str) -> bool:
        if not (_MAY_BE_SCRIPT.fullmatch(os.path.basename(path)) or holds_recipes(path)):
            return False
        stamp = self.workspace.stamp(path)
        return bool(stamp and stamp.kind == "file" and stamp.size <= _SCRIPT_BYTES)

    def _sources(self, paths: list[str]) -> list[Source]:
        return list(filter(None, map(self.read, paths)))

    def _paths_in(self, folder: str) -> list[str]:
        names = [name for name in self.workspace.names_in(folder) if not name.startswith(".")]
        return [os.path.normpath(os.path.join(folder, name)) for name in names[:_MOST_NAMES]]

    def _folders_under(self, folder: str, leads_on: re.Pattern[str], depth: int = 3) -> Iterator[str]:
        """The folder, those in it, and those in any whose name leads on."""
        yield folder
        for path in filter(self.workspace.is_folder, self._paths_in(folder)):
            if depth > 1 and leads_on.search(os.path.basename(path)):
                yield from self._folders_under(path, leads_on, depth - 1)
            elif self.usual_snakefile(path) is None:  # else it is another workflow's
                yield path
