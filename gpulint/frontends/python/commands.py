"""Turns the Slurm commands that a program starts into shell code, with the files that it has written for them."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.embedding import EmbeddedScript
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.python.files import Stream, WrittenFiles
from gpulint.frontends.python.loose_ends import HandedOver, problem_with_form
from gpulint.frontends.python.settings import Variants
from gpulint.frontends.texts import joined
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import Dotted, Foreign, Invocation, as_text, unknown
from gpulint.python.values.processes import STARTERS, alternatives_of, code_of, environment_of
from gpulint.text.placed import Value
from gpulint.text.source import Place, Span
from gpulint.text.symbolic import Text, is_known, show, unknown_at

_SLURM = regex(r"(?<![\w.-])(?:sbatch|srun|salloc)\b")
NAMES = tuple(name.rpartition(".")[2] for name in STARTERS)


class _Started(NamedTuple):
    code: Text
    files: dict[str, Text]  # by path
    stdin: Text | None
    folder: Text | None
    environment: dict[str, Text]


class _Process(Foreign):
    """One that waits for its standard input."""

    def __init__(self, stdin: Value) -> None:
        self._stdin = stdin

    def attribute(self, name: Value, whole: Span) -> Value | None:
        return self._stdin if name.data == "stdin" else None

    def call_method(self, call: Invocation) -> Value | None:
        stream = self._stdin.data
        if call.name == "communicate" and (text := call.argument(0, "input")):
            stream.write([text], call.span)
        if call.name in ("communicate", "wait"):
            stream.on_close()
        return None


class Commands:
    def __init__(self, reading: Reading, context: Context, anchor: Span) -> None:
        self._reading = reading
        self._context = context
        self._anchor = anchor
        self.files = WrittenFiles()
        self._started: Variants[_Started] = Variants()
        self._never_fed: dict[Span, _Started] = {}  # the processes whose input was not seen to end
        self._submitted_headers: set[Place] = set()
        self.handed_over = HandedOver()

    def call(self, call: Invocation, machine: Machine) -> Value | None:
        if call.dotted not in STARTERS:
            self.handed_over.note_call(call, machine)
            return self.files.call(call, machine)
        command = call.argument(0, "args")
        if command is None:
            return None
        result = None
        for alternative in alternatives_of(command):
            code = code_of(alternative, call, machine)
            if code and _SLURM.search(code.text):
                result = self._start(code, call, machine)
            if problem := problem_with_form(alternative, call, machine):
                self._reading.problems.append(problem)
        return result

    def finish(self) -> None:
        every = [*self._started.all(), *self._never_fed.values()]
        for started in every:
            script = EmbeddedScript(self._anchor)
            self._write(started, script)
            self._read(script)
        if not every:
            cause = "the command is handed to code that gpulint does not follow"
            self._reading.problems += [job_not_read(span, "this job", cause) for span in self.handed_over.commands]
        self._read_unsubmitted([*self.handed_over.scripts, *self.files.scripts.values()])

    def _read_unsubmitted(self, scripts: list[Value]) -> None:
        by_place = {_header_place(text): text for text in scripts}
        for place, text in by_place.items():
            if place not in self._submitted_headers and "#!" in text.data:
                script = EmbeddedScript(self._anchor)
                script.write("cat > script")
                script.write_input(as_text(text))
                self._read(script, is_partial=True)

    def _start(self, code: Text, call: Invocation, machine: Machine) -> Value:
        started = self._starting(code, call, machine)
        stdin = call.argument(None, "stdin")
        if stdin and stdin.data == Dotted("subprocess.PIPE") and call.name == "Popen":
            return self._waiting(started, call, machine)
        if stdin and isinstance(stdin.data, Stream):
            started = self._reading_from(stdin.data.path, started, machine)
        elif text := call.argument(None, "input"):
            started = started._replace(stdin=as_text(text))
        self._add(started, call, machine)
        return unknown(call.span)

    def _starting(self, code: Text, call: Invocation, machine: Machine) -> _Started:
        named = self.files.named_in(code.text, machine)
        folder = call.argument(None, "cwd")
        if folder and folder.data is None:
            folder = None
        return _Started(code, named, None, folder and as_text(folder), environment_of(call, machine))

    def _reading_from(self, path: Value, started: _Started, machine: Machine) -> _Started:
        text = self.files.text_at(path, machine)
        if text:
            return started._replace(stdin=as_text(text))
        redirection = [Text(" < '", path.span), as_text(path), Text("'", path.span)]
        return started._replace(code=joined([started.code, *redirection], path.span))

    def _waiting(self, started: _Started, call: Invocation, machine: Machine) -> Value:
        stdin = self.files.new_stream(call.span, machine)
        stream: Stream = stdin.data
        self._never_fed[call.span] = started

        def close() -> None:
            self._never_fed.pop(call.span, None)
            self._add(self._reading_from(stream.path, started, machine), call, machine)

        stream.on_close = close
        return Value(_Process(stdin), call.span)

    def _add(self, started: _Started, call: Invocation, machine: Machine) -> None:
        texts = [started.code, *started.files.values(), *filter(None, [started.stdin])]
        scripts = [Value(text.text, text.place) for text in texts if "#SBATCH" in text.text]
        self._submitted_headers.update(map(_header_place, scripts))
        self._started.add(call.span, tuple(show(text.text) for text in texts), started, machine)

    def _write(self, started: _Started, script: EmbeddedScript) -> None:
        for path, text in started.files.items():
            script.write("cat > ")
            script.write_quoted(Text(path, text.place))
            script.write_input(self._as_script(text, started))
        for name, value in started.environment.items():
            script.export(name, value)
        if started.folder:
            script.change_folder(started.folder)
        if started.stdin is None:
            script.run(started.code)
            return
        script.write("{ ", started.code, "\n}")
        script.write_input(self._as_script(started.stdin, started))

    def _as_script(self, text: Text, started: _Started) -> Text:
        if is_known(text.text[:1]) or "#SBATCH" in text.text or "sbatch" not in started.code.text:
            return text
        start = started.code.text.index("sbatch")
        place = started.code.slice(start, start + len("sbatch")).place
        cause = "its text is not known until the program runs"
        self._reading.problems.append(job_not_read(place, "this job's script", cause))
        return joined([Text("#!/bin/sh\n#SBATCH ", place), unknown_at(text.place), Text("\n", place), text], place)

    def _read(self, script: EmbeddedScript, *, is_partial: bool = False) -> None:
        """A script that is not seen to be submitted may get more options. OCI calls are another front end's."""
        own = Reading()
        script.read_into(own, self._context._replace(sbatch_args=[]))
        own.calls = []
        own.problems = [problem for problem in own.problems if not problem.kind.startswith("oci-")]
        if is_partial:  # its blanks may yet be filled in
            own.problems = [problem for problem in own.problems if problem.kind != "placeholder"]
        for job in own.jobs:
            job.options.is_open |= is_partial
        self._reading.extend(own)


def _header_place(script: Value) -> Place:
    """Where its first directive is written, which tells one script from another whatever fills them in."""
    start = script.data.index("#SBATCH")
    return as_text(script).slice(start, start + 1).place.written()
