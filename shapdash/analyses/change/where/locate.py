"""From a change's records to their sums by cell."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from shapdash.analyses.change.records import Records, compared, for_records, has_factor_rows
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.analyses.change.where.dimensions import dimensions_of, order_column
from shapdash.analyses.change.where.found import Lump, Summed, Where
from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.locate.cube import Cube, combinations
from shapdash.change.locate.noise import are_paired
from shapdash.change.locate.sums import Sums
from shapdash.change.mix import MixRecords
from shapdash.columns import describe

_MOST_ROWS_IN_ORDERS = 200_000
"""Among more, a single order is too small to matter, and finding the orders would take long."""
_FEWEST_BESIDE_LUMP = 30
_RECURRING = 0.1


class Terms(NamedTuple):
    """The records of the two periods that have their numbers."""

    places: Ints | slice
    """Among all the records."""
    is_later: Bools
    amounts: Floats
    volumes: Floats | None


def terms_of(setup: ChangeSetup, records: Records) -> Terms:
    """Pick out what each record of the two periods adds to the figure, and to its divisor."""
    if isinstance(records, MixRecords):
        amounts, volumes = records.figure_terms()
    else:
        amounts, volumes = records.formula.evaluate(list(records.values)), None
    before, after = compared(setup, records)
    periods = records.rows.periods.codes
    is_later = periods == after
    counts = (is_later | (periods == before)) & np.isfinite(amounts)
    if volumes is not None:
        counts &= np.isfinite(volumes)
    places = slice(None) if counts.all() else np.flatnonzero(counts)
    volumes = None if volumes is None else volumes[places]
    return Terms(places, is_later[places], amounts[places], volumes)


def locate(setup: ChangeSetup, table: ChangeTable, records: Records) -> Where | None:
    """Add the records up by cell. There is nowhere to look without rows or dimensions."""
    if setup.method == "typed" or setup.pooled or has_factor_rows(records):
        return None
    names, notes = dimensions_of(setup, table, records)
    if not names:
        return None
    dimensions = {name: _narrow(*table.items([name])) for name in names}
    orders = _orders(table, records)
    bare = replace(records, rows=replace(records.rows, data=pd.DataFrame()))
    summing = partial(_summed, setup, bare, dimensions, orders)
    # A result keeps its records and their items anyway, so summing by those alone can wait.
    if (tuple(names), len(names)) != (setup.by, 1) or orders is not None:
        summed = summing()
        if len(summed.cells) < 2 and setup.dimensions is None:
            return None
        summing = partial(Summed, *summed)
    elif len(records.rows.items) < 2 and setup.dimensions is None:
        return None
    labels = {name: _value_labels(table.frame[name]) for name in names}
    return Where(summing, labels, tuple(notes))


def _narrow(codes: Ints, members: pd.Index) -> tuple[Ints, pd.Index]:
    """Shrink a dimension's codes, since those of all dimensions are held at once, and twice."""
    return codes.astype(np.min_scalar_type(-len(members))), members


def _summed(
    setup: ChangeSetup,
    records: Records,
    dimensions: Mapping[str, tuple[Ints, pd.Index]],
    orders: Ints | None,
) -> Summed:
    """Add up the two periods, given each row's member in each dimension, and any order."""
    terms = terms_of(setup, records)
    codes = {n: for_records(own, records)[terms.places] for n, (own, _) in dimensions.items()}
    members = {name: values for name, (_, values) in dimensions.items()}
    groups, cell_codes = combinations(codes, members)
    size = int(groups.max()) + 1
    slots = groups + size * terms.is_later
    if terms.volumes is not None:
        orders = None
    elif orders is not None:
        orders = 2 * orders[terms.places] + terms.is_later  # an order may reach into both periods

    def cube_of(amounts: Floats) -> Cube:
        return Cube(members, cell_codes, Sums.of(slots, size, amounts, terms.volumes, orders))

    cells = searched = cube_of(terms.amounts)
    is_paired = are_paired(cells.sums)
    lump, in_lump = (None, None) if is_paired else _lump(terms, orders)
    if in_lump is not None:
        searched = cube_of(np.where(in_lump, 0.0, terms.amounts))
    names = list(members) if setup.dimensions else _informative(cells, setup.by or ())
    if len(names) < len(members):
        cells, searched = cells.by(names), searched.by(names)
    of_orders = frozenset(n for n in names if orders is not None and _is_of(orders, codes[n]))
    return Summed(cells, searched, is_paired, of_orders, lump)


def _value_labels(column: pd.Series) -> dict[Any, str]:
    # Describing a long column of text takes a pass over it, and only numbers have labels.
    return dict(describe(column).value_labels) if column.dtype.kind in "iuf" else {}


def _informative(cells: Cube, items: Sequence[str]) -> list[str]:
    """Pass over dimensions that have one member, restate the period, or repeat another."""
    sizes: dict[str, int] = {}
    for name in sorted(cells.members, key=lambda name: name not in items):
        before, after = (np.bincount(cells.codes[name], side) for side in cells.sums.rows)
        size = int(np.count_nonzero(before + after))
        recurring = min(
            before[after > 0].sum() / before.sum(), after[before > 0].sum() / after.sum()
        )
        is_twin = any(sizes[other] == size and cells.determines(other, name) for other in sizes)
        if size > 1 and not is_twin and (recurring > _RECURRING or name in items):
            sizes[name] = size
    return [name for name in cells.members if name in sizes]


def _orders(table: ChangeTable, records: Records) -> Ints | None:
    """Give each record the number of its order, if a column tells them."""
    name = order_column(table)
    if name is None or len(table.frame) > _MOST_ROWS_IN_ORDERS:
        return None
    codes, orders = table.items([name])
    is_loose = table.frame[name].isna().to_numpy()
    return for_records(np.where(is_loose, len(orders) + np.cumsum(is_loose), codes), records)


def _is_of(orders: Ints, codes: Ints) -> bool:
    """Tell whether a dimension is the same on nearly all the lines of each order."""
    usual = np.zeros(orders.max() + 1, dtype=np.intp)
    usual[orders] = codes
    return bool(np.mean(usual[orders] == codes) > 0.95)


def _lump(terms: Terms, orders: Ints | None) -> tuple[Lump | None, Bools | None]:
    """Find a row or an order that makes more noise than all the others, and mark its rows."""
    sums = terms.amounts if orders is None else np.bincount(orders, terms.amounts)
    if terms.volumes is not None or len(terms.amounts) < _FEWEST_BESIDE_LUMP:
        return None, None
    largest = int(max(sums.argmax(), sums.argmin(), key=lambda place: abs(sums[place])))
    if 2 * sums[largest] ** 2 <= np.einsum("i,i", sums, sums):
        return None, None
    in_lump = (np.arange(len(sums)) if orders is None else orders) == largest
    period = int(terms.is_later[in_lump][0])
    effect = float(sums[largest] if period else -sums[largest])
    return Lump(effect, period, "row" if orders is None else "order"), in_lump
