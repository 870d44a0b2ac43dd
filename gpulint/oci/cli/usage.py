"""What one `oci` command line says, and what the CLI would refuse or drop in it."""

from __future__ import annotations

from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.oci.cli import json_options
from gpulint.oci.cli.documents import Documents
from gpulint.oci.cli.table import cli_table, is_covered
from gpulint.shell.commands import Command
from gpulint.text.symbolic import Text

_ONLY_DESCRIBES = frozenset(
    ("--help", "--generate-full-command-json-input", "--generate-param-json-input", "--version")
)


class Member(NamedTuple):
    """Where a key of a JSON object and its value are written."""

    key: Text
    value: Text


class Usage:
    def __init__(self, command: Command, documents: Documents) -> None:
        self.command = command
        self.documents = documents
        self.names: list[Text] = []  # service, group and verb
        self.options: dict[str, Text] = {}  # a flag has its own word
        self.from_json: set[str] = set()  # the options that --from-json gave
        self.problems: list[Problem] = []
        self.is_open = False  # more options may be given where gpulint cannot see
        self.has_unseen_globals = False  # an unknown word before the verb, where only global options can stand

    @property
    def path(self) -> str:
        return " ".join(name.text for name in self.names[:3])

    @property
    def is_covered(self) -> bool:
        return is_covered(self.path)

    @property
    def only_describes(self) -> bool:
        """It prints help or a template, and sends nothing."""
        return bool(self.options.keys() & _ONLY_DESCRIBES)

    def content(self, option: str) -> Text | None:
        """A JSON option's text, wherever it is kept."""
        if option not in self.options:
            return None
        return self.documents.content(self.options[option], self.command)

    def document(self, option: str) -> dict[str, Any] | None:
        """A JSON option's object, with its keys in kebab case."""
        content = self.content(option)
        if content is None:
            return None
        value = json_options.parse(content.text)
        if not isinstance(value, dict):
            return None
        return {json_options.kebab(key): item for key, item in value.items()}

    def member(self, option: str, key: str) -> Member:
        """For a key of `document`."""
        content = self.content(option)
        assert content
        name, value = json_options.locate(content, key)
        # A finding sits in the checked script, so a place in a file is reached by way of the option.
        via = None
        if content is not self.options[option]:
            via = self.options[option].place
        return Member(Text(name.text, name.place._replace(via=via)), Text(value.text, value.place._replace(via=via)))

    def note(self, kind: str, text: Text, **details: Any) -> None:
        self.problems.append(Problem(kind=kind, span=text.place, version=cli_table()["version"], **details))
