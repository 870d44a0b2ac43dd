"""One request to OCI, whether a command line, a Terraform resource or a call of the SDK makes it.

A front end fills a Request in the CLI's vocabulary, and `History` turns it into the Call that rules see. Two verbs
are not the CLI's: `existing` for a cluster that a plan finds standing, and `absent` for one with no instances.
"""

from __future__ import annotations

from gpulint.base.lazy import Record
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Maybe
from gpulint.facts.problems import Problem
from gpulint.oci.dialect import Dialect
from gpulint.oci.order import Order
from gpulint.shell.commands import Command
from gpulint.shell.evaluation.arithmetic import as_sum
from gpulint.text.source import Span
from gpulint.text.symbolic import Sum, Text, as_symbol, is_known

CLUSTER = "compute compute-gpu-memory-cluster"
CLUSTER_ID = "--compute-gpu-memory-cluster-id"
COMPUTE_CLUSTER_ID = "--compute-cluster-id"
FABRIC_ID = "--gpu-memory-fabric-id"
CONFIGURATION_ID = "--instance-configuration-id"
SCALE_CONFIG = "--gpu-memory-cluster-scale-config"
SCALE_FIELD = "gpu_memory_cluster_scale_config"  # the same in Terraform and the SDK


def option_for(name: str) -> str:
    """The CLI's name for a Terraform argument or a field of the SDK."""
    return "--" + name.replace("_", "-")


class ScaleConfig(NamedTuple):
    target: Maybe[Text] = None
    may_downsize: Maybe[bool] = None


class Answer(NamedTuple):
    """A value that an earlier request gave back. Outside the shell, it is the `producer` of the value's symbol."""

    request: Request
    field: str  # in kebab case; `length` for the number of items in a list
    is_number: bool = False
    is_own_field: bool = True  # of the resource itself, not of something inside it
    factor: float = 1  # a number is the field times this, plus `offset`
    offset: float = 0
    is_quoted: bool = False  # a string that still has its JSON quotes


class Request(Record):
    operation: str  # as the CLI names it: `compute compute-gpu-memory-cluster create`
    options: dict[str, Text]  # by the CLI's long names, with dashes
    span: Span  # all of it
    name_span: Span  # the word that names the operation
    order: Order
    dialect: Dialect
    problems: list[Problem]
    command: Command | None = None
    scale_config: Maybe[ScaleConfig] = None
    is_open: bool = False  # more options may be given where gpulint cannot see
    is_understood: bool = True  # gpulint knows what its options mean
    heeds_target: bool = False  # a cluster's target size has been read by now
    follows_size: bool = False  # the cluster is resized whenever the value of --size changes
    former_size: Text | None = None  # of an existing cluster that has since lost hosts
    is_implied: bool = False  # it only tells the history how things stood, and is not itself checked
    label: str = ""  # what its language calls it: a resource's address, or a method's name
    assumptions: tuple[str, ...] = ()  # the defaults without which it would not be made

    @property
    def group(self) -> str:
        return self._name_part(1)

    @property
    def verb(self) -> str:
        return self._name_part(2)

    def identity(self, option: str) -> str | None:
        """The option's value, in a form that is equal for equal values, known or not."""
        text = self.options.get(option)
        if text is None or not text.text:
            return None
        for problem in self.problems:
            if problem.kind == "placeholder" and problem.span.origin.text in text.text:
                return None
        return text.text

    def occupied_fabric(self) -> str | None:
        """The fabric on which it leaves a cluster standing."""
        if self.verb == "create":
            return self.identity(FABRIC_ID)
        return None

    def answer_in(self, value: str) -> Answer | None:
        """Which earlier request the value came from."""
        unknown = as_symbol(value.strip())
        if unknown and isinstance(unknown.producer, Answer):
            return unknown.producer
        return None

    def answer_for(self, option: str) -> Answer | None:
        return self.answer_in(self.identity(option) or "")

    def number_in(self, value: str) -> Sum | None:
        return as_sum(value)

    def keeps_quotes(self, option: str) -> bool:
        """Whether quotes inside the option's value reach OCI."""
        return True

    def shape(self) -> str | None:
        """The shape of the instances that it launches."""
        if "--shape" in self.options:
            return self.options["--shape"].text
        configuration = self.answer_for(CONFIGURATION_ID)
        if configuration is None:
            return None
        return configuration.request.configured_shape()

    def configured_shape(self) -> str | None:
        """The shape in the instance configuration that it creates."""
        return self.identity("--shape")

    def selects_other_name(self, name: str) -> bool:
        """Whether it looks resources up by a display name other than this one."""
        wanted = self.identity("--display-name")
        return wanted is not None and is_known(name) and wanted != name

    def _name_part(self, index: int) -> str:
        parts = self.operation.split()
        return parts[index] if index < len(parts) else ""
