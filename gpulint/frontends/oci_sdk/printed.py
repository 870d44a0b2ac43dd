"""Where a call of `subprocess` or `os.popen` leaves what its command printed, and what the CLI prints."""

from __future__ import annotations

from gpulint.oci.request import Answer, Request
from gpulint.python.values.model import Foreign, Invocation, is_constant, unknown, unknown_text
from gpulint.text.placed import Value
from gpulint.text.source import Span

_GIVE_THE_OUTPUT = ("subprocess.check_output", "subprocess.getoutput")


class _Finished(Foreign):
    def __init__(self, output: Value) -> None:
        self._output = output

    def attribute(self, name: Value, whole: Span) -> Value | None:
        if name.data == "stdout":
            return self._output._replace(span=whole)
        return None

    def call_method(self, call: Invocation) -> Value | None:
        if call.name == "read":
            return self._output._replace(span=call.span)
        return None


def result_of(call: Invocation, output: Value) -> Value:
    if call.dotted in _GIVE_THE_OUTPUT:
        return output
    return Value(_Finished(output), call.span)


class Json(Foreign):
    """What the CLI printed, after `json.loads`. A wrong key gives an unknown."""

    def __init__(self, request: Request, shape: object, path: tuple[object, ...] = ()) -> None:
        self._request = request
        self._shape = shape
        self._path = path

    def item(self, key: Value, whole: Span) -> Value | None:
        path = (*self._path, key.data)
        if isinstance(self._shape, list):
            return Value(Json(self._request, self._shape[0], path), whole)
        if not isinstance(self._shape, dict) or not is_constant(key) or key.data not in self._shape:
            return None
        shape = self._shape[key.data]
        if isinstance(shape, (dict, list)):
            return Value(Json(self._request, shape, path), whole)
        answer = Answer(self._request, key.data, is_number=shape == "number")
        make = unknown
        if shape == "string":
            make = unknown_text
        return make(whole, identity=(self._request, path), producer=answer)

    def some_item(self, span: Span) -> Value | None:
        return self.item(unknown(span), span)
