"""OCI calls as rules see them: their options, ids and sizes, and the calls that they follow."""

from __future__ import annotations

import re
from typing import Annotated

from gpulint.base.values import Maybe, Unknown
from gpulint.data.tables import table
from gpulint.facts.things import Thing, fact
from gpulint.oci.amounts import Amount, difference, read_amount
from gpulint.oci.dialect import Dialect
from gpulint.oci.request import COMPUTE_CLUSTER_ID, SCALE_CONFIG, Answer, Request, option_for
from gpulint.shell.commands import Command
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, as_symbol, settled, show


class Identifier(Thing):
    """An option that takes an OCID."""

    call: Annotated[Call, "Its call."]
    option: Annotated[str, "The option, with its dashes."]
    name: Annotated[str, "The option in the call's own language: `compartment_id` in Terraform."]
    takes: Annotated[list[str], "The OCID types that it takes."]
    type: Annotated[Maybe[str], "The type of the OCID that it is given."]
    origin: Annotated[Command | None, "The shell command that printed the value."] = None
    origin_place: Annotated[Span | None, "The call or resource that gave the value, in any language."] = None
    is_quoted: Annotated[bool, "The value still has the quotes of a JSON string."] = False
    span: Span

    @property
    def subject(self) -> Thing:
        return self.call


