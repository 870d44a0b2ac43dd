"""The job that a SLURMCluster submits for each of its workers."""

from __future__ import annotations

from gpulint.data.tables import table
from gpulint.frontends import translation
from gpulint.frontends.dask.dialect import DIRECTIVES
from gpulint.frontends.dask.keywords import Cluster, Keywords
from gpulint.frontends.interface import Context, Reading
from gpulint.frontends.job_bodies import unseen_setup
from gpulint.frontends.keywords import Given, texts_of
from gpulint.frontends.translation import HeaderLines, Option
from gpulint.text.symbolic import Text, unknown_at

_DEFAULT = "Dask's default"
_SHORT_FLAGS = {"job-name": "-J ", "partition": "-p ", "account": "-A ", "ntasks": "-n ", "time": "-t "}


def add_job(reading: Reading, cluster: Cluster, context: Context) -> None:
    keywords = Keywords(cluster, reading, context)
    keywords.check()
    dialect = keywords.dialect
    generated = _without_skipped(_generated_options(keywords), keywords)
    definition = translation.Definition(
        name="SLURMCluster",
        span=cluster.span,
        dialect=dialect,
        options=[*generated, HeaderLines(texts_of(keywords.given(DIRECTIVES)), dialect.directives)],
        body=_body(cluster, keywords),
        folder=cluster.folder,
        is_open=keywords.is_open,
        unseen=tuple(keywords.unseen),
    )
    job = translation.add_job(reading, definition, context)
    for option, setting in job.options.items():
        if setting.origin == dialect.directives:  # it would beat the keyword
            dialect.keywords.pop(option, None)


def _generated_options(keywords: Keywords) -> list[Option]:
    options = [Option("ntasks", Text("1", keywords.span), keywords.span, _DEFAULT)]
    for keyword, option in table("dask")["options"].items():
        given = _value_of(keyword, keywords) or _default_of(keyword, option, keywords)
        if given:
            keywords.dialect.keywords[option] = given.name
            options.append(Option(option, given.text, given.key, given.origin))
    return options


def _value_of(keyword: str, keywords: Keywords) -> Given | None:
    given = keywords.given(keyword)
    if given and keyword == "memory":
        given = keywords.as_slurm_size(given)
    replacement = keywords.by_name.get(table("dask")["replacements"].get(keyword))
    if replacement and (replacement.data or keyword == "memory"):
        given = replacement
    if given and keyword == "cores" and isinstance(given.data, float):
        return given._replace(data=f"{given.data:f}".partition(".")[0])
    return given


def _default_of(keyword: str, option: str, keywords: Keywords) -> Given | None:
    default = table("dask")["defaults"].get(keyword)
    if not default or keywords.is_open or option in keywords.unseen:
        return None
    return Given(keyword, keywords.span, default, keywords.span, _DEFAULT)


def _without_skipped(options: list[Option], keywords: Keywords) -> list[Option]:
    """Dask drops each of its own lines that has one of the strings in it."""
    skip = keywords.given("job_directives_skip")
    if skip is None:
        return options
    if not all(isinstance(item.data, str) and item.is_settled for item in skip.items):
        keywords.is_open = True
        return []
    kept = []
    for option in options:
        assert option.value
        line = f"#SBATCH {_SHORT_FLAGS.get(option.name, f'--{option.name}=')}{option.value.text}"
        if any(item.data in line for item in skip.items):
            keywords.dialect.keywords.pop(option.name, None)
        else:
            kept.append(option)
    return kept


def _body(cluster: Cluster, keywords: Keywords) -> Text:
    """A worker runs whatever it is sent, so the last command is unknown."""
    span = cluster.span
    prologue = keywords.given("job_script_prologue")
    lines = texts_of(prologue)
    if keywords.is_open and prologue is None:
        lines.append(unseen_setup(span))
    return Text.join("\n", [*lines, *cluster.commands, unknown_at(span)], span)
