"""What a message leaves open: which rules or processes it is about, and which defaults and presets it rests on."""

from __future__ import annotations

from gpulint.base.spelling import listed, plural
from gpulint.base.tuples import NamedTuple
from gpulint.engine.cases import Case
from gpulint.engine.interpreter import Scope
from gpulint.engine.places import locate
from gpulint.engine.rule import Rule
from gpulint.facts.things import Thing
from gpulint.findings import Finding
from gpulint.slurm.job import Job
from gpulint.slurm.request import Request
from gpulint.text.assumptions import assumptions_of
from gpulint.text.source import Span

# A job places each fact at one option. These facts rest on further ones.
_ALSO_RESTS_ON = {
    "gpus": ("nodes",),
    "gpus_with_components": ("nodes",),
    "cpus": ("tasks",),
    "least_cpus_per_node": ("tasks_per_node",),
    "offers": ("partitions",),
    "limits": ("partitions", "qos"),
    "reachable_gpus": ("partitions", "constraint"),
    "site_qos": ("qos",),
    "site_account": ("account",),
}


class Firing(NamedTuple):
    finding: Finding
    rule: Rule
    subject: Thing | None  # the job or call
    assumptions: tuple[str, ...]


def assumptions_behind(case: Case, scope: Scope) -> tuple[str, ...]:
    """Those of the values that the case points at or reads, and of the things that it is about."""
    spans = [locate(case.data["at"], scope)]
    spans += [locate(code, scope) for _, code in case.data["also"]]
    for owner, name in case.facts_read:
        spans += _places_of_fact(owner(scope), name)
    phrases = []
    for span in filter(None, spans):
        phrases += assumptions_of(span)
    for name, _ in case.data["for"]:
        thing = scope[name]
        if isinstance(thing, Thing):
            phrases += getattr(thing, "assumptions", ())
            phrases += getattr(thing.subject, "assumptions", ())
    return tuple(dict.fromkeys(phrases))


def _places_of_fact(owner: object, name: str) -> list[Span | None]:
    if isinstance(owner, Request):
        spans = [owner.place(fact) for fact in (name, *_ALSO_RESTS_ON.get(name, ()))]
        return [span for span in spans if span is not owner.span]  # which stands in for an option that is not set
    if isinstance(owner, Thing):
        return [owner.place(name)]
    return []


def combined(firings: list[Firing]) -> Finding:
    """One finding for all that a rule found at one place."""
    finding = firings[0].finding
    if not all(firing.finding.fix for firing in firings):  # an edit that suits one of the jobs changes them all
        finding = finding._replace(fix=None)
    alike = [firing for firing in firings if firing.finding.message == finding.message]
    remarks = [_jobs_concerned(alike, firings), _addresses(alike), _assumptions(alike)]
    return finding._replace(message=finding.message + "".join(f" ({remark})" for remark in remarks if remark))


def _jobs_concerned(alike: list[Firing], everyone: list[Firing]) -> str:
    job = alike[0].subject
    if not isinstance(job, Job) or job.defined_name is None:
        return ""
    names = _defined_names(alike)
    others = [name for name in _defined_names(everyone) if name not in names]
    is_in_definition = job.span.written().source.path == alike[0].finding.path
    if len(names) == 1 and not others and is_in_definition:
        return ""
    unit = job.dialect.unit
    if len(names) > 1:
        unit = plural(unit)
    if others:  # the same fault, with other figures
        return f"{unit} {listed(names)}; likewise {listed(others)}"
    return f"{unit} {listed(names)}"


def _defined_names(firings: list[Firing]) -> dict[str, None]:
    jobs = [firing.subject for firing in firings if isinstance(firing.subject, Job)]
    return dict.fromkeys(job.defined_name for job in jobs if job.defined_name)


def _addresses(firings: list[Firing]) -> str:
    """Of the resources in a Terraform plan."""
    addresses = [getattr(firing.subject, "address", "") for firing in firings]
    return listed(dict.fromkeys(filter(None, addresses)))


def _assumptions(firings: list[Firing]) -> str:
    if not all(firing.assumptions for firing in firings):  # it is so without any
        return ""
    ways = dict.fromkeys(listed(firing.assumptions) for firing in firings)
    return f"with {listed(ways, 'or')}"
