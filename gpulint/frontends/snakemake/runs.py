"""The ways in which a project runs a workflow: each `snakemake` command of its scripts, and each other profile."""

from __future__ import annotations

import os.path

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.errors import GpulintError
from gpulint.frontends.interface import Context
from gpulint.frontends.launchers import commands_in
from gpulint.frontends.snakemake.documents import Document
from gpulint.frontends.snakemake.executors import Executor, executor_of
from gpulint.frontends.snakemake.project import Project
from gpulint.frontends.snakemake.settings import Settings, read_command_line, read_profile
from gpulint.shell.commands import Command
from gpulint.text.source import Source
from gpulint.text.symbolic import Text, as_symbol, is_known
from gpulint.workspace.named_files import Files, resolve


class Run(NamedTuple):
    snakefile: Source | None
    folder: str  # where Snakemake is started
    settings: Settings
    profiles: list[Source]  # the lowest first
    script: Source | None = None
    missing_profile: Text | None = None  # named, but not in the project

    @property
    def is_partly_seen(self) -> bool:
        """Settings may come from where gpulint cannot see."""
        settings = self.settings
        return settings.is_open or self.missing_profile is not None or settings.has_unknown_pairs("default-resources")


class Runs:
    def __init__(self, project: Project, context: Context) -> None:
        self.project = project
        self.context = context
        self.errors: list[str] = []
        self._profiles: dict[Source, Settings] = {}

    def of_workflow(self, snakefile: Source) -> list[Run]:
        folder = self.project.working_folder(snakefile)
        runs = []
        for script in self.project.scripts_near(folder):
            runs += [run for run in self.of_script(script) if run.snakefile is snakefile and self.may_use_slurm(run)]
        used = [profile for run in runs for profile in run.profiles]
        plain = self._run(snakefile, folder, Settings(), [])
        for profile in self.project.profiles_under(folder):
            if profile not in (*used, *plain.profiles):
                runs += filter(self.may_use_slurm, [self.with_profile(snakefile, profile)])
        is_plain_a_way = self.may_use_slurm(plain) and set(plain.profiles).isdisjoint(used)
        if not runs or (is_plain_a_way and executor_of(plain.settings) != Executor()):
            runs.insert(0, plain)
        return runs

    def with_profile(self, snakefile: Source | None, profile: Source) -> Run:
        """Nothing says how this profile is given. It is taken to lose nothing to `profiles/default`."""
        folder = self.project.folder_of(profile)
        if snakefile:
            folder = self.project.working_folder(snakefile)
        layered = self._run(snakefile, folder, Settings(), [profile])
        alone = self._settings_of(profile)
        keys = ("executor", "default-resources", "set-resources")
        if all(layered.settings.get(key) == alone[key] for key in keys if key in alone):
            return layered
        return Run(snakefile, folder, alone, [profile])

    def of_script(self, script: Source) -> list[Run]:
        context = self.context.for_script(script)._replace(sbatch_args=[])
        runs = []
        for command in commands_in(script, context):
            words = _snakemake_arguments(command)
            if words is not None and not command.context.is_speculative:
                runs += self._of_command(command, read_command_line(words), context.files)
        return runs

    def _of_command(self, command: Command, given: Settings, files: Files) -> list[Run]:
        if given.keys() & table("snakemake")["command-line"]["submit-nothing"]:
            return []
        # A folder that cannot be told is most likely the project's own.
        folders = [*files.candidates(command.folder), files.home, files.root]
        for folder in map(self.project.path, folders):
            snakefile = self._snakefile(given.word("snakefile"), folder, files)
            if snakefile is None:
                continue
            names = given.words("profile") or list(filter(None, [command.variable("SNAKEMAKE_PROFILE")]))
            return [self._with_named_profiles(snakefile, folder, given, names, files)._replace(script=files.script)]
        return []

    def _with_named_profiles(
        self, snakefile: Source, folder: str, given: Settings, names: list[Text], files: Files
    ) -> Run:
        own = given.word("workflow-profile")
        profiles = []
        missing = None
        for name in filter(None, [*names, own]):
            places = self._paths(name, folder, files)
            if name is own:
                places += self._profile_folders(snakefile, folder, name.text)
            profile = self.project.first_profile(places)
            if profile:
                profiles.append(profile)
            elif name.text != "none":
                missing = name
        return self._run(snakefile, folder, given, profiles)._replace(missing_profile=missing)

    def _run(self, snakefile: Source | None, folder: str, given: Settings, profiles: list[Source]) -> Run:
        default = self._default(snakefile, folder)
        if default and default not in profiles and "workflow-profile" not in given:
            profiles = [*profiles, default]
        settings = given
        for profile in reversed(profiles):
            settings = settings.over(self._settings_of(profile))
        return Run(snakefile, folder, settings, profiles)

    def _default(self, snakefile: Source | None, folder: str) -> Source | None:
        if snakefile is None:
            return None
        return self.project.first_profile(self._profile_folders(snakefile, folder, "default"))

    def _profile_folders(self, snakefile: Source, folder: str, name: str) -> list[str]:
        return [self.project.path(base, "profiles", name) for base in (folder, self.project.folder_of(snakefile))]

    def _settings_of(self, profile: Source) -> Settings:
        if profile not in self._profiles:
            try:
                self._profiles[profile] = read_profile(Document(profile))
            except GpulintError as error:
                self.errors.append(str(error))
                self._profiles[profile] = Settings()
                self._profiles[profile].is_open = True
        return self._profiles[profile]

    def _snakefile(self, name: Text | None, folder: str, files: Files) -> Source | None:
        if name is None:
            return self.project.usual_snakefile(folder)
        return self.project.read_first(self._paths(name, folder, files))

    def _paths(self, name: Text, folder: str, files: Files) -> list[str]:
        """What a path on the command line may mean. One under an unknown folder is looked for in the project."""
        if is_known(name.text):
            return [self.project.path(folder, name.text)]
        paths = files.candidates(resolve(folder, name.text))
        if as_symbol(name.text[0]) and name.text[1:2] == "/" and is_known(name.text[1:]):
            paths.append(os.path.join(folder, name.text[2:]))
        return [self.project.path(path) for path in paths]

    def may_use_slurm(self, run: Run) -> bool:
        executor = executor_of(run.settings)
        if executor is None:
            return False
        if executor.name:
            return True
        if run.script:
            return run.missing_profile is not None
        return any(
            "slurm_" in word.text for key in ("default-resources", "set-resources") for word in run.settings.words(key)
        )


def _snakemake_arguments(command: Command) -> list[Text] | None:
    """Also after `python -m`, `pixi run` and the like."""
    if command.name == "snakemake":
        return command.words[1:]
    words = [word.text for word in command.words]
    if command.is_followed or "snakemake" not in words[2:]:
        return None
    position = words.index("snakemake", 2)
    if words[position - 1] not in ("-m", "run"):
        return None
    return command.words[position + 1 :]
