"""What the SDK's calls give back, as far as the code goes on to read it."""

from __future__ import annotations

from gpulint.base.lazy import Record
from gpulint.base.spelling import nearest
from gpulint.facts.problems import Problem
from gpulint.frontends.oci_sdk.table import Model, model_named, problem
from gpulint.oci.request import Answer, Request
from gpulint.python.values.access import Selection
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import Foreign, unknown, unknown_text
from gpulint.text.placed import Value, label_of
from gpulint.text.source import Span

_OF_EVERY_RESPONSE = ("status", "headers", "request", "request_id", "next_page", "has_next_page")
_OF_EVERY_MODEL = ("swagger_types", "attribute_map")


class Replies(Record):
    """What the replies of one run share."""

    machine: Machine
    problems: list[Problem]
    has_read_target: bool = False


class Reply(Foreign):
    def __init__(self, request: Request, replies: Replies) -> None:
        self.request = request
        self.replies = replies
        self.is_probed = False  # by hasattr or isinstance, so the code allows for more than one form
        self._attributes: dict[str, Value | None] = {}

    def attribute(self, name: Value, whole: Span) -> Value | None:
        if name.data.startswith("_") or name.data.isupper():
            return None
        if self._attributes.get(name.data) is None:
            self._attributes[name.data] = self._read(name, whole)
        found = self._attributes[name.data]
        if found:
            return found._replace(span=whole)
        return None

    def _read(self, name: Value, whole: Span) -> Value | None:
        raise NotImplementedError

    def _fail(self, error: str, span: Span, detail: str, meant: str | None) -> None:
        if not self.is_probed and error not in self.replies.machine.caught:
            self.replies.problems.append(
                problem("sdk-no-attribute", span, option=error, detail=detail, suggestion=meant)
            )

    def _typed(self, kind: str, field: str, span: Span) -> Value:
        if kind.startswith("list["):
            return Value(Items(self.request, self.replies, kind[len("list[") : -1]), span)
        model = model_named(kind)
        if model:
            return Value(Object(self.request, self.replies, model), span)
        self.replies.has_read_target |= field == "target_size"
        answer = Answer(self.request, field.replace("_", "-"), is_number=kind == "int")
        make = unknown_text if kind == "str" else unknown
        return make(span, producer=answer)


class Response(Reply):
    def __init__(self, request: Request, replies: Replies, kind: str | None) -> None:
        super().__init__(request, replies)
        self._kind = kind

    def _read(self, name: Value, whole: Span) -> Value | None:
        if name.data == "data" and self._kind:
            is_described = self._kind.startswith("list[") or model_named(self._kind)
            if is_described:
                return self._typed(self._kind, "", whole)
            return Value(_Other(self.request), whole)
        if name.data != "data" and name.data not in _OF_EVERY_RESPONSE and "gpu-memory" in self.request.group:
            self._fail("AttributeError", name.span, f"a Response has no `{name.data}`", f"data.{name.data}")
        return None


class Object(Reply):
    def __init__(self, request: Request, replies: Replies, model: Model) -> None:
        super().__init__(request, replies)
        self._model = model

    def item(self, key: Value, whole: Span) -> Value | None:
        self._fail_as_list(whole, "[0]")
        return None

    def some_item(self, span: Span) -> Value | None:
        self._fail_as_list(span, "")
        return None

    def length(self, span: Span) -> Value | None:
        self._fail_as_list(span, "")
        return None

    def _read(self, name: Value, whole: Span) -> Value | None:
        fields = self._model.types
        if name.data in fields:
            return self._typed(fields[name.data], name.data, whole)
        if name.data not in _OF_EVERY_MODEL:
            meant = nearest(name.data, fields, 0.7)
            if meant is None and "items" in fields:
                meant = f"items[0].{name.data}"
            self._fail("AttributeError", name.span, f"a {self._model.name} has no `{name.data}`", meant)
        return None

    def _fail_as_list(self, span: Span, index: str) -> None:
        meant = "one of its attributes, after a dot"
        if "items" in self._model.types:
            meant = f".data.items{index}"
        self._fail("TypeError", span, f"a {self._model.name} is neither a list nor a dict", meant)
        self.is_probed = True  # once is enough


class Items(Reply):
    def __init__(self, request: Request, replies: Replies, kind: str) -> None:
        super().__init__(request, replies)
        self._kind = kind
        self._selection = Selection(self._make)
        self._length: Value | None = None

    def item(self, key: Value, whole: Span) -> Value | None:
        return self._selection.item(key, whole)

    def some_item(self, span: Span) -> Value | None:
        return self._make(span)

    def length(self, span: Span) -> Value | None:
        self._length = self._length or unknown(span, producer=Answer(self.request, "length", is_number=True))
        return self._length._replace(span=span)

    def _make(self, span: Span) -> Value:
        return self._typed(self._kind, "", span)

    def _read(self, name: Value, whole: Span) -> Value | None:
        if hasattr(list, name.data):
            return None
        owner = label_of(whole).rpartition(".")[0]
        meant = f"{owner}[0].{name.data}"
        if name.data == "items":
            meant = owner
        self._fail("AttributeError", name.span, f"`{owner}` is a list, with no `{name.data}`", meant)
        return None


class _Other(Foreign):
    """A resource of which only the id matters."""

    def __init__(self, request: Request) -> None:
        self._request = request

    def attribute(self, name: Value, whole: Span) -> Value | None:
        if name.data != "id":
            return None
        return unknown_text(whole, identity=(self._request, "id"), producer=Answer(self._request, "id"))
