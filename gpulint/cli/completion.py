"""`gpulint completion`."""

from __future__ import annotations

from argparse import Namespace

from gpulint.cli.parser import build_parser


def completion(arguments: Namespace) -> int:
    import shtab

    parser, commands = build_parser()
    completers = {"PATH": shtab.FILE, "FILE": shtab.FILE, "DIR": shtab.DIRECTORY}
    for command in commands.values():
        for action in command._actions:
            if action.metavar in completers:
                action.complete = completers[str(action.metavar)]  # type: ignore[attr-defined]
    script = shtab.complete(parser, arguments.shell)
    # `gpulint job.sh` has no command word, so bash must fall back on file names.
    script = script.replace("complete -o filenames", "complete -o default -o filenames")
    print(script.replace("complete -F", "complete -o default -F"))
    return 0
