"""The steps that Undo and Redo move through."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shapdash.notes import Options
from shapdash.ui.uploads import Upload

_MOST_STEPS = 100
_MOST_FILES = 3
_MOST_EARLIER_BYTES = 200_000_000


class Imported(NamedTuple):
    """The last reading of a file that was loaded into a game."""

    upload: Upload
    options: Options
    content: Any


@dataclass(frozen=True)
class Step:
    """A page's state at one moment: its setup, its file, and the choices about that file."""

    setup: Any
    upload: Upload | None
    choices: list[Any]
    imported: Imported | None = field(compare=False)


@dataclass
class History:
    """A page's steps, oldest first, and the position of the one on screen."""

    steps: list[Step] = field(default_factory=list)
    position: int = -1
    has_moved: bool = False

    def record(self, step: Step) -> None:
        """Add a step, in place of any that could be redone.

        What a page derives from a restored step is no new step, and replaces that one.
        """
        if self.has_moved or self.is_at(step):
            self.steps[self.position] = step
            self.has_moved = False
            return
        steps = [*self.steps[: self.position + 1], step][-_MOST_STEPS:]
        while _holds_too_much(steps):
            del steps[0]
        self.steps = steps
        self.position = len(steps) - 1

    def is_at(self, step: Step) -> bool:
        """Tell whether this equals the step at the present position."""
        return bool(self.steps) and step == self.steps[self.position]

    def can_move(self, by: int) -> bool:
        """Tell whether there is a step this far ahead, or behind if `by` is negative."""
        return 0 <= self.position + by < len(self.steps)

    def move(self, by: int) -> Step:
        """Go to the step this far away, or stay if there is none, and return the step reached."""
        if self.can_move(by):
            self.position += by
        self.has_moved = True
        return self.steps[self.position]

    def latest(self, fits: Callable[[Any], bool]) -> Step | None:
        """Search back from the present position for a step whose setup fits."""
        newest_first = self.steps[self.position :: -1]
        return next((step for step in newest_first if fits(step.setup)), None)


def _holds_too_much(steps: list[Step]) -> bool:
    earlier = {step.upload for step in steps if step.upload} - {steps[-1].upload}
    size = sum(upload.size for upload in earlier)
    return len(earlier) >= _MOST_FILES or size > _MOST_EARLIER_BYTES
