"""Reads a list of arguments as Slurm's commands do."""

from __future__ import annotations

import re

from gpulint.base.lazy_regex import regex
from gpulint.slurm.options import mistakes
from gpulint.slurm.options.arguments import LOOKALIKE_DASHES, Arguments, Cursor
from gpulint.slurm.options.setting import Setting, make_setting
from gpulint.slurm.options.table import Option, OptionTable
from gpulint.text.symbolic import Text, as_symbol, is_known, show

_LEFT_TO_FILL_IN = regex(r"(\.\.\.|…)$|^[\[<{].*[\]>}]$")  # `srun -A x ...` and `srun [options]`
_SCRIPT_OR_WRAP = regex(r"\.(sh|sbatch|slurm|job|sl)$|^--wrap")


def read_arguments(words: list[Text], table: OptionTable, origin: str, lines: list[int] | None = None) -> Arguments:
    """`lines` gives each word's line in a header, where every word must be an option or a value."""
    return _Reader(words, table, origin, lines).read()


class _Reader(Cursor):
    def __init__(self, words: list[Text], table: OptionTable, origin: str, lines: list[int] | None) -> None:
        super().__init__(words, table, lines)
        self.origin = origin

    def read(self) -> Arguments:
        while not self.is_at_end:
            self.line = self.lines[self.position]
            word = self.take()
            if word.text == "--" and not self.in_header:
                break
            if not self._read_word(word):
                self.put_back()
                break
        self.result.rest = self.words[self.position :]
        if not self.in_header and any(_LEFT_TO_FILL_IN.search(word.text) for word in self.words[: self.position + 1]):
            self.result.is_open = True
        return self.result

    def _read_word(self, word: Text) -> bool:
        """False if the word is the script or the command, which ends the options."""
        text = word.text
        if text == "--":
            if not self.is_at_end:
                mistakes.stray(self, self.take())
        elif not is_known(_flag_of(text)):
            return self._read_unknown(word)
        elif text.startswith("--"):
            self._read_long(word)
        elif text.startswith("-") and len(text) > 1:
            self._read_short(word)
        elif self.in_header:
            mistakes.stray(self, word)
        else:
            return self._read_plain(word)
        return True

    def _read_unknown(self, word: Text) -> bool:
        """Whether a word that is not known stands among the options, rather than being the script or the command."""
        if self.in_header or word.text.startswith("-"):
            self.result.is_open = True
            return True
        if not (as_symbol(word.text) and word.splits):
            return False
        self.result.is_open = True
        following = [other.text for other in self.words[self.position :]]
        if self.table.command == "sbatch":
            return not following or any(_SCRIPT_OR_WRAP.search(text) for text in following)
        return bool(following) and not following[0].startswith("-") and is_known(following[0])

    def _read_plain(self, word: Text) -> bool:
        """Whether a word with no dash on a command line is a mistake, rather than the script or the command."""
        if self._is_cut_off(word):
            mistakes.stray(self, word)
            self.give_up()
        elif not word.text.isascii() and word.text.startswith(tuple(LOOKALIKE_DASHES)):
            mistakes.lookalike_dash(self, word)
        elif word.text == "=" and self.result.settings:
            self.give_up()
        else:
            return False
        return True

    def _is_cut_off(self, word: Text) -> bool:
        """Whether a word where the script or command should be is plainly part of the option before it."""
        last = self.last_setting
        if last is None or self.is_at_end:
            return False
        if last.text is None:
            is_number = last.option.argument == "optional" and word.text.isdigit() and self.table.command != "sbatch"
            return is_number or (last.name == "exclusive" and word.text in ("user", "mcs"))
        is_file = last.option.type != "memory" and re.search("[./]", word.text)
        return self.table.command == "sbatch" and not is_file and mistakes.continues_value(last, word)

    def _read_long(self, word: Text) -> None:
        name, equals, _ = word.text[2:].partition("=")
        options = self.table.lookup(name)
        if len(options) != 1:
            mistakes.unknown_name(self, word, name, options)
            return
        [option] = options
        if not equals:
            self._set(option, word, None)
            return
        value = word.slice(len(f"--{name}="))
        if option.argument == "none":
            self.note("unwanted-value", word.place, option=f"--{option.name}", value=show(value.text))
        else:
            self._set(option, word, value)

    def _read_short(self, word: Text) -> None:
        """Letters that take no value, up to one that takes the rest of the word."""
        for end, letter in enumerate(word.text[1:], 2):
            option = self.table.short.get(letter)
            if option is None:
                self._read_unknown_letter(word, letter)
                return
            if option.argument != "none":
                self._read_short_value(option, word, end)
                return
            self._set(option, word, None)

    def _read_unknown_letter(self, word: Text, letter: str) -> None:
        name = word.text[1:].partition("=")[0]
        if not is_known(letter):
            self.result.is_open = True
        elif len(name) > 2:
            mistakes.unknown_name(self, word, name, [])
        else:
            mistakes.unknown_letter(self, word, letter)

    def _read_short_value(self, option: Option, word: Text, start: int) -> None:
        name, equals, _ = word.text[1:].partition("=")
        value = None
        if start < len(word.text):
            value = word.slice(start)
        if len(name) > 2 and name in self.table.long:  # a long option with one dash
            self._add(option, word, value)
            needs_value = self.table.long[name].argument == "required" and not equals
            mistakes.misread(self, word, "-" + word.text, needs_value=needs_value)
            self.mean(name)
            return
        self._set(option, word, value)
        if value and value.text.startswith("="):
            mistakes.misread(self, word, f"{word.text[:start]} {value.text[1:]}")

    def _add(self, option: Option, word: Text, value: Text | None) -> Setting | None:
        """Add a setting. One that needs a value and has none attached takes the next word."""
        if value is None and option.argument == "required":
            if self.is_at_end:
                self.note("missing-value", word.place, option=f"--{option.name}")
                self.result.meant.add(option.name)
                return None
            value = self.take()
        setting = make_setting(self.table, option, word, value, self.origin)
        self.result.settings.append(setting)
        return setting

    def _set(self, option: Option, word: Text, attached: Text | None) -> None:
        """Add a setting, and see whether it got the value that was meant for it."""
        setting = self._add(option, word, attached)
        if setting is None or setting.text is None or option.name == "wrap":
            return
        value = setting.text
        is_only_equals = value.text == "=" or (value.text == "" and self.in_header)
        if is_only_equals and self.next_value():
            mistakes.spaced_equals(self, setting, self.take())
        elif attached is None and value.text.startswith("="):
            mistakes.misread(self, value, value.text[1:])
        elif attached is None and self.table.has_flag(value.text):
            mistakes.swallowed_option(self, setting, value)


def _flag_of(word: str) -> str:
    """The part of a word that would name an option."""
    if word.startswith("--"):
        return word.partition("=")[0]
    return word[:2]
