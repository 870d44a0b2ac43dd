"""What the fuzzer drives. Each takes any text, and may only succeed or raise gpulint's own errors."""

import contextlib
import functools

from gpulint.checking.config import Config
from gpulint.checking.discovery import Claimed
from gpulint.checking.one_file import Linter
from gpulint.checking.options import Options
from gpulint.engine.cases import Names
from gpulint.engine.interpreter import compile_code
from gpulint.engine.operations import ExpressionError
from gpulint.engine.type_checker import check_expression, check_template
from gpulint.engine.types import facts_of
from gpulint.errors import GpulintError
from gpulint.report.call_description import describe_calls
from gpulint.report.job_description import describe_job
from gpulint.script import Script
from gpulint.shell.syntax.grammar import parse
from gpulint.text.source import Source
from gpulint.text.symbolic import symbol_scope
from gpulint.workspace.workspace import Workspace

SAMPLE = (
    "#!/bin/bash\n#SBATCH -p gpu_a100_80gb --gres gpu:2 -t 90\nsrun -n $N torchrun x.py\noci compute instance launch\n"
)


@functools.cache
def linter():
    return Linter(Options(site="bmrc"), Config(), Workspace())


def script_of(source):
    return linter().reader.views(Claimed(source, ("shell",)))[0].script


def lexer(text):
    with contextlib.suppress(GpulintError):
        error = parse(Source("job.sh", text).text).error
        assert error is None or error.start <= len(text)


def header(text):
    evaluator("#!/bin/bash\n" + "".join(f"#SBATCH {line}\n" for line in text.split("\n")))


def evaluator(text):
    source = Source("job.sh", text, is_file=False)
    with contextlib.suppress(GpulintError):
        result = linter().check(Claimed(source, ("shell",)))
        assert not [error for error in result.errors if "crashed" in error]
        assert all(finding.line <= len(source.line_starts) for finding in result.findings)
        with symbol_scope():
            script = script_of(source)
            described = [describe_job(job, script) for job in script.jobs] + describe_calls(script)
            assert all(entry["line"] >= 1 for entry in described)


def rule_language(text):
    scope = {name: found.type for name, found in facts_of(Script).items()}
    scope["job"] = scope["jobs"].item
    for check in (lambda: check_expression(text, scope)[0], lambda: check_template(text, scope)):
        with contextlib.suppress(ExpressionError, GpulintError), symbol_scope():
            code = check()
            script = script_of(Source("job.sh", SAMPLE, is_file=False))
            compile_code(code)(Names({"": script, "job": script.jobs[0]}))


TARGETS = {"lexer": lexer, "header": header, "evaluator": evaluator, "rule-language": rule_language}
