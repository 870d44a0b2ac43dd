"""`#PBS` and `#BSUB` lines, which sbatch translates and lets override `#SBATCH`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table as data_table
from gpulint.facts.problems import Problem
from gpulint.slurm.header import word_splitting
from gpulint.slurm.options.arguments import Arguments, LineProblem, no_arguments
from gpulint.slurm.options.setting import make_setting
from gpulint.slurm.options.table import OptionTable
from gpulint.text.source import Origin, Span
from gpulint.text.symbolic import Text, show

_MOST_OTHER_LINES = 100  # sbatch stops looking after this many lines that are not comments
_RESOURCE = regex(r"(?<![a-z])([a-z]+)=((?:[^,:]|:(?![a-z]+=))*)")
_LEADING_COUNT = regex(r"[0-9]{1,9}(?![^:+])")

_Scheduler = dict[str, dict[str, str]]  # its entry in slurm-foreign.yaml


class _Translation(NamedTuple):
    option: str
    value: Text | None


def read_foreign(origin: Origin, table: OptionTable) -> Arguments:
    """The options of the first scheduler that has lines in the script: sbatch reads only one's."""
    for prefix, scheduler in data_table("slurm-foreign").items():
        words = list(_words(origin, prefix, table))
        if words:
            return _read_words(iter(words), prefix, scheduler, table)
    return no_arguments()


def _words(origin: Origin, prefix: str, table: OptionTable) -> Iterator[Text]:
    other_lines = 0
    for match in re.finditer(r"(?m)^.*", origin.text):
        if match[0].startswith(prefix):
            body = Span(origin, match.start() + len(prefix), match.end())
            yield from word_splitting.split(Text(body.text, body), table.releases).words
        if not match[0].startswith("#"):
            other_lines += 1
        if other_lines > _MOST_OTHER_LINES:
            return


def _read_words(words: Iterator[Text], prefix: str, scheduler: _Scheduler, table: OptionTable) -> Arguments:
    result = no_arguments()
    options = scheduler["options"]
    for word in words:
        letter = word.text[:2]
        if word.text in options:
            translations = _translate(scheduler, options[word.text], next(words, word.slice(0, 0)))
        elif letter in options:
            translations = _translate(scheduler, options[letter], word.slice(2))
        elif letter in scheduler["switches"]:
            translations = [_Translation(scheduler["switches"][letter], None)]
        elif letter == "--":
            break
        else:
            problem = Problem(kind="foreign-unknown", span=word.place, option=prefix, value=show(word.text))
            result.problems.append(LineProblem(0, problem))
            break
        for name, value in translations:
            if name:
                result.settings.append(make_setting(table, table.long[name], word, value, prefix))
    return result


def _translate(scheduler: _Scheduler, option: str, value: Text) -> list[_Translation]:
    if option == "resources":
        return list(_resources(scheduler["resources"], value))
    if option == "ntasks":  # of a range, the most
        value = value.slice(value.text.find(",") + 1)
    elif option == "mem-per-cpu" and value.text.isdigit():
        value = Text(value.text + "K", value.place)
    return [_Translation(option, value)]


def _resources(options: dict[str, str], resources: Text) -> Iterator[_Translation]:
    """The items of `-l nodes=2:ppn=4,walltime=1:00:00`."""
    nodes = 1
    for match in _RESOURCE.finditer(resources.text):
        key = match[1]
        value = resources.slice(*match.span(2))
        count = _LEADING_COUNT.match(value.text)
        if key == "nodes" and count:
            nodes = int(count[0])
            yield _Translation("nodes", value.slice(0, count.end()))
        elif key == "ppn" and count:
            yield _Translation("ntasks", Text(str(nodes * int(count[0])), value.place))
        elif key == "naccelerators":
            yield _Translation("gres", Text(f"gpu:{value.text}", value.place))
        elif key in options and (key != "gpus" or "nodes=" in resources.text):
            yield _Translation(options[key], value)
