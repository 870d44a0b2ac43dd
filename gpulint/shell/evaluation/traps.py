"""The code that `trap` keeps for a signal or for the script's end."""

from __future__ import annotations

from gpulint.shell.commands import Command
from gpulint.shell.evaluation.state import Shell, Trap
from gpulint.text.symbolic import Text, as_symbol


def note(shell: Shell, command: Command) -> None:
    operands = [word for word in command.words[1:] if word.text != "--"]
    if len(operands) < 2 or not _is_code(operands[0]):
        return
    shell.traps.setdefault(operands[0].text, Trap(operands[0], command))


def _is_code(word: Text) -> bool:
    """`-` resets a trap, and an empty word ignores the signal."""
    return bool(word.text.strip()) and not word.text.startswith("-") and not as_symbol(word.text)
