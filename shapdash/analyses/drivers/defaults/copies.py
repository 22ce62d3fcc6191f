"""Finding predictors that only repeat the target, or each other.

A copy of the target would take the lead from the real drivers. A copy of a driver would halve that
driver's share.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.arrays import Bools, Floats, Ints
from shapdash.columns import is_numeric
from shapdash.ratings import is_rating
from shapdash.regression.cautions import NEARLY_THE_TARGET
from shapdash.words import quoted, quoted_listing

_ENOUGH_ROWS = 3_000
_FEWEST_ROWS = 15
_NO_COINCIDENCE = 14.0
"""The logarithm of odds of about a million to one."""
_SAME = 0.995
"""A squared correlation that leaves room for nothing but rounding."""
_MOST_BANDS = 12
_LEAST_PART = 0.02
_TWO_DECIMALS = 0.006
"""What rounding to so many can change."""


@dataclass(frozen=True)
class Copy:
    """A predictor that repeats other columns."""

    name: str
    reason: str
    is_proved: bool = True
    is_of_target: bool = False


@dataclass(frozen=True, eq=False)
class _Values:
    """One column in a sample of the rows."""

    name: str
    codes: Ints
    """Its values, numbered as they first appear. A gap is -1."""
    numbers: Floats | None
    """Unless it is a category with more than two values."""
    is_text: bool

    @cached_property
    def levels(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def is_rating(self) -> bool:
        if self.numbers is None or self.levels > _MOST_BANDS:
            return False
        points = np.unique(self.numbers[self.codes >= 0])
        return bool((points % 1 == 0).all()) and is_rating(points)

    def shared_rows(self, other: "_Values") -> Bools:
        return (self.codes >= 0) & (other.codes >= 0)


def find_copies(rows: pd.DataFrame, target: str, predictors: Sequence[str]) -> list[Copy]:
    """List the predictors that repeat the target or another predictor. All `rows` have a target."""
    if len(rows) < _FEWEST_ROWS:
        return []
    outcome, *columns = _sampled(rows, [target, *predictors])
    copies: list[Copy] = []
    for find in (_copies_of_target, _duplicates, _bands, _totals):
        gone = {copy.name for copy in copies}
        copies += find([c for c in columns if c.levels > 1 and c.name not in gone], outcome)
    return copies


def parts_of(rows: pd.DataFrame, target: str, names: Sequence[str]) -> list[str]:
    """List those of these columns of numbers of which the target is the total."""
    for total, parts in _sums_among(_sampled(rows, [*names, target])):
        if total.name == target:
            return [part.name for part in parts]
    return []


def _sampled(rows: pd.DataFrame, names: Sequence[str]) -> list[_Values]:
    sample = np.random.default_rng(0).permutation(len(rows))[:_ENOUGH_ROWS]
    return [_values_of(rows[name].iloc[sample]) for name in names]


def _values_of(column: pd.Series) -> _Values:
    if not is_numeric(column):
        codes, levels = pd.factorize(column)
        numbers = np.where(codes < 0, np.nan, codes) if len(levels) == 2 else None
        return _Values(column.name, codes, numbers, is_text=True)
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    return _Values(column.name, pd.factorize(numbers)[0], numbers, is_text=False)


def _copies_of_target(columns: list[_Values], target: _Values) -> Iterator[Copy]:
    """Only answers prove it. A price may follow from the plan, which is then its true driver."""
    is_answer = target.is_rating or target.is_text
    for column in columns:
        if is_answer and _follows_from(column, target):
            yield Copy(column.name, "it is worked out from the target", is_of_target=True)
        elif _is_logarithm(column, target) or _is_logarithm(target, column):
            yield Copy(column.name, "it is the target on another scale", is_of_target=True)
        elif _is_banding(target, column) or (column.is_text and _is_grouping(target, column)):
            is_proved = is_answer and column.is_rating
            yield Copy(column.name, "the target follows from it", is_proved, is_of_target=True)
        elif _is_banding(column, target) or _explained(target, column) >= NEARLY_THE_TARGET:
            yield Copy(column.name, "it is nearly the target itself", False, is_of_target=True)


def _is_logarithm(column: _Values, source: _Values) -> bool:
    """Tell whether a column is the logarithm of another, or of one more than it."""
    if column.numbers is None or source.numbers is None or column.levels <= _MOST_BANDS:
        return False
    shared = column.shared_rows(source) & (source.numbers > 0)
    if shared.sum() < _FEWEST_ROWS:
        return False
    return any(
        np.allclose(column.numbers[shared], log(source.numbers[shared] + shift), 0, _TWO_DECIMALS)
        for log in (np.log, np.log10)
        for shift in (0, 1)
    )


def _duplicates(columns: list[_Values], target: _Values) -> Iterator[Copy]:
    """Of two that say the same, keep the fuller, then words before codes, and then the first."""
    columns = sorted(columns, key=lambda column: ((column.codes < 0).sum(), not column.is_text))
    numeric = [column for column in columns if column.numbers is not None]
    is_alike = _correlations(numeric) ** 2 >= _SAME
    alike = {
        column: [numeric[place] for place in np.flatnonzero(is_alike[number, :number])]
        for number, column in enumerate(numeric)
    }
    first_with_codes: dict[bytes, _Values] = {}
    gone = set()
    for column in columns:
        first = first_with_codes.setdefault(column.codes.tobytes(), column)
        originals = [first] if first is not column and _is_code_for(column, first) else []
        originals += [other for other in alike.get(column, ()) if _is_twin(column, other, target)]
        originals = [original for original in originals if original not in gone]
        if originals:
            gone.add(column)
            yield Copy(column.name, f"it repeats {quoted(originals[0].name, 40)}")


def _is_code_for(column: _Values, words: _Values) -> bool:
    """Tell a shop's number, or its other name, from a fact about it such as its size."""
    if not words.is_text or not _follows_from(column, words):
        return False
    if column.numbers is None or column.is_text:
        return True
    numbers = column.numbers[column.codes >= 0]
    return bool((numbers % 1 == 0).all() and np.ptp(numbers) < 2 * column.levels)


