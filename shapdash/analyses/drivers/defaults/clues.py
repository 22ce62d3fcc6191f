"""The columns that are about the rows themselves, and so are no drivers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from shapdash.analyses.drivers.defaults.people import IdColumn, find_ids
from shapdash.analyses.drivers.defaults.previews import find_previews
from shapdash.analyses.drivers.defaults.weights import WeightColumn, find_weights
from shapdash.analyses.scoring import ScoredTable
from shapdash.notes import Note
from shapdash.survey.memo import memo_of
from shapdash.tables.table import Table
from shapdash.words import quoted


@dataclass(frozen=True)
class Clues:
    """What a table shows before it is scored, whichever of its columns are then analysed."""

    weights: list[WeightColumn]
    ids: list[IdColumn]
    previews: Mapping[str, tuple[str, ...]]
    """For each column that tells responses from tests, the values that mark the tests."""

    @property
    def columns(self) -> list[str]:
        """All the columns that it speaks of."""
        return [*(w.name for w in self.weights), *(i.name for i in self.ids), *self.previews]

    def no_predictors(self, *, is_weighted: bool) -> dict[str, Note]:
        """Say why each of them is no predictor. A weight that is not used may be a measurement."""
        weights = [
            weight.name
            for weight in self.weights
            if not weight.may_be_measured or (is_weighted and weight.is_likely)
        ]
        reasons = {
            **dict.fromkeys(weights, "it looks like survey weights"),
            **{column.name: "it is an ID" for column in self.ids},
            **dict.fromkeys(self.previews, "it is the survey tool's own record"),
        }
        return {
            name: Note(f"{quoted(name)} is left out: {why}.", "left out", column=name)
            for name, why in reasons.items()
        }


def clues_in(table: Table) -> Clues:
    """Look for weights, IDs and test responses."""
    return memo_of(table).recall("clues", None, partial(_look, table))


def _look(table: Table) -> Clues:
    frame = table.unscored if isinstance(table, ScoredTable) else table.frame
    return Clues(find_weights(frame, table.declared_weight), find_ids(frame), find_previews(frame))
