"""What one way to run a script takes for granted, and which values rest on that."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.shell.variables import Variable, Variables
from gpulint.text.assumptions import assumed, assumptions_of
from gpulint.text.symbolic import Symbol, Text, as_symbol, is_known, show, symbols_in

# The machine, Slurm or a launcher sets these, so a default for one is not what a user gets by doing nothing.
_SET_BY_THE_SYSTEM = regex(
    r"""(?x) \$\{? (?:
        (?: SLURM | PBS | LSB | SGE | OMPI | PMIX? | CONDA | EBROOT | LMOD | MASTER | NVIDIA ) \w*
      | \w* (?: PATH | _HOME | RANK | WORLD_SIZE | VISIBLE_DEVICES | HOSTNAME | CLUSTER(?:_NAME)? | SYSTEM_?NAME )
      | HOME | HOST | USER | LOGNAME | PWD | SHELL | TMPDIR | SCRATCH | WORK | OSTYPE | VIRTUAL_ENV
    ) \b"""
)
_LONGEST_SHOWN = 40


def is_set_by_system(unknown: Symbol) -> bool:
    return _SET_BY_THE_SYSTEM.match(unknown.label) is not None


class _Outcome(NamedTuple):
    """A variable as a branch left it, and the assumptions that decided that branch."""

    variable: Variable | None
    phrases: list[str]


class Assumptions:
    """Each assumption is a phrase that completes "with ...", such as `the default GPUS=8`."""

    def __init__(self, variables: Variables, kept_open: frozenset[str]) -> None:
        self._variables = variables
        self._kept_open = kept_open  # defaults that do not apply, because a preset is chosen in their place
        self._outcomes: dict[str, _Outcome] = {}
        self.subject: set[str] = set()  # the unknowns that the preset was chosen by
        self.bound: dict[str, Text] = {}  # what the preset says that they are
        self.met: list[str] = []  # every assumption behind a value that was read, in order
        self.unplaced: list[str] = []  # those of the current command by which words are missing from it
        self.unknowns_read: list[Symbol] = []

    def read(self, name: str, value: Text | None) -> Text | None:
        outcome = self._outcomes.get(name)
        if outcome and outcome.variable is self._variables.current.get(name):
            self.met += outcome.phrases
        if value is None:
            return None
        value = self.bound.get(value.text, value)
        self.met += assumptions_of(value.place)
        self.unknowns_read += symbols_in(value.text)
        return value

    def default(self, name: str, unknown: Symbol, default: Text, written: str) -> Text | None:
        """The default with its mark, if this way takes it."""
        if is_set_by_system(unknown) or unknown.character in self.subject:
            return None
        if name.isdigit():
            arguments = as_symbol(unknown.item_of or "")
            if arguments is None or arguments.label != "$@":  # of a function, which is given something unknown
                return None
            name = f"${name}"
        return self.assume_default(name, default, written)

    def assume_default(self, name: str, default: Text, written: str) -> Text | None:
        """None if a preset is chosen in its place."""
        shown = default.text if is_known(default.text) else show(written)
        phrase = f"the default {name}={_shortened(shown)}"
        if phrase in self._kept_open:
            return None
        self.met.append(phrase)
        return marked(default, [phrase])

    def marking(self, expand: Callable[[], list[Text]]) -> list[Text]:
        """What an expansion gives, marked with all that it rests on."""
        start = len(self.met)
        values = [self.bound.get(value.text, value) for value in expand()]
        phrases = self.met_since(start)
        if not phrases:
            return values
        words = "".join(value.text for value in values).strip()
        if not words or words.startswith("-"):  # it decides which options are left out
            self.unplaced += phrases
        return [marked(value, phrases) for value in values]

    def met_since(self, start: int) -> list[str]:
        return list(dict.fromkeys(self.met[start:]))

    def note_outcome(self, names: Iterable[str], phrases: list[str]) -> None:
        """These variables are as they are because of the way that a branch went."""
        for name in names:
            variable = self._variables.current.get(name)
            if variable and variable.exported and isinstance(variable.value, Text):  # it is used without being read
                variable = variable._replace(value=marked(variable.value, phrases))
                self._variables.put(name, variable)
            self._outcomes[name] = _Outcome(variable, phrases)


def marked(value: Text, phrases: list[str]) -> Text:
    return Text(value.text, assumed(value.place, *phrases), value.splits)


def _shortened(text: str) -> str:
    if len(text) > _LONGEST_SHOWN or "\n" in text:
        return text[:_LONGEST_SHOWN].partition("\n")[0] + "..."
    return text
