"""The keywords of a SLURMCluster, and which of them Dask refuses or drops."""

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
from gpulint.text.source import Span
from gpulint.text.symbolic import Text

_SIZE = regex(r"(?P<number>[0-9]{0,18}\.?[0-9]{0,18}(?:[eE]\+?[0-9]{1,2})?)(?P<unit>[A-Za-z]*)")
_EXAMPLES = {"cores": "cores=8", "memory": 'memory="32GiB"'}


class Cluster(NamedTuple):
    span: Span
    keywords: Entries
    neighbour: Span | None
    has_config: bool  # Dask's own config may supply what the keywords leave out
    commands: list[Text]  # that stand for the functions which the workers are given
    folder: str | None


class Keywords:
    def __init__(self, cluster: Cluster, reading: Reading, context: Context) -> None:
        self.span = cluster.span
        self._written = cluster.keywords
        self.by_name = {name: given for name, given in cluster.keywords.items() if given.data is not None}
        self._problems = reading.problems
        self._sbatch = context.cluster.table("sbatch")
        self.unseen: set[str] = set()
        # With neither size, the program can only work if a config gives both.
        relies_on_config = "config_name" in self.by_name or self.by_name.keys().isdisjoint(_EXAMPLES)
        self.is_open = cluster.keywords.is_open or cluster.has_config or relies_on_config
        self.dialect = Dask(cluster.neighbour)
        if extra := self.given(DIRECTIVES):
            self.dialect.directives = extra.name

    def given(self, keyword: str) -> Given | None:
        """Under its own name, or its older one."""
        newer = self.by_name.get(keyword)
        if newer and newer.data:
            return newer
        return self.by_name.get(table("dask")["older-names"].get(keyword), newer)

    def check(self) -> None:
        known = table("dask")
        names = [*known["options"], *known["replacements"].values(), *known["other-keywords"]]
        names += [*known["older-names"], *known["older-names"].values(), *known["unreleased-keywords"]]
        for given in self._written.values():
            if given.name not in names and "job_cls" not in self.by_name:
                self._refuse_name(given, names)
        for newer, older in known["older-names"].items():
            self._check_both_names(newer, older)
        for size, example in _EXAMPLES.items():
            if size not in self.by_name and not self.is_open and known["options"][size] not in self.unseen:
                consequence = f"SLURMCluster stops without `{size}`, unless a Dask config outside the project sets it"
                self._refuse(self.span, size, consequence, f"add {example}")
        extra = self.given(DIRECTIVES)
        if extra and isinstance(extra.data, str) and extra.is_settled and extra.data:
            consequence = f"Dask writes each character of this string as a directive, because `{extra.name}` is a list"
            self._refuse(extra.span, extra.name, consequence, f'write {extra.name}=["{extra.data}"]')

    def as_slurm_size(self, given: Given) -> Given:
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
            self._problems.append(translation.ignored_setting(given.span, given.name, consequence, advice))
            return given.unsettled()
        for unit, factor in (("G", 1024**3), ("M", 1024**2)):
            if size >= factor:
                return given._replace(data=f"{divide_up(size, factor)}{unit}")
        return given._replace(data=f"{divide_up(size, 1024)}K")

    def _refuse(self, span: Span, name: str, consequence: str, advice: str) -> None:
        self._problems.append(translation.refused_setting(span, name, consequence, advice))

    def _refuse_name(self, given: Given, names: list[str]) -> None:
        option = table("dask")["mistaken"].get(given.name, given.name.replace("_", "-"))
        if option in self._sbatch.long:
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
        kept, dropped = self.by_name.get(newer), self.by_name.get(older)
        if not (kept and dropped and kept.data and dropped.data and kept.is_settled and dropped.is_settled):
            return
        if isinstance(kept.data, list) and not all(item.is_settled for item in kept.data):
            return
        if kept.data != dropped.data:
            consequence = f"Dask drops `{older}`, because `{newer}` is given too"
            self._problems.append(translation.ignored_setting(dropped.key, older, consequence, f"keep only {newer}"))


def _bytes_in(text: str) -> int | None:
    match = _SIZE.fullmatch(text.replace(" ", ""))
    if match is None:
        return None
    factor = table("dask")["memory-units"].get(match["unit"].lower() or "b")
    try:
        return int(float(match["number"] or 1) * factor) if factor else None
    except ValueError:
        return None
