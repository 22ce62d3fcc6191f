"""What is said, and asked, about the columns that the user did not choose."""

from collections.abc import Iterator
from dataclasses import replace

from shapdash.analyses.change.columns.amount import is_for_an_order, likely_amounts
from shapdash.analyses.change.columns.cancelled import cancelled_notes
from shapdash.analyses.change.columns.figure import (
    ignores_its_volume,
    looks_like_a_level,
    may_be_the_quantity,
)
from shapdash.analyses.change.columns.guess import amount_options, options_for_amount
from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.columns.margin_notes import margin_notes
from shapdash.analyses.change.columns.sample import Sample, sample_of
from shapdash.analyses.change.columns.sparse import coarser_level
from shapdash.analyses.change.columns.volume import likely_volumes
from shapdash.analyses.change.periods.guess import swapped_date_notes
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.notes import Choice, Note
from shapdash.words import quoted, quoted_listing, shortened

_MOST_OTHERS = 3
_LONGEST_LABEL = 60


def column_notes(own: ChangeSetup, chosen: ChangeSetup, table: ChangeTable) -> list[Note]:
    """List the guesses, and the doubts about them. `own` is the user's setup."""
    notes = _guess_notes(own, chosen)
    if own.period is None and chosen.period:
        notes += swapped_date_notes(chosen.period, table)
    if chosen.method != "records":
        return notes
    sample = sample_of(chosen, table)
    if not own.amounts:
        if chosen.amount:
            dated = replace(own, method="records", period=chosen.period, year=chosen.year)
            notes += _amount_notes(dated, chosen, sample)
        notes += cancelled_notes(own, chosen, table)
        if own.per_unit is None and looks_like_a_level(chosen, sample):
            notes.append(_level_doubt(chosen))
    if own.volume is None and chosen.is_rate and chosen.volumes:
        notes += _weight_doubts(chosen, sample)
    return [*notes, *_sparse_notes(own, chosen, sample), *margin_notes(own, chosen, sample)]


def _guess_notes(setup: ChangeSetup, chosen: ChangeSetup) -> list[Note]:
    """Say which columns the user did not choose."""
    guessed = []
    if setup.period is None and chosen.period:
        guessed.append(f"{quoted(chosen.period)} for the periods")
    if chosen.method == "records":
        if not setup.amounts and not (setup.before and chosen.is_side_by_side):
            guessed.append(f"{quoted_listing(chosen.amounts)} for the amount")
        if setup.volume is None and chosen.volumes:
            guessed.append(f"{quoted_listing(chosen.volumes)} for the volume")
    if setup.by is None and chosen.by:
        guessed.append(f"{quoted_listing(chosen.by)} for the items")
    if setup.product is None and chosen.product and not set(chosen.product) <= set(chosen.by or ()):
        guessed.append(f"{quoted_listing(chosen.product)} for comparing prices")
    return [Note(f"Chosen from the table: {', '.join(guessed)}.", "role")] if guessed else []


def _amount_notes(own: ChangeSetup, chosen: ChangeSetup, sample: Sample) -> Iterator[Note]:
    """Doubt a guessed amount that has a rival, or whose values belie its header."""
    name = chosen.amounts[0]
    if name not in sample.figures:
        return
    taken = amount_options(chosen)
    likely = likely_amounts(own, sample.table)
    rivals = [other for other in likely if other != name][:_MOST_OTHERS]
    if rivals and name in likely:
        choices = [Choice(_label(n), options_for_amount(n, own, sample.table)) for n in rivals]
        is_price = role_of(name) == "price"
        question = "Which price was paid?" if is_price else "Which figure do you want to explain?"
        text = f"The amount is {quoted(name)}, and not {quoted_listing(rivals)}."
        yield Note(text, "role", choices=choices).in_doubt(question, Choice(_label(name), taken))

    if own.is_rate is None and ignores_its_volume(chosen, sample):
        each = Choice("One unit", {**taken, "is_rate": True, "per_unit": False})
        note = Note(f"{quoted(name)} is taken to be for a whole row.", "assumption", choices=[each])
        question = (
            f"{quoted(name)} stays the same whatever {quoted(chosen.volumes[0])} is. Is it for "
            "one unit, or for the whole row?"
        )
        yield note.in_doubt(question, Choice("The whole row", taken))

    price = may_be_the_quantity(chosen, sample) if own.volume is None else None
    if price:
        counted = Choice("A quantity", {"amount": price, "volume": name, "is_rate": True})
        note = Note(f"{quoted(name)} is taken to be money.", "assumption", choices=[counted])
        question = f"Is {quoted(name)} money, or the quantity that was sold at {quoted(price)}?"
        yield note.in_doubt(question, Choice("Money", taken))
    yield from _order_notes(chosen, sample)


def _order_notes(chosen: ChangeSetup, sample: Sample) -> Iterator[Note]:
    """Say that an order's total was passed over."""
    if chosen.is_rate and not chosen.per_unit:
        sums = (n for n in sample.figures if role_of(n) in ("sales", "amount"))
        totals = [n for n in sums if is_for_an_order(n, sample)]
        if totals:
            text = f"Not used, as being for a whole order: {quoted_listing(totals)}."
            yield Note(text, "role")


def _sparse_notes(own: ChangeSetup, chosen: ChangeSetup, sample: Sample) -> Iterator[Note]:
    """Say why the items are groups of products."""
    coarser = None if chosen.product else coarser_level(own, chosen, sample)
    if coarser:
        text = (
            f"Most of {quoted(coarser.product)} sold in one period only, so the split is by "
            f"{quoted(coarser.group)}. A shift to dearer or cheaper products within one counts "
            "as a change in its average."
        )
        finest = Choice(f"Use {_label(coarser.product)}", {"by": [coarser.product]})
        yield Note(text, "assumption", matters=True, choices=[finest])


def _level_doubt(chosen: ChangeSetup) -> Note:
    average = Choice("Average them", {"per_unit": True})
    note = Note("The figures are added up over the items.", "assumption", choices=[average])
    question = (
        f"The figures look like rates or scores. Can those of each {quoted((chosen.by or '')[0])} "
        "be added up?"
    )
    return note.in_doubt(question, Choice("Add them up", {"per_unit": False}))


def _weight_doubts(chosen: ChangeSetup, sample: Sample) -> Iterator[Note]:
    """Doubt the volume of a price or a rate, which the figure itself depends on."""
    amount, volume = sample.name_of(chosen.amounts), sample.name_of(chosen.volumes)
    names = likely_volumes(amount, chosen, sample)[: _MOST_OTHERS + 1]
    if len(names) < 2 or names[0] != volume:
        return
    taken, *others = (
        Choice(_label(name), {"volume": list(sample.columns[name])}) for name in names
    )
    note = Note(f"{quoted(amount)} is weighted by {quoted(volume)}.", "role", choices=others)
    yield note.in_doubt(f"Which column counts what {quoted(amount)} is for?", taken)


def _label(name: str) -> str:
    return shortened(name, _LONGEST_LABEL)
