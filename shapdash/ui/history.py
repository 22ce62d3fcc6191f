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
    setup: Any
    upload: Upload | None
    choices: list[Any]
    imported: Imported | None = field(compare=False)


@dataclass
class History:
    steps: list[Step] = field(default_factory=list)
    position: int = -1
    has_moved: bool = False

    def record(self, step: Step) -> None:
        """What a page derives from a restored step is no new step."""
        if self.has_moved or self.is_at(step):
            self.steps[self.position], self.has_moved = step, False
            return
        steps = [*self.steps[: self.position + 1], step][-_MOST_STEPS:]
        while _holds_too_much(steps):
            del steps[0]
        self.steps, self.position = steps, len(steps) - 1

    def is_at(self, step: Step) -> bool:
        return bool(self.steps) and step == self.steps[self.position]

    def can_move(self, by: int) -> bool:
        return 0 <= self.position + by < len(self.steps)

    def move(self, by: int) -> Step:
        self.position += by * self.can_move(by)
        self.has_moved = True
        return self.steps[self.position]

    def latest(self, fits: Callable[[Any], bool]) -> Step | None:
        return next((s for s in self.steps[self.position :: -1] if fits(s.setup)), None)


def _holds_too_much(steps: list[Step]) -> bool:
    earlier = {step.upload for step in steps if step.upload} - {steps[-1].upload}
    size = sum(len(upload.data) for upload in earlier)
    return len(earlier) >= _MOST_FILES or size > _MOST_EARLIER_BYTES
