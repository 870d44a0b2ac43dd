"""OCI calls as rules see them: their options, ids and sizes, and the calls that they follow."""

from __future__ import annotations

import re
from typing import Annotated

from gpulint.oci import documents
from gpulint.oci.outputs import Outputs
from gpulint.oci.usage import Usage
from gpulint.shell.arithmetic import add, as_sum
from gpulint.shell.commands import Command
from gpulint.shell.text import Sum, Text, as_symbol, settled, show
from gpulint.source import Source, Span
from gpulint.tables import table
from gpulint.things import Thing, fact
from gpulint.values import Maybe, Unknown, parse_integer

SCALE_CONFIG = "--gpu-memory-cluster-scale-config"
_COUNTS = {
    "size": "current",
    "available-host-count": "available",
    "total-host-count": "total",
    "healthy-host-count": "total",
}


class Amount(Thing):
    """A number of hosts: a constant, plus multiples of counts that earlier calls printed."""

    text: Annotated[str, "The amount as the script has it."]
    constant: Annotated[int, "The constant part."]
    current: Annotated[float, "How many times a cluster's current size is in it."] = 0
    available: Annotated[float, "How many times a fabric's available-host-count is."] = 0
    total: Annotated[float, "How many times its total or healthy count is."] = 0
    other: Annotated[float, "How many times other unknowns are, added up."] = 0
    is_constant: Annotated[bool, "It has no unknown part."]
    default: Annotated[int | None, "What it is when the variable that gives it is not set."] = None
    read_at: int = 0  # the number of the last command whose output is in it
    sum: Sum
    span: Span

    def __str__(self) -> str:
        return self.text


class Identifier(Thing):
    """An option that takes an OCID."""

    call: Annotated[Call, "Its call."]
    option: Annotated[str, "The option, with its dashes."]
    takes: Annotated[list[str], "The OCID types that it takes."]
    type: Annotated[Maybe[str], "The type of the OCID that it is given."]
    origin: Annotated[Command | None, "The call that printed the value."]
    is_quoted: Annotated[bool, "The value still has the quotes of a JSON string."]
    span: Span

    @property
    def subject(self) -> Thing:
        return self.call


