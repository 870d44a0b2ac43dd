"""When a request is made, relative to the others."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Arm, Loop, Moment

Position = tuple[int, ...]


class Order(NamedTuple):
    """A point in a program's control flow and, if shell code is started there, the point in that code too."""

    moments: tuple[Moment, ...]  # outermost first

    @property
    def position(self) -> Position:
        """Lower for what comes earlier."""
        return tuple(moment.number for moment in self.moments)

    @property
    def arms(self) -> list[Arm]:
        return [arm for moment in self.moments for arm in moment.context.arms]

    @property
    def loops(self) -> list[Loop]:
        return [loop for moment in self.moments for loop in moment.context.loops]

    @property
    def is_captured(self) -> bool:
        """What it gives back is kept."""
        return self.moments[-1].context.is_captured

    @property
    def is_speculative(self) -> bool:
        """It is in a second round that its loop may never make."""
        return any(moment.context.is_speculative for moment in self.moments)

    def is_written_like(self, other: Order) -> bool:
        """Both come from one place in the file, as two rounds of a loop do."""
        return [moment.span[:3] for moment in self.moments] == [moment.span[:3] for moment in other.moments]

    def may_precede(self, later: Order) -> bool:
        """Whether one run can make this request successfully, and then the later one."""
        for own, other in zip(self.moments, later.moments, strict=False):
            if own is not other:
                return own.may_precede(other)
        return True
