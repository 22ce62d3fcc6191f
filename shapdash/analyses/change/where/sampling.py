"""Telling an average of sampled rows from one of a ledger or of ready-made averages."""

import numpy as np

from shapdash.analyses.change.records import Records
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.analyses.change.where.locate import Terms, terms_of
from shapdash.arrays import Floats
from shapdash.change.locate.chance import Chance, Sample, of_means, of_shares
from shapdash.change.mix import MixRecords
from shapdash.lexicon import has_word
from shapdash.ratings import could_be_rated

_MONEY = ("sales", "price", "amount", "profit", "cost", "tax", "extra_charge")
_COUNTS = ("trials", "successes", "headcount")
_MOST_POINTS = 21


def chance_of(setup: ChangeSetup, table: ChangeTable, records: Records) -> Chance | None:
    """Test the change in an average of ratings, of yes and no, or of successes among trials."""
    if not (isinstance(records, MixRecords) and setup.per_unit) or setup.cost or setup.margin:
        return None
    amount = setup.amounts[0]
    is_rating = has_word(amount, "rating")
    if table.currency(amount) or (has_word(amount, *_MONEY) and not is_rating):
        return None
    terms = terms_of(setup, records)
    assert terms.volumes is not None
    is_used = terms.volumes > 0
    sides = [is_used & ~terms.is_later, is_used & terms.is_later]
    if terms.volumes.min() < 0 or any(terms.volumes[side].sum() <= 0 for side in sides):
        return None
    if setup.volumes and not setup.is_rate:
        return _of_trials(terms, setup)

    values = np.round(terms.amounts / np.where(is_used, terms.volumes, 1.0), 9)
    points = np.unique(values[is_used])
    is_yes_or_no = set(points) <= {0, 1}
    if not (is_yes_or_no or _are_answers(points, amount)):
        return None
    are_counts = _are_whole(terms.volumes) and not set(setup.volumes) & set(table.weights)
    if not is_yes_or_no and _has_a_row_for_each_item(terms, records):
        return None
    rows = [terms.volumes[side].sum() if are_counts else side.sum() for side in sides]
    if min(rows) < 2:
        return None
    describe = Sample.counted if are_counts else Sample.weighted
    before, after = (describe(values[side], terms.volumes[side]) for side in sides)
    return of_shares(before, after) if is_yes_or_no and are_counts else of_means(before, after)


def _are_whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all())


def _are_answers(points: Floats, name: str) -> bool:
    """Tell whether these are the few steps of a scale, and neither averages nor counts."""
    if len(points) > _MOST_POINTS or not _are_whole(2 * points) or has_word(name, "average"):
        return False
    if set(points) <= {-100, 0, 100}:  # detractors, passives and promoters
        return True
    is_named = has_word(name, "rating") or (could_be_rated(name) and not has_word(name, *_COUNTS))
    return is_named and points[0] >= -5 and points[-1] <= 11


def _has_a_row_for_each_item(terms: Terms, records: MixRecords) -> bool:
    """Tell whether the same items have one row in each period, as a table of averages has."""
    items = records.rows.codes[terms.places]
    before, after = (
        np.bincount(items[side], minlength=len(records.rows.items))
        for side in (~terms.is_later, terms.is_later)
    )
    if max(before.max(), after.max()) > 1:
        return False
    return bool(2 * (before & after).sum() > (before | after).sum())


def _of_trials(terms: Terms, setup: ChangeSetup) -> Chance | None:
    """Test successes among trials, if that is what the amount and the volume count."""
    successes, trials = terms.amounts, terms.volumes
    assert trials is not None
    are_counts = _are_whole(successes) and _are_whole(trials)
    if not are_counts or ((successes < 0) | (successes > trials)).any():
        return None
    if has_word(setup.volumes[0], "units", *_MONEY):
        return None
    samples = []
    for side in (~terms.is_later, terms.is_later):
        size, hits = trials[side].sum(), successes[side].sum()
        if size < 2:
            return None
        samples.append(Sample.counted(np.array([0.0, 1.0]), np.array([size - hits, hits])))
    return of_shares(*samples)
