"""The JSON that an option holds, inline or in a file, perhaps with unknown shell values in it."""

from __future__ import annotations

import json
import re
from typing import Any

from gpulint.shell.commands import Command
from gpulint.shell.files import Files, resolve
from gpulint.shell.text import Text, is_known
from gpulint.source import FIRST_SYMBOL

_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*+"|([{FIRST_SYMBOL}-\U0010ffff]+)')


def kebab(key: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", str(key)).lower()


def camel(key: str) -> str:
    return re.sub(r"-(.)", lambda match: match[1].upper(), key)


def content(text: Text, command: Command, files: Files) -> str | None:
    if not text.text.lower().startswith("file://"):
        return text.text
    path = resolve(command.folder, text.text[len("file://") :])
    origin = command.variables.written_at(command.time, path) or files.read(path, 2**20)
    return origin.text if origin else None


def read(text: Text, command: Command, files: Files) -> Any:
    found = content(text, command, files)
    return None if found is None else parse(found)


def parse(text: str) -> Any:
    """None if it is neither JSON nor a Python literal, which the CLI also takes."""
    if not is_known(text):  # a bare unknown becomes a string, and so keeps its identity
        text = _TOKEN.sub(lambda match: f'"{match[1]}"' if match[1] else match[0], text)
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        import ast
        import warnings

        try:
            with warnings.catch_warnings(action="ignore"):
                return json.loads(json.dumps(ast.literal_eval(text.strip()))) if len(text) < 2**16 else None
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
