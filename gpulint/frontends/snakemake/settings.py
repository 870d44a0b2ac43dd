"""The options of one run of Snakemake. A profile is read as Snakemake reads it: as more of the command line."""

from __future__ import annotations

import re

from gpulint.base.tuples import NamedTuple
from gpulint.data.documents import Node
from gpulint.data.tables import table
from gpulint.frontends.snakemake.documents import Document
from gpulint.frontends.snakemake.language.values import joined, text_of, unknown_text
from gpulint.frontends.texts import substituted
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, is_known, show

_VARIABLE = re.compile(r"\$\w+|\$\{\w+\}")
_SCRIPT_ARGUMENTS = re.compile(r"\$\{?[@*0-9].*")


class Given(NamedTuple):
    """One option with its words."""

    key: Span
    words: list[Text]


class Pair(NamedTuple):
    """`name=value`."""

    name: Text
    value: Text


class Settings(dict[str, Given]):
    """Options by their long names, without dashes."""

    is_open = False  # there may be more

    def word(self, name: str) -> Text | None:
        if name in self and self[name].words:
            return self[name].words[-1]
        return None

    def words(self, name: str) -> list[Text]:
        return self[name].words if name in self else []

    def pairs(self, name: str) -> list[Pair]:
        pairs = []
        for word in self.words(name):
            equals = word.text.find("=")
            if equals > 0 and is_known(word.text[:equals]):
                pairs.append(Pair(word.slice(0, equals), word.slice(equals + 1)))
        return pairs

    def has_unknown_pairs(self, name: str) -> bool:
        names = [word.text.partition("=")[0] for word in self.words(name)]
        return any(not is_known(name) and not _SCRIPT_ARGUMENTS.fullmatch(show(name)) for name in names)

    def over(self, lower: Settings) -> Settings:
        """An option replaces the whole of the same option beneath it."""
        layered = Settings(lower | self)
        layered.is_open = self.is_open or lower.is_open
        return layered


def read_command_line(words: list[Text]) -> Settings:
    usage = table("snakemake")["command-line"]
    settings = Settings()
    taking: Given | None = None
    name = ""
    for word in words:
        if word.text == "--":
            break
        flag = word.text.partition("=")[0]
        is_template = taking is not None and " " in word.text and flag[2:] not in usage["one-value"]
        if not word.text.startswith("-") or is_template:
            if taking is None:
                settings.is_open |= _may_be_options(word)
                continue
            taking.words.append(word)
        else:
            name, attached = _split_option(word, usage["aliases"])
            earlier = []
            if name == "profile":
                earlier = settings.words(name)
            taking = settings[name] = Given(word.place, [*earlier, *attached])
            if not attached and name in usage["one-value"]:
                continue
        if name not in usage["many-values"]:
            taking = None
    return settings


def _split_option(word: Text, aliases: dict[str, str]) -> tuple[str, list[Text]]:
    """The option's long name, and the value that is written in the same word."""
    if word.text.startswith("--"):
        flag, equals, _ = word.text.partition("=")
        attached = []
        if equals:
            attached = [word.slice(len(flag) + 1)]
        return aliases.get(flag, flag[2:]), attached
    for position, letter in enumerate(word.text[1:], 2):  # `-kpj4`
        if f"-{letter}" in aliases:
            attached = []
            if word.text[position:]:
                attached = [word.slice(position)]
            return aliases[f"-{letter}"], attached
    return word.text, []


def _may_be_options(word: Text) -> bool:
    """What a script is given is taken to be targets."""
    return word.splits and not is_known(word.text[:1]) and not _SCRIPT_ARGUMENTS.fullmatch(show(word.text))


def read_profile(document: Document) -> Settings:
    aliases = table("snakemake")["command-line"]["aliases"]
    settings = Settings()
    settings.is_open = document.has_computed_keys(document.root)
    for key, node in document.entries(document.root).items():
        if node.value is None or (node.is_plain and document.value(node).data is False):
            continue
        words = [_without_variables(word) for word in _words(document, node, [])]
        settings[aliases.get(f"--{key}", key)] = Given(document.place(node.key_span), words)
    return settings


def _words(document: Document, node: Node, keys: list[Text]) -> list[Text]:
    """A mapping gives `name=value`, and one of mappings `rule:name=value`."""
    span = document.place(node.span)
    if document.has_computed_keys(node):
        return [unknown_text(span)]
    if isinstance(node.value, list) and not keys:
        return [text_of(document.value(item)) for item in node.value]
    if isinstance(node.value, dict):
        words = []
        for key, child in node.value.items():
            words += _words(document, child, [*keys, Text(key, document.place(child.key_span))])
        return words
    value = text_of(document.value(node))
    if not keys:
        return [value]
    if not node.is_plain and re.fullmatch(r"[0-9]+(\.[0-9]+)?", value.text):  # a quoted number stays text
        value = joined([Text("'", span), value, Text("'", span)], span)
    return [joined([Text.join(":", keys, span), Text("=", span), value], span)]


def _without_variables(word: Text) -> Text:
    """Snakemake fills in the environment of whoever runs it."""
    if not _VARIABLE.search(word.text):
        return word
    return substituted(word, _VARIABLE, lambda _, variable: unknown_text(variable.place))
