"""Goes through a root module as `terraform apply` would, and collects the requests that it makes to OCI."""

from __future__ import annotations

from gpulint.data.tables import table
from gpulint.facts.problems import Problem
from gpulint.frontends.interface import Reading, job_not_read
from gpulint.frontends.started_commands import read_started
from gpulint.frontends.terraform import CHECK_THE_PLAN, GPU_MEMORY_TYPES, provisioners, validation
from gpulint.frontends.terraform.modules import Configuration, Module
from gpulint.frontends.terraform.nodes import Block, listed_references
from gpulint.frontends.terraform.resources import Resource, Standing, is_resource
from gpulint.oci import provider
from gpulint.oci.calls import Call
from gpulint.oci.cli.reader import CliReader
from gpulint.oci.history import History
from gpulint.oci.request import CLUSTER, COMPUTE_CLUSTER_ID, FABRIC_ID, Request
from gpulint.text.source import Span
from gpulint.workspace.named_files import Files


class Apply:
    def __init__(self, configuration: Configuration, files: Files) -> None:
        self.configuration = configuration
        self.reading = Reading()
        self.headers: dict[Call, tuple[Span, ...]] = {}  # of the blocks that lead to each call
        self._history = History()
        self._cli = CliReader(files, self._history)
        self._requesting: list[Resource] = []
        self._provisioned: list[Resource] = []

    def run(self) -> None:
        self._visit(self.configuration.root)
        self._add_requests()
        for resource in self._provisioned:
            self._add_commands(resource)
        self.reading.calls += self._history.calls
        self.reading.problems += self._cli.problems + self.configuration.evaluation.problems

    def _visit(self, module: Module) -> None:
        for block in _in_order(module):
            if block.type == "module":
                for child in module.instances(block):
                    assert isinstance(child, Module)
                    self._visit(child)
            else:
                self._visit_resource(block, module)
        self._follow_references(module)

    def _visit_resource(self, block: Block, module: Module) -> None:
        kind = provider.resource_type(block.type, block.labels[0])
        is_requesting = kind is not None and kind.is_checked
        is_provisioned = bool(provisioners.local_provisioners(block))
        if not is_requesting and not is_provisioned:
            return
        instances = [instance for instance in module.instances(block) if isinstance(instance, Resource)]
        if is_requesting:
            self._requesting += instances
        if is_provisioned:
            self._provisioned += [instance for instance in instances if _is_certain(instance.standing)]
        if kind is None or kind.schema is None:
            return
        self.reading.problems += validation.check_names(block, kind)
        if kind.operation == f"{CLUSTER} create" and not instances:
            self._add_absent(block, module)

    def _follow_references(self, module: Module) -> None:
        """A wrong path into a fabric or a cluster is a fault in a local or an output too."""
        attributes = list(module.folder.locals.values())
        for block in module.folder.of_type("output", "module", "resource", "data"):
            attributes += block.attributes.values()
        for attribute in attributes:
            if GPU_MEMORY_TYPES in attribute.span.text:
                module.scope.value_of(attribute)

    def _add_requests(self) -> None:
        first_calls: dict[Block, Call] = {}
        for resource in sorted(self._requesting, key=lambda resource: resource.request().order.position):
            block = resource.body.block
            if resource.standing.is_sample:
                if block in first_calls:
                    _note_split(first_calls[block], resource.request())
                continue
            call = self._add_request(resource)
            if call:
                first_calls[block] = call

    def _add_request(self, resource: Resource) -> Call | None:
        assert resource.type
        request, schema = resource.request(), resource.type.schema
        if schema is None and request.shape() not in table("oci")["fabric-shapes"]:
            return None
        if resource.standing.is_unfollowed:
            self.reading.problems.append(_not_followed(resource))
            return None
        if schema:
            request.problems += validation.check_values(resource.body, schema)
            request.follows_size = not _ignores_changes(resource.body.block, "size")
        self.reading.problems += request.problems
        call = self._history.add(request)
        self.headers[call] = resource.standing.headers
        return call

    def _add_absent(self, block: Block, module: Module) -> None:
        """So that `explain` can say why a cluster is not there."""
        standing = Standing(
            address=module.address_of(block),
            headers=(*module.standing.headers, block.header),
            defaults=module.repetition(block).given.defaults,
        )
        request = standing.empty_request(f"{CLUSTER} absent", next(self.configuration.numbers))
        self.headers[self._history.add(request)] = standing.headers

    def _add_commands(self, resource: Resource) -> None:
        for command in provisioners.commands_of(resource):
            # What runs on destroy follows none of the requests of an apply.
            cli = self._cli
            if command.is_on_destroy:
                cli = CliReader(self._cli.files, History())
            known_calls = len(cli.history.calls)
            moment = resource.standing.moment(next(self.configuration.numbers))
            read_started(command.code, command.environment, moment, cli, self.reading)
            self.headers.update(dict.fromkeys(cli.history.calls[known_calls:], resource.standing.headers))
            if command.is_on_destroy:
                self.reading.calls += cli.history.calls
                self.reading.problems += cli.problems


def _is_certain(standing: Standing) -> bool:
    return not standing.is_sample and not standing.is_unfollowed


def _in_order(module: Module) -> list[Block]:
    """As they are written, except that each comes after those that its depends_on names."""
    blocks = [block for block in module.folder.blocks.values() if is_resource(block) or block.type == "module"]
    ordered: dict[Block, None] = {}
    started = set()

    def place(block: Block) -> None:
        if block in started:
            return
        started.add(block)
        for names in listed_references(block.attributes.get("depends_on")):
            key = names[:2] if names[0] == "module" else ("resource", *names[:2])
            other = module.folder.blocks.get(key)
            if other:
                place(other)
        ordered[block] = None

    for block in blocks:
        place(block)
    return list(ordered)


def _ignores_changes(block: Block, argument: str) -> bool:
    for lifecycle in block.nested("lifecycle"):
        ignored = listed_references(lifecycle.attributes.get("ignore_changes"))
        if (argument,) in ignored or ("all",) in ignored:
            return True
    return False


def _note_split(first: Call, second: Request) -> None:
    """An unknown number of instances on one fabric, each in its own compute cluster, may well fill it together."""
    fabric = second.identity(FABRIC_ID)
    is_same_fabric = fabric is not None and fabric == first.request.identity(FABRIC_ID)
    if is_same_fabric and second.identity(COMPUTE_CLUSTER_ID) != first.compute_cluster:
        first.shares_fabric = True


def _not_followed(resource: Resource) -> Problem:
    return job_not_read(
        resource.body.block.header,
        resource.standing.address,
        "gpulint cannot work out its count or for_each",
        CHECK_THE_PLAN,
    )
