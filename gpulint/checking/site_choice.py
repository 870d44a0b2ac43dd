"""Which site judges a file."""

from __future__ import annotations

import os.path
from typing import TYPE_CHECKING

from gpulint.base.tuples import NamedTuple
from gpulint.checking.config import Config
from gpulint.errors import GpulintError
from gpulint.facts.comments import Stated
from gpulint.sites import loading
from gpulint.sites.recognition import recognise, seems_foreign
from gpulint.slurm.job import Job
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gpulint.sites.model import Site


class Choice(NamedTuple):
    site: Site | None
    how: str  # for the summary: `set by --site`
    is_only_usual: bool = False  # the user's or the system's, though a script may be meant for another cluster


NO_SITE = Choice(None, "")


def chosen_for_run(option: str | None, config: Config, workspace: Workspace) -> Choice | None:
    """The site that holds for every file under a config, unless a comment says otherwise."""
    if option:
        return Choice(_site(option, "", "--site: ", workspace), "set by --site")
    variable = workspace.environment.get("GPULINT_SITE")
    if variable:
        return Choice(_site(variable, "", "GPULINT_SITE: ", workspace), "set by GPULINT_SITE")
    if not config.data.get("site"):
        return None
    file = config.file_of("site")
    try:
        site = _site(config.data["site"], file.folder, "", workspace)
    except GpulintError as error:
        raise GpulintError(f"{config.where('site')}{error}") from None
    return Choice(site, f"set in {file.path}", is_only_usual=file.is_personal)


def chosen_by_comment(comment: Stated, workspace: Workspace) -> Choice:
    where = f"{comment.path}:{comment.line}: "
    return Choice(_site(comment.value, os.path.dirname(comment.path), where, workspace), "set by a comment")


def for_each_job(jobs: list[Job], chosen: Choice | None) -> list[Choice]:
    """The choice that judges each job, given the one that was made for the file, if any."""
    if chosen and not chosen.is_only_usual:
        return [_unless_sent_elsewhere(job, chosen) for job in jobs]
    recognised = _recognised_for_each(jobs)
    if chosen is None:
        return recognised
    return [_usual_or_recognised(job, chosen, own) for job, own in zip(jobs, recognised, strict=True)]


def _unless_sent_elsewhere(job: Job, chosen: Choice) -> Choice:
    if chosen.site and not job.goes_to(chosen.site):
        return Choice(None, "--clusters names another cluster")
    return chosen


def _usual_or_recognised(job: Job, usual: Choice, recognised: Choice) -> Choice:
    if recognised.site is None or (usual.site and recognised.site.name in usual.site.lineage):
        return _unless_sent_elsewhere(job, usual)
    return recognised


def _recognised_for_each(jobs: list[Job]) -> list[Choice]:
    """One site that the jobs name judges all that may be its own. Where they name several, each judges its own."""
    choices = [_recognised_for(job) for job in jobs]
    named = [choice for choice in choices if choice.site]
    if len({choice.site for choice in named}) != 1:
        return choices
    return [_own_or_neighbours(job, own, named[0]) for job, own in zip(jobs, choices, strict=True)]


def _own_or_neighbours(job: Job, own: Choice, neighbours: Choice) -> Choice:
    if own.site is None and neighbours.site and seems_foreign(job.names_by_kind(), neighbours.site):
        return NO_SITE
    return neighbours


def _recognised_for(job: Job) -> Choice:
    found = recognise(job.names_by_kind())
    if found is None:
        return NO_SITE
    site, name = found
    return Choice(site, f"recognised from {name}")


def _site(reference: str, folder: str, where: str, workspace: Workspace) -> Site | None:
    return workspace.keep(("site", reference, folder), lambda: loading.load_site(reference, workspace, folder, where))
