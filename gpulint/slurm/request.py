"""The options that a job or a step ends up with, and the amounts that follow from them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any

from gpulint.base.lazy import lazy
from gpulint.base.values import Duration, Maybe, Memory, Unknown, Version, divide_up, first_unknown, known
from gpulint.facts.problems import Problem
from gpulint.facts.things import Thing, fact
from gpulint.slurm.options.gres import Gres
from gpulint.slurm.options.setting import Setting
from gpulint.slurm.options.table import Releases
from gpulint.slurm.options.value_types import NodeRange
from gpulint.text.source import Span

_GRES_OPTIONS = ("gres", "gpus-per-node", "gpus", "gpus-per-task", "tres-per-task", "gpus-per-socket")
GPU_OPTIONS = (*_GRES_OPTIONS, "ntasks-per-gpu")
MEMORY_OPTIONS = ("mem", "mem-per-gpu", "mem-per-cpu")
_CPU_OPTIONS = ("cpus-per-task", "cpus-per-gpu", "ntasks-per-node", "ntasks", "mincpus")
_NODE_OPTIONS = ("nodes", "nodelist", "ntasks", "gpus")
_OPTIONS_OF_FACT = {
    "partitions": ("partition",),
    "partition_names": ("partition",),
    "name": ("job-name",),
    "memory": MEMORY_OPTIONS,
    "cpus": _CPU_OPTIONS,
    "tasks": ("ntasks", "ntasks-per-node", "nodes"),
    "tasks_per_node": ("ntasks-per-node", "ntasks", "nodes"),
    "nodes": _NODE_OPTIONS,
    "node_count": _NODE_OPTIONS,
}


class Options(dict[str, Setting]):
    """Settings by long name. One that is absent is not set, unless the script leaves room for it."""

    is_open = False
    meant: frozenset[str] = frozenset()

    def __missing__(self, name: str) -> Unknown | None:
        if name in self.meant:
            return Unknown(f"--{name} is written where Slurm does not read it")
        if self.is_open:
            return Unknown(f"--{name} may be set where gpulint cannot see")
        return None


def times(*factors: Maybe[int]) -> Maybe[int]:
    if None in factors:
        return None
    product = 1
    for factor in factors:
        if not isinstance(factor, int):
            return factor
        product *= factor
    return product


def shared(amount: Maybe[int], parts: Maybe[int]) -> Maybe[int]:
    """The most that one part gets, when the amount is spread as evenly as can be."""
    if amount is None or parts is None:
        return None
    if isinstance(amount, int) and isinstance(parts, int):
        return divide_up(amount, max(parts, 1))
    return first_unknown(amount, parts)


def at_least(*bounds: Maybe[int]) -> Maybe[int]:
    """The highest of the lower bounds that are known."""
    numbers = _numbers(bounds)
    if numbers:
        return max(numbers)
    return first_unknown(*bounds)


def lowest(*bounds: Maybe[int]) -> int | None:
    """The lowest of the upper bounds that are known."""
    return min(_numbers(bounds), default=None)


def first_set(*values: Maybe[int]) -> Maybe[int]:
    for value in values:
        if value is not None:
            return value
    return None


def _numbers(values: Iterable[Maybe[int]]) -> list[int]:
    return [value for value in values if isinstance(value, int)]


def _options_behind(fact_name: str) -> tuple[str, ...]:
    """The options that a fact may come from, the likeliest first."""
    name = fact_name.removeprefix("least_")
    if "gpu" in name and "_per_gpu" not in name:
        return GPU_OPTIONS
    for key in (name, name.partition("_per_node")[0]):
        if key in _OPTIONS_OF_FACT:
            return _OPTIONS_OF_FACT[key]
    return (name.replace("_", "-"),)


class Request(Thing):
    """What a job or a step asks for."""

    options: Annotated[Options, "Its options by long name, without dashes: `job.options['mail-user']`."]
    command_name: Annotated[str, "`sbatch`, `srun` or `salloc`."]
    span: Span
    releases: Releases
    problems: Annotated[list[Problem], "What is malformed in its options."]

    def add_problem(self, problem: Problem) -> None:
        problem.owner = self
        self.problems.append(problem)

    def add_problems(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.add_problem(problem)

    def get(self, name: str) -> Any:
        """An option's parsed value: None if it is not set, Unknown if that cannot be told."""
        setting: Setting | Unknown | None = self.options[name]
        if isinstance(setting, Setting):
            return setting.parsed
        return setting

    def sets_any(self, *names: str) -> bool:
        """One of the options is seen to be set."""
        return any(name in self.options for name in names)

    def lacks(self, *names: str) -> bool:
        """It is certain that none of the options is set."""
        return all(self.get(name) is None for name in names)

    def place(self, name: str | None = None) -> Span | None:
        if name is None:
            return self.span
        for option in _options_behind(name):
            if option in self.options:
                return self.options[option].place()
        return self.span

    @fact
    def time(self) -> Maybe[Duration]:
        """The time limit."""
        limit: Maybe[Duration] = self.get("time")
        return limit

    @fact
    def time_min(self) -> Maybe[Duration]:
        """The least time that it accepts: --time-min."""
        least: Maybe[Duration] = self.get("time-min")
        return least

    @fact
    def nodes(self) -> Maybe[int]:
        """The least that --nodes asks for."""
        if isinstance(self._node_range, NodeRange):
            return self._node_range.least
        return self._node_range

    @lazy
    def most_nodes(self) -> Maybe[int]:
        if isinstance(self._node_range, NodeRange):
            return self._node_range.most
        return self._node_range

    @lazy
    def _node_range(self) -> Maybe[NodeRange]:
        bounds: Maybe[NodeRange] = self.get("nodes")
        if bounds == NodeRange(0, 0):
            return Unknown("--nodes is zero")
        return bounds

    @fact
    def cpus_per_task(self) -> Maybe[int]:
        """CPUs for each task."""
        cpus: Maybe[int] = self.get("cpus-per-task")
        if cpus is None and "tres-per-task" in self.options:
            return self._amount("tres-per-task", "cpu")
        return cpus

    @fact
    def gpus_per_node(self) -> Maybe[int]:
        """GPUs on each node, from --gres or --gpus-per-node."""
        by_gres = self._amount("gres")
        return by_gres or first_set(self._amount("gpus-per-node"), by_gres)

    @fact
    def gpus_per_task(self) -> Maybe[int]:
        """GPUs for each task."""
        return first_set(self._amount("gpus-per-task"), self._amount("tres-per-task"))

    @lazy
    def gpus_per_job(self) -> Maybe[int]:
        return self._amount("gpus")

    @lazy
    def gpus_per_socket(self) -> Maybe[int]:
        return self._amount("gpus-per-socket")

    @lazy
    def gpu_requests(self) -> list[Gres]:
        items: list[Gres] = []
        for name in _GRES_OPTIONS:
            items += known(self.get(name)) or []
        return [item for item in items if item.name == "gpu" and item.amount != 0]

    @fact
    def gpu_types(self) -> Maybe[list[str]]:
        """The GRES types of GPU that it names."""
        if isinstance(self.wants_gpus, Unknown):
            return self.wants_gpus
        models = [item.model for item in self.gpu_requests]
        if unknown := first_unknown(*models):
            return unknown
        return list(dict.fromkeys(model for model in models if isinstance(model, str)))

    @fact
    def gres_names(self) -> list[str]:
        """The kinds of GRES that --gres asks for."""
        return [item.name for item in known(self.get("gres")) or () if item.amount != 0]

    @fact
    def wants_gpus(self) -> Maybe[bool]:
        """It asks for a GPU, in any way."""
        if self.gpu_requests or known(self.get("ntasks-per-gpu")):
            return True
        for name in ("gpus", "gpus-per-node"):
            if name in self.options and isinstance(self.get(name), Unknown):
                return Unknown("the number of GPUs is not known")
        return first_unknown(*map(self.get, GPU_OPTIONS)) or False

    @fact
    def memory(self) -> Maybe[Memory]:
        """Memory on each node, from --mem. Zero is all of it."""
        memory: Maybe[Memory] = self.get("mem")
        return memory

    @fact
    def memory_options(self) -> list[Setting]:
        """Those of --mem, --mem-per-cpu and --mem-per-gpu that are set."""
        return [self.options[name] for name in MEMORY_OPTIONS if name in self.options]

    @fact
    def is_exclusive(self) -> Maybe[bool]:
        """It takes whole nodes, with all their CPUs and GPUs."""
        value = self.get("exclusive")
        if isinstance(value, Unknown):
            return value
        return value is True or value in ("exclusive", "topo")

    @fact
    def oldest_release(self) -> Version:
        """The oldest Slurm release that may read it."""
        return Version(self.releases.names[0])

    @fact
    def newest_release(self) -> Version:
        """The newest Slurm release that may read it. The same as the oldest, if the release is known."""
        return Version(self.releases.names[-1])

    def gpus_by(self, option: str) -> Maybe[int]:
        """The GPUs that one of the GPU options asks for."""
        return self._amount(option)

    def _amount(self, option: str, resource: str = "gpu") -> Maybe[int]:
        items: Maybe[list[Gres]] = self.get(option)
        if not isinstance(items, list):
            return items
        by_model = {item.model: item.amount for item in items if item.name == resource}  # a repeat replaces
        if not by_model:
            return None
        if len(by_model) > 1 and None in by_model:
            return Unknown("GPUs are asked for both with and without a type")
        return first_unknown(*by_model.values()) or sum(_numbers(by_model.values()))
