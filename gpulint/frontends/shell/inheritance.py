"""The variables that a batch job takes over from whoever submits it."""

from __future__ import annotations

from collections.abc import Mapping

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Command
from gpulint.slurm.job import Job
from gpulint.slurm.merging import outside_text
from gpulint.text.symbolic import Text

# These have another value on the node, or after a module or an environment is loaded, whatever they were at submission.
_SET_ANEW = regex(
    r"""(?x) (SLURM|SRUN|CUDA|ROCR|NCCL|OMPI|PMIX?|I_MPI|CONDA|EB[A-Z]+|LMOD|MODULE|BASH|PYTHON|VIRTUAL_ENV|_) \w*
    | \w* (PATH|_HOME|_ROOT|_PREFIX) | PWD | OLDPWD | HOST(NAME)? | TMP(DIR)? | SHLVL | IFS """
)


class Inherited(NamedTuple):
    variables: dict[str, Text]
    is_open: bool = False  # it may be given any other variable too, so that no default is certain to apply


def exported_by(command: Command) -> dict[str, Text]:
    exported = {}
    for name in command.exported_names():
        value = command.variable(name)
        if value:
            exported[name] = value
    return exported


def exported_by_user(environment: Mapping[str, str]) -> dict[str, Text]:
    return {name: outside_text(name, value) for name, value in environment.items() if name.isidentifier()}


def inherited_by(job: Job, exported: dict[str, Text]) -> Inherited:
    """What `--export` lets through, and what it adds."""
    inherited = Inherited(exported, is_open=job.options.is_open or "export-file" in job.options)
    setting = job.options.get("export")
    if setting and setting.text:
        inherited = _as_listed(setting.text, inherited)
    kept = {name: value for name, value in inherited.variables.items() if not _SET_ANEW.fullmatch(name)}
    return inherited._replace(variables=kept)


def _as_listed(listing: Text, before: Inherited) -> Inherited:
    variables = {}
    is_open = before.is_open
    for item in listing.words(r"[^,]+"):
        name, equals, _ = item.text.partition("=")
        if not name.isascii():
            is_open = True
        elif equals:
            variables[name] = item.slice(len(name) + 1)
        elif name.upper() == "ALL":
            variables = before.variables | variables
        elif name in before.variables:
            variables[name] = before.variables[name]
        elif name.upper() not in ("NONE", "NIL"):  # it is meant to come from outside
            is_open = True
    return Inherited(variables, is_open)
