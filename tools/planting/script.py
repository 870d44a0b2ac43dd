"""A job script as lines of text, with just enough reading to know that an edit makes a fault."""

import re
import subprocess
from functools import cached_property
from typing import NamedTuple

SHELL = re.compile(r"#!\s*\S*/(?:env\s+)?(?:ba)?sh\b")
DIRECTIVE = re.compile(r"#SBATCH\s+(--[a-z-]+|-[A-Za-z])(?:=|\s+)([^\s#]+)\s*(?:#.*)?")
FLAG = re.compile(r"\s(--[a-z-]+|-[A-Za-z])")
LONG_NAMES = {
    "-A": "account", "-a": "array", "-C": "constraint", "-c": "cpus-per-task", "-e": "error", "-G": "gpus",
    "-J": "job-name", "-M": "clusters", "-N": "nodes", "-n": "ntasks", "-o": "output", "-p": "partition", "-q": "qos",
    "-t": "time", "-w": "nodelist", "-x": "exclude",
}  # fmt: skip


class Directive(NamedTuple):
    """A line of the header with one option and its value."""

    number: int
    flag: str
    value: str

    @property
    def name(self):
        return long_name(self.flag)


class Statement(NamedTuple):
    """A line of the body, with those that its backslashes join to it."""

    start: int
    end: int
    text: str


def long_name(flag):
    return LONG_NAMES.get(flag, flag.lstrip("-"))


def complaint_of_bash(text):
    """`bash -n` reads a script and runs nothing of it."""
    done = subprocess.run(["bash", "-n"], input=text.encode(), capture_output=True, env={"LC_ALL": "C"})
    return done.stderr.decode(errors="replace")


def is_code(line):
    return bool(line.strip()) and not line.lstrip().startswith("#")


class Script:
    def __init__(self, text):
        self.text = text
        self.lines = text.split("\n")
        self.body_start = next((number for number, line in enumerate(self.lines) if is_code(line)), len(self.lines))
        self.header = {
            number: line for number, line in enumerate(self.lines[: self.body_start]) if line.startswith("#SBATCH")
        }

    @cached_property
    def is_sound(self):
        """A shell script with a header, which is not already refused as a whole."""
        if not (SHELL.match(self.text) and self.directives and self.statements) or "\r" in self.text:
            return False
        return not complaint_of_bash(self.text)

    @cached_property
    def directives(self):
        matches = {number: DIRECTIVE.fullmatch(line) for number, line in self.header.items()}
        return [Directive(number, match[1], match[2]) for number, match in matches.items() if match]

    @cached_property
    def option_names(self):
        flags = FLAG.findall("\n".join(line[1:].partition("#")[0] for line in self.header.values()))
        return [long_name(flag) for flag in flags]

    def sets(self, *names):
        return any(name in self.option_names for name in names)

    def directive(self, name, value=".*"):
        """The only directive for the option, if its value matches."""
        if self.option_names.count(name) != 1:
            return None
        return next((each for each in self.directives if each.name == name and re.fullmatch(value, each.value)), None)

    def count(self, name, before=""):
        directive = self.directive(name, before + "[1-9][0-9]*")
        return directive and int(directive.value.rpartition(":")[2])

    @property
    def gpus_per_node(self):
        """None unless the header plainly states them. A job with whole nodes may get more than it asks for."""
        if self.sets("exclusive") or len([name for name in self.option_names if re.match("gres$|gpus", name)]) != 1:
            return None
        on_one_node = self.count("gpus", r"(?:[\w.-]+:)?") if self.count("nodes") == 1 else None
        return self.count("gres", r"gpu:(?:[\w.-]+:)?") or self.count("gpus-per-node", r"(?:[\w.-]+:)?") or on_one_node

    @cached_property
    def statements(self):
        statements = []
        start = self.body_start
        for number in range(self.body_start, len(self.lines)):
            if is_code(self.lines[number]) and self.lines[number].endswith("\\"):
                continue
            if is_code(self.lines[start]):
                statements.append(Statement(start, number + 1, "\n".join(self.lines[start : number + 1])))
            start = number + 1
        return statements

    def find(self, pattern, *, at_top_level=False):
        """The first statement that holds the pattern, and is not a message, a heredoc, a string or past an exit."""
        for statement in self.statements:
            if re.match(r"exit\b", statement.text):
                return None
            if not re.search(pattern, statement.text) or re.match(r"\s*(echo|printf)\b", statement.text):
                continue
            complaint = complaint_of_bash("\n".join(self.lines[: statement.start]) + "\n")
            is_in_text = "matching" in complaint or "here-document" in complaint
            if not is_in_text and not (complaint and at_top_level):
                return statement
        return None

    def with_lines(self, start, end, *lines):
        return "\n".join([*self.lines[:start], *lines, *self.lines[end:]])

    def with_directive(self, directive, *lines):
        """The text with these lines in place of the directive."""
        return self.with_lines(directive.number, directive.number + 1, *lines)

    def with_value(self, directive, value):
        return self.with_directive(directive, f"#SBATCH --{directive.name}={value}")

    def with_added(self, directive, option):
        return self.with_directive(directive, self.lines[directive.number], f"#SBATCH {option}")

    def with_edit(self, statement, pattern, replacement):
        return self.with_lines(statement.start, statement.end, re.sub(pattern, replacement, statement.text, count=1))
