"""The job that a SLURMCluster submits for each of its workers."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.base.spelling import nearest
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import divide_up
from gpulint.data.tables import table
from gpulint.frontends import translation
from gpulint.frontends.dask.dialect import DIRECTIVES, Dask
from gpulint.frontends.interface import Context, Reading
from gpulint.frontends.keywords import Entries, Given
from gpulint.frontends.translation import HeaderLines, Option
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, unknown_at

_DEFAULT = "Dask's default"
_SHORT_FLAGS = {"job-name": "-J ", "partition": "-p ", "account": "-A ", "ntasks": "-n ", "time": "-t "}
_SIZE = regex(r"(?P<number>[0-9]{0,18}\.?[0-9]{0,18}(?:[eE]\+?[0-9]{1,2})?)(?P<unit>[A-Za-z]*)")
_EXAMPLES = {"cores": "cores=8", "memory": 'memory="32GiB"'}


class Cluster(NamedTuple):
    span: Span
    keywords: Entries
    neighbour: Span | None
    has_config: bool  # Dask's own config may supply what the keywords leave out
    commands: list[Text]  # that stand for the functions which the workers are given
    folder: str | None


def add_job(reading: Reading, cluster: Cluster, context: Context) -> None:
    request = _Request(cluster, reading, context)
    request.check_keywords()
    generated = request.generated_options()
    extra = request.given(DIRECTIVES)
    lines = [item.text for item in extra.items] if extra else []
    definition = translation.Definition(
        name="SLURMCluster",
        span=cluster.span,
        dialect=request.dialect,
        options=[*generated, HeaderLines(lines, request.dialect.directives)],
        body=request.body(),
        folder=cluster.folder,
        is_open=request.is_open,
        unseen=tuple(request.unseen),
    )
    job = translation.add_job(reading, definition, context)
    for option, setting in job.options.items():
        if setting.origin == request.dialect.directives:  # it would beat the keyword
            request.dialect.keywords.pop(option, None)


class _Request:
    def __init__(self, cluster: Cluster, reading: Reading, context: Context) -> None:
        self.cluster = cluster
        self.keywords = {name: given for name, given in cluster.keywords.items() if given.data is not None}
        self.problems = reading.problems
        self.sbatch = context.cluster.table("sbatch")
        self.unseen: set[str] = set()
        # With neither size, the program can only work if a config gives both.
        relies_on_config = "config_name" in self.keywords or self.keywords.keys().isdisjoint(_EXAMPLES)
        self.is_open = cluster.keywords.is_open or cluster.has_config or relies_on_config
        self.dialect = Dask(cluster.neighbour)
        if extra := self.given(DIRECTIVES):
            self.dialect.directives = extra.name

    def given(self, keyword: str) -> Given | None:
        newer = self.keywords.get(keyword)
        if newer and newer.data:
            return newer
        return self.keywords.get(table("dask")["older-names"].get(keyword), newer)

    # What Dask refuses or drops

    def check_keywords(self) -> None:
        known = table("dask")
        names = [*known["options"], *known["replacements"].values(), *known["other-keywords"]]
        names += [*known["older-names"], *known["older-names"].values(), *known["unreleased-keywords"]]
        for given in self.cluster.keywords.values():
            if given.name not in names and "job_cls" not in self.keywords:
                self._refuse_name(given, names)
        for newer, older in known["older-names"].items():
            self._check_both_names(newer, older)
        for size, example in _EXAMPLES.items():
            if size not in self.keywords and not self.is_open and known["options"][size] not in self.unseen:
                consequence = f"SLURMCluster stops without `{size}`, unless a Dask config outside the project sets it"
                self._refuse(self.cluster.span, size, consequence, f"add {example}")
        extra = self.given(DIRECTIVES)
        if extra and isinstance(extra.data, str) and extra.is_settled and extra.data:
            consequence = f"Dask writes each character of this string as a directive, because `{extra.name}` is a list"
            self._refuse(extra.span, extra.name, consequence, f'write {extra.name}=["{extra.data}"]')

    def _refuse(self, span: Span, name: str, consequence: str, advice: str) -> None:
        self.problems.append(translation.refused_setting(span, name, consequence, advice))

    def _refuse_name(self, given: Given, names: list[str]) -> None:
        option = table("dask")["mistaken"].get(given.name, given.name.replace("_", "-"))
        if option in self.sbatch.long:
            self.unseen.add(option)
            advice = f"write {self._spelt(option, given)}"
        else:
            self.is_open = True
            near = nearest(given.name, names, cutoff=0.75)
            advice = f"write {near}" if near else f"remove it; other options of sbatch go in {DIRECTIVES}"
        consequence = f"dask-jobqueue {table('dask')['release']} stops, because SLURMCluster has no `{given.name}`"
        self._refuse(given.key, given.name, consequence, advice)

    def _spelt(self, option: str, given: Given) -> str:
        if not given.is_settled or isinstance(given.data, bool) or not isinstance(given.data, (str, int)):
            return self.dialect.keyword_for(option) or f'"--{option}" in {self.dialect.directives}'
        if option == "gres" and isinstance(given.data, int):
            return self.dialect.spell(option, f"gpu:{given.data}")
        return self.dialect.spell(option, str(given.data))

    def _check_both_names(self, newer: str, older: str) -> None:
        kept, dropped = self.keywords.get(newer), self.keywords.get(older)
        if not (kept and dropped and kept.data and dropped.data and kept.is_settled and dropped.is_settled):
            return
        if isinstance(kept.data, list) and not all(item.is_settled for item in kept.data):
            return
        if kept.data != dropped.data:
            consequence = f"Dask drops `{older}`, because `{newer}` is given too"
            self.problems.append(translation.ignored_setting(dropped.key, older, consequence, f"keep only {newer}"))

    # What it asks for

    def generated_options(self) -> list[Option]:
        span = self.cluster.span
        options = [Option("ntasks", Text("1", span), span, _DEFAULT)]
        for keyword, option in table("dask")["options"].items():
            given = self._value_of(keyword, option)
            if given:
                self.dialect.keywords[option] = given.name
                options.append(Option(option, given.text, given.key, given.origin))
        return self._without_skipped(options)

    def _value_of(self, keyword: str, option: str) -> Given | None:
        given = self.given(keyword)
        if given and keyword == "memory":
            given = self._as_slurm_size(given)
        replacement = self.keywords.get(table("dask")["replacements"].get(keyword))
        if replacement and (replacement.data or keyword == "memory"):
            given = replacement
        if given and keyword == "cores" and isinstance(given.data, float):
            return given._replace(data=f"{given.data:f}".partition(".")[0])
        default = table("dask")["defaults"].get(keyword)
        if given is None and default and not self.is_open and option not in self.unseen:
            return Given(keyword, self.cluster.span, default, self.cluster.span, _DEFAULT)
        return given

    def _as_slurm_size(self, given: Given) -> Given:
        if not given.is_settled or not isinstance(given.data, (str, int, float)):
            return given.unsettled()
        size = _bytes_in(str(given.data))
        if size is None:
            consequence = f"Dask stops, because it cannot read `{given.data}` as a size"
            self._refuse(given.span, given.name, consequence, f"write a size such as {_EXAMPLES['memory']}")
            return given.unsettled()
        if size < 1024**2 and str(given.data).isdecimal():
            consequence = f"Dask reads a bare {given.data} as bytes, which is too little for any worker"
            advice = f'write memory="{given.data}GiB" if gigabytes are meant'
            self.problems.append(translation.ignored_setting(given.span, given.name, consequence, advice))
            return given.unsettled()
        for unit, factor in (("G", 1024**3), ("M", 1024**2)):
            if size >= factor:
                return given._replace(data=f"{divide_up(size, factor)}{unit}")
        return given._replace(data=f"{divide_up(size, 1024)}K")

    def _without_skipped(self, options: list[Option]) -> list[Option]:
        """Dask drops each of its own lines that has one of the strings in it."""
        skip = self.given("job_directives_skip")
        if skip is None:
            return options
        if not all(isinstance(item.data, str) and item.is_settled for item in skip.items):
            self.is_open = True
            return []
        kept = []
        for option in options:
            assert option.value
            line = f"#SBATCH {_SHORT_FLAGS.get(option.name, f'--{option.name}=')}{option.value.text}"
            if any(item.data in line for item in skip.items):
                self.dialect.keywords.pop(option.name, None)
            else:
                kept.append(option)
        return kept

    def body(self) -> Text:
        """A worker runs whatever it is sent, so the last command is unknown."""
        span = self.cluster.span
        prologue = self.given("job_script_prologue")
        lines = [item.text for item in prologue.items] if prologue else []
        if self.is_open and prologue is None:
            lines.append(Text.join(" ", [Text("source", span), unknown_at(span)], span))
        return Text.join("\n", [*lines, *self.cluster.commands, unknown_at(span)], span)


def _bytes_in(text: str) -> int | None:
    match = _SIZE.fullmatch(text.replace(" ", ""))
    if match is None:
        return None
    factor = table("dask")["memory-units"].get(match["unit"].lower() or "b")
    try:
        return int(float(match["number"] or 1) * factor) if factor else None
    except ValueError:
        return None
