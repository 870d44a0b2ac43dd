"""The commands, and the full reading of a command line."""

from __future__ import annotations

import argparse
import os

from gpulint.cli.arguments import CHECK_OPTIONS, RULE_OPTIONS, OptionTable, is_run_by_pre_commit, job_options
from gpulint.version import __version__


class _Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=100, max_help_position=30)


def parse(words: list[str]) -> argparse.Namespace:
    words = _with_sbatch_args_joined(words)
    parser, commands = build_parser()
    if words[0] not in commands or "--" in words:
        return parser.parse_args(words)
    dashed_files = _dashed_files(words)
    disguises = {f"./{name}": name for name in dashed_files}
    rest = [f"./{word}" if word in dashed_files else word for word in words[1:]]
    # Intermixed, so that paths may stand between options.
    arguments = commands[words[0]].parse_intermixed_args(rest, argparse.Namespace(command=words[0]))
    if disguises:
        arguments.paths = [disguises.get(path, path) for path in arguments.paths]
    return arguments


def _with_sbatch_args_joined(words: list[str]) -> list[str]:
    """Its value starts with a dash, which argparse would take for another option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] == "--sbatch-args":
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _dashed_files(words: list[str]) -> set[str]:
    """pre-commit passes names as they are, after the user's own options, so no `--` can stand before them."""
    if words[0] != "check" or not is_run_by_pre_commit():
        return set()
    return {word for word in words if word.startswith("-") and os.path.isfile(word)}


def build_parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        prog="gpulint",
        formatter_class=_Formatter,
        description="Checks Slurm and OCI jobs before they run. `gpulint PATH...` is `gpulint check PATH...`.",
        epilog="Exit status: 0 clean, 1 findings, 2 gpulint could not do its job. Options: `gpulint check --help`.",
    )
    parser.add_argument("--version", action="version", version=f"gpulint {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", prog="gpulint")
    commands = {}

    def command(name: str, text: str) -> argparse.ArgumentParser:
        commands[name] = subparsers.add_parser(
            name, help=text, description=text, allow_abbrev=False, formatter_class=_Formatter
        )
        return commands[name]

    _add(command("check", "check files and folders (the default command)"), CHECK_OPTIONS)
    _add(command("explain", "show each job as Slurm will see it, and each OCI call"), job_options(("text", "json")))
    command("sbatch", "check a submission, then run the real sbatch with the same arguments")
    server = command("server", "be a language server for an editor, on standard input and output")
    server.add_argument("--site", metavar="NAME|FILE|none", help="the cluster whose policy applies")
    server.add_argument("--config", metavar="FILE", help="use this config for every file")
    server.add_argument("--stdio", action="store_true", help="changes nothing; some editors always pass it")
    rules = command("rules", "list the rules, or explain one")
    rules.add_argument("id", nargs="?", metavar="ID", help="the rule to explain")
    _add(rules, RULE_OPTIONS)
    sites = command("sites", "list the sites, show one, or `import` one from Slurm")
    sites.add_argument("name", nargs="?", metavar="NAME|FILE|import", help="the site to show, or the word import")
    sites.add_argument("--from", dest="folder", metavar="DIR", help="import saved output, not the live cluster")
    sites.add_argument("--name", dest="new_name", metavar="NAME", help="the imported site's name")
    sites.add_argument(
        "--compare", metavar="NAME|FILE", help="print how the cluster differs from this site, if it does"
    )
    test = command("test", "run the examples in rule files")
    test.add_argument("paths", nargs="*", metavar="PATH", help="rule files or folders (default: all rules in use)")
    _add(test, RULE_OPTIONS)
    command("schema", "print the JSON Schema of a file format").add_argument("kind", choices=("config", "site", "rule"))
    completion = command("completion", "print a shell completion script")
    completion.add_argument("shell", choices=("bash", "zsh", "tcsh"), help='in bash: eval "$(gpulint completion bash)"')
    return parser, commands


def _add(parser: argparse.ArgumentParser, options: OptionTable) -> None:
    for names, settings in options.items():
        parser.add_argument(*names.split(), **settings)
