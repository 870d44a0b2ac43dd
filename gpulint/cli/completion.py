"""`gpulint completion`."""

from __future__ import annotations

from argparse import Namespace

from gpulint.cli.parser import build_parser


def completion(arguments: Namespace) -> int:
    import shtab

    parser, commands = build_parser()
    for action in (action for command in commands.values() for action in command._actions):
        if action.metavar in ("PATH", "FILE", "DIR"):
            action.complete = shtab.DIRECTORY if action.metavar == "DIR" else shtab.FILE  # type: ignore[attr-defined]
    script = shtab.complete(parser, arguments.shell)
    # `gpulint job.sh` has no command word, so bash must fall back on file names.
    print(
        script.replace("complete -o filenames", "complete -o default -o filenames").replace(
            "complete -F", "complete -o default -F"
        )
    )
    return 0
