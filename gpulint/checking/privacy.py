"""Keeps the text of files outside the project out of error messages, which may end in a public log."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from gpulint.checking.config import personal_folders
from gpulint.checking.options import Options
from gpulint.data.tables import RULES_FOLDER
from gpulint.errors import GpulintError
from gpulint.workspace.projects import boundary_of, is_inside
from gpulint.workspace.workspace import Workspace

_WITHHELD = "not valid. It is outside the project, so its text is not shown: name it on the command line to see why"


@contextlib.contextmanager
def outside_files_unquoted(path: str, options: Options, workspace: Workspace) -> Iterator[None]:
    """A project's config or comment may name any file as its site, rules or baseline."""
    with workspace.noting() as looked_at:
        try:
            yield
        except GpulintError as error:
            suspects = [name for name, stamp in looked_at.items() if stamp and stamp.kind == "file" and name != path]
            raise GpulintError(_unquoted(str(error), suspects, path, options, workspace)) from None


def _unquoted(message: str, suspects: list[str], path: str, options: Options, workspace: Workspace) -> str:
    boundary = boundary_of(path, workspace)
    if boundary is None:
        return message
    allowed = [boundary, RULES_FOLDER, *personal_folders(workspace), *_named_by_user(options, workspace)]
    for suspect in suspects:
        mention = re.search(rf"(?<!\S){re.escape(suspect)}(:\d+)?: ", message)
        if mention and not any(is_inside(suspect, folder, workspace) for folder in allowed):
            return message[: mention.end()] + _WITHHELD
    return message


def _named_by_user(options: Options, workspace: Workspace) -> list[str]:
    names = [options.site, options.config, options.baseline, workspace.environment.get("GPULINT_SITE"), *options.rules]
    return [name for name in names if name]