class Call(Thing):
    """A request to OCI: a call of the CLI or the SDK, or a resource in Terraform or in a plan."""

    request: Request
    creation: Annotated[Call | None, "For an update, the call that created the cluster."] = None
    previous: Annotated[Call | None, "For an update, the last call that set the same cluster's size."] = None
    configured: Call | None = None  # for an update, the last call that gave the same cluster a scale config
    is_fallback: Annotated[bool, "For an update, it may be a further try after `previous` failed."] = False
    terminated: Annotated[int, "For an update, how many instances were terminated since `previous`."] = 0
    neighbours: Annotated[list[Call], "For a create, the earlier clusters that still stand on its fabric."]
    shares_fabric: Annotated[bool, "For a create, another cluster stands on its fabric, earlier or later."] = False

    @property
    def span(self) -> Span:
        return self.request.span

    @property
    def address(self) -> str:
        """Named in its findings, since no line of a plan is shown."""
        if self.dialect.name == "plan":
            return self.request.label
        return ""

    @property
    def assumptions(self) -> list[str]:
        return list(self.request.assumptions)

    def place(self, name: str | None = None) -> Span:
        if name:
            text = self.request.options.get(option_for(name))
            if text:
                return text.place
        return self.request.name_span

    @fact
    def command(self) -> Command | None:
        """The shell command. Not set outside the shell."""
        return self.request.command

    @fact
    def dialect(self) -> Dialect:
        """The language that it is written in."""
        return self.request.dialect

    @fact
    def name(self) -> str:
        """Service, group and verb, as the CLI has them: `compute compute-gpu-memory-cluster create`."""
        return self.request.operation

    @fact
    def group(self) -> str:
        """The group alone."""
        return self.request.group

    @fact
    def verb(self) -> str:
        """The verb alone. A cluster is `existing` if a plan finds it standing, and `absent` if its count is 0."""
        return self.request.verb

    @fact
    def options(self) -> dict[str, Maybe[str]]:
        """The options' values by the CLI's long name, without dashes, including those from JSON and rc files."""
        return {name.lstrip("-"): settled(text.text) for name, text in self.request.options.items()}

    @fact
    def places(self) -> dict[str, Span]:
        """Where each of those values is written."""
        return {name.lstrip("-"): text.place for name, text in self.request.options.items()}

    @fact
    def heeds_target(self) -> bool:
        """The script has read a cluster's targetSize by now, so may stay within it."""
        return self.request.heeds_target

    @fact
    def hosts_per_fabric(self) -> int:
        """The most hosts that a fabric has."""
        return int(table("oci")["hosts-per-fabric"])

    @fact
    def size(self) -> Maybe[int]:
        """--size as a number."""
        amount = self.amount
        if not isinstance(amount, Amount):
            return amount
        if not amount.is_constant:
            return Unknown(f"{amount} is not known until the script runs")
        return amount.constant

    @fact
    def amount(self) -> Maybe[Amount]:
        """--size, with where it comes from."""
        text = self.request.options.get("--size")
        if text is None:
            return self._unseen("--size")
        return read_amount(text, self.request)

    @fact
    def sign(self) -> str:
        """`+` or `-` if --size is written with one."""
        text = self.request.options.get("--size")
        if text and text.text.startswith(("+", "-")):
            return text.text[0]
        return ""

    @fact
    def target(self) -> Maybe[Amount]:
        """The scale config's targetSize."""
        config = self.request.scale_config
        if config is None:
            return self._unseen(SCALE_CONFIG)
        if isinstance(config, Unknown):
            return config
        if not isinstance(config.target, Text):
            return config.target
        return read_amount(config.target, self.request)

    @fact
    def ceiling(self) -> Maybe[Amount]:
        """What the NVLink partition is sized for: the creation's targetSize if it has one, else its size."""
        if self.verb == "create":
            return self.target or self.amount
        if self.verb == "existing":
            return self.target or self._former_amount() or self.amount
        if self.creation:
            return self.creation.ceiling
        if self.target is None and self.configured:
            return self.configured.ceiling
        return self.target

    @fact
    def may_be_sized_higher(self) -> bool:
        """`ceiling` is only the largest size that the cluster is known to have had, as in a plan."""
        return self.creation is not None and self.creation.verb == "existing" and self.creation.target is None

    @fact
    def follows_size(self) -> bool:
        """The cluster is resized whenever its size's value changes: in Terraform, unless ignore_changes names it."""
        return self.request.follows_size

    @fact
    def above_ceiling(self) -> Maybe[int]:
        """How far --size is above `ceiling`. 1 or -1 if only the direction is known."""
        return difference(self.amount, self.ceiling)

    @fact
    def growth(self) -> Maybe[int]:
        """How far --size is above that of `previous`. 1 or -1 if only the direction is known."""
        if self.previous is None:
            return None
        return difference(self.amount, self.previous.amount)

    @fact
    def reads_spare_hosts(self) -> bool:
        """The counts in --size were read while the cluster already stood."""
        if not isinstance(self.amount, Amount):
            return False
        return self.creation is None or self.creation.request.order.position < self.amount.last_read

    @fact
    def may_downsize(self) -> Maybe[bool]:
        """The scale config, here or earlier, enables downsizing."""
        config = self.request.scale_config
        if isinstance(config, Unknown):
            return config
        if config and config.may_downsize is not None:
            return config.may_downsize
        if self.configured:
            return self.configured.may_downsize
        return False

    @fact
    def fabric_shape(self) -> str | None:
        """The shape that it launches, if that runs only on a GPU memory fabric."""
        if not self.verb.startswith("launch") and self.name != "compute-management instance-pool create":
            return None
        shape = self.request.shape()
        if shape in table("oci")["fabric-shapes"]:
            return shape
        return None

    @fact
    def identifiers(self) -> list[Identifier]:
        """Its options that take an OCID."""
        if not self.request.is_understood:
            return []
        ocid_options = table("oci")["ocid-options"]
        return [self._identifier(option) for option in self.request.options if option[2:] in ocid_options]

    @fact
    def compute_cluster(self) -> str | None:
        """--compute-cluster-id, in a form that is equal for equal values, known or not."""
        return self.request.identity(COMPUTE_CLUSTER_ID)

    def _identifier(self, option: str) -> Identifier:
        text = self.request.options[option]
        answer = self.request.answer_in(text.text)
        kind = _ocid_type(text.text, answer)
        identifier = Identifier(
            call=self,
            option=option,
            name=self.dialect.spell(option),
            takes=table("oci")["ocid-options"][option[2:]],
            type=kind or Unknown(f"the type of {show(text.text)[:40] or 'a blank value'} is not known"),
            span=text.place,
        )
        if answer:
            identifier.origin = answer.request.command
            identifier.origin_place = answer.request.span
            identifier.is_quoted = answer.is_quoted and self.request.keeps_quotes(option)
        return identifier

    def _former_amount(self) -> Maybe[Amount]:
        former = self.request.former_size
        if former:
            return read_amount(former, self.request)
        return None

    def _unseen(self, option: str) -> Unknown | None:
        if self.request.is_open:
            return Unknown(f"{self.dialect.spell(option)} may be given where gpulint cannot see")
        return None


def _ocid_type(value: str, answer: Answer | None) -> str | None:
    # A resource's compartment may be the tenancy, so that field tells nothing.
    if answer and answer.is_own_field and answer.field != "compartment-id":
        return _type_of_field(answer)
    unknown = as_symbol(value)
    if unknown and unknown.default:
        value = unknown.default.text
    written = re.match(r"ocid1\.([a-z0-9]+)\.", value)
    return written[1] if written else None


def _type_of_field(answer: Answer) -> str | None:
    facts = table("oci")
    kind: str | None = None
    if answer.field == "id":
        kind = facts["ocid-groups"].get(answer.request.group)
    elif answer.field in facts["ocid-options"]:
        kind = facts["ocid-options"][answer.field][0]
    return kind
