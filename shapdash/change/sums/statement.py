"""The subtotals of a statement, such as Gross profit, and the sign of each line within them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from shapdash.arrays import Bools
from shapdash.change.sums.grid import COMPARED
from shapdash.change.sums.signed import Parts, SumFinder

_MOST_REOPENED = 2
_MOST_STEPS = 2_000
"""The lines whose signs may be tried in vain. This bounds the time if nothing adds up."""


@dataclass(frozen=True)
class Statement:
    """Lines, of which some are made up of others."""

    parts: dict[int, Parts] = field(default_factory=dict)
    """By the place of each subtotal, its parts, which may be subtotals themselves."""

    def signs(self, total: int) -> Parts:
        """Give the sign of each line that a subtotal comes down to, the first line first."""
        if total not in self.parts:
            return {total: 1}
        return {
            line: sign * inner_sign
            for part, sign in self.parts[total].items()
            for line, inner_sign in self.signs(part).items()
        }

    def within(self, total: int) -> set[int]:
        """Collect a subtotal's own place, and those of its parts at every depth."""
        return {total}.union(*map(self.within, self.parts.get(total, ())))


def read_statement(
    finder: SumFinder, order: Sequence[int], is_result: Bools, *, has_unnamed_totals: bool
) -> Statement:
    """Go down the lines, and see which of them sum up those that nothing has summed yet.

    Arithmetic cannot tell "Profit = Sales - Costs" from "Sales = Costs + Profit". The names decide:
    a line that `is_result` is never a part of a total above it.
    """
    parts: dict[int, Parts] = {}
    if has_unnamed_totals:
        order = _without_parts_below(finder, order, is_result, parts)
    open_lines: list[int] = []
    steps = 0
    for line in order:
        has_figures = finder.grid.values[line, COMPARED].any()
        if line not in parts and open_lines and has_figures:
            for lines in _ways_up(open_lines, parts, finder.is_named[line]):
                found: Parts = {}
                # The sum of a section's lines needs no search. A profit is seldom such a sum.
                is_named = finder.is_named[line]
                if not is_result[line] and (is_named or has_unnamed_totals):
                    found = finder.plain_sum(line, lines[::-1])
                if not found and is_named and steps < _MOST_STEPS:
                    found = finder.signed_sum(line, lines[::-1])
                    steps += 0 if found else len(lines)
                if found:
                    parts[line] = dict(reversed(found.items()))
                    open_lines = [other for other in lines if other not in found]
                    break
        open_lines.append(line)
    return Statement(parts)


def _without_parts_below(
    finder: SumFinder, order: Sequence[int], is_result: Bools, parts: dict[int, Parts]
) -> list[int]:
    """Add to `parts` the totals that stand above their lines, and list the lines that are left."""
    left: list[int] = []
    for line in reversed(order):
        end = next((step for step, other in enumerate(left) if is_result[other]), len(left))
        found = finder.plain_sum(line, left[:end]) if end and not is_result[line] else {}
        # Of two equal lines, one that is called a total is the total.
        if found and (finder.is_named[line] or not finder.is_named[list(found)].any()):
            parts[line] = found
            del left[: len(found)]
        left.insert(0, line)
    return left


def _ways_up(open_lines: list[int], parts: dict[int, Parts], is_named: bool) -> Iterator[list[int]]:
    """List the lines that a total may sum. It may go on from before an aside, such as EBITDA."""
    yield open_lines
    subtotals = [step for step, line in enumerate(open_lines) if line in parts and is_named]
    for step in subtotals[::-1][:_MOST_REOPENED]:
        yield [*open_lines[:step], *parts[open_lines[step]], *open_lines[step + 1 :]]
