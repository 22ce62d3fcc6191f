"""From labelled columns to the standardised matrix that the models fit."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from shapdash import limits
from shapdash.arrays import Bools, Floats, Ints
from shapdash.columns import describe, is_numeric, options_in, positive_level
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.regression.roles import Roles
from shapdash.regression.rows import is_absent
from shapdash.words import count, quoted, quoted_listing, verb

Model = Literal["linear", "logistic"]
_LEAST_UNPOOLED = 0.5
"""Of the rows. If the commonest levels hold fewer, the column is text rather than a category."""
_ROUNDING = 1e-10


@dataclass(frozen=True)
class Design:
    """Controls, then each player's columns (widest player first), then the target.

    `matrix` is centred and scaled to variance one under `weights`, which sum to one. A constant
    column is all zeros. A category is one indicator for each level but the first, and a
    multi-select one for each option. A gap is zero, and has no part in the centring and scaling.
    """

    matrix: Floats
    weights: Floats
    means: Floats
    controls: int
    players: list[Hashable]
    widths: list[int]
    numeric: list[bool]
    ratings: list[bool]
    notes: tuple[Note, ...]
    names: list[Hashable]
    """The table's columns, in the order of `matrix`."""
    sources: list[int]
    """Which of those each column of `matrix` comes from."""
    answered: Bools | None
    """As [row, name], if there are any gaps."""
    scales: Floats
    """What each column of `matrix` was divided by, once its mean was taken off."""
    levels: dict[Hashable, list[Hashable]]
    """Each category's levels and each multi-select's options, in the order of `matrix`."""


@dataclass(frozen=True)
class _Coded:
    """One column as numbers, or as category codes when it has `levels`."""

    values: Floats | Ints
    levels: list[Hashable] | None = None
    options: Bools | None = None
    """For a multi-select, which options each level holds."""
    option_names: tuple[Hashable, ...] = ()
    note: Note | None = None

    @property
    def width(self) -> int:
        if self.options is not None:
            return self.options.shape[1]
        return 1 if self.levels is None else max(1, len(self.levels) - 1)

    def column(self, number: int) -> Floats | Ints | Bools:
        if self.options is not None:
            return np.asarray(self.options[self.values, number])
        return self.values if self.levels is None else self.values == number + 1


def build_design(
    frame: pd.DataFrame, roles: Roles, model: Model, context: str = "", *, to_fit: bool = True
) -> Design:
    """Code the rows in `frame`. `context` explains missing rows in an error.

    One that is only looked at, and is not `to_fit`, may have more columns than rows.
    """
    _check_rows(len(frame), len(roles.inputs) if to_fit else 1, context)
    coded = {
        name: _code_options(frame[name], roles.multi_select[name])
        if name in roles.multi_select
        else _code(frame[name], name in roles.categorical)
        for name in roles.inputs
    }
    width = {player: sum(coded[n].width for n in names) for player, names in roles.players.items()}
    players = sorted(width, key=lambda player: -width[player])
    ordered = [*roles.controls, *(name for player in players for name in roles.players[player])]
    columns = sum(column.width for column in coded.values())
    if to_fit:
        _check_rows(len(frame), columns, context)
    _check_size(len(frame), columns)

    target, notes = _code_target(frame[roles.target], model, roles.target in roles.categorical)
    weights = np.ones(len(frame)) if roles.weights is None else frame[roles.weights].to_numpy(float)
    weights = weights / weights.max()
    weights /= weights.sum()
    matrix = np.empty((len(frame), columns + 1), order="F")
    means: list[float] = []
    scales: list[float] = []
    sources: list[int] = []
    names, constant = [*ordered, roles.target], []
    answered = np.array([~is_absent(frame[name]) for name in names]).T
    for source, column in enumerate([*map(coded.__getitem__, ordered), _Coded(target)]):
        for number in range(column.width):
            out = matrix[:, len(means)]
            out[:] = column.column(number)
            mean, scale = _standardise_answers(out, weights, answered[:, source])
            means.append(mean)
            scales.append(scale)
            sources.append(source)
        if not matrix[:, len(means) - column.width : len(means)].any():
            constant.append(names[source])
    if roles.target in constant:
        raise InputError(
            f"The target {quoted(roles.target)} is constant: it has the same value in every row "
            f"used, so there is nothing to explain. Choose another target. {context}".strip()
        )

    if constant:
        notes.append(
            Note(
                f"{quoted_listing(constant)} {verb(len(constant), 'is', 'are')} constant in the "
                f"rows used, and so {verb(len(constant), 'explains', 'explain')} nothing.",
                "method",
            )
        )
    notes += _category_notes(coded)
    notes += [column.note for column in coded.values() if column.note]
    numeric = [width[p] == 1 and coded[roles.players[p][0]].levels is None for p in players]
    controls = sum(coded[name].width for name in roles.controls)
    widths = [width[player] for player in players]
    firsts = [coded[roles.players[player][0]].values for player in players]
    ratings = _on_one_scale(
        [v if plain else None for v, plain in zip(firsts, numeric, strict=True)]
    )
    return Design(
        matrix,
        weights,
        np.array(means),
        controls,
        players,
        widths,
        numeric,
        ratings,
        (*notes,),
        names,
        sources,
        None if answered.all() else answered,
        np.array(scales),
        {n: [*c.levels, *c.option_names] for n, c in coded.items() if c.levels is not None},
    )


