"""Finding a cost, and whether it is for the line or for one unit."""

import numpy as np

from shapdash.analyses.change.columns import headers
from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.columns.items import priced_items
from shapdash.analyses.change.columns.lines import is_close, lines_of, nearly_all
from shapdash.analyses.change.columns.sample import Sample, line_amounts, ratio, taken_off, typical
from shapdash.analyses.change.columns.steady import Neighbours
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.arrays import Floats
from shapdash.change.steps import CostIs
from shapdash.lexicon import has_word

_FEWEST_RECORDS = 8
_MUCH_STEADIER = 0.5
_FIXED = 0.1
_USUAL_COST = 0.15, 1.5
"""As a part of the amount."""


def likely_cost(setup: ChangeSetup, sample: Sample) -> tuple[str, ...]:
    """Find the column, or the two side by side, of the cost or else of the profit."""
    if role_of(sample.name_of(setup.amounts)) in ("cost", "unit cost", "profit"):
        return ()
    used = {sample.name_of(names) for names in (setup.amounts, setup.volumes, setup.discount)}
    names = [n for n in sample.figures if n not in used and not has_word(n, "unsold")]
    costs = [name for name in names if role_of(name) in ("cost", "unit cost")]
    sizes = {name: taken_off(sample.figures[name]) for name in costs}
    costs = [name for name in costs if typical(sizes[name]) > 0 and not _is_a_share(name, sample)]
    costs.sort(key=lambda name: (role_of(name) != "cost", not has_word(name, "total")))
    proven = [name for name in costs if _proven(sizes[name], setup, sample)]
    profits = [name for name in names if _is_profit(name, setup, sample)]
    found = proven or profits or costs
    return sample.columns[found[0]] if found else ()


def cost_readings(setup: ChangeSetup, sample: Sample) -> list[CostIs]:
    """List the likeliest reading of the setup's cost, and then any that is still open."""
    name, costs = sample.name_of(setup.cost), taken_off(sample.values(setup.cost))
    if role_of(name) == "profit":
        return ["profit"]
    volumes = sample.values(setup.volumes)
    if not (np.nan_to_num(volumes, nan=1) != 1).any():
        return ["line"]
    proven = _proven(costs, setup, sample)
    if proven:
        return [proven]
    for line in lines_of(sample):
        if name in (line.total, line.price):
            return ["line" if name == line.total else "unit"]

    # A cost is much the same part of the amount in small lines as in large ones.
    if_line = ratio(costs, line_amounts(setup, sample))
    if_unit = if_line * volumes
    low, high = _USUAL_COST
    if _scatter(if_line) < _MUCH_STEADIER * _scatter(if_unit):
        return ["line"]
    if _scatter(if_unit) < _MUCH_STEADIER * _scatter(if_line) and typical(if_unit) < high:
        return ["unit"]
    if headers.is_for_one_unit(name):
        return ["unit"]
    suits_a_unit = typical(if_line) < low < typical(if_unit) < high
    if suits_a_unit and not has_word(name, "total"):
        pairs = Neighbours.within(sample, priced_items(setup, sample)).differing_in(volumes)
        ignores_volume = pairs.spread(costs) < _FIXED * pairs.spread(ratio(costs, volumes))
        return ["unit"] if ignores_volume else ["line", "unit"]
    return ["line"]


def _proven(costs: Floats, setup: ChangeSetup, sample: Sample) -> CostIs | None:
    """Find the reading by which the amount less the cost is the table's own profit."""
    amounts, volumes = line_amounts(setup, sample), sample.values(setup.volumes)
    readings: dict[CostIs, Floats] = {"line": amounts - costs, "unit": amounts - costs * volumes}
    for name, profits in sample.figures.items():
        if role_of(name) in ("profit", "unknown"):
            for kind, expected in readings.items():
                is_known = np.isfinite(profits + expected)
                if nearly_all(is_close(profits, expected, volumes)[is_known]):
                    return kind
    return None


def _is_profit(name: str, setup: ChangeSetup, sample: Sample) -> bool:
    """Tell a profit in money from a margin in per cent, which does not grow with the amount."""
    if role_of(name) != "profit" or _is_a_share(name, sample):
        return False
    profits = np.abs(sample.figures[name])
    margins = ratio(profits, np.abs(line_amounts(setup, sample)))
    is_in_per_cent = np.nanmax(profits, initial=0) <= 100 and _scatter(profits) < _scatter(margins)
    return typical(margins) < 1 and not is_in_per_cent


def _is_a_share(name: str, sample: Sample) -> bool:
    if sample.columns[name][0] in sample.table.percents or has_word(name, "per_cent", "level"):
        return True
    return role_of(name) == "profit" and not (np.abs(sample.figures[name]) > 1).any()


def _scatter(values: Floats) -> float:
    """Measure how far the positive values are from their median, in logarithms. NaN if few."""
    logs = np.log(values[values > 0])
    if len(logs) < _FEWEST_RECORDS:
        return np.nan
    return float(np.abs(logs - np.median(logs)).mean())
