"""Reads a claimed file into facts, once for each site that judges it."""

from __future__ import annotations

import re
import shlex
from typing import TYPE_CHECKING

from gpulint.base.tuples import NamedTuple
from gpulint.checking import site_choice
from gpulint.checking.config import Config
from gpulint.checking.discovery import Claimed
from gpulint.checking.options import Options
from gpulint.checking.site_choice import NO_SITE, Choice
from gpulint.checking.user_tables import tables_with
from gpulint.data.tables import Tables
from gpulint.errors import GpulintError
from gpulint.facts.comments import Ignore, Stated, read_comments
from gpulint.frontends import registry
from gpulint.frontends.interface import Context, Reading
from gpulint.script import Script
from gpulint.sites.recognition import likely_site
from gpulint.slurm.building import Cluster
from gpulint.slurm.merging import outside_text
from gpulint.slurm.options.table import Releases
from gpulint.text.source import Source
from gpulint.workspace.named_files import Files
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gpulint.sites.model import Site

_GUESSED_LENGTH = 2**16  # of a file, searched for a site's names. A wrong guess costs only a second reading


class View(NamedTuple):
    """A file as one site sees it."""

    script: Script
    choice: Choice
    ignores: list[Ignore]
    covered: list[Source]  # this and the next are the Reading's
    counts_as_checked: bool
    sought_submitters: bool


class Reader:
    """Reads the files under one config."""

    def __init__(self, options: Options, config: Config, workspace: Workspace) -> None:
        if options.slurm_version and not re.fullmatch(r"\d\d\.\d\d(\.\S+)?", options.slurm_version):
            raise GpulintError(f"--slurm-version must be a release such as 24.05, not `{options.slurm_version}`")
        self.options = options
        self.config = config
        self.workspace = workspace
        self.choice = site_choice.chosen_for_run(options.site, config, workspace)

    def views(self, claimed: Claimed, *, seeks_submitters: bool = False) -> list[View]:
        """Only a reading shows the comments and names that choose the site, so the first is made on a guess."""
        file = _File(self, claimed, seeks_submitters)
        guess = self.choice.site if self.choice else likely_site(_text_to_guess_from(claimed))
        stated = read_comments(file.read(guess).comments).settings
        file.stated_arguments = stated.get("sbatch-args")
        chosen = self._chosen(stated.get("site"), is_submitted=claimed.command_line is not None)
        jobs = file.read(chosen.site if chosen else guess).jobs
        choices = site_choice.for_each_job(jobs, chosen)
        by_site = {choice.site: choice for choice in reversed(choices)}
        if not by_site:
            return [file.view(chosen or NO_SITE)]
        views = [file.view(choice) for choice in by_site.values()]
        if len(views) > 1:
            for view in views:
                _keep_own_jobs(view.script, chosen)
        return views

    def _chosen(self, comment: Stated | None, *, is_submitted: bool) -> Choice | None:
        if comment and not self.options.site:
            return site_choice.chosen_by_comment(comment, self.workspace)
        if self.choice and is_submitted:  # the job goes to this cluster, whichever it was written for
            return self.choice._replace(is_only_usual=False)
        return self.choice

    def tables(self, site: Site | None) -> Tables:
        of_site = site.data.get("tables", ()) if site else ()
        return tables_with([*of_site, *self.config.paths("tables")], self.workspace)

    def cluster(self, site: Site | None) -> Cluster:
        version = self.options.slurm_version or self.config.data.get("slurm-version")
        if site and not version:
            version = site.data.get("slurm-version")
        return Cluster(site, Releases.of(version), self.workspace.environment)

    def sbatch_words(self, comment: Stated | None) -> list[str]:
        """The config's, then the comment's, then the option's: a later one wins."""
        words = []
        if "sbatch-args" in self.config.data:
            words += _split(self.config.data["sbatch-args"], self.config.file_of("sbatch-args").path)
        if comment:
            words += _split(comment.value, f"{comment.path}:{comment.line}")
        return words + _split(self.options.sbatch_args, "--sbatch-args")


class _File:
    """One file's readings, each made once."""

    def __init__(self, reader: Reader, claimed: Claimed, seeks_submitters: bool) -> None:
        self.seeks_submitters = seeks_submitters
        self.reader = reader
        self.claimed = claimed
        self.files = Files(claimed.source, reader.workspace)
        self.stated_arguments: Stated | None = None
        self._readings: dict[tuple[Site | None, Stated | None], Reading] = {}

    def read(self, site: Site | None) -> Reading:
        key = (site, self.stated_arguments)
        if key not in self._readings:
            context = self._context(self.reader.cluster(site))
            with self.reader.tables(site).in_use():
                self._readings[key] = registry.read(self.claimed.front_ends, self.claimed.source, context)
        return self._readings[key]

    def _context(self, cluster: Cluster) -> Context:
        line = self.claimed.command_line
        if line:  # what a comment or config says of the submission gives way to the submission itself
            return Context(self.files, cluster, line.options, line.submission)
        words = [outside_text("sbatch-args", word) for word in self.reader.sbatch_words(self.stated_arguments)]
        return Context(self.files, cluster, words, seeks_submitters=self.seeks_submitters)

    def view(self, choice: Choice) -> View:
        reading = self.read(choice.site)
        comments = read_comments(reading.comments)
        line = self.claimed.command_line
        script = Script(
            site=choice.site,
            jobs=reading.jobs,
            steps=reading.steps,
            calls=reading.calls,
            commands=reading.commands,
            problems=reading.problems + comments.problems,
            ignores=[],
            source=self.claimed.source,
            companions=[*reading.companions, line.source] if line else reading.companions,
            files=self.files,
            exceeded=list(dict.fromkeys(reading.exceeded)),
            errors=list(dict.fromkeys(reading.errors)),
        )
        return View(script, choice, comments.ignores, reading.covered, reading.counts_as_checked, self.seeks_submitters)


def _text_to_guess_from(claimed: Claimed) -> str:
    start = claimed.source.text[:_GUESSED_LENGTH]
    if claimed.command_line:
        return claimed.command_line.source.text + start
    return start


def _keep_own_jobs(script: Script, chosen: Choice | None) -> None:
    choices = site_choice.for_each_job(script.jobs, chosen)
    script.keep_jobs([job for job, choice in zip(script.jobs, choices, strict=True) if choice.site is script.site])


def _split(arguments: str | None, where: str) -> list[str]:
    if not arguments:
        return []
    try:
        words = shlex.split(arguments)
        if len(words) == 1 and arguments[0] in "\"'":  # all of them in one pair of quotes
            return shlex.split(words[0])
    except ValueError as error:
        raise GpulintError(f"{where}: cannot split the sbatch arguments: {error}") from None
    return words
