"""The commands of a job that cannot succeed without the internet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gpulint.data.tables import table
from gpulint.shell.commands import Command
from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.grammar import parse
from gpulint.slurm.job import Job
from gpulint.text.symbolic import Text, is_known, show
from gpulint.workload.arguments import Arguments
from gpulint.workload.runs import Run
from gpulint.workload.software.commands import after, last_activation, maker_of, plain_words
from gpulint.workload.software.things import Download
from gpulint.workspace.named_files import resolve

_ADDRESS = r"(?:[a-z+]+://(?:[^/@\s]*@)?|[\w.-]+@(?=[^/:]+:))([^/:?#\s]+)"  # a URL, or git's user@host:path


def find_downloads(job: Job, runs: list[Run]) -> list[Download]:
    found = [*_of_commands(job), *_of_programs(runs)]
    if not found or _may_have_proxy(job):
        return []
    by_place: dict[object, Download] = {}  # a loop runs one line many times
    for command, download in found:
        if _is_certain(command, job):
            by_place.setdefault(command.span.written(), download)
    return list(by_place.values())


def _of_commands(job: Job) -> Iterator[tuple[Command, Download]]:
    entries = table("downloads")["commands"]
    programs = {spelling.partition(" ")[0] for spelling in entries}
    for command in job.commands:
        words = plain_words(command)
        if words[0].text not in programs:
            continue
        for spelling, spec in entries.items():
            rest = after(words, spelling)
            if rest is not None and (download := _download(job, command, spelling, spec, rest)):
                yield command, download


def _download(job: Job, command: Command, name: str, spec: dict[str, Any], words: list[Text]) -> Download | None:
    arguments = Arguments(words, spec.get("values", ()))
    if arguments.options.keys() & {"--help", "--version", *spec.get("unless", ())}:
        return None
    if any(map(command.variable, spec.get("unless-set", ()))):
        return None
    download = Download(
        job=job, name=name, host=None, error=spec["error"], instead=spec["instead"], span=command.name_place
    )
    for operand in arguments.operands:
        if host := _public_host(operand, job):
            download.host = host
            return download
        if "operand" in spec and re.fullmatch(spec["operand"], operand.text) and not _may_be_local(operand, job):
            return download
    if spec.get("always") or (spec.get("installs") and _fills_new_environment(command, arguments, job)):
        return download
    return None


def _public_host(word: Text, job: Job) -> str | None:
    address = re.match(_ADDRESS, word.text)
    if address is None or not re.match(table("downloads")["protocols"], word.text):
        return None
    host = address[1].lower()
    if not is_known(host) or "." not in host or _is_private(host, job):
        return None
    return host


def _may_be_local(address: Text, job: Job) -> bool:
    """In `docker://ubuntu`, the first part is an image's name. With a dot or a port, it is a registry's."""
    first, slash, _ = address.text.partition("://")[2].partition("/")
    if not is_known(first[:1]):
        return True
    return bool(slash) and (":" in first or not is_known(first) or _is_private(first, job))


def _is_private(host: str, job: Job) -> bool:
    if job.site and set(host.split(".")) & set(job.site.lineage):
        return True
    return any(re.fullmatch(pattern, host) for pattern in table("downloads")["private-hosts"])


def _fills_new_environment(command: Command, arguments: Arguments, job: Job) -> bool:
    """Making an environment again keeps its packages, so only one in a temporary folder is certainly empty."""
    names_package = any(re.match(r"(?!(pip|setuptools)$)[A-Za-z][^/]*$", word.text) for word in arguments.operands)
    if arguments.is_open or "/" in command.words[0].text or not (names_package or "-r" in arguments.options):
        return False
    activation = last_activation(command, job.commands)
    maker = maker_of(activation, job.commands)
    if activation is None or maker is None or maker.context.arms:
        return False
    return "--clear" in maker.text or re.search("TMPDIR|mktemp|JOB_?ID", show(activation.name.text)) is not None


def _of_programs(runs: list[Run]) -> Iterator[tuple[Command, Download]]:
    for run in runs:
        usage = run.usage
        if usage is None or "server" not in usage.spec:
            continue
        server = usage.spec["server"]
        cause = _cause_of_request(usage.arguments, server)
        source = next(iter(usage.arguments.operands), None)
        if cause is None or (source and _has_own_answers(run, source, server.get("unless-input-has", {}))):
            continue
        error, instead = server["error"], server["instead"]
        download = Download(job=run.job, name=usage.name, host=None, error=error, instead=instead, span=cause.place)
        yield run.command, download


def _cause_of_request(arguments: Arguments, server: dict[str, Any]) -> Text | None:
    if arguments.may_have(server.get("unless", ())):
        return None
    for word in arguments.operands:
        if "input" in server and re.fullmatch(server["input"], word.text):
            return word
    return arguments.find(server.get("with", ()))


def _has_own_answers(run: Run, path: Text, keys: dict[str, str]) -> bool:
    """Every mapping of these kinds in the YAML input has the key that spares the server."""
    from gpulint.workload.project_files import SETTINGS_BYTES, yaml_settings

    if not keys or not path.text.endswith((".yaml", ".yml")):
        return False
    source = run.files.read(resolve(run.command.folder, path.text), SETTINGS_BYTES)
    settings = source and yaml_settings(source)
    return bool(settings) and not _lacks_key(settings, keys)


def _lacks_key(value: object, keys: dict[str, str]) -> bool:
    if isinstance(value, list):
        return any(_lacks_key(item, keys) for item in value)
    if not isinstance(value, dict):
        return False
    for kind, key in keys.items():
        if isinstance(value.get(kind), dict) and key not in value[kind]:
            return True
    return _lacks_key(list(value.values()), keys)


def _may_have_proxy(job: Job) -> bool:
    texts = [command.text for command in job.commands]
    texts += [setting.text.text for setting in job.options.values() if setting.text]
    texts += job.body.mentioned
    return re.search(table("downloads")["proxies"], "\n".join(texts)) is not None


def _is_certain(command: Command, job: Job) -> bool:
    """A branch may be a test for a cached copy, and a file that cannot be read may set a proxy."""
    if command.context.arms or command.context.is_speculative or command.follows_unread_settings:
        return False
    if any(loop.may_stop for loop in command.context.loops):
        return False
    return not any(_is_fallback(later, command) for later in job.commands) and not _may_fail(command)


def _is_fallback(later: Command, download: Command) -> bool:
    """It runs when the download fails, and the script then goes on."""
    return any(download.number in arm.after_failure_of and not arm.skips_until for arm in later.context.arms)


def _may_fail(command: Command) -> bool:
    """It is followed by `|| true`, which leaves no command of its own."""
    for node in nodes.walk(parse(command.span.origin.text).body):
        if not isinstance(node, nodes.Chain):
            continue
        last = node.rest[-1]
        if last.operator == "||" and isinstance(last.command, nodes.Simple) and last.command.name in ("true", ":"):
            starts = [part.start for part in nodes.walk(node) if isinstance(part, nodes.Simple)]
            if min(starts) <= command.span.start < last.command.start:
                return True
    return False
