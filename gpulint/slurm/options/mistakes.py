"""Words that Slurm refuses or misreads, each noted with what its author probably meant."""

from __future__ import annotations

import re

from gpulint.base.spelling import nearest
from gpulint.slurm.options.arguments import LOOKALIKE_DASHES, Cursor
from gpulint.slurm.options.setting import Setting
from gpulint.slurm.options.table import Option, OptionTable
from gpulint.text import stray_bytes
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, show

_LIKENESS_OF_A_GUESS = 0.7  # enough to suggest a name
_LIKENESS_OF_A_TYPO = 0.8  # enough to be sure that no plugin is meant


def continues_value(setting: Setting, word: Text) -> bool:
    """Whether a word is the end of a setting's value, cut off by a space: a unit, or the next item of a list."""
    if setting.text is None or not setting.option.type:
        return False
    if setting.text.text.endswith(","):
        return True
    amount = f"{setting.text.text} {word.text}"
    return setting.option.type == "memory" and re.fullmatch("(?i)[0-9]+ [mgt]b?", amount) is not None


def stray(cursor: Cursor, word: Text) -> None:
    """The word just taken is neither an option nor a value."""
    previous = cursor.last_setting
    before = cursor.position - 2
    if previous and previous.option.argument == "optional" and cursor.words[before] is previous.word:
        value = show(word.text)
        option = f"--{previous.name}"
        suggestion = f"{option}={value}"
        command = cursor.table.command
        cursor.note("detached-value", word.place, option=option, value=value, suggestion=suggestion, detail=command)
    elif previous and cursor.lines[before] == cursor.line:
        _note_stray(cursor, word, previous)
        previous.set_unknown(f"the value of --{previous.name} is cut off by a space")
    else:
        _note_stray(cursor, word, None)
    cursor.skip_values()


def _note_stray(cursor: Cursor, word: Text, cut_off: Setting | None) -> None:
    name, equals, _ = word.text.partition("=")
    suggestion = None
    if equals and name in cursor.table.long:
        suggestion = f"--{show(word.text)}"
    elif cut_off and continues_value(cut_off, word):
        suggestion = f"{cut_off}{show(word.text)}"
    cursor.note("stray-argument", word.place, value=show(word.text), suggestion=suggestion)
    cursor.mean(word.text)


def lookalike_dash(cursor: Cursor, word: Text) -> None:
    suggestion = "--" + word.text.lstrip(LOOKALIKE_DASHES + "-")
    cursor.note("lookalike", word.place, value=stray_bytes.code_of(word.text[0]), suggestion=suggestion)
    cursor.give_up()


def unknown_name(cursor: Cursor, word: Text, name: str, candidates: list[Option]) -> None:
    """The name is that of no option, or the start of several: the candidates."""
    table = cursor.table
    written = word.slice(0, len(word.text.partition("=")[0]))
    meant = None
    if candidates:
        names = list(dict.fromkeys(option.name for option in candidates))
        kind = "ambiguous-option"
        detail = ", ".join(f"--{candidate}" for candidate in names)
        meant = _usual_name(table, name) or nearest(_stem(name), names, 0)
    elif name not in table.long and table.absence(name):
        kind = "absent-option"
        detail = table.absence(name)
    else:
        kind = "unknown-option"
        detail = ""
        meant = _usual_name(table, name) or nearest(_stem(name), table.long, _LIKENESS_OF_A_GUESS)
    cursor.note(
        kind,
        written.place,
        option=show(written.text),
        value=table.command,
        detail=detail,
        suggestion=meant and f"--{meant}",
        is_refused=kind != "unknown-option" or not _may_be_a_plugins(table, written.text),
    )
    cursor.mean(meant or "")
    if cursor.in_header or "=" not in word.text:
        cursor.pass_unknown_option()


def _may_be_a_plugins(table: OptionTable, flag: str) -> bool:
    """Whether the cluster is not known, and the flag is a well-formed long one that resembles none of Slurm's."""
    if table.knows_plugins or not re.fullmatch(r"--[A-Za-z][\w-]+", flag):
        return False
    name = flag[2:]
    if name.startswith(table.plugin_prefixes):
        return True
    own_names = [row["name"] for row in table.rows]
    without_value = re.sub(r"[-_]?[0-9].*", "", name)  # `--nodes2`
    if _usual_name(table, name) or without_value in own_names:
        return False
    meant = nearest(name, table.long, _LIKENESS_OF_A_TYPO)
    return meant not in own_names


def _stem(name: str) -> str:
    """The name without a third dash, or a colon that stands for the =."""
    return name.lstrip("-").partition(":")[0]


def _usual_name(table: OptionTable, name: str) -> str | None:
    stem = _stem(name)
    if stem in table.short:
        return table.short[stem].name
    return table.mistaken.get(stem.lower().replace("_", "-"))


def unknown_letter(cursor: Cursor, word: Text, letter: str) -> None:
    cursor.note("unknown-option", word.place, option=f"-{letter}", value=cursor.table.command)
    cursor.mean(letter.swapcase())
    cursor.pass_unknown_option()


def misread(cursor: Cursor, word: Text, suggestion: str, *, needs_value: bool = False) -> None:
    """The last setting does not hold what its author meant. With `needs_value`, the next word was its value."""
    setting = cursor.result.settings[-1]
    if setting.problem and setting.problem.kind == "placeholder":
        return
    kind = "misread"
    if needs_value and cursor.in_header and cursor.next_on_line():
        kind = "misread-stray"
        setting.set_unknown(f"{show(word.text)} is misread")
        cursor.skip_values()
    elif setting.problem:
        kind = "misread-invalid"
        setting.problem = None
    cursor.note(
        kind,
        word.place,
        option=f"--{setting.name}",
        value=show(setting.written),
        suggestion=show(suggestion),
        target=word.place,
        is_refused=kind != "misread",
    )
    if needs_value and not cursor.in_header:
        cursor.give_up()


def spaced_equals(cursor: Cursor, setting: Setting, value: Text) -> None:
    """`--time = 10`."""
    gap = _gap_with_equals(setting, value)
    separator = "=" if setting.word.text.startswith("--") else " "
    cursor.note(
        "spaced-equals",
        gap or value.place,
        option=setting.flag.text,
        value=show(value.text),
        suggestion=separator,
        target=gap,
    )
    setting.set_unknown(f"--{setting.name} has spaces round its =")


def _gap_with_equals(setting: Setting, value: Text) -> Span | None:
    flag = setting.flag.written()
    written = value.place.written()
    if flag.source is not written.source:
        return None
    end = written.start
    if written.source.text[end - 1 : end] in ('"', "'"):
        end -= 1
    gap = Span(flag.source, flag.end, end)
    if gap.text.strip() != "=":
        return None
    return gap


def swallowed_option(cursor: Cursor, setting: Setting, value: Text) -> None:
    """The setting has no value of its own, and took the next option for one."""
    leaves_stray_word = cursor.in_header and cursor.next_value() is not None
    is_refused = setting.problem is not None or leaves_stray_word
    option = f"--{setting.name}"
    cursor.note("swallowed-option", setting.word.place, option=option, value=show(value.text), is_refused=is_refused)
    cursor.mean(value.text)
    setting.problem = None
    if setting.option.type:
        setting.set_unknown(f"{option} has no value")
    if cursor.in_header or "=" not in value.text:
        cursor.pass_unknown_option()
