"""Reads a Terraform file as part of every root module that it belongs to.

A file gets the calls that it takes part in. Their findings sit where the value is written, whichever file is checked.
When a run goes through all the files of a root, the first gets every call, so that the root is worked out only once.
"""

from __future__ import annotations

import os.path

from gpulint.base.values import known
from gpulint.frontends.interface import Reading
from gpulint.frontends.terraform import syntax
from gpulint.frontends.terraform.applying import Apply
from gpulint.frontends.terraform.folders import Folders
from gpulint.frontends.terraform.modules import Configuration
from gpulint.frontends.terraform.nodes import Document
from gpulint.frontends.terraform.survey import Survey
from gpulint.oci.calls import Call
from gpulint.text.source import Source, Span
from gpulint.workspace.named_files import Files


def read_in_roots(files: Files, survey: Survey) -> Reading:
    reading = Reading()
    checked = syntax.parse(files.script)
    if checked.error:
        reading.errors.append(checked.error)
        return reading
    path = os.path.abspath(files.script.path)
    folders = Folders(checked, files.workspace)
    for root in _roots(os.path.dirname(path), survey, folders):
        if not _may_take_part(checked, root, files):
            continue
        applied = _Root(root, folders, files)
        paths = applied.all_paths()
        if not _are_walked(paths, files):
            reading.extend(applied.share_of(path))
            continue
        reading.extend(applied.whole)
        reading.covered += _only_in(root, paths - {path}, survey, folders)
    _add_other_files(reading, folders)
    return reading


class _Root:
    """What applying one root module does, and which files take part in each thing."""

    def __init__(self, root: str, folders: Folders, files: Files) -> None:
        configuration = Configuration(root, folders)
        self._apply = Apply(configuration, files)
        self._apply.run()
        self.whole = self._apply.reading
        value_files = [document for document in configuration.root.folder.loaded_values if document]
        self._value_paths = {os.path.abspath(document.source.path) for document in value_files}

    def share_of(self, path: str) -> Reading:
        whole, share = self.whole, Reading()
        share.calls = [call for call in whole.calls if path in self._paths_of(call)]
        own_calls = set(share.calls)
        share.problems = [item for item in whole.problems if item.owner in own_calls or path in _paths([item.span])]
        share.exceeded = whole.exceeded
        return share

    def all_paths(self) -> set[str]:
        paths = _paths([problem.span for problem in self.whole.problems])
        for call in self.whole.calls:
            paths |= self._paths_of(call)
        return paths

    def _paths_of(self, call: Call) -> set[str]:
        spans = [*self._apply.headers[call], *call.places.values()]
        target = known(call.target)
        if target:
            spans.append(target.span)
        return _paths(spans) | self._value_paths


def _paths(spans: list[Span]) -> set[str]:
    paths = set()
    for span in spans:
        paths |= {os.path.abspath(place.source.path) for place in span.places()}
    return paths


def _are_walked(paths: set[str], files: Files) -> bool:
    tops = tuple(os.path.join(os.path.abspath(folder), "") for folder in files.workspace.walked_folders)
    return bool(tops) and all(path.startswith(tops) for path in paths)


def _only_in(root: str, paths: set[str], survey: Survey, folders: Folders) -> list[Source]:
    """The files that belong to no other root."""
    own = {folder for folder in set(map(os.path.dirname, paths)) if _roots(folder, survey, folders) == [root]}
    documents = folders.documents
    return [documents[path].source for path in paths if path in documents and os.path.dirname(path) in own]


def _may_take_part(checked: Document, root: str, files: Files) -> bool:
    """Kept, so that a root of a hundred files is not evaluated for each of them."""
    workspace, source = files.workspace, checked.source

    def find_paths() -> set[str]:
        workspace.stamp(source.path)
        return _Root(root, Folders(checked, workspace), files).all_paths()

    saved = workspace.read(source.path)
    if saved is None or saved.text != source.text:
        return True
    return os.path.abspath(source.path) in workspace.keep(("terraform parts", root), find_paths)


def _roots(folder: str, survey: Survey, folders: Folders) -> list[str]:
    """The modules that lead to this one, and that no other calls. It is its own root if there are none."""
    family = [folder]
    roots = []
    for member in family:
        callers = [caller for caller in survey.possible_callers(member) if member in folders.folder(caller).called]
        family += [caller for caller in callers if caller not in family]
        if not callers:
            roots.append(member)
    return roots or [folder]


def _add_other_files(reading: Reading, folders: Folders) -> None:
    """Their ignore comments count too. One that does not parse may hold what was missing, so it is named."""
    reading.comments += folders.checked.comments
    if not reading.calls and not reading.problems:
        return
    for document in folders.documents.values():
        if document is not folders.checked:
            reading.companions.append(document.source)
            reading.comments += document.comments
        if document.error:
            reading.errors.append(document.error)
