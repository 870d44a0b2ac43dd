"""The programs that a job runs, each with the step, launcher and container round it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated

from gpulint.base.lazy import lazy
from gpulint.base.values import Maybe, Unknown
from gpulint.data.tables import derived, table
from gpulint.facts.things import fact
from gpulint.shell.commands import Command
from gpulint.slurm.job import JobPart
from gpulint.slurm.steps import Step
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, as_symbol, is_known
from gpulint.workload import command_lines, confinement, known_programs, python_programs, python_runners, shares
from gpulint.workload.python_calls import PythonCall, read_python
from gpulint.workload.wrappers import Wrapping, read_wrapper
from gpulint.workspace.named_files import Files, resolve

if TYPE_CHECKING:  # each reader loads only for a command that needs it
    from gpulint.python.codebase import Codebase
    from gpulint.python.program import Program
    from gpulint.workload.command_lines import Invocation
    from gpulint.workload.known_programs import Usage

VISIBLE_DEVICES = "CUDA_VISIBLE_DEVICES"
_PYTHON_TOOLS = ("pip", "venv", "ensurepip", "site")


class Run(JobPart):
    """A program that a job runs, once the wrappers round it are set aside."""

    command: Annotated[Command, "The program's own command."]
    step: Annotated[Step | None, "The srun that starts it."]
    files: Files
    codebases: dict[object, Codebase]  # shared by the runs of a job, which may run one program hundreds of times

    @property
    def span(self) -> Span:
        return self.command.name_place

    @fact
    def name(self) -> str:
        """The program's name."""
        return self.command.name

    def variable(self, name: str) -> Text | None:
        """The variable's value in its environment, if it is known to have one."""
        text = self.command.variable(name)
        if text is None or self.lacks(name):
            return None
        return text

    def lacks(self, name: str) -> bool:
        """The variable is certainly not set."""
        text = self.command.variable(name)
        unknown = text and as_symbol(text.text)
        return bool(unknown and unknown.is_absent)

    def may_be_given(self, pattern: str) -> bool:
        """It is Python or a launcher, and the pattern is found in its command line."""
        return bool(self.launcher or self.python_call) and re.search(pattern, self.line.text) is not None

    @lazy
    def line(self) -> Text:
        return Text.join(" ", self.command.words, self.span)

    @lazy
    def wrappers(self) -> list[Wrapping]:
        """The innermost comes first."""
        return list(filter(None, map(read_wrapper, self.command.parents())))

    @lazy
    def is_fanned_out(self) -> bool:
        return any(wrapping.fans_out for wrapping in self.wrappers)

    @lazy
    def launcher(self) -> Invocation | None:
        if not self._may_be_listed("launchers", self._own_python_call):
            return None
        return command_lines.read_launcher(self.command)

    @lazy
    def python_call(self) -> PythonCall | None:
        if self.launcher:
            return self.launcher.python
        python = self._own_python_call
        if python and python.kind != "module":
            return python
        return python_runners.python_run_by(self.command, python, self.job.commands, self.files)

    @lazy
    def usage(self) -> Usage | None:
        """What programs.yaml knows of it."""
        if not self._may_be_listed("programs", self.python_call):
            return None
        return known_programs.usage_of(self.command, self.python_call)

    @lazy
    def is_python_tool(self) -> bool:
        """It is `python -m pip` or the like."""
        call = self.python_call
        return call is not None and call.kind == "module" and call.target.text in _PYTHON_TOOLS

    @lazy
    def program(self) -> Program | None:
        """The Python that it runs, if the file is there."""
        call = self.python_call
        if call is None or (call.kind == "script" and self._is_missing(call.target)):
            return None
        return python_programs.ProgramFinder(self.files, self.codebases).find(call, self.command)

    @lazy
    def listed_devices(self) -> Text | None:
        """CUDA_VISIBLE_DEVICES, if the script sets it for this program."""
        if self.launcher and self.launcher.options.keys() & self.launcher.spec.get("resets-devices", []):
            return None
        text = self.variable(VISIBLE_DEVICES)
        if self.step and text is self.step.command.variable(VISIBLE_DEVICES):
            return None  # srun replaces what is set outside it
        return text

    @fact
    def gpus_granted(self) -> Maybe[int]:
        """GPUs that Slurm lets it see, at most."""
        return shares.gpus_granted(self.job, self.step)

    @fact
    def gpus(self) -> Maybe[int]:
        """GPUs that it can use: those granted, less any that CUDA_VISIBLE_DEVICES hides."""
        listed = self.listed_devices
        granted = self.gpus_granted
        if listed and is_known(listed.text) and isinstance(granted, int):
            return min(granted, listed.text.count(",") + 1)
        return granted

    @fact
    def cpus(self) -> Maybe[int]:
        """CPUs that its task has."""
        return shares.cpus_granted(self.job, self.step)

    @fact
    def is_conditional(self) -> bool:
        """It is in a branch of the script."""
        return bool(self.command.context.arms)

    @fact
    def is_alone(self) -> bool:
        """One copy of it starts, on the job's first node: no srun, mpirun or launcher has a part in it."""
        return not (self.step or self.is_fanned_out or self.launcher)

    @fact
    def is_probe(self) -> bool:
        """It is a line of Python that prints a version."""
        call = self.python_call
        if call is None or call.kind != "code" or "\n" in call.target.text or self.program is None:
            return False
        return self.program.says("version|executable")

    @fact
    def is_cpu_only(self) -> Maybe[bool]:
        """It is known never to touch a GPU."""
        if self.launcher:
            return False
        if self.usage and (self.usage.is_cpu_only or self.usage.takes_gpu):
            return self.usage.is_cpu_only
        if self.usage or self.program is None:
            return Unknown(f"{self.name} may use a GPU")
        accelerators = table("frameworks")["accelerates-cpu-code"]
        if any(re.search(accelerators, name) for name in self.command.exported_names()):
            return Unknown("the script may move CPU libraries on to the GPU")
        return confinement.is_cpu_only(self.program)

    @fact
    def stays_on_node(self) -> Maybe[bool]:
        """It is known to start nothing on other nodes. For a launcher, ask its launch."""
        if self.step or self.is_fanned_out:
            return False
        if self.is_alone and self.usage and self.usage.stays_on_node:
            return True
        if self.is_python_tool or (self.is_alone and self.program and confinement.stays_on_node(self.program)):
            return True
        return Unknown(f"{self.name} may use other nodes")

    @lazy
    def _own_python_call(self) -> PythonCall | None:
        return read_python(self.command)

    def _may_be_listed(self, table_name: str, python: PythonCall | None) -> bool:
        """False only if no entry of that table starts with its name, or with that of the Python which it runs."""
        listed = _programs_in(table_name)
        if self.name in listed or as_symbol(self.command.words[0].text):
            return True
        return python is not None and python.target.text.rpartition("/")[2] in listed

    def _is_missing(self, script: Text) -> bool:
        return not self.command.written_to(script) and not self.files.find(resolve(self.command.folder, script.text))


@derived
def _programs_in(table_name: str) -> frozenset[str]:
    names: set[str] = set()
    for entry, spec in table(table_name).items():
        names.update(spelling.removeprefix("-m ").partition(" ")[0] for spelling in spec.get("commands", [entry]))
    return frozenset(names)
