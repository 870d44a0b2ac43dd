"""One instance of a resource or a data source: the request that it makes, and the attributes that it gives back."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from gpulint.base.lazy import Record
from gpulint.base.spelling import nearest
from gpulint.base.values import Maybe, Unknown
from gpulint.frontends.terraform import values
from gpulint.frontends.terraform.bodies import Body
from gpulint.frontends.terraform.functions import call_function
from gpulint.frontends.terraform.nodes import Block
from gpulint.frontends.terraform.values import Entity, InvalidError, Many, as_string, as_text
from gpulint.oci import provider
from gpulint.oci.dialect import dialect
from gpulint.oci.order import Order
from gpulint.oci.request import CONFIGURATION_ID, SCALE_FIELD, Answer, Request, ScaleConfig, option_for
from gpulint.shell.commands import Arm, Context, Moment
from gpulint.text.placed import Value, label_of
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, is_known, symbol

META_ARGUMENTS = ("count", "for_each", "depends_on", "provider")


class Standing(Record):
    """Where an instance of a resource or a module stands in the configuration."""

    address: str  # `module.gpu.oci_core_instance.node[0]`; empty for the root module
    headers: tuple[Span, ...] = ()  # of the module calls that lead to it, then its own
    arms: tuple[Arm, ...] = ()  # one for each `count` or `for_each` that may be empty
    defaults: tuple[str, ...] = ()  # those without which it would not exist
    is_unfollowed: bool = False  # gpulint cannot work out whether it exists
    is_sample: bool = False  # a second instance that there may never be

    def moment(self, number: int) -> Moment:
        context = Context(arms=self.arms, is_captured=True)
        return Moment(span=self.headers[0], number=number, context=context)

    def empty_request(self, operation: str, number: int) -> Request:
        """Placed at the block's own header."""
        return Request(
            operation=operation,
            options={},
            span=self.headers[-1],
            name_span=self.headers[-1],
            order=Order((self.moment(number),)),
            dialect=dialect("terraform"),
            problems=[],
            label=self.address,
            assumptions=self.defaults,
        )


class Resource(Entity):
    def __init__(self, body: Body, standing: Standing, number: int) -> None:
        self.body = body
        self.standing = standing
        self.type = provider.resource_type(body.block.type, body.block.labels[0])
        self._number = number
        self._request: Request | None = None
        self._asked: set[str] = set()  # the attributes that are being worked out, in case one leads back to itself

    def request(self) -> Request:
        """Only for a resource with a `type`."""
        assert self.type
        if self._request is None:
            # It is kept before it is filled, since an argument may lead back here.
            self._request = self.standing.empty_request(self.type.operation, self._number)
            self._request.options = self._options()
            self._request.scale_config = self._scale_config()
        return self._request

    def attribute(self, name: Value, whole: Span) -> Value:
        given = self._given(as_string(name))
        if given:
            return given
        if self.type is None:
            return values.unknown_from(whole, "attribute", Value(self, whole), name)
        shape = None
        if self.type.schema:
            shape = self.type.schema["shape"]
        later = dict.fromkeys(self.type.later_names, "any")
        return _Reply(self, shape and shape | later, ()).attribute(name, whole)

    def _given(self, name: str) -> Value | None:
        if name == "output" and self.body.block.labels[0] == "terraform_data":
            name = "input"
        if name in self._asked or name in META_ARGUMENTS:
            return None
        self._asked.add(name)
        try:
            return self.body.argument(name)
        finally:
            self._asked.remove(name)

    def _options(self) -> dict[str, Text]:
        assert self.type
        given = {
            "--shape": self.body.argument_at(self.type.shape_path),
            CONFIGURATION_ID: self.body.argument_at(self.type.configuration_path),
        }
        if self.type.schema:
            names = [name for name in self.body.block.attributes if name not in META_ARGUMENTS]
            given = {option_for(name): self.body.argument(name) for name in names}
        return {option: _as_option(value) for option, value in given.items() if value}

    def _scale_config(self) -> Maybe[ScaleConfig]:
        if SCALE_FIELD in self.body.block.attributes:
            return Unknown("the scale config is not written as a block")
        block = self.body.nested(SCALE_FIELD)
        if not isinstance(block, Body):
            return block
        config = ScaleConfig()
        target, may_downsize = block.argument("target_size"), block.argument("is_downsize_enabled")
        if target:
            config = config._replace(target=_as_option(target))
        if may_downsize and may_downsize.unknown:
            config = config._replace(may_downsize=Unknown("is_downsize_enabled is not known"))
        elif may_downsize:
            config = config._replace(may_downsize=may_downsize.data in (True, "true"))
        return config


class _Reply(Entity):
    """An object that OCI gives back. Without a shape, no attribute of it is called wrong."""

    def __init__(self, resource: Resource, shape: dict[str, Any] | None, path: tuple[Hashable, ...]) -> None:
        self.resource = resource
        self.shape = shape
        self.path = path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Reply) and (self.resource, self.path) == (other.resource, other.path)

    def __hash__(self) -> int:
        return hash((self.resource, self.path))

    def attribute(self, name: Value, whole: Span) -> Value:
        key = as_string(name)
        if self.shape is None or not is_known(key):
            return self._part("any", key, (*self.path, key), whole)
        if key not in self.shape:
            self._note(name, whole, f"it has no attribute `{key}`", _path_to(key, self.shape))
            raise InvalidError
        return self._part(self.shape[key], key, (*self.path, key), whole)

    def _part(self, shape: Any, name: str, path: tuple[Hashable, ...], whole: Span) -> Value:
        if isinstance(shape, dict):
            return Value(_Reply(self.resource, shape, path), whole)
        if not isinstance(shape, list):
            return Value(self._symbol(name, path, whole), whole)

        def item(key: Value) -> Value:
            index = as_string(key)
            if is_known(index) and not index.isdecimal():
                self._note(key, whole, f"{name} is a list, with no `{index}`", f"{name}[0].{index}")
                raise InvalidError
            return self._part(shape[0], name, (*path, index), whole)

        length = None
        if name == "items":
            length = self._symbol("length", (*path, "length"), whole)
        return Value(Many(item=item, length=length), whole)

    def _symbol(self, name: str, path: tuple[Hashable, ...], whole: Span) -> str:
        is_number = name == "length" or provider.is_whole_number(name)
        answer = Answer(self.resource.request(), name.replace("_", "-"), is_number)
        return symbol(label_of(whole), (self.resource, path), producer=answer, is_filled=True)

    def _note(self, name: Value, whole: Span, detail: str, meant: str | None) -> None:
        details = {"value": label_of(whole), "detail": detail, "suggestion": meant}
        problem = provider.problem("terraform-no-attribute", name.span, **details)
        self.resource.body.scope.evaluation.note(problem)


def _as_option(value: Value) -> Text:
    if isinstance(value.data, (list, dict)):
        value = call_function("jsonencode", [value], value.span)
    return as_text(value)


def _path_to(name: str, shape: dict[str, Any]) -> str | None:
    """Where the attribute really is, or else one with a similar name."""
    level = [("", shape)]
    for prefix, members in level:
        if name in members:
            return prefix + name
        for key, inner in members.items():
            if isinstance(inner, list) and isinstance(inner[0], dict) and key != "filter":
                level.append((f"{prefix}{key}[0].", inner[0]))
    return nearest(name, shape, 0.7)


def is_resource(block: Block) -> bool:
    return block.type in ("resource", "data") and len(block.labels) == 2