def orthonormal_columns(design: Design) -> Floats:
    """Copy the matrix with each category made orthonormal, so that no level of it comes first."""
    columns, sources = np.array(design.matrix, order="C"), np.array(design.sources)
    for source in np.flatnonzero(np.bincount(sources) > 1):
        block = columns[:, sources == source]
        products = (block.T * design.weights) @ block
        weight = 1.0 if design.answered is None else design.weights @ design.answered[:, source]
        values, vectors = np.linalg.eigh(products / weight)
        scale = np.where(values > _ROUNDING, values, np.inf) ** -0.5
        columns[:, sources == source] = block @ (vectors * scale)
    return columns


def _on_one_scale(columns: list[Floats | Ints | None]) -> list[bool]:
    """Tell which columns look like ratings on the commonest of the scales up to 5, 7 and 10."""

    def scale(values: Floats | Ints | None) -> int:
        if values is None:
            return 0
        glance = values[:1000][np.isfinite(values[:1000])]
        if ((glance < 0) | (glance > 10)).any():
            return 0
        values = values[np.isfinite(values)]
        if values.max(initial=0) <= 2 or values.min() < 0:
            return 0
        # A filled gap adds one value that is not whole.
        fractions = np.unique(values[values != np.round(values)])
        fits = len(fractions) <= 1 and values.max() <= 10
        return int(fits) and next(top for top in (5, 7, 10) if values.max() <= top)

    scales = [scale(values) for values in columns]
    common = max((10, 7, 5), key=scales.count)
    return [top == common for top in scales]


def _code(column: pd.Series, as_category: bool) -> _Coded:
    if is_numeric(column) and not as_category:
        return _Coded(column.to_numpy(dtype=float, na_value=np.nan))
    if not as_category and describe(column).kind == "date":
        raise InputError(
            f"{quoted(column.name)} holds dates. Leave it out, turn it into a number such as the "
            "year, or mark it as a category."
        )
    codes, levels = pd.factorize(column)
    if len(levels) > limits.CATEGORIES:
        return _pooled(column.name, codes, list(levels))
    if len(levels) == 2:
        high = positive_level(levels)
        ordered = sorted(levels, key=lambda level: level == high)
        return _Coded((codes == list(levels).index(high)).astype(int), ordered)
    return _Coded(codes, list(levels))


def can_be_pooled(sizes: Ints) -> bool:
    """Tell whether levels of these sizes are too many, but mostly in the commonest."""
    if len(sizes) <= limits.CATEGORIES:
        return False
    return bool(sizes[_are_common(sizes)].sum() >= _LEAST_UNPOOLED * sizes.sum())


def _are_common(sizes: Ints) -> Bools:
    """Levels of one size go together, so that the order of the rows does not matter."""
    return np.asarray(sizes > np.sort(sizes)[-limits.CATEGORIES])


def _pooled(name: Hashable, codes: Ints, levels: list[Hashable]) -> _Coded:
    """Keep as many of the commonest levels as the limit allows, and make one of the rest."""
    sizes = np.bincount(codes[codes >= 0])
    is_common = _are_common(sizes)
    if not can_be_pooled(sizes):
        raise InputError(
            f"{quoted(name)} has {len(levels):,} different values, and a category can have "
            f"at most {limits.CATEGORIES}. Leave it out, or merge its values."
        )
    new_codes = np.where(is_common, np.cumsum(is_common), 0)
    common = [levels[place] for place in np.flatnonzero(is_common)]
    note = Note(
        f"{quoted(name)} has {len(levels):,} different values. The {len(levels) - len(common):,} "
        f"rarest, in {count(int(sizes[~is_common].sum()), 'row')}, count as one.",
        "assumption",
        column=name,
    )
    return _Coded(np.where(codes < 0, -1, new_codes[codes]), ["(the rest)", *common], note=note)


