"""Matches a command line against the options that a table lists, such as `--cuda` or `-nb gpu`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from gpulint.base.tuples import NamedTuple
from gpulint.text.symbolic import Text, as_symbol, is_known, show

_TRUE = "(?i)true|t|yes|y|1"


class Option(NamedTuple):
    words: Text  # the option, and its value if that is attached
    value: Text | None  # what is attached, or else the next word
    is_attached: bool


class Arguments:
    """`values` are the options known to take a value, and `operand_count` the plain words that the program needs."""

    def __init__(self, words: Sequence[Text], values: Sequence[str] = (), operand_count: int = 0) -> None:
        self.options: dict[str, Option] = {}  # the last of each
        self.operands: list[Text] = []  # with the values of options that are not in `values`
        self.is_open = False  # an unknown word may hold more options
        for position, word in enumerate(words):
            is_value = position > 0 and words[position - 1].text in values
            if word.text.startswith(("-", "+")):
                self._take_option(word, words[position + 1 : position + 2])
                continue
            is_expected = is_value or len(self.operands) < operand_count
            self.is_open |= _may_hold_options(word, is_expected)
            if not is_value:
                self.operands.append(word)

    def find(self, listed: Iterable[str]) -> Text | None:
        """The words that certainly give one of these: an option, and perhaps a pattern for its value."""
        for entry in listed:
            name, _, pattern = entry.partition(" ")
            option = self.options.get(name)
            if option is None:
                continue
            if not pattern and not option.is_attached:
                return option.words
            if option.value and re.fullmatch(pattern or _TRUE, option.value.text):
                return self.written(name)
        return None

    def may_have(self, listed: Iterable[str]) -> bool:
        for entry in listed:
            name, _, pattern = entry.partition(" ")
            option = self.options.get(name)
            if self.is_open or self.find([entry]):
                return True
            if option and option.value and (pattern or option.is_attached) and not is_known(option.value.text):
                return True
        return False

    def value(self, *names: str) -> Text | None:
        for name in names:
            if name in self.options:
                return self.options[name].value
        return None

    def written(self, name: str) -> Text:
        """The option with its value."""
        option = self.options[name]
        if option.is_attached or option.value is None:
            return option.words
        return Text.join(" ", [option.words, option.value], option.words.place)

    def _take_option(self, word: Text, following: Sequence[Text]) -> None:
        name, equals, _ = word.text.partition("=")
        self.is_open |= not is_known(name)
        if equals:
            self.options[name] = Option(word, word.slice(len(name) + 1), is_attached=True)
        else:
            self.options[name] = Option(word, next(iter(following), None), is_attached=False)


def _may_hold_options(word: Text, is_expected: bool) -> bool:
    """An unknown in the place of a file or a value is taken for that, unless it is a list such as `$@`."""
    if as_symbol(word.text[:1]) is None or "/" in word.text:
        return False
    is_named_like_options = re.search(r"(?i)[@*]|flag|opt|args|extra|gpu|cuda", show(word.text)) is not None
    if is_expected:
        return word.splits and is_named_like_options
    return word.splits or is_named_like_options
