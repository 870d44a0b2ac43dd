"""Skims a module for the text that may give a value to some arguments. It may only err towards more.

It follows what expressions.py does (assignments, parameters and argparse's options) by bare names, in any scope.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from keyword import kwlist

from gpulint.base.lazy import lazy
from gpulint.base.lazy_regex import regex
from gpulint.python import skimming

_MOST_STEPS = 3000
_LONGEST_EXPRESSION = 5000
_LONGEST_NAME = 80
_FOLLOWED = ("int", "str", "device", "format", "get", "getenv", "environ")  # any other call or item has no value
_ASSIGNS = regex(r"[\s\\]*+(?::[^=\n]{0,200})?=(?!=)")  # after a name: an assignment or a keyword argument
_WORD = regex(r"\w+")
_DEFINITION = regex(r"def\s+(\w+)\s*\(")
# A string with no field in it, a name that is called or leads on, an attribute, or a variable.
_TERM = regex(
    r"""(?<![\w}])(?:"[^"'{\n]*"|'[^"'{\n]*')|\w++(?:["']|\s*(?:\(|(?=\.(?!format\b))|=(?!=)))"""
    r"|\.\s*(\w++)(?!\s*[.(])|([^\W\d]\w*+)"
)
_HEAD = regex(r"(?:\s|#.*)*+(?:([\w.]++)\s*([(\[]|=(?!=))?)?")  # layout, and then perhaps a name with what it opens
_REST_OF_LIST = regex(r"""(?:[ \t]*,[ \t]*[\w.:"'-]+)++[ \t]*(?=[\n#;]|$)""")
# Brackets, commas and line ends, and the comments and strings in which they do not count.
_PUNCTUATION = regex(
    r"""(?s)[()\[\]{},\n]|#[^\n]*|\\."""
    r"""|("{3}|'{3})(?:\\.|[^\\])*?(?:\1|\Z)|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
)


def text_behind(text: str, functions: Iterable[str], keywords: Iterable[str]) -> str | None:
    """For the first two arguments of these functions, and for these keywords in any call. None if it goes too far."""
    try:
        return _Flow(text).behind(functions, keywords)
    except _TooFarError:
        return None


class _TooFarError(Exception):
    pass


class _Flow:
    def __init__(self, text: str) -> None:
        self.text = text
        self._steps = 0
        self._parameters: dict[int, list[str]] = {}  # by where they start

    def behind(self, functions: Iterable[str], keywords: Iterable[str]) -> str:
        found = list(dict.fromkeys(self._given_to(functions, keywords)))
        variables = {"", *kwlist}
        attributes = {""}
        for expression in found:  # it grows on the way
            for attribute, variable in _TERM.findall(expression):
                if variable not in variables:
                    variables.add(variable)
                    found += dict.fromkeys(self._values_of(variable))
                if attribute not in attributes:
                    attributes.add(attribute)
                    found += self._option_kept_as(attribute)
        words = set(_WORD.findall("\n".join(found)))
        if words:
            found += [original for original, alias in self._renamings if alias in words]
        return "\n".join(found)

    def _given_to(self, functions: Iterable[str], keywords: Iterable[str]) -> Iterator[str]:
        for function in functions:
            for call in skimming.calls_of(self.text, function):
                if not call[0].endswith("("):
                    raise _TooFarError
                positional = [start for start in self._items(call.end())[:2] if not self._keyword_at(start)]
                yield from map(self._value, positional)
        for keyword in keywords:
            for passing in skimming.passings_of(self.text, keyword):
                yield self._value(passing.end())

    def _values_of(self, name: str) -> Iterator[str]:
        """What is assigned to it, or passed as it."""
        definitions = set()
        for start, end in self._uses_of(name):
            if assigns := _ASSIGNS.match(self.text, end):
                yield self._value(assigns.end())
            definitions.add(bisect_right(self._definition_starts, start) - 1)
        for number in definitions - {-1}:
            yield from self._passed_as(name, *self._definitions[number])

    def _uses_of(self, name: str) -> Iterator[tuple[int, int]]:
        """Where it is a whole word, and not an attribute."""
        text = self.text
        self._take_steps(len(text) // 10_000)
        for start in skimming.offsets_of(text, name):
            end = start + len(name)
            before, after = text[start - 1 : start], text[end : end + 1]
            if not (before.isalnum() or after.isalnum() or before in ("_", ".") or after == "_"):
                yield start, end

    @lazy
    def _renamings(self) -> list[tuple[str, str]]:
        """The words on either side of each `as`."""
        renamings = []
        for offset in skimming.offsets_of(self.text, " as "):
            before = self.text[max(offset - _LONGEST_NAME, 0) : offset]
            alias = self._head(offset + len(" as "))[0]
            if alias:
                renamings.append((before.rstrip().rpartition(" ")[2], alias))
        return renamings

    @lazy
    def _definitions(self) -> list[tuple[str, int]]:
        """Each function's name, and where its parameters start."""
        return [(definition[1], definition.end()) for definition in _DEFINITION.finditer(self.text)]

    @lazy
    def _definition_starts(self) -> list[int]:
        return [start for _, start in self._definitions]

    def _passed_as(self, parameter: str, function: str, start: int) -> Iterator[str]:
        """What the calls of a function have in this parameter's position."""
        if start not in self._parameters:
            names = [self._head(item)[0] for item in self._items(start)]
            self._parameters[start] = list(filter(None, names))
        if parameter not in self._parameters[start]:
            return
        position = self._parameters[start].index(parameter)
        if position == 0 and skimming.may_call(self.text, "spawn"):  # which passes a rank
            raise _TooFarError
        for use, _ in self._uses_of(function):
            _, opening, end = self._head(use)
            if opening == "(" and end != start:
                yield from map(self._value, self._items(end)[position : position + 1])

    def _option_kept_as(self, attribute: str) -> Iterator[str]:
        """The flags and the defaults of the options that argparse may keep under this name."""
        if not self._option_starts:
            return
        self._take_steps(len(self.text) // 10_000)
        numbers = set()
        for offset in skimming.offsets_of(self._with_underscores, attribute):
            if self._with_underscores.startswith(("'", '"'), offset + len(attribute)):
                numbers.add(bisect_right(self._option_starts, offset) - 1)
        for number in numbers - {-1}:
            values = self._flags_and_default(self._option_starts[number])
            if any(_names_attribute(value, attribute) for value in values):
                yield from values
        yield from self._of_unnamed_options

    def _flags_and_default(self, start: int) -> list[str]:
        items = [item for item in self._items(start) if self._keyword_at(item) in (None, "default", "dest")]
        return [self._up_to(item, ends=",") for item in items]

    @lazy
    def _of_unnamed_options(self) -> list[str]:
        """An option whose flag is not written out may be kept under any name."""
        values = []
        for start in self._option_starts:
            if self._head(start)[0]:
                values += self._flags_and_default(start)
        return values

    @lazy
    def _option_starts(self) -> list[int]:
        return [call.end() for call in skimming.calls_of(self.text, "add_argument")]

    @lazy
    def _with_underscores(self) -> str:
        return self.text.replace("-", "_")

    def _value(self, start: int) -> str:
        """The expression that starts here. Of a call whose result is not followed, only its name."""
        name, opening, end = self._head(start)
        if opening in ("(", "[") and not self._is_followed(name):
            return f"{name}("
        if name:
            start = self.text.rindex(name, start, end)
        else:
            start = end
        expression = self._up_to(start, ends=",\n")
        more = _REST_OF_LIST.match(self.text, start + len(expression))
        if more:  # in `cards = 0, 1` the list does without its brackets
            return expression + more[0]
        return expression

    def _is_followed(self, callee: str) -> bool:
        return callee.rpartition(".")[2] in _FOLLOWED or self._renames_followed

    @lazy
    def _renames_followed(self) -> bool:
        return any(original.endswith(_FOLLOWED) for original, _ in self._renamings)

    def _keyword_at(self, start: int) -> str | None:
        name, opening, _ = self._head(start)
        if opening == "=":
            return name
        return None

    def _head(self, start: int) -> tuple[str, str, int]:
        """Past any layout: the name that stands here, the bracket or the `=` after it, and where those end."""
        head = _HEAD.match(self.text, start)
        assert head
        return head[1] or "", head[2] or "", head.end()

    def _items(self, start: int) -> list[int]:
        """Where each argument or parameter starts, after an opening bracket."""
        starts = []
        while True:
            starts.append(start)
            start += len(self._up_to(start, ends=","))
            if self.text[start : start + 1] != ",":
                return starts
            start += 1

    def _up_to(self, start: int, ends: str) -> str:
        """The text up to a closing bracket or one of the ends, outside any bracket that opens on the way."""
        self._take_steps(1)
        depth = 0
        for mark in _PUNCTUATION.finditer(self.text, start, start + _LONGEST_EXPRESSION):
            if mark[0] in "([{":
                depth += 1
            elif mark[0] in ")]}":
                depth -= 1
            if depth < 0 or (depth == 0 and mark[0] in ends):
                return self.text[start : mark.start()]
        if start + _LONGEST_EXPRESSION < len(self.text):
            raise _TooFarError
        return self.text[start:]

    def _take_steps(self, count: int) -> None:
        self._steps += count
        if self._steps > _MOST_STEPS:
            raise _TooFarError


def _names_attribute(argument: str, attribute: str) -> bool:
    """It is `"--the-name"` or `dest="the_name"`."""
    last_string = argument.replace("'", '"').rpartition('"')[0].rpartition('"')[2]
    return last_string.lstrip("-").replace("-", "_") == attribute
