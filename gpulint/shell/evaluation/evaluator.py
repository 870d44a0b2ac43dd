"""Walks a shell tree as bash would, without running anything, and records the commands."""

from __future__ import annotations

from gpulint.base import limits
from gpulint.errors import LimitError
from gpulint.shell.commands import Host, Trace
from gpulint.shell.evaluation import (
    arithmetic,
    branches,
    conditions,
    expansion,
    loops,
    redirection,
    simple_commands,
)
from gpulint.shell.evaluation.state import Code, Shell, Status
from gpulint.shell.syntax import endings, nodes
from gpulint.shell.syntax.grammar import parse
from gpulint.shell.syntax.nodes import Block, Node
from gpulint.shell.syntax.words import check_nesting
from gpulint.shell.variables import STDIN
from gpulint.text.source import Origin, Span
from gpulint.text.symbolic import Text


def evaluate(origin: Origin, host: Host, via: Span | None = None, arguments: list[Text] | None = None) -> Trace:
    return Evaluator(origin, host, via, arguments).evaluate()


class Evaluator(Shell):
    fields = expansion.fields
    string = expansion.string
    joined = expansion.joined
    calculate = expansion.calculate

    def evaluate(self) -> Trace:
        try:
            self.run_script(parse(self.origin.text).body)
        except LimitError as error:
            self.exceed(str(error))
        except RecursionError:
            self.exceed(f"nested deeper than the limit of {limits.NESTING} levels")
        return self.trace()

    def trace(self) -> Trace:
        written = {path: self.written(path) or text for _, path, text in self.writes}
        names = self.mentioned.union(self.variables.log)
        return Trace(
            commands=self.commands,
            exports=self.exports,
            written=written,
            writes=self.writes,
            exceeded=self.exceeded,
            mentioned=frozenset(filter(str.isidentifier, names)),
            is_sampled=self.is_sampled,
            embedded_code=self.embedded_code,
            has_defaults=self.has_defaults,
            has_choices=self.has_choices,
            steps=self.steps_taken,
        )

    def run_script(self, body: Block) -> None:
        """Run the script, then whatever it never reached, so that every line is checked."""
        self._run_top_level(body)
        self.land(("exit",), 0, float("inf"))
        self.run_traps()
        for function in list(self.functions.values()):
            self._run_aside(function)
        if any(self._is_unvisited(code) for code in self.skipped):
            self.variables.forget([name for name in self.variables.current if name.isidentifier()])
        for code in self.skipped:  # grows while it is walked
            self._run_aside(code._replace(context=code.context._replace(is_ruled_out=True)))
        self.run_traps()

    def run(self, node: Node) -> Status:
        self.visited[id(node)] = node
        self.spend(1)
        if isinstance(node, nodes.Simple):
            return simple_commands.run_simple(self, node)
        self.depth += 1
        check_nesting(self.depth // 2)  # a construct and its body count as one level
        status = self._run_compound(node)
        self.depth -= 1
        return status

    def run_code(self, origin: Origin, span: Span) -> None:
        program = parse(origin.text)
        self.spend(len(origin.text) // 64)
        if isinstance(origin, Text):
            self.embedded_code.append(origin)
        with self.reading(origin, span):
            if program.error:
                self.run(nodes.Opaque([]))
            else:
                self.run(program.body)

    def _run_top_level(self, body: Block) -> None:
        for number, command in enumerate(body.commands):
            self.run(command)
            if not self.leaving:
                continue
            if self.host.is_job and endings.always_exits(command):
                return  # what is kept below is no part of the job
            if not self.starts_afresh_after(command):
                self.skip(Block(body.commands[number + 1 :]))
                return
            self.leaving = None
            self.context = self.context._replace(arms=(self.apart(),))

    def starts_afresh_after(self, command: Node) -> bool:
        """Below a plain `exit`, people keep commands to run by hand."""
        return isinstance(command, nodes.Simple)

    def _run_compound(self, node: Node) -> Status:
        match node:
            case Block():
                return self._run_block(node)
            case nodes.If():
                return branches.run_if(self, node)
            case nodes.Chain():
                return branches.run_chain(self, node)
            case nodes.Test():
                return conditions.double_bracket(self, node)
            case nodes.Case():
                return branches.run_case(self, node)
            case nodes.Not():
                return conditions.negate(self.run(node.command))
            case nodes.Arithmetic():
                span = Span(self.origin, node.start, node.end)
                return arithmetic.truth(self.calculate(self.joined(node.parts, span).text, span))
            case nodes.Redirected():
                return redirection.apply(self, node.redirects, lambda: self.run(node.command))
            case nodes.Subshell():
                return self._run_subshell(node)
        self._run_without_status(node)
        return None

    def _run_without_status(self, node: Node) -> None:
        match node:
            case nodes.Pipeline():
                self._run_pipeline(node)
            case nodes.For():
                loops.run_for(self, node)
            case nodes.While():
                loops.run_while(self, node)
            case nodes.Function():
                self.functions[node.name] = self.code_here(node.body)
            case nodes.Opaque():
                for block in node.salvaged:
                    self.skip(block)
                self.record_unknown(self.nowhere)

    def _run_block(self, block: Block) -> Status:
        status: Status = True
        for number, command in enumerate(block.commands):
            status = self.run(command)
            if self.leaving:
                self.skip(Block(block.commands[number + 1 :]))
                break
        return status

    def _run_subshell(self, node: nodes.Subshell) -> Status:
        with self.subshell(in_background=node.in_background or self.context.in_background):
            status = self.run(node.body)
            if self.leaving or node.in_background:
                return None
            return status

    def _run_pipeline(self, pipeline: nodes.Pipeline) -> None:
        stdin = self.variables.text(STDIN)
        for command in pipeline.commands:
            with self.subshell():
                self.variables.set(STDIN, stdin)
                if command is pipeline.commands[-1]:
                    self.run(command)
                else:
                    stdin = self.capture(command, self.nowhere)

    def _is_unvisited(self, code: Code) -> bool:
        """Whether it is the script's own code, and has not run."""
        if code.context.in_other_script or code.via not in (None, self.via):
            return False
        first = code.node
        if isinstance(first, Block) and first.commands:
            first = first.commands[0]
        return id(first) not in self.visited

    def _run_aside(self, code: Code) -> None:
        if not self._is_unvisited(code):
            return
        with self.aside(code.context), self.reading(code.origin, code.via):
            self.set_arguments(None, self.nowhere)
            self.locals.append({})
            self.run(code.node)
            self.locals.pop()
