"""Sharing the server's memory and cores between everyone's jobs.

Nobody knows how long a job will take, so each starts as a quick one, and is long once it has
worked for a second. Quick jobs never pause. Long ones stand back for them, and take turns at the
cores, tab by tab.

Even a paused job holds memory, so there is a fixed number of places. Most can be kept to the end.
The others are only lent: when all are taken, a long job gives one back, and starts again once it
can keep its place. That happens to a job at most once, and leaves room for the next quick one.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Literal

_QUICK_SECONDS = 1.0
_TURN_SECONDS = 0.5
_DRAWING_SECONDS = 0.25
"""A page is drawn between its quick jobs and after them, which needs a core too."""
_REVIEW_SECONDS = 0.02
_LENT_PLACES = 4


@dataclass(eq=False)
class Ticket:
    """One attempt at a job."""

    tab: str
    state: Literal["waiting", "working", "paused", "sent back"] = "waiting"
    worked: float = 0.0
    keeps_place: bool = False
    turn: int = 0
    """The number of its latest turn, counting everyone's."""
    turn_began: float = -math.inf

    @property
    def is_long(self) -> bool:
        """Whether it has had its time as a quick job."""
        return self.worked >= _QUICK_SECONDS


class Turns:
    """Decides which jobs may work. Each hears of it at its next checkpoint."""

    def __init__(self, cores: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._cores = cores
        self._kept_places = 2 * cores
        self._places = self._kept_places + _LENT_PLACES
        self._clock = clock
        self._tickets: list[Ticket] = []
        self._changed = threading.Condition()
        self._reviewed = clock()
        self._rush_began = self._quick_seen = -math.inf
        self._turn_numbers = count(1)

    def join(self, tab: str, *, is_long: bool = False) -> Ticket:
        """Get in line for a place."""
        ticket = Ticket(tab, worked=_QUICK_SECONDS if is_long else 0.0)
        with self._changed:
            self._tickets.append(ticket)
            self._review()
        return ticket

    def leave(self, ticket: Ticket) -> None:
        """Give up the place, or the wait for one."""
        with self._changed:
            self._tickets.remove(ticket)
            self._review()

    def wait(self, ticket: Ticket, seconds: float) -> bool:
        """Wait at most this long for leave to work, or for being sent back. Tell if either came."""
        with self._changed:
            if self._clock() - self._reviewed >= _REVIEW_SECONDS:
                self._review()
            # A job's other threads may get here after it has left.
            return self._changed.wait_for(
                lambda: ticket.state in ("working", "sent back") or ticket not in self._tickets,
                seconds,
            )

    def _review(self) -> None:
        now = self._clock()
        before = [ticket.state for ticket in self._tickets]
        for ticket in self._tickets:
            if ticket.state == "working":
                ticket.worked += now - self._reviewed
        self._reviewed = now
        self._give_places()
        self._make_room()
        self._give_turns(now)
        if before != [ticket.state for ticket in self._tickets]:
            self._changed.notify_all()

    def _placed(self) -> list[Ticket]:
        """List the jobs that hold memory, as one does that has yet to hear it was sent back."""
        return [ticket for ticket in self._tickets if ticket.state != "waiting"]

    def _give_places(self) -> None:
        while len(placed := self._placed()) < self._places:
            quick = [t for t in self._tickets if t.state == "waiting" and not t.is_long]
            if not quick:
                break
            _neediest(quick, placed).state = "working"
        while len(keepers := [t for t in self._tickets if t.keeps_place]) < self._kept_places:
            able = ["working", "paused"]
            if len(self._placed()) < self._places:
                able.append("waiting")
            long = [t for t in self._tickets if t.is_long and not t.keeps_place and t.state in able]
            if not long:
                break
            chosen = _neediest(long, keepers)
            chosen.keeps_place = True
            if chosen.state == "waiting":
                chosen.state = "paused"

    def _make_room(self) -> None:
        """Send back the borrower that has worked longest, as the least likely to be small."""
        staying = [ticket for ticket in self._placed() if ticket.state != "sent back"]
        borrowers = [ticket for ticket in staying if ticket.is_long and not ticket.keeps_place]
        if borrowers and len(staying) == self._places:
            max(borrowers, key=lambda ticket: ticket.worked).state = "sent back"

    def _turns_at(self, now: float) -> int:
        """Count the long jobs that may work. Each uses all cores, so they stand back for others."""
        if now - self._quick_seen > _DRAWING_SECONDS:
            return self._cores
        is_brief = now - self._rush_began < _QUICK_SECONDS  # or a stream of quick jobs stops them
        return 0 if is_brief else max(self._cores // 2, 1)

    def _give_turns(self, now: float) -> None:
        active = [ticket for ticket in self._tickets if ticket.state in ("working", "paused")]
        long = [ticket for ticket in active if ticket.is_long]
        if any(quick.tab != other.tab for quick in active if not quick.is_long for other in long):
            if now - self._quick_seen > _DRAWING_SECONDS:
                self._rush_began = now
            self._quick_seen = now
        turns = self._turns_at(now)
        chosen = [t for t in long if t.state == "working" and now - t.turn_began < _TURN_SECONDS]
        del chosen[turns:]

        def latest_turns(ticket: Ticket) -> tuple[int, int]:
            return max(t.turn for t in long if t.tab == ticket.tab), ticket.turn

        while len(chosen) < min(turns, len(long)):
            chosen.append(min((t for t in long if t not in chosen), key=latest_turns))
            chosen[-1].turn, chosen[-1].turn_began = next(self._turn_numbers), now
        for ticket in long:
            ticket.state = "working" if ticket in chosen else "paused"


def _neediest(candidates: list[Ticket], holders: list[Ticket]) -> Ticket:
    """Pick the first in line from the tabs that hold the fewest places."""
    held = Counter(ticket.tab for ticket in holders)
    return min(candidates, key=lambda ticket: held[ticket.tab])
