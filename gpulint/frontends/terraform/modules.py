"""One instance of a module: its variables, locals, resources and child modules, each worked out when first needed."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable

from gpulint.frontends.terraform import values
from gpulint.frontends.terraform.bodies import Body, Repetition
from gpulint.frontends.terraform.evaluator import Evaluation, Scope
from gpulint.frontends.terraform.folders import Folder, Folders
from gpulint.frontends.terraform.nodes import Attribute, Block
from gpulint.frontends.terraform.resources import Resource, Standing
from gpulint.frontends.terraform.values import Entity, InvalidError, Many, as_string
from gpulint.frontends.terraform.variable_types import convert
from gpulint.shell.commands import Arm
from gpulint.text.placed import Value
from gpulint.text.source import Span
from gpulint.text.symbolic import show, symbol

_DEEPEST_MODULE = 16


class Configuration:
    """A root module with all that it calls."""

    def __init__(self, root: str, folders: Folders) -> None:
        self.folders = folders
        self.evaluation = Evaluation()
        self.numbers = itertools.count()  # for the order of requests
        self._arms: dict[Hashable, Arm] = {}
        self.root = Module(self, folders.folder(root), None, Standing(address=""))

    def arm_for(self, count: Value) -> Arm:
        """Blocks with the same unknown count exist together."""
        return self._arms.setdefault(values.fingerprint(count), Arm(fork=object()))


class _Namespace(Entity):
    def __init__(self, find: Callable[[str, Span], Value]) -> None:
        self._find = find

    def attribute(self, name: Value, whole: Span) -> Value:
        return self._find(as_string(name), whole)


class Module(Entity):
    """As a value, it has its outputs as attributes."""

    def __init__(self, configuration: Configuration, folder: Folder, call: Body | None, standing: Standing) -> None:
        self.configuration = configuration
        self.folder = folder
        self.standing = standing
        self.scope = Scope(configuration.evaluation, self._resolve, {})
        self._call = call
        self._values: dict[Hashable, Value] = {}
        self._repetitions: dict[Block, Repetition] = {}
        self._instances: dict[tuple[Block, str], Resource | Module] = {}

    def attribute(self, name: Value, whole: Span) -> Value:
        output = self.folder.blocks.get(("output", as_string(name)))
        return self._value_of(output.attributes.get("value") if output else None, whole)

    def repetition(self, block: Block) -> Repetition:
        if block not in self._repetitions:
            self._repetitions[block] = Repetition(block, self.scope)
        return self._repetitions[block]

    def instances(self, block: Block) -> list[Resource | Module]:
        """Where the keys are unknown, a first instance stands for them all, with a second as a sample."""
        if block.type == "module" and self._folder_of(block) is None:
            return []
        repetition = self.repetition(block)
        if repetition.keys is not None:
            return [self._instance(block, key) for key in repetition.keys]
        first = self._instance(block, repetition.sample_key(0))
        if not repetition.may_be_several or self.standing.is_sample:
            return [first]
        second = self._instance(block, repetition.sample_key(1))
        second.standing.is_sample = True
        return [first, second]

    def address_of(self, block: Block) -> str:
        words = [block.type, *block.labels]
        if block.type == "resource":
            words = block.labels
        return ".".join([self.standing.address, *words]).removeprefix(".")

    def _resolve(self, name: Span) -> Value:
        finders: dict[str, Callable[[str, Span], Value]] = {
            "var": lambda key, whole: self._once(("var", key), whole, lambda: self._variable(key, whole)),
            "local": lambda key, whole: self._value_of(self.folder.locals.get(key), whole),
            "data": lambda kind, whole: self._members(("data", kind), whole),
        }
        if name.text in finders:
            return Value(_Namespace(finders[name.text]), name)
        if name.text == "module":
            return self._members(("module",), name)
        return self._members(("resource", name.text), name)

    def _members(self, prefix: tuple[str, ...], span: Span) -> Value:
        def find(name: str, whole: Span) -> Value:
            key = (*prefix, name)
            return self._once(key, whole, lambda: self._reference(key, whole))

        return Value(_Namespace(find), span)

    def _once(self, key: Hashable, whole: Span, compute: Callable[[], Value]) -> Value:
        if key not in self._values:
            self._values[key] = values.new_unknown(whole, values.UNFOLLOWED)  # what a circular reference sees
            self._values[key] = compute()
        return self._values[key]

    def _value_of(self, attribute: Attribute | None, whole: Span) -> Value:
        if attribute is None:
            return values.new_unknown(whole, values.UNFOLLOWED)
        return self._once(attribute, whole, lambda: self.scope.value_of(attribute))

    def _variable(self, name: str, whole: Span) -> Value:
        declaration = self.folder.blocks.get(("variable", name))
        if declaration is None:
            return values.new_unknown(whole, values.UNFOLLOWED)
        value = self._given(name, whole)
        nullable = Body(declaration, self.scope).argument("nullable")
        if value and value.data is None and nullable and nullable.data is False:
            value = None
        if value is None and "default" in declaration.attributes:
            value = self.scope.value_of(declaration.attributes["default"]).as_default(name)
        if value is None:
            return _from_outside(name, whole)
        if "type" not in declaration.attributes:
            return value
        try:
            return convert(value, declaration.attributes["type"].expression, self.scope)
        except InvalidError:
            return values.new_unknown(whole, values.UNFOLLOWED)

    def _given(self, name: str, whole: Span) -> Value | None:
        if self._call:
            argument = self._call.block.attributes.get(name)
            if argument:
                return self._call.scope.value_of(argument)
            return None
        if self._may_be_set_elsewhere(name):
            return _from_outside(name, whole)
        for document in reversed(self.folder.loaded_values):
            if document is None:
                return _from_outside(name, whole)
            if name in document.body.attributes:
                return self.scope.value_of(document.body.attributes[name])
        return None

    def _may_be_set_elsewhere(self, name: str) -> bool:
        return any(document is None or name in document.body.attributes for document in self.folder.optional_values)

    def _reference(self, key: tuple[str, ...], whole: Span) -> Value:
        block = self.folder.blocks.get(key)
        if block is None or (block.type == "module" and self._folder_of(block) is None):
            return values.new_unknown(whole)
        repetition = self.repetition(block)
        if repetition.keys is None or not repetition.is_complete():
            return Value(Many(item=lambda key: Value(self._instance(block, key), whole)), whole)
        instances = {as_string(key): Value(self._instance(block, key), whole) for key in repetition.keys}
        if repetition.argument == "for_each":
            return Value(instances, whole)
        if repetition.argument == "count":
            return Value(list(instances.values()), whole)
        return instances["0"]

    def _folder_of(self, call: Block) -> Folder | None:
        path = self.folder.called_by(call)
        if path is None or len(self.standing.headers) >= _DEEPEST_MODULE:
            return None
        return self.configuration.folders.folder(path)

    def _instance(self, block: Block, key: Value) -> Resource | Module:
        identity = (block, as_string(key))
        if identity not in self._instances:
            self.configuration.evaluation.take_step()
            body, standing = self.repetition(block).body(key), self._standing_of(block, key)
            folder = None
            if block.type == "module":
                folder = self._folder_of(block)
            if folder:
                self._instances[identity] = Module(self.configuration, folder, body, standing)
            else:
                self._instances[identity] = Resource(body, standing, next(self.configuration.numbers))
        return self._instances[identity]

    def _standing_of(self, block: Block, key: Value) -> Standing:
        repetition, outer = self.repetition(block), self.standing
        suffixes = {"count": f"[{show(as_string(key))}]", "for_each": f'["{show(as_string(key))}"]'}
        arms = outer.arms
        if repetition.keys is None:
            arms = (*arms, self.configuration.arm_for(repetition.given))
        return Standing(
            address=self.address_of(block) + suffixes.get(repetition.argument or "", ""),
            headers=(*outer.headers, block.header),
            arms=arms,
            defaults=(*outer.defaults, *repetition.given.defaults),
            is_unfollowed=outer.is_unfollowed or repetition.is_unfollowed,
            is_sample=outer.is_sample,
        )


def _from_outside(name: str, whole: Span) -> Value:
    return Value(symbol(f"var.{name}", role="environment"), whole)
