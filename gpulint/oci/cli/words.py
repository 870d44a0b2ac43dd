"""Sorts the words of an `oci` command line into names and options, as the CLI does."""

from __future__ import annotations

from collections.abc import Iterator

from gpulint.base.lazy_regex import regex
from gpulint.base.spelling import nearest
from gpulint.base.tuples import NamedTuple
from gpulint.oci.cli.table import names_under, spellings_of
from gpulint.oci.cli.usage import Usage
from gpulint.text.placeholders import PLACEHOLDER
from gpulint.text.symbolic import Text, is_known, show

_OPENING = regex(r"(?:^|(?<==))\[(?=[A-Za-z-][\w-]*$)|(?:\{\{|\{%|<%|%\{)(?=[-=~]?$)")
_CLOSINGS = {"[": "]", "{{": "}}", "{%": "%}", "<%": "%>", "%{": "}"}
_HASH_MARKED = regex(r"[ \t]+(#+\w+#+)")


class Aliases(NamedTuple):
    """From an rc file. A real name always beats an alias."""

    commands: dict[str, str]  # to a name, or to a dotted path that it must complete: `compute.instance.list`
    options: dict[str, str]


def read_words(usage: Usage, aliases: Aliases) -> None:
    words = _with_brackets_joined(usage.command.words[1:])
    for word in words:
        flag = word.text.partition("=")[0]
        if _may_be_anything(flag, usage):
            _read_unknown(word, usage)
        elif flag.startswith("-"):
            _read_option(word, flag, words, usage, aliases)
        else:
            _read_plain(word, usage, aliases)


def _with_brackets_joined(words: list[Text]) -> Iterator[Text]:
    """The shell splits `{{ size }}` and `[your size]`, and the `[--size 4]` of a synopsis as well."""
    rest = iter(words)
    for word in rest:
        parts = [word]
        opening = _OPENING.search(word.text)
        if opening:
            for part in rest:
                parts.append(part)
                if _CLOSINGS[opening[0]] in part.text:
                    break
        yield word if len(parts) == 1 else Text.join(" ", parts, word.span)


def _may_be_anything(flag: str, usage: Usage) -> bool:
    deciding_part = flag if flag.startswith("-") else flag[:1]
    if not is_known(deciding_part):
        return True
    if not usage.is_covered:
        return False
    return flag.startswith(("%{", "[")) or PLACEHOLDER.search(flag) is not None  # `%{ if ... }` is Terraform's


def _read_unknown(word: Text, usage: Usage) -> None:
    if usage.is_covered:
        usage.is_open = True
        return
    usage.has_unseen_globals = True
    if not word.splits:
        usage.names.append(word)


def _read_plain(word: Text, usage: Usage, aliases: Aliases) -> None:
    if not usage.is_covered:
        usage.names.append(_unaliased(word, [name.text for name in usage.names], aliases))
    elif not usage.is_open:
        usage.note("oci-extra-argument", word, value=show(word.text))
        usage.is_open = True


def _unaliased(word: Text, above: list[str], aliases: Aliases) -> Text:
    if word.text not in aliases.commands or word.text in names_under(above):
        return word
    *parents, name = aliases.commands[word.text].split(".")
    if parents and parents != above:
        return word
    return Text(name, word.place)


def _read_option(word: Text, flag: str, rest: Iterator[Text], usage: Usage, aliases: Aliases) -> None:
    spellings = spellings_of(usage.path)
    if aliases.options:
        aliased = {alias: spellings[name] for alias, name in aliases.options.items() if name in spellings}
        spellings = aliased | spellings
    if flag not in spellings and flag[:2] in spellings:  # `-cVALUE`
        usage.options[spellings[flag[:2]].name] = word.slice(2)
        return
    option = spellings.get(flag)
    if option is None:
        _note_unknown_option(word.slice(0, len(flag)), usage)
    has_value = flag != word.text
    if option and option.type == "flag" and not has_value:
        usage.options[option.name] = word
        return
    value = word.slice(len(flag) + 1) if has_value else next(rest, None)
    if value is None:
        if option:
            _note_missing_value(word, usage)
        usage.is_open = True
        return
    if value.text.startswith("--"):  # the value may have been left out, and the next option swallowed
        usage.is_open = True
    usage.options[option.name if option else flag] = value


def _note_missing_value(flag: Text, usage: Usage) -> None:
    """To the shell, a placeholder such as `##SIZE##` starts a comment."""
    source, _, end = flag.place.written()
    mark = _HASH_MARKED.match(source.text, end)
    if mark:
        usage.note("placeholder", Text(mark[1], source.locate(*mark.span(1))), value=mark[1])
    else:
        usage.note("oci-missing-value", flag, option=flag.text)


def _note_unknown_option(flag: Text, usage: Usage) -> None:
    usage.is_open = True
    if usage.is_covered:
        meant = nearest(flag.text, spellings_of(usage.path), 0.7)
        usage.note("oci-unknown-option", flag, option=flag.text, suggestion=meant, target=flag.place)
