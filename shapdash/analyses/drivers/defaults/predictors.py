"""The default predictors, as they stand in the rows that pass the filter."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from shapdash import limits
from shapdash.analyses.drivers.defaults.clues import Clues, clues_in
from shapdash.analyses.drivers.defaults.screening import screen
from shapdash.columns import multi_selects
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.regression.roles import Roles
from shapdash.survey.memo import memo_of
from shapdash.survey.targets import Recoding
from shapdash.tables.filtering import RowFilter
from shapdash.tables.table import Table


@dataclass(frozen=True, kw_only=True)
class PredictorSearch:
    """All of a setup that its default predictors depend on."""

    target: str | None
    recoding: Recoding | None
    row_filter: RowFilter
    weights: str | None
    person: str | None
    controls: tuple[str, ...]
    categorical: tuple[str, ...]
    wanted: frozenset[str]
    """Columns that an option names as predictors."""
    unwanted: frozenset[str | None]
    """Columns that have another role, or that the user took out."""

    def plain(self, table: Table, clues: Clues | None = None) -> tuple[str, ...]:
        """List the columns whose kind suits a predictor, with no look at what they explain."""
        clues = clues or clues_in(table)
        names = set(table.default_predictors(self.target))
        # The table takes any "Weight" in a survey for weights, be it a body's.
        names |= {n for n in table.weights if table.kinds[n] == "number" and table.levels(n) > 1}
        names -= set(clues.no_predictors(is_weighted=self.weights is not None))
        names = (names | self.wanted) - self.unwanted
        return tuple(name for name in table.frame.columns if name in names)

    def screened(self, table: Table) -> tuple[tuple[str, ...], list[Note]]:
        """Leave out those, too, that would make a wrong headline, and say why."""
        return memo_of(table).recall("predictors", self, partial(self._screen, table))

    def _screen(self, table: Table) -> tuple[tuple[str, ...], list[Note]]:
        part = table
        with suppress(InputError):  # `resolve` says what is wrong with the filter
            part = self.row_filter.apply(table)
        names = self.plain(part, clues_in(table))
        reasons = part.follow_ups(self.target) | part.unsuitable_for(self.target)
        notes = [reasons[n] for n in self.plain(table) if n not in names and n in reasons]
        if not 0 < len(names) <= limits.PREDICTORS:
            return names, notes

        rows = part.frame
        in_its_form = rows[self.target]
        if self.recoding:
            in_its_form = in_its_form.map(self.recoding.numbers).astype(float)
        roles = Roles(
            target=self.target,
            players={name: [name] for name in names},
            controls=[name for name in self.controls if name != self.target],
            categorical=frozenset(self.categorical),
            weights=self.weights,
            segment=None,
            multi_select=multi_selects(rows),
            person=self.person,
        )
        kept, reasons_given = screen(rows, in_its_form, roles, self.wanted)
        return tuple(kept), notes + reasons_given
