"""The ways in which a pipeline is run: with each of its profiles, or as a script of the project starts it."""

from __future__ import annotations

import os.path

from gpulint.base.tuples import NamedTuple
from gpulint.errors import LimitError
from gpulint.frontends.interface import job_not_read
from gpulint.frontends.nextflow import MAIN_CONFIG
from gpulint.frontends.nextflow.config import ConfigReader
from gpulint.frontends.nextflow.groovy.evaluator import Budget
from gpulint.frontends.nextflow.groovy.values import Closure, Data, Unsettled, known_string
from gpulint.frontends.nextflow.launches import Launch
from gpulint.frontends.nextflow.loading import Loader, syntax_of
from gpulint.frontends.nextflow.pipeline import inside
from gpulint.frontends.nextflow.settings import Config, Setting

STANDARD = "standard"  # the profile that applies when none is named
_MOST_PROFILES = 1000


class Run(NamedTuple):
    root: str
    configs: tuple[str, ...]
    profiles: tuple[str, ...] = ()
    launch: Launch | None = None
    lacks_profile: bool = False  # another profile names the queue or the account, so it may never be run like this


class Survey(NamedTuple):
    """What one run's config says, in so far as it decides whether the run is judged."""

    run: Run
    paths: frozenset[str]
    broken: list[str]
    declared: list[str]
    may_use_slurm: bool
    profile_names_executor: bool
    placed: frozenset[str]  # the queues, clusterOptions and account that it sets, each with its selector
    placed_by_profile: frozenset[str]


def may_be_slurm(executor: Data) -> bool:
    if isinstance(executor, Unsettled):
        return "slurm" in executor.choices
    return (known_string(executor) or "").lower() == "slurm"


def may_use_slurm(config: Config) -> bool:
    for setting in _executors(config):
        executor = setting.value.data
        is_open = isinstance(executor, Closure) or (isinstance(executor, Unsettled) and not executor.choices)
        if is_open or may_be_slurm(executor):
            return True
    return False


def _executors(config: Config) -> list[Setting]:
    executors = [setting for name, setting in config.process_settings() if name == "executor"]
    if named := config.executor.get("name"):
        executors.append(named)
    return executors


def main_config(root: str, loader: Loader) -> tuple[str, ...]:
    path = inside(root, MAIN_CONFIG)
    if loader.exists(path):
        return (path,)
    return ()


def launched_run(launch: Launch, loader: Loader) -> Run:
    root = launch.folder or "."
    if launch.script:
        root = os.path.dirname(launch.script) or "."
    implied = [*main_config(root, loader), *main_config(launch.folder or root, loader)]
    if launch.only_these_configs:
        implied = []
    return Run(root, tuple(dict.fromkeys([*implied, *launch.configs])), tuple(launch.profiles), launch)


def config_of(run: Run, loader: Loader, budget: Budget) -> Config:
    launch = run.launch
    reader = ConfigReader(loader, run.root, run.profiles or (STANDARD,), budget)
    if launch:
        reader.give_params(launch.params, has_more=launch.has_unseen_params)
    for path in run.configs:
        source = loader.read(path)
        if source:
            reader.read(source)
    config = reader.config
    if launch:
        config.defaults.update(launch.process)
        config.executor.update(launch.executor)
        if launch.default_executor:
            config.executor.setdefault("name", launch.default_executor)
        config.unread += launch.unread
        undeclared = [name for name in run.profiles if name not in config.profiles]
        if undeclared and launch.script and launch.profile_word:
            what = f"the profile {undeclared[0]}"
            config.unread.append(job_not_read(launch.profile_word.place, what, "no config here defines it"))
    return config


def survey(run: Run, loader: Loader) -> Survey:
    config = config_of(run, loader, Budget())
    placing = {}
    for name, setting in config.process_settings():
        if name in ("queue", "clusterOptions"):
            placing[f"{setting.origin} {name}"] = setting
    if account := config.executor_setting("account"):
        placing["account"] = account
    return Survey(
        run=run,
        paths=frozenset(os.path.abspath(source.path) for source in config.sources),
        broken=[source.path for source in config.sources if syntax_of(source.text).error],
        declared=list(config.profiles),
        may_use_slurm=may_use_slurm(config),
        profile_names_executor=any(setting.profile for setting in _executors(config)),
        placed=frozenset(placing),
        placed_by_profile=frozenset(key for key, setting in placing.items() if setting.profile),
    )


def surveys_of(root: str, configs: tuple[str, ...], loader: Loader) -> list[Survey]:
    """The run with no profile, then one for each profile."""
    return loader.keep(("surveys", root, configs), lambda: _surveys(Run(root, configs), loader))


def _surveys(plain: Run, loader: Loader) -> list[Survey]:
    surveys = [survey(plain, loader)]
    outer_names = [name for name in surveys[0].declared if name != STANDARD]
    for name in outer_names:
        outer = survey(plain._replace(profiles=(name,)), loader)
        surveys.append(outer)
        for inner in outer.declared:  # a profile may include a file that declares more
            if inner not in surveys[0].declared and len(surveys) <= _MOST_PROFILES:
                surveys.append(survey(plain._replace(profiles=(name, inner)), loader))
        if len(surveys) > _MOST_PROFILES:
            raise LimitError(f"more than the limit of {_MOST_PROFILES} profiles")
    return _with_incomplete_last(_with_additions(surveys, loader))


def _with_additions(surveys: list[Survey], loader: Loader) -> list[Survey]:
    """A profile that names a queue but no executor is an addition to the one profile that chooses Slurm."""
    on_slurm = [one for one in surveys if one.may_use_slurm]
    if len(on_slurm) != 1:
        return surveys
    chosen = on_slurm[0].run
    combined = []
    for one in surveys[1:]:
        if one.placed_by_profile and not one.profile_names_executor and not one.may_use_slurm:
            combined.append(survey(chosen._replace(profiles=(*chosen.profiles, *one.run.profiles)), loader))
    return [*surveys, *combined]


def _with_incomplete_last(surveys: list[Survey]) -> list[Survey]:
    """A run is incomplete if a further profile gives a queue or an account where it has none."""
    complete, incomplete = [], []
    for one in surveys:
        additions = [other for other in surveys if other.may_use_slurm and _can_add(other, one)]
        if all(other.placed_by_profile <= one.placed for other in additions):
            complete.append(one)
        else:
            incomplete.append(one._replace(run=one.run._replace(lacks_profile=True)))
    return [*complete, *incomplete]


def _can_add(other: Survey, one: Survey) -> bool:
    """Two profiles that each name the executor, or each name queues, are alternatives."""
    if one.run.profiles and other.run.profiles[:-1] == one.run.profiles:
        return True
    return not other.profile_names_executor and not one.profile_names_executor and not one.placed_by_profile


def judged_surveys(surveys: list[Survey], launched: list[Survey]) -> list[Survey]:
    """Once a script shows how the pipeline is run on Slurm, only a profile that chooses Slurm itself is another way."""
    if not any(one.may_use_slurm for one in launched):
        return surveys
    used = {name for one in launched for name in one.run.profiles or (STANDARD,)}
    others = [one for one in surveys if one.profile_names_executor and used.isdisjoint(one.run.profiles or (STANDARD,))]
    return [*launched, *others]
