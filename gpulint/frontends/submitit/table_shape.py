"""The shape of rules/tables/submitit.yaml."""

from gpulint.data.schema import COUNT, NAMES, TEXT, Choice, Fields, ListOf, MapOf

_SHARED = {
    "parameter": (TEXT, "SlurmExecutor's name for it."),
    "type": (Choice("str", "int", "float", "bool"), "The type that AutoExecutor insists on."),
}
_FIELD_TYPE = Choice("str", "str?", "int", "int?", "bool", "dict", "list?")
_HYDRA = {
    "release": (TEXT, "The release of the launcher that this describes."),
    "fields": (MapOf(_FIELD_TYPE), "The keys of hydra.launcher, with their types. One with `?` may be null."),
    "unreleased-fields": (NAMES, "Keys that only the launcher's development version has."),
    "defaults": (MapOf(COUNT), "What the launcher asks for unless told otherwise."),
}
_FIELDS = {
    "release": (TEXT, "The release of submitit that this describes."),
    "options": (NAMES, "SlurmExecutor's parameters that become the sbatch option of the same name."),
    "other-parameters": (NAMES, "The rest of its parameters."),
    "defaults": (MapOf(TEXT), "What it asks for unless told otherwise."),
    "array-parallelism": (COUNT, "How many tasks of an array may run at once, unless told otherwise."),
    "shared": (MapOf(Fields(_SHARED, required=list(_SHARED))), "AutoExecutor's names that need no prefix."),
    "plugins": (NAMES, "The prefixes of executors that other packages add."),
    "alternatives": (ListOf(NAMES), "Sets of parameters of which a program usually leaves all but one at None."),
    "mistaken": (MapOf(TEXT), "Names that are no parameter, each with the sbatch option that its writer means."),
    "hydra": (Fields(_HYDRA, required=list(_HYDRA)), "Hydra's submitit launcher."),
}
SUBMITIT = Fields(_FIELDS, required=list(_FIELDS))
