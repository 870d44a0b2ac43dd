"""Reads one `oci` command line as the CLI does, and notes what it would refuse or drop."""

from __future__ import annotations

import functools
import json
import os.path
import re
from typing import Any

from gpulint.oci import documents
from gpulint.problems import PLACEHOLDER, Problem
from gpulint.shell.commands import Command
from gpulint.shell.files import Files, resolve
from gpulint.shell.text import Text, is_known, show
from gpulint.spelling import nearest
from gpulint.tables import RULES_FOLDER

_ONLY_DESCRIBES = frozenset(
    ("--help", "--generate-full-command-json-input", "--generate-param-json-input", "--version")
)


@functools.cache
def cli_table() -> dict[str, Any]:
    with open(os.path.join(RULES_FOLDER, "tables", "oci-cli.json"), encoding="utf-8") as file:
        table: dict[str, Any] = json.load(file)
    return table


@functools.cache
def _options_of(path: str) -> dict[str, tuple[str, dict[str, Any]]]:
    """Every spelling, with the option's main name and its entry."""
    entries = cli_table()["global"] | cli_table()["commands"].get(path, {}).get("options", {})
    return {spelling: (name, entry) for name, entry in entries.items() for spelling in entry["names"]}


class Usage:
    def __init__(self, command: Command, files: Files) -> None:
        self.command = command
        self.files = files
        self.names: list[Text] = []
        self.options: dict[str, Text] = {}  # a flag has its own word
        self.problems: list[Problem] = []
        self.is_open = False  # more options may be given where gpulint cannot see
        self._read_words()
        self.spec: dict[str, Any] | None = cli_table()["commands"].get(self.path)
        self.runs = not self.options.keys() & _ONLY_DESCRIBES
        has_aliases = self._read_defaults()
        if self.runs and not has_aliases:
            self._check_names()
        if self.spec and self.runs:
            self._read_json_input(self.spec["options"])
            self._check_values()
            self._check_required(self.spec["options"])
        if has_aliases or not self.runs:
            self.problems = [problem for problem in self.problems if problem.kind == "placeholder"]

    @property
    def path(self) -> str:
        return " ".join(name.text for name in self.names[:3])

    def document(self, option: str) -> dict[str, Any] | None:
        """A JSON option's object, with its keys in kebab case."""
        value = documents.read(self.options[option], self.command, self.files) if option in self.options else None
        return {documents.kebab(key): item for key, item in value.items()} if isinstance(value, dict) else None

    def _note(self, kind: str, text: Text, **details: Any) -> None:
        self.problems.append(Problem(kind=kind, span=text.place, version=cli_table()["version"], **details))

    def _read_words(self) -> None:
        words = iter(self.command.words[1:])
        for word in words:
            flag, equals, _ = word.text.partition("=")
            is_covered = self.path in cli_table()["commands"]
            if not is_known(flag if flag.startswith("-") else flag[:1]) or (is_covered and PLACEHOLDER.search(flag)):
                self.is_open = True
                self.names += [] if is_covered or word.splits else [word]
            elif not flag.startswith("-"):
                if is_covered and not self.is_open:
                    self._note("oci-extra-argument", word, value=show(word.text))
                    self.is_open = True
                self.names += [] if is_covered else [word]
            else:
                spellings = _options_of(self.path)
                if flag not in spellings and flag[:2] in spellings and flag[1] != "-":  # `-cVALUE`
                    self.options[spellings[flag[:2]][0]] = word.slice(2)
                    continue
                name, entry = spellings.get(flag) or (flag, {})
                if not entry and is_covered:
                    meant = nearest(flag, spellings, 0.7)
                    self._note(
                        "oci-unknown-option",
                        word.slice(0, len(flag)),
                        option=flag,
                        suggestion=meant,
                        target=word.slice(0, len(flag)).place,
                    )
                value = (
                    word.slice(len(flag) + 1) if equals else word if entry.get("type") == "flag" else next(words, None)
                )
                self.is_open = (
                    self.is_open
                    or not entry
                    or (value is not None and value.text.startswith("--") and value is not word)
                )
                if value is not None:
                    self.options[name] = value
                elif entry:
                    self._note("oci-missing-value", word, option=flag)
                    self.is_open = True

    def _check_names(self) -> None:
        groups = cli_table()["groups"].get(self.names[0].text) if self.names else None
        if groups is None or len(self.names) < 2 or not is_known(self.path) or PLACEHOLDER.search(self.path):
            return
        group = self.names[1].text
        is_covered = any(path.startswith(f"{self.names[0].text} {group} ") for path in cli_table()["commands"])
        if group not in groups:
            self._note(
                "oci-unknown-command",
                self.names[1],
                value=group,
                detail=self.names[0].text,
                suggestion=nearest(group, groups),
            )
        elif is_covered and self.names[2:] and (verb := self.names[2].text) not in groups[group]:
            detail = f"{self.names[0].text} {group}"
            self._note(
                "oci-unknown-command", self.names[2], value=verb, detail=detail, suggestion=nearest(verb, groups[group])
            )

    def _read_defaults(self) -> bool:
        """Take options from an rc file that the script names. True if it may also define aliases."""
        named = self.options.get("--cli-rc-file") or self.command.variable("OCI_CLI_RC_FILE")
        source = named and self.files.read(resolve(self.command.folder, named.text), 2**18)
        if source is None:
            is_unseen = named is not None or "oci_cli_rc" in self.files.script.text
            self.is_open = self.is_open or is_unseen
            return named is not None
        profile = self.options["--profile"].text if "--profile" in self.options else "DEFAULT"
        self.is_open = self.is_open or not is_known(profile) or "OCI_CLI_SETTINGS" in source.text
        scope, section, defaults = self.path.replace(" ", ".") + ".", "", {}
        for match in re.finditer(r"(?m)^\[(.*)\]|^(?:([\w.-]+)\.)?([\w-]+)[ \t]*[=:][ \t]*(\S.*?)[ \t]*$", source.text):
            section = match[1] or section
            if match[3] and section in ("DEFAULT", profile) and (not match[2] or scope.startswith(match[2] + ".")):
                defaults[f"--{match[3]}", (section != "DEFAULT", len(match[2] or ""))] = Text(
                    match[4], source.locate(*match.span(4))
                )
        self.defaults = {name: text for (name, _), text in sorted(defaults.items(), key=lambda item: item[0][1])}
        return "_ALIASES" in source.text

    defaults: dict[str, Text] = {}  # noqa: RUF012

    def _read_json_input(self, entries: dict[str, Any]) -> None:
        text = self.options.get("--from-json")
        given = self.document("--from-json")
        self.is_open = self.is_open or (text is not None and given is None)
        for key, value in (given or {}).items():
            assert text is not None
            if f"--{key}" in _options_of(self.path):
                written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
                self.options.setdefault(_options_of(self.path)[f"--{key}"][0], Text(written, text.place))
            elif is_known(key):
                meant = nearest(f"--{key}", entries, 0.7)
                self._note(
                    "oci-dropped-key",
                    text,
                    option="--from-json",
                    value=key,
                    suggestion=meant and documents.camel(meant[2:]),
                )
                self.is_open = self.is_open or meant is not None
        self.options = {name: text for name, text in self.defaults.items() if name in entries} | self.options

    def _check_values(self) -> None:
        for name, text in self.options.items():
            entry = _options_of(self.path).get(name, (name, {}))[1]
            kind, value = entry.get("type"), text.text
            is_document = kind == "json" or name in ("--from-json", "--query")
            if (
                match := PLACEHOLDER.search(value)
                if not is_document or (PLACEHOLDER.match(value) and value != "{}")
                else None
            ):
                self._note("placeholder", text.slice(*match.span()), value=show(match[0]))
            elif "keys" in entry and (given := self.document(name)) is not None:
                for key in given.keys() - map(documents.kebab, entry["keys"]):
                    if is_known(key):
                        self._note(
                            "oci-forwarded-key",
                            text,
                            option=name,
                            value=documents.camel(key),
                            suggestion=nearest(documents.camel(key), entry["keys"]),
                        )
            elif (
                not value
                or not is_known(value)
                or value.startswith("--")
                or (PLACEHOLDER.search(value) and "{" not in value)
            ):
                continue
            elif kind == "int" and not re.fullmatch(r"\s*[+-]?\d+(_\d+)*\s*", value):
                self._note("oci-invalid-value", text, option=name, value=value, detail="a whole number")
            elif "choices" in entry and value.lower() not in (choice.lower() for choice in entry["choices"]):
                self._note(
                    "oci-invalid-value", text, option=name, value=value, detail="one of " + ", ".join(entry["choices"])
                )
            elif (
                is_document
                and name != "--query"
                and not value.lower().startswith("file://")
                and documents.parse(value) is None
            ):
                self._note("oci-invalid-value", text, option=name, value=value[:60], detail="JSON, or file://PATH")
        if self.options.keys() >= {"--all", "--limit"}:
            self._note(
                "oci-invalid-value",
                self.options["--limit"],
                option="--limit",
                value=show(self.options["--limit"].text),
                detail="no value together with --all",
            )

    def _check_required(self, entries: dict[str, Any]) -> None:
        missing = [name for name, entry in entries.items() if entry.get("required") and name not in self.options]
        if missing and not self.is_open:
            self._note("oci-missing-option", self.names[2], option=", ".join(missing))
