"""What would we gain? The target that the regression predicts when drivers are raised."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from shapdash.analyses.dataset.resolve import ResolvedDataset
from shapdash.analyses.dataset.rises import Rise, rises_in
from shapdash.errors import InputError
from shapdash.notes import Note, warning
from shapdash.parallel import checkpoint, one_blas_thread
from shapdash.regression.design import build_design
from shapdash.regression.gains import GainFit
from shapdash.regression.levers import ENDLESS, Ends, Lever, Levers, Move
from shapdash.regression.people import number_people
from shapdash.regression.rows import select_rows
from shapdash.survey.scoring import Scoring
from shapdash.survey.targets import whole_scale
from shapdash.tables.values import answer_text
from shapdash.words import name_key, quoted, suggestion

HELD, ALONG = "held still", "moving along"
_SHARE_STEP = 10.0
_FEW_ROWS = 20
_MOST_STEPS = 60


@dataclass(frozen=True, eq=False)
class Scenario:
    """The predicted target, once some drivers are raised. docs/python.md describes each field."""

    now: float
    table: pd.DataFrame
    rises: pd.DataFrame
    notes: tuple[Note, ...]

    def as_rises(self) -> list[Rise]:
        """List the lines that it was worked out from."""
        lines = self.rises[["driver", "answer", "by"]].itertuples(index=False)
        return [Rise(name, None if pd.isna(answer) else answer, by) for name, answer, by in lines]


class Score(NamedTuple):
    """The target's mean in its own terms."""

    form: Literal["number", "share", "nps"]
    now: float
    spread: float
    ends: Ends


