"""The requests that applying a plan makes, after those that stand for the clusters which are there already."""

from __future__ import annotations

import itertools

from gpulint.base.values import Maybe, Unknown, parse_integer
from gpulint.data.tables import table
from gpulint.frontends.terraform_plan.changes import Change, Json, member
from gpulint.frontends.terraform_plan.disclosure import disclosed, is_sensitive, reference_in
from gpulint.oci.dialect import dialect
from gpulint.oci.order import Order
from gpulint.oci.request import CLUSTER, CLUSTER_ID, FABRIC_ID, SCALE_FIELD, Answer, Request, ScaleConfig, option_for
from gpulint.shell.commands import Context, Moment
from gpulint.text.symbolic import Text, symbol

_CREATE = f"{CLUSTER} create"


class _PlannedRequest(Request):
    def occupied_fabric(self) -> str | None:
        """A cluster takes up its hosts whether it is created, resized or left alone."""
        return self.identity(FABRIC_ID)


class Planner:
    def __init__(self, changes: list[Change]) -> None:
        self._changes = changes
        self._numbers = itertools.count()
        self._configurations: dict[str, Change] = {}  # by id, and by the reference to that id
        for change in changes:
            if change.type.shape_path and not change.type.launches:
                self._configurations[f"{change.address}.id"] = change
                self._configurations[str(change.after.get("id"))] = change

    def requests(self) -> list[Request]:
        """A new cluster comes last, so that a fault which it shares with an older one is laid at its door."""
        clusters = [change for change in self._changes if change.type.operation == _CREATE]
        requests = []
        for change in clusters:
            if change.actions in (["no-op"], ["update"]) and not _is_resized(change):
                requests.append(self._cluster("existing", change, change.after))
        # Those that shrink go first, so that no later total counts hosts which are about to go.
        for change in sorted(filter(_is_resized, clusters), key=_growth):
            requests += self._resize(change)
        requests += [self._cluster("create", change, change.after) for change in clusters if change.is_created]
        for change in self._changes:
            if change.type.operation != _CREATE:
                requests += self._other(change)
        return requests

    def _request(self, operation: str, change: Change, options: dict[str, Text]) -> Request:
        moment = Moment(span=change.span, number=next(self._numbers), context=Context(is_captured=True))
        return _PlannedRequest(
            operation=operation,
            options=options,
            span=change.span,
            name_span=change.span,
            order=Order((moment,)),
            dialect=dialect("plan"),
            problems=[],
            label=change.address,
        )

    def _cluster(self, verb: str, change: Change, state: Json) -> Request:
        request = self._request(f"{CLUSTER} {verb}", change, _options(change, state, "size"))
        request.scale_config = _scale_config(change, state)
        if change.is_created and change.expressions and "size" not in change.expressions:
            request.options.pop("--size", None)  # a size that is left out shows as unknown too
        return request

    def _resize(self, change: Change) -> list[Request]:
        existing = self._cluster("existing", change, change.before)
        existing.options.pop(FABRIC_ID, None)  # the update stands for it on the fabric
        existing.is_implied = True
        if _size_in(change.drifted) > _size_in(change.before):
            existing.former_size = disclosed(change, change.drifted, "size")
        update = self._cluster("update", change, change.after)
        update.options[CLUSTER_ID] = Text(symbol("(its own id)", producer=Answer(existing, "id")), change.span)
        if change.after.get("size") == change.before.get("size"):
            update.options.pop("--size", None)
        return [existing, update]

    def _other(self, change: Change) -> list[Request]:
        if change.type.schema and change.actions == ["read"]:
            required = change.type.schema["required"]  # the others may be what OCI gave back
            options = {name: text for name, text in _options(change, change.after).items() if _key(name) in required}
            return [self._request(change.type.operation, change, options)]
        if not change.type.launches or not (change.is_created or _growth(change) > 0):
            return []
        shape = self._launched_shape(change)
        if shape is None or shape.text not in table("oci")["fabric-shapes"]:
            return []
        return [self._request(change.type.operation, change, {"--shape": Text(shape.text, change.span)})]

    def _launched_shape(self, change: Change) -> Text | None:
        if change.type.shape_path and member(change.after, *change.type.shape_path):
            return disclosed(change, change.after, *change.type.shape_path)
        path = change.type.configuration_path
        wanted = member(change.after, *path) or reference_in(change, *path)
        configuration = None
        if isinstance(wanted, str):
            configuration = self._configurations.get(wanted)
        if configuration is None:
            return None
        return disclosed(configuration, configuration.after, *configuration.type.shape_path)


def _key(option: str) -> str:
    return dialect("plan").spell(option)


def _options(change: Change, state: Json, *others: str) -> dict[str, Text]:
    """Its OCIDs, and the other attributes named."""
    names = [_key(option) for option in table("oci")["ocid-options"]]
    given = {option_for(name): disclosed(change, state, name) for name in [*names, *others]}
    return {option: text for option, text in given.items() if text}


def _scale_config(change: Change, state: Json) -> Maybe[ScaleConfig]:
    if not state.get(SCALE_FIELD):
        # A block that is left out shows as unknown too.
        if SCALE_FIELD in change.expressions:
            return Unknown("the scale config is not known yet")
        return None
    target = disclosed(change, state, SCALE_FIELD, "target_size")
    is_left_out = SCALE_FIELD in change.expressions and not member(change.expressions, SCALE_FIELD, "target_size")
    if target and (target.text == "0" or (is_left_out and not member(state, SCALE_FIELD, "target_size"))):
        target = None
    path = (SCALE_FIELD, "is_downsize_enabled")
    if is_sensitive(change, *path) or member(change.unknown, *path) is True:
        return ScaleConfig(target, Unknown("is_downsize_enabled is sensitive, or not known yet"))
    return ScaleConfig(target, member(state, *path) is True)


def _is_resized(change: Change) -> bool:
    if change.actions != ["update"]:
        return False
    return any(change.before.get(name) != change.after.get(name) for name in ("size", SCALE_FIELD))


def _size_in(state: Json) -> int:
    return parse_integer(str(state.get("size"))) or 0


def _growth(change: Change) -> int:
    return _size_in(change.after) - _size_in(change.before)
