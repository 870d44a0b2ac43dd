"""The shell code that a resource's `local-exec` provisioners run."""

from __future__ import annotations

import os.path
from collections.abc import Iterator

from gpulint.base.tuples import NamedTuple
from gpulint.frontends.terraform import values
from gpulint.frontends.terraform.bodies import Body
from gpulint.frontends.terraform.nodes import Block, listed_references
from gpulint.frontends.terraform.resources import Resource
from gpulint.frontends.terraform.values import as_text
from gpulint.text.placed import Value
from gpulint.text.symbolic import Text

_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")


class Command(NamedTuple):
    code: Text
    environment: dict[str, Text]
    is_on_destroy: bool


def local_provisioners(block: Block) -> list[Block]:
    return [inner for inner in block.nested("provisioner") if inner.labels == ["local-exec"]]


def commands_of(resource: Resource) -> Iterator[Command]:
    block, scope = resource.body
    scope = scope.with_names({"self": Value(resource, block.header)})
    for provisioner in local_provisioners(block):
        body = Body(provisioner, scope)
        command = body.argument("command")
        if command is None or not isinstance(command.data, str) or not _is_run_by_shell(body):
            continue
        is_on_destroy = ("destroy",) in listed_references(provisioner.attributes.get("when"))
        yield Command(as_text(command), _environment(body), is_on_destroy)


def _is_run_by_shell(body: Body) -> bool:
    interpreter = body.argument("interpreter")
    if interpreter is None:
        return True
    if not isinstance(interpreter.data, list):
        return False
    words = [str(values.plain(word)) for word in interpreter.data]
    has_shell = any(os.path.basename(word) in _SHELLS for word in words)
    return has_shell and words[-1].startswith("-") and words[-1].endswith("c")


def _environment(body: Body) -> dict[str, Text]:
    given = body.argument("environment")
    if given is None or not isinstance(given.data, dict):
        return {}
    scalars = {name: value for name, value in given.data.items() if isinstance(value.data, (str, int, float))}
    return {name: as_text(value.resting_on(given)) for name, value in scalars.items()}