class Forecaster:
    """The regression behind the shares, fitted once for any number of scenarios.

    `ranking` lists the players, the most important first.
    """

    def __init__(self, resolved: ResolvedDataset, ranking: list[Hashable]) -> None:
        self._table = table = resolved.table
        data, roles, method = resolved.own_rows, resolved.roles, resolved.method
        rows = select_rows(data, roles, method.missing).frame
        people = None if roles.person is None else data[roles.person].iloc[rows.index]
        inputs: list[Any] = roles.inputs
        ratings = _scale_ends({name: table.scorings[name] for name in (*inputs, resolved.target)})
        two_valued = {n for n in inputs if n not in ratings and table.levels(n) == 2}
        with one_blas_thread():
            self._design = design = build_design(rows, roles, method.model)
            self._levers = Levers(design, roles, ratings, two_valued)
            numbered = None if people is None else number_people(people)
            self._fit = GainFit(design, self._levers, method.model, numbered)
        self.score = self._score(resolved, ratings.get(resolved.target, ENDLESS))
        self.levers = [lever for player in ranking for lever in self._levers.by_player[player]]
        titles = {n: table.values(n) for n in inputs if n in design.levels}
        self.answers: dict[Lever, str | None] = dict.fromkeys(self.levers)
        """Each lever's level in words, as a scenario names it."""
        for lever in self.levers:
            if lever.level is not None:
                known = titles.get(lever.column, {})
                self.answers[lever] = known.get(lever.level) or answer_text(lever.level)

    def _score(self, resolved: ResolvedDataset, ends: Ends) -> Score:
        setup, design = resolved.setup, self._design
        mean, spread = float(design.means[-1]), float(design.scales[-1])
        if setup.outcome == "nps":
            return Score("nps", mean, spread, (-100, 100))
        if setup.model == "logistic" or setup.is_yes_or_no(self._table):
            no, yes = design.matrix[:, -1].min(), design.matrix[:, -1].max()
            return Score("share", float(100 * no / (no - yes)), float(100 / (yes - no)), (0, 100))
        return Score("number", mean, spread, ends)

    def step(self, lever: Lever) -> float:
        """Choose a typical rise: a point, ten points of share, or half a standard deviation."""
        if lever.kind != "number":
            return 1.0 if lever.kind == "rating" else _SHARE_STEP
        half = self._design.scales[lever.places[0]] / 2
        power = math.floor(math.log10(half))
        round_numbers = [float(f"{digit}e{power}") for digit in (1, 2, 5, 10)]
        return min(round_numbers, key=lambda number: abs(math.log(number / half)))

    @cached_property
    def steps(self) -> dict[Lever, Scenario]:
        """What a typical step gives, for each lever of the leading drivers but the rare answers."""
        common = [lever for lever in self.levers if not self._is_rare(lever)] or self.levers
        return {lever: self.predict({lever: self.step(lever)}) for lever in common[:_MOST_STEPS]}

    def _is_rare(self, lever: Lever) -> bool:
        rows = min(lever.now, 100 - lever.now) / 100 * len(self._design.weights)
        return lever.kind == "share" and rows < _FEW_ROWS

    def find(self, resolved: ResolvedDataset) -> tuple[dict[Lever, float], list[Note]]:
        """Match the setup's scenario to the levers. A remembered line may no longer fit."""
        rises: dict[Lever, float] = {}
        notes = []
        for rise in rises_in(resolved.setup.raise_by):
            try:
                lever, by = self._match(rise)
                rises[lever] = rises.get(lever, 0) + by
            except InputError as error:
                if resolved.setup.is_stated:
                    raise
                notes.append(Note(f"Left out of the scenario: {error}", "left out"))
        return rises, notes

    def _match(self, rise: Rise) -> tuple[Lever, float]:
        own = [lever for lever in self.levers if lever.column == rise.column]
        column = quoted(rise.column)
        if not own:
            raise InputError(f"{column} cannot be raised: it is not among the drivers that vary.")
        if rise.answer is None:
            if len(own) > 1:
                example = f"{self.answers[own[0]]}:10"
                raise InputError(
                    f"{column} is a category, so say which answer's share rises, and by how many "
                    f"points, as in {quoted(example)}."
                )
            return own[0], rise.by
        if own[0].kind != "share":
            raise InputError(f"{column} is raised by a number, and not by one of its answers.")
        named = {self.answers[lever]: (lever, rise.by) for lever in own if lever.level is not None}
        if self._table.levels(rise.column) == 2 and not self._table.separator(rise.column):
            titles = self._table.values(rise.column)
            higher = max(titles) if own[0].level is None else own[0].level
            named = {t: (own[0], rise.by if v == higher else -rise.by) for v, t in titles.items()}
        for is_same in (str.__eq__, lambda a, b: name_key(a) == name_key(b)):
            for answer, match in named.items():
                if is_same(str(answer), rise.answer):
                    return match
        raise InputError(
            f"No row in use has {quoted(rise.answer)} in {column}. {suggestion(rise.answer, named)}"
        )

    def predict(self, rises: Mapping[Lever, float]) -> Scenario:
        """Predict the target's mean in both ways, when each lever is raised by so much."""
        checkpoint()
        with one_blas_thread():
            moves = self._levers.moves(rises)
            gains = {HELD: self._fit.held_still(moves), ALONG: self._fit.moving_along(moves)}
        now, spread, ends = self.score[1:]
        unbounded = pd.DataFrame(
            [
                now + spread * (value + margin * np.array([0, -1, 1]))
                for value, margin in gains.values()
            ],
            pd.Index(list(gains), name="others"),
            ["then", "low", "high"],
        )
        table = unbounded.clip(*ends)
        table["gain"] = table["then"] - now
        after = {lever: mean for move in moves for lever, mean in move.after.items()}
        lines = [
            (lever.column, self.answers[lever], by, lever.now, after[lever])
            for lever, by in rises.items()
        ]
        notes = self._cautions(moves)
        if np.isnan(gains[HELD].value):
            notes.append(
                Note(
                    "The other drivers cannot be held still: in this data they dictate one that "
                    "is raised.",
                    "method",
                )
            )
        if (unbounded["then"] - table["then"]).abs().max() > 1e-6 * spread:
            notes.append(
                warning(
                    "The straight line runs past the end of the target's scale, and is cut there."
                )
            )
        achieved = pd.DataFrame(lines, columns=["driver", "answer", "by", "before", "after"])
        return Scenario(now, table, achieved, tuple(notes))

    def _cautions(self, moves: list[Move]) -> list[Note]:
        notes = []
        for move in moves:
            for lever, after in move.after.items():
                column = quoted(lever.column)
                if self._is_rare(lever):
                    notes.append(
                        warning(
                            f"Few rows show what a change in {column} goes with, so the ranges "
                            "may be too narrow."
                        )
                    )
                if lever.kind == "number" and self._is_unseen(lever, after):
                    notes.append(
                        warning(f"That takes the average of {column} past every row in the data.")
                    )
                if move.leaves_tied:
                    notes.append(
                        Note(
                            f"Rows keep their {column} where another driver dictates it.", "method"
                        )
                    )
        return list(dict.fromkeys(notes))

    def _is_unseen(self, lever: Lever, value: float) -> bool:
        (place,) = lever.places
        seen = self._design.matrix[:, place]
        return not seen.min() <= (value - lever.now) / self._design.scales[place] <= seen.max()


def _scale_ends(scorings: Mapping[str, Scoring]) -> dict[Hashable, Ends]:
    """Find each rating's ends. One in numbers may lack an end of the usual scale by chance."""
    scales = {name: whole_scale(s) for name, s in scorings.items() if s.kind == "scale"}
    seen = {name: (min(points), max(points)) for name, points in scales.items() if len(points) > 2}
    usual = Counter(sorted(seen.values(), key=lambda ends: ends[0] - ends[1])).most_common(1)
    found: dict[Hashable, Ends] = {}
    for name, (low, high) in seen.items():
        usual_low, usual_high = usual[0][0]
        is_part = usual_low <= low and 0 <= usual_high - high <= 1 and not scorings[name].length
        found[name] = (usual_low, usual_high) if is_part else (low, high)
    return found