def _code_options(column: pd.Series, separator: str) -> _Coded:
    codes, cells = pd.factorize(column)
    ticked = [set(options_in(cell, separator)) for cell in cells]
    options = sorted(set().union(*ticked))
    if len(options) > limits.CATEGORIES:
        raise InputError(
            f"{quoted(column.name)} lists {len(options):,} different options, and a multi-select "
            f"can have at most {limits.CATEGORIES}. Leave it out."
        )
    if not options:
        return _Coded(codes, [])
    holds = np.array([[option in cell for option in options] for cell in ticked])
    return _Coded(codes, [], holds, tuple(options))


def _code_target(column: pd.Series, model: Model, as_category: bool) -> tuple[Floats, list[Note]]:
    numeric = is_numeric(column) and not as_category
    if numeric and model == "linear":
        return column.to_numpy(dtype=float, na_value=np.nan), []
    levels = list(column[~is_absent(column)].unique()) or [0]
    if len(levels) > 2:
        need = "Logistic regression needs" if model == "logistic" else "It must be numbers, or have"
        raise InputError(
            f"The target {quoted(column.name)} has {len(levels):,} different values "
            f"({quoted_listing(levels, 4)}). {need} exactly two values, such as yes and no."
        )
    high = max(levels) if is_numeric(column) else positive_level(levels)
    note = Note(
        f"The target is whether {quoted(column.name)} is {quoted(high)}.",
        "target",
        column=column.name,
    )
    return (column == high).to_numpy(dtype=float, na_value=0), [note]


def _standardise_answers(column: Floats, weights: Floats, answered: Bools) -> tuple[float, float]:
    if answered.all():
        return _standardise(column, weights)
    answers, own = column[answered], weights[answered]
    mean, scale = _standardise(answers, own / own.sum()) if len(answers) else (np.nan, 0.0)
    column[:] = 0.0
    column[answered] = answers
    return mean, scale


def _standardise(column: Floats, weights: Floats) -> tuple[float, float]:
    """Standardise in place, and return the mean and the standard deviation."""
    low, high = float(column.min()), float(column.max())
    largest = max(-low, high)
    if high - low <= 4 * np.finfo(float).eps * largest:
        column[:] = 0.0
        return low, 0.0
    scale = 2.0 ** -np.frexp(largest)[1]  # a power of two loses nothing, and squares stay finite
    column *= scale
    mean = float(weights @ column)
    column -= mean
    column -= weights @ column
    spread = np.sqrt(weights @ (column * column))
    column /= spread
    return float(mean / scale), float(spread / scale)


def _category_notes(coded: dict[Hashable, _Coded]) -> list[Note]:
    levels = {name: column.levels or [] for name, column in coded.items()}
    many = [name for name in coded if len(levels[name]) > 2]
    notes = [
        Note(
            f"{quoted(name)} has two values; {quoted(pair[1])} counts as the higher.",
            "assumption",
            column=name,
        )
        for name, pair in levels.items()
        if len(pair) == 2
    ]
    if many:
        notes.append(
            Note(f"Read as categories, all levels together: {quoted_listing(many)}.", "values")
        )
    return notes


def _check_rows(rows: int, columns: int, context: str) -> None:
    if rows < columns + 2:
        raise InputError(
            f"Too few rows: {count(rows, 'complete row')} cannot support "
            f"{count(columns, 'predictor column')}; at least {columns + 2:,} are needed. "
            f"Add rows or choose fewer predictors. {context}".strip()
        )


def _check_size(rows: int, columns: int) -> None:
    if columns > limits.MODEL_COLUMNS or rows * columns > limits.MODEL_CELLS:
        raise InputError(
            f"With a column for each category level, the model has {columns:,} columns and "
            f"{rows:,} rows. The limits are {limits.MODEL_COLUMNS:,} columns and "
            f"{limits.MODEL_CELLS:,} cells. Choose fewer predictors."
        )