def _is_twin(column: _Values, other: _Values, target: _Values) -> bool:
    """Check two columns that correlate fully. An opening and a closing balance are no twins."""
    assert column.numbers is not None and other.numbers is not None
    shared = column.shared_rows(other)
    is_covered = shared.sum() >= max(0.9 * (column.codes >= 0).sum(), _FEWEST_ROWS)
    if not is_covered or _surprise(column.codes[shared]) < _NO_COINCIDENCE:
        return False
    ours, theirs = _centred(column.numbers[shared]), _centred(other.numbers[shared])
    difference = np.full(len(shared), np.nan)
    difference[shared] = (ours - theirs * (ours @ theirs) / (theirs @ theirs)).round(12)
    apart = _Values(column.name, np.where(shared, 0, -1), difference, is_text=False)
    return _explained(target, apart) < max(_LEAST_PART, _NO_COINCIDENCE / shared.sum())


def _bands(columns: list[_Values], target: _Values) -> Iterator[Copy]:
    """Of an age and its age group, keep the age, unless the group explains clearly more."""
    numeric = [column for column in columns if column.numbers is not None]
    links = dict(zip(numeric, _correlations(numeric) ** 2, strict=True))
    levels = np.array([column.levels for column in numeric])
    gone = set()
    for coarse in columns:
        finer = np.flatnonzero(levels > coarse.levels)
        if coarse.levels > _MOST_BANDS or coarse in gone or not len(finer):
            continue
        if coarse in links:
            finer = finer[np.argsort(-links[coarse][finer])[:2]]
        for fine in (numeric[place] for place in finer):
            if fine in gone or not _is_banding(coarse, fine):
                continue
            if _explained(target, coarse) > 1.25 * _explained(target, fine) + 0.01:
                gone.add(fine)
                yield Copy(fine.name, f"{quoted(coarse.name, 40)} holds the same in groups")
            else:
                gone.add(coarse)
                yield Copy(coarse.name, f"it is {quoted(fine.name, 40)} in groups")
            break


def _totals(columns: list[_Values], target: _Values) -> Iterator[Copy]:
    """Find sums and averages of other columns. A target that is one can rightly be split."""
    measured = [c for c in [target, *columns] if c.numbers is not None and not c.is_text]
    for total, parts in _sums_among(measured):
        is_score = all(part.is_rating for part in parts)
        is_named = lexicon.has_word(total.name, "total", "average")
        # Revenue is the sum of cost and profit, and yet a true driver of profit.
        if total is target or (target in parts and not (is_score or is_named)):
            continue
        if target in parts:
            reason = "it is a total or average that includes the target"
            yield Copy(total.name, reason, is_score, is_of_target=True)
        else:
            names = quoted_listing([part.name for part in parts], 3)
            yield Copy(total.name, f"it is a total or average of {names}", is_score or is_named)


def _sums_among(columns: list[_Values]) -> Iterator[tuple[_Values, list[_Values]]]:
    """Take the columns in one by one, and look at each that those before it explain in full."""
    columns, numbers = _in_whole_rows(sorted(columns, key=lambda column: not column.is_rating))
    if len(columns) < 3:
        return
    links = np.corrcoef(numbers, rowvar=False)
    taken: list[int] = []
    inverse = np.empty((len(columns), len(columns)))
    totals = set()
    for place in range(len(columns)):
        size, own = len(taken), links[taken, place]
        slopes = inverse[:size, :size] @ own
        unexplained = 1 - slopes @ own
        if unexplained > 1 - _SAME:
            # The inverse of the correlations of those taken, grown by one row and column.
            border = np.append(-slopes, 1.0)
            inverse[size, : size + 1] = inverse[: size + 1, size] = 0.0
            inverse[: size + 1, : size + 1] += np.outer(border, border) / unexplained
            taken.append(place)
        elif unexplained < 0.05 * (1 - np.max(own**2)):  # and not because all are much alike
            terms = dict(zip([*taken, place], [*slopes, -1.0], strict=True))
            above = [columns[n] for n, slope in terms.items() if slope > _LEAST_PART]
            below = [columns[n] for n, slope in terms.items() if slope < -_LEAST_PART]
            alone, parts = sorted([above, below], key=len)
            if len(alone) == 1 < len(parts) and alone[0] not in totals:
                totals.add(alone[0])
                yield alone[0], parts


