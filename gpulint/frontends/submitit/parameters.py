"""Which parameter each keyword of `update_parameters` sets, and which keywords submitit refuses or drops."""

from __future__ import annotations

from gpulint.base.spelling import nearest
from gpulint.base.values import parse_duration, parse_memory
from gpulint.data.tables import table
from gpulint.facts.problems import Problem
from gpulint.frontends.keywords import Entries, Given
from gpulint.frontends.submitit.dialect import ADDITIONAL, PREFIX, AutoExecutor, SlurmExecutor, option_of
from gpulint.frontends.translation import ignored_setting, refused_setting
from gpulint.slurm.options.table import OptionTable
from gpulint.text.symbolic import show

_TYPES: dict[str, tuple[type, ...]] = {"str": (str,), "int": (int,), "float": (int, float), "bool": (bool,)}
_TYPE_NAMES = {"str": "a string", "int": "a whole number", "float": "a number", "bool": "True or False"}
_UNITS = {"timeout_min": " as a whole number of minutes", "mem_gb": " as a number of gigabytes"}
_OTHER_EXECUTORS = ("local", "debug")
_LISTS = ("setup", "teardown")


class Update:
    """One call of `update_parameters`."""

    def __init__(self, dialect: SlurmExecutor, sbatch: OptionTable) -> None:
        self.dialect = dialect
        self.sbatch = sbatch
        self.parameters: dict[str, Given] = {}  # by SlurmExecutor's names
        self.meant: set[str] = set()  # the options that refused keywords were to set
        self.problems: list[Problem] = []

    def read(self, keywords: Entries) -> None:
        if isinstance(self.dialect, AutoExecutor):
            self._read_auto([given for given in keywords.values() if given.data is not None])
            return
        for given in keywords.values():
            if given.name in slurm_parameters():
                self._set(given.name, given)
            else:
                self.refuse_name(given, f"SlurmExecutor has no parameter `{given.name}`")

    def _read_auto(self, keywords: list[Given]) -> None:
        """A name that is Slurm's own beats the shared name."""
        shared = table("submitit")["shared"]
        for given in sorted(keywords, key=_rank):
            bare = given.name.removeprefix(PREFIX)
            if given.name in shared:
                self._set(shared[bare]["parameter"], self._of_right_type(given))
            elif bare in shared:
                self._set(shared[bare]["parameter"], given)
            elif given.name == "setup":
                self._note_bare_setup(given)
            elif bare in slurm_parameters():
                self._set(bare, given)
            else:
                self._read_foreign(given)

    def _set(self, parameter: str, given: Given) -> None:
        if parameter in _LISTS and isinstance(given.data, str):
            consequence = f"submitit stops with a TypeError, because `{given.name}` must be a list of commands"
            self.problems.append(refused_setting(given.span, given.name, consequence, "put the string in a list"))
            given = given.unsettled()
        self.parameters[parameter] = given

    def _of_right_type(self, given: Given) -> Given:
        shared = table("submitit")["shared"][given.name]
        is_plain = isinstance(given.data, (str, int, float))
        if not is_plain or not given.is_settled or isinstance(given.data, _TYPES[shared["type"]]):
            return given
        consequence = (
            f"submitit stops, because `{given.name}` must be {_TYPE_NAMES[shared['type']]}, not {given.data!r}"
        )
        advice = corrected(given, option_of(given.name), self.dialect)
        self.problems.append(refused_setting(given.span, given.name, consequence, advice))
        return given.unsettled()

    def _note_bare_setup(self, given: Given) -> None:
        if "setup" not in self.parameters and given.items:
            consequence = "AutoExecutor takes `setup` for `local_setup`, so the Slurm job does not run these commands"
            self.problems.append(ignored_setting(given.key, given.name, consequence, "rename it to slurm_setup"))

    def _read_foreign(self, given: Given) -> None:
        prefix, _, bare = given.name.partition("_")
        shared = table("submitit")["shared"]
        if prefix in table("submitit")["plugins"] or given.name == "local_setup":
            return
        if prefix not in _OTHER_EXECUTORS or bare not in shared:
            self.refuse_name(given, f"AutoExecutor has no parameter `{given.name}`")
        elif shared[bare]["parameter"] not in self.parameters:
            consequence = f"`{given.name}` is for the {prefix} executor alone, so the Slurm job does not get it"
            self.problems.append(ignored_setting(given.key, given.name, consequence, f"for Slurm, set {bare}"))

    def refuse_name(self, given: Given, cause: str, tool: str = "submitit") -> None:
        option = self._option_meant(given.name)
        advice = f"remove it; other options of sbatch go in {self.dialect.own_name(ADDITIONAL)}"
        if option in self.sbatch.long:
            self.meant.add(option)
            advice = corrected(given, option, self.dialect)
        elif option and self.dialect.own_name(option.replace("-", "_")):
            advice = f"write {self.dialect.own_name(option.replace('-', '_'))}"
            self.meant.add(option)
        self.problems.append(refused_setting(given.key, given.name, f"{tool} stops, because {cause}", advice))

    def _option_meant(self, name: str) -> str | None:
        """An option of sbatch, or another parameter written with hyphens."""
        known = table("submitit")
        bare = name.removeprefix(PREFIX).removeprefix("local_")
        meanings = {parameter: parameter for parameter in slurm_parameters()}
        meanings |= {shared: details["parameter"] for shared, details in known["shared"].items()}
        meanings |= known["mistaken"]
        if bare not in meanings and bare.replace("_", "-") in self.sbatch.long:
            return bare.replace("_", "-")
        near = nearest(bare, meanings, cutoff=0.8)
        if near is None:
            return None
        return str(meanings[near]).replace("_", "-")


def slurm_parameters() -> list[str]:
    return [*table("submitit")["options"], *table("submitit")["other-parameters"]]


def _rank(given: Given) -> int:
    """The order in which AutoExecutor lets its keywords take effect. Those that it drops come last."""
    shared = table("submitit")["shared"]
    if given.name in shared:
        return 0
    if given.name.removeprefix(PREFIX) in shared:
        return 1
    if given.name.startswith(PREFIX):
        return 2
    if given.name in slurm_parameters() and given.name != "setup":
        return 3
    return 4


def corrected(given: Given, option: str, dialect: SlurmExecutor) -> str:
    """Advice to write the same value as the tool takes it."""
    value = _as_sbatch_takes(given, option)
    if value is None:
        return f"write {dialect.name_of(option)}{_UNITS.get(dialect.name_of(option), '')}"
    return f"write {dialect.spell(option, value)}"


def _as_sbatch_takes(given: Given, option: str) -> str | None:
    data = given.data
    if isinstance(data, bool) or not isinstance(data, (str, int, float)) or not given.is_settled:
        return None
    text = show(str(data))
    if isinstance(data, float):
        text = f"{data:.0f}"
    if option == "time" and parse_duration(text) is None:
        return None
    if option == "mem" and text.isdecimal() and given.name.endswith("_gb"):
        return f"{text}G"
    if option == "mem" and (text.isdecimal() or parse_memory(text) is None):
        return None
    if option in ("nodes", "cpus-per-task", "gpus-per-node", "ntasks-per-node") and not text.isdecimal():
        return None
    return text
