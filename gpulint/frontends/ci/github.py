"""A job of GitHub Actions as a script: a new shell for each step, with what earlier steps put in $GITHUB_ENV."""

from __future__ import annotations

from collections.abc import Iterator

from gpulint.data.documents import Node
from gpulint.frontends.ci.scalars import entries, listed, text_of
from gpulint.frontends.embedding import EmbeddedScript
from gpulint.text.source import Span
from gpulint.text.symbolic import symbol

_SHELLS = ("bash", "sh")


def scripts_in(workflow: Node, anchor: Span) -> Iterator[EmbeddedScript]:
    jobs = list(entries(workflow, "jobs").values())
    if "runs" in entries(workflow):  # a composite action
        jobs.append(entries(workflow)["runs"])
    for job in jobs:
        script = EmbeddedScript(job.key_span or anchor)
        _write_job(script, job, workflow)
        yield script


def _write_job(script: EmbeddedScript, job: Node, workflow: Node) -> None:
    _export(script, entries(workflow, "env") | entries(job, "env"))
    script.write("export GITHUB_ENV=/github/env\necho : > $GITHUB_ENV\n")
    defaults = entries(workflow, "defaults", "run") | entries(job, "defaults", "run")
    runner = entries(job).get("runs-on")
    usual_shell = "pwsh" if runner and str(runner.value).startswith("windows") else "bash"
    condition = None
    for step in listed(job, "steps"):
        settings = defaults | entries(step)
        shell = str(settings["shell"].value) if "shell" in settings else usual_shell
        if "run" not in settings or not _is_shell(shell):
            continue
        own_condition = str(settings["if"].value) if "if" in settings else None
        script.write(_change_of_branch(condition, own_condition))
        condition = own_condition
        _write_step(script, step, settings)
    script.write(_change_of_branch(condition, None))


def _is_shell(command: str) -> bool:
    """`bash`, or a command line such as `/bin/bash -e {0}`."""
    program = command.partition(" ")[0]
    return program.rpartition("/")[2] in _SHELLS


def _change_of_branch(before: str | None, after: str | None) -> str:
    """Neighbours with different conditions are taken as alternatives, since nothing shows that both can run."""
    if before == after:
        return ""
    if after is None:
        return "fi\n"
    keyword = "if" if before is None else "elif"
    return f'{keyword} [ "{symbol("if")}" = true ]; then\n'


def _write_step(script: EmbeddedScript, step: Node, settings: dict[str, Node]) -> None:
    with script.new_shell():
        script.write("set -a; . $GITHUB_ENV; set +a\n")
        _export(script, entries(step, "env"))
        folder = text_of(settings.get("working-directory"))
        if folder:
            script.change_folder(folder)
        code = text_of(settings["run"])
        if code:
            script.run(code)


def _export(script: EmbeddedScript, variables: dict[str, Node]) -> None:
    for name, node in variables.items():
        value = text_of(node)
        if value:
            script.export(name, value)