def _in_whole_rows(columns: list[_Values]) -> tuple[list[_Values], Floats]:
    """Keep the fullest columns, for as long as enough rows have them all, and give those rows."""
    is_whole: Bools | bool = True
    fullest: set[_Values] = set()
    for column in sorted(columns, key=lambda column: (column.codes < 0).sum()):
        narrower = is_whole & (column.codes >= 0)
        if narrower.sum() < 2 * len(fullest) + _FEWEST_ROWS:
            break
        is_whole = narrower
        fullest.add(column)
    varied = [c for c in columns if c in fullest and np.ptp(c.codes[is_whole]) > 0]
    return varied, _side_by_side(varied)[is_whole] if varied else np.empty((0, 0))


def _follows_from(column: _Values, source: _Values) -> bool:
    """Tell whether each value of the source goes with one value of the column, and not by luck."""
    shared = column.shared_rows(source)
    own, theirs = column.codes[shared], source.codes[shared]
    by_source = np.zeros(source.levels, dtype=np.int64)
    by_source[theirs] = own
    if not len(own) or (by_source[theirs] != own).any():
        return False
    agreement_by_luck = np.sum((np.bincount(own) / len(own)) ** 2)
    repeats = len(theirs) - len(np.unique(theirs))
    return bool(-repeats * np.log(agreement_by_luck) >= _NO_COINCIDENCE)


def _is_grouping(coarse: _Values, fine: _Values) -> bool:
    return coarse.levels <= fine.levels <= _MOST_BANDS and _follows_from(coarse, fine)


def _is_banding(coarse: _Values, fine: _Values) -> bool:
    """Tell whether each of a few values stands for one stretch of another column's numbers."""
    if fine.numbers is None or not 1 < coarse.levels <= min(_MOST_BANDS, fine.levels - 1):
        return False
    shared = coarse.shared_rows(fine)
    codes, numbers = coarse.codes[shared], fine.numbers[shared]
    lows, highs = np.full(coarse.levels, np.inf), np.full(coarse.levels, -np.inf)
    np.minimum.at(lows, codes, numbers)
    np.maximum.at(highs, codes, numbers)
    order = np.argsort(lows)[: np.isfinite(lows).sum()]
    is_apart = (highs[order][:-1] < lows[order][1:]).all()
    by_luck = np.log(np.arange(1, len(order) + 1)).sum()  # the bands may come in any order
    return bool(is_apart and _surprise(codes) - by_luck >= _NO_COINCIDENCE)


def _surprise(codes: Ints) -> float:
    """Give about the logarithm of the number of ways in which these values could be ordered."""
    sizes = np.bincount(codes)
    sizes = sizes[sizes > 0]
    return float(-sizes @ np.log(sizes / len(codes)))


def _explained(target: _Values, column: _Values) -> float:
    """Give the adjusted R² of the target on one column."""
    shared = target.shared_rows(column)
    rows = int(shared.sum())
    if target.numbers is None or rows < _FEWEST_ROWS or np.ptp(target.codes[shared]) == 0:
        return 0.0
    outcome = _centred(target.numbers[shared])
    if column.numbers is None:
        codes = np.unique(column.codes[shared], return_inverse=True)[1]
        fitted = np.sum(np.bincount(codes, outcome) ** 2 / np.bincount(codes))
        freedom = rows - codes.max() - 1
    else:
        driver = _centred(column.numbers[shared])
        fitted, freedom = (driver @ outcome) ** 2 / ((driver @ driver) or 1), rows - 2
    if freedom < _FEWEST_ROWS / 2:
        return 0.0
    return float(1 - (1 - fitted / (outcome @ outcome)) * (rows - 1) / freedom)


def _centred(numbers: Floats) -> Floats:
    """Centre on zero, in a unit in which squares neither overflow nor vanish."""
    scaled = numbers / (np.nanmax(np.abs(numbers)) or 1)
    return np.asarray(scaled - np.nanmean(scaled))


def _side_by_side(columns: list[_Values]) -> Floats:
    return np.column_stack([_centred(c.numbers) for c in columns if c.numbers is not None])


def _correlations(columns: list[_Values]) -> Floats:
    """Correlate each pair in the rows that have both, far quicker than `DataFrame.corr` does."""
    if not columns:
        return np.empty((0, 0))
    numbers = _side_by_side(columns)
    present, numbers = (~np.isnan(numbers)).astype(float), np.nan_to_num(numbers)
    rows = np.maximum(present.T @ present, 1)
    sums = numbers.T @ present
    squares = (numbers**2).T @ present - sums**2 / rows
    spread = np.sqrt(np.maximum(squares * squares.T, 0))
    products = numbers.T @ numbers - sums * sums.T / rows
    return np.asarray(products / np.where(spread > 1e-12, spread, np.inf))
