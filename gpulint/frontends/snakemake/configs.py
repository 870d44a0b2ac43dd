"""The `config` of a workflow: its config files, with those of the command line on top."""

from __future__ import annotations

import re

from gpulint.errors import GpulintError
from gpulint.frontends.snakemake.documents import Document
from gpulint.frontends.snakemake.language import changes
from gpulint.frontends.snakemake.language.values import Table, Value, unknown, wrap
from gpulint.frontends.snakemake.project import Project
from gpulint.frontends.snakemake.runs import Run
from gpulint.text.source import Source
from gpulint.text.symbolic import Text, is_known


class Configs:
    def __init__(self, run: Run, project: Project) -> None:
        self.run = run
        self.project = project
        self.sources: list[Source] = []
        self.errors: list[str] = []

    def load(self, name: Value) -> Value:
        """A file that cannot be read may hold anything."""
        source = None
        if name.string:
            source = self._find(name.string)
        if source is not None:
            self.sources.append(source)
            try:
                document = Document(source)
                content = document.value(document.root)
                if isinstance(content.data, Table):
                    return content
            except GpulintError as error:
                self.errors.append(str(error))
        return unknown(name.span)

    def apply_command_line(self, config: Value) -> None:
        settings = self.run.settings
        for name in settings.words("configfile"):
            changes.merge(config, self.load(Value(name, name.place)), None)
        for pair in settings.pairs("config"):
            changes.store(config, pair.name.text, _typed(pair.value), None)

    def _find(self, name: str) -> Source | None:
        """It is relative to where Snakemake is started, which is not always known."""
        folders = [self.run.folder]
        if self.run.snakefile:
            folders += self.project.folders_upward(self.project.folder_of(self.run.snakefile))
        return self.project.read_first(self.project.path(folder, name) for folder in folders)


def _typed(text: Text) -> Value:
    if re.fullmatch(r"-?[0-9]{1,18}", text.text):
        return wrap(int(text.text), text.place)
    if re.fullmatch(r"-?[0-9]*\.[0-9]+", text.text):
        return wrap(float(text.text), text.place)
    if text.text in ("True", "true", "False", "false"):
        return wrap(text.text.lower() == "true", text.place)
    if text.text[:1] in ("{", "[", "'", '"', "") or not is_known(text.text):
        return unknown(text.place)
    return Value(text, text.place)