class Call(Thing):
    """A call of the OCI CLI."""

    command: Annotated[Command, "The shell command."]
    usage: Usage
    outputs: Outputs
    creation: Annotated[Call | None, "For an update, the call that created the cluster."] = None
    previous: Annotated[Call | None, "For an update, the last call that set the same cluster's size."] = None
    terminated: Annotated[int, "For an update, how many instances were terminated since `previous`."] = 0
    neighbours: Annotated[list[Call], "For a create, the earlier clusters that still stand on its fabric."]
    shares_fabric: Annotated[bool, "For a create, another cluster stands on its fabric, earlier or later."] = False

    def place(self, name: str | None = None) -> Span:
        text = self.usage.options.get(f"--{(name or '').replace('_', '-')}")
        words = self.usage.names[2:3] or self.command.words
        return text.place if text else words[0].place._replace(via=words[0].place.via or self.command.span.via)

    @fact
    def name(self) -> str:
        """Service, group and verb: `compute compute-gpu-memory-cluster create`."""
        return show(self.usage.path)

    @fact
    def group(self) -> str:
        """The group alone."""
        return [*self.name.split(), "", ""][1]

    @fact
    def verb(self) -> str:
        """The verb alone."""
        return [*self.name.split(), "", "", ""][2]

    @fact
    def options(self) -> dict[str, Maybe[str]]:
        """The options' values by long name, without dashes, including those from JSON and rc files."""
        return {name.lstrip("-"): settled(text.text) for name, text in self.usage.options.items()}

    @fact
    def places(self) -> dict[str, Span]:
        """Where each of those values is written."""
        return {name.lstrip("-"): text.place for name, text in self.usage.options.items()}

    @fact
    def hosts_per_fabric(self) -> int:
        """The most hosts that a fabric has."""
        return int(table("oci")["hosts-per-fabric"])

    @fact
    def size(self) -> Maybe[int]:
        """--size as a number."""
        amount = self.amount
        if isinstance(amount, Amount):
            return amount.constant if amount.is_constant else Unknown(f"{amount} is not known until the script runs")
        return amount

    @fact
    def amount(self) -> Maybe[Amount]:
        """--size, with where it comes from."""
        text = self.usage.options.get("--size")
        return self._amount(text.text, text.place) if text else self._if_open("--size")

    @fact
    def target(self) -> Maybe[Amount]:
        """The scale config's targetSize."""
        text, config = self.usage.options.get(SCALE_CONFIG), self.usage.document(SCALE_CONFIG)
        if text is None or config is None:
            return Unknown("the scale config cannot be read") if text else self._if_open(SCALE_CONFIG)
        if "target-size" not in config:
            has_stray_key = any(problem.kind == "oci-forwarded-key" for problem in self.usage.problems)
            return Unknown("the scale config has a misspelt key") if has_stray_key else None
        return self._amount(str(config["target-size"]), text.place)

    @fact
    def ceiling(self) -> Maybe[Amount]:
        """What the NVLink partition is sized for: the creation's targetSize if it has one, else its size."""
        creation = self if self.verb == "create" else self.creation
        if creation is None:
            return self.target or (self.previous.ceiling if self.previous else None)
        return creation.target or creation.amount

    @fact
    def above_ceiling(self) -> Maybe[int]:
        """How far --size is above `ceiling`. 1 or -1 if only the direction is known."""
        return _difference(self.amount, self.ceiling)

    @fact
    def growth(self) -> Maybe[int]:
        """How far --size is above that of `previous`. 1 or -1 if only the direction is known."""
        return _difference(self.amount, self.previous.amount if self.previous else None)

    @fact
    def reads_spare_hosts(self) -> bool:
        """The counts in --size were read while the cluster already stood."""
        return isinstance(self.amount, Amount) and (
            self.creation is None or self.creation.command.number < self.amount.read_at
        )

    @fact
    def may_downsize(self) -> Maybe[bool]:
        """The scale config, here or earlier, enables downsizing."""
        config = self.usage.document(SCALE_CONFIG)
        if config is None and SCALE_CONFIG in self.usage.options:
            return Unknown("the scale config cannot be read")
        if config and "is-downsize-enabled" in config:
            return config["is-downsize-enabled"] not in (False, "false")
        return self.previous.may_downsize if self.previous else False

    @fact
    def fabric_shape(self) -> str | None:
        """The shape that it launches, if that runs only on a GPU memory fabric."""
        options, text = self.usage.options, ""
        if self.name == "compute instance launch" and "--shape" in options:
            text = f'"{options["--shape"].text}"'
        elif self.verb == "launch-compute-instance" and "--instance-configuration-id" in options:
            if "--launch-details" in options:
                text = documents.content(options["--launch-details"], self.command, self.usage.files) or "shape"
            origin = self.outputs.trace(options["--instance-configuration-id"].text)
            if origin and "shape" not in text:
                details = Usage(origin.command, self.usage.files).options.get("--instance-details")
                text = (details and documents.content(details, origin.command, self.usage.files)) or ""
        return next(
            (shape for shape in table("oci")["fabric-shapes"] if re.search(f"[\"']{re.escape(shape)}[\"']", text)), None
        )

    @fact
    def identifiers(self) -> list[Identifier]:
        """Its options that take an OCID."""
        takes = table("oci")["ocid-options"]
        options = self.usage.options if self.usage.spec else {}
        return [self._identifier(name, text, takes[name[2:]]) for name, text in options.items() if name[2:] in takes]

    @fact
    def compute_cluster(self) -> str | None:
        """--compute-cluster-id, in a form that is equal for equal values, known or not."""
        return self.identity("--compute-cluster-id")

    def identity(self, option: str) -> str | None:
        text = self.usage.options.get(option)
        is_blank = (
            text is None
            or not text.text
            or any(p.kind == "placeholder" and p.span.origin.text in text.text for p in self.usage.problems)
        )
        return None if is_blank or text is None else text.text

    def _identifier(self, option: str, text: Text, takes: list[str]) -> Identifier:
        names, output = table("oci"), self.outputs.trace(text.text)
        written = re.match(r"ocid1\.([a-z0-9]+)\.", text.text)
        kind = written[1] if written else None
        if output and output.value.depth == 1 and output.value.field != "compartment-id":
            group = Usage(output.command, self.usage.files).names[1].text
            kind = (
                names["ocid-groups"].get(group)
                if output.value.field == "id"
                else names["ocid-options"].get(output.value.field, [None])[0]
            )
        # eval and xargs take the quotes off.
        is_direct = isinstance(self.command.span.origin, Source) and self.command.context.parent is None
        return Identifier(
            call=self,
            option=option,
            takes=takes,
            type=kind or Unknown(f"the type of {show(text.text)[:40] or 'a blank value'} is not known"),
            origin=output.command if output else None,
            is_quoted=bool(output and output.is_quoted and is_direct),
            span=text.place,
        )

    def _if_open(self, option: str) -> Unknown | None:
        return Unknown(f"{option} may be given where gpulint cannot see") if self.usage.is_open else None

    def _amount(self, text: str, span: Span) -> Amount | Unknown:
        total = as_sum(text)
        if total is None:
            return Unknown(f"`{show(text)[:40]}` is not a number")
        found = as_symbol(text)
        amount = Amount(
            text=show(text), constant=int(total.constant), is_constant=not total.terms, sum=total, span=span
        )
        amount.default = parse_integer(found.default.text) if found and found.default else None
        for term, weight in total.terms.items():
            output = self.outputs.trace(term)
            role = _COUNTS.get(output.value.field, "other") if output and output.value.shape == "number" else "other"
            setattr(amount, role, getattr(amount, role) + weight)
            amount.read_at = max(amount.read_at, output.command.number if output else 0)
        return amount

    @fact
    def sign(self) -> str:
        """`+` or `-` if --size is written with one."""
        first = self.usage.options["--size"].text[:1] if "--size" in self.usage.options else ""
        return first if first in ("+", "-") else ""


def _difference(first: Maybe[Amount], second: Maybe[Amount]) -> Maybe[int]:
    if not isinstance(first, Amount) or not isinstance(second, Amount):
        return (
            None
            if first is None or second is None
            else first
            if isinstance(first, Unknown)
            else Unknown("the earlier size is not known")
        )
    difference = add(first.sum, second.sum, -1)
    if not difference.terms:
        return int(difference.constant)
    weights = [*difference.terms.values(), *filter(None, [difference.constant])]
    if len({weight > 0 for weight in weights}) == 1 and first.sum.terms and second.sum.terms:
        return 1 if weights[0] > 0 else -1
    return Unknown(f"{first} and {second} cannot be compared")
