"""What is said, and asked, about the way in which a cost and a discount are read."""

from collections.abc import Iterator
from dataclasses import replace

from shapdash.analyses.change.columns.costs import cost_readings
from shapdash.analyses.change.columns.discounts import DiscountReading, discount_readings
from shapdash.analyses.change.columns.guess import amount_options
from shapdash.analyses.change.columns.margin import is_guessed_price, with_discount_to_try
from shapdash.analyses.change.columns.sample import Sample
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.change.steps import CostIs, DiscountIs
from shapdash.notes import Choice, Note
from shapdash.words import quoted, quoted_listing

_COSTS: dict[CostIs, str] = {
    "line": "the cost of the whole row",
    "unit": "the cost of one unit",
    "profit": "what is left after the cost",
}
_DISCOUNTS: dict[DiscountIs, str] = {
    "line": "money off the whole row",
    "unit": "money off one unit",
    "fraction": "a part of the price, with 0.1 for 10%",
    "percent": "a part of the price, with 10 for 10%",
}


def margin_notes(own: ChangeSetup, chosen: ChangeSetup, sample: Sample) -> Iterator[Note]:
    """Say what was inferred about the cost and the discount. `own` is the user's setup."""
    if chosen.cost and own.cost_is is None:
        yield from _cost_notes(chosen, sample)
    tried = with_discount_to_try(own, chosen, sample)
    if tried.discount and (not own.discount or None in (own.discount_is, own.before_discount)):
        yield from _discount_notes(own, chosen, tried, sample)


def _cost_notes(chosen: ChangeSetup, sample: Sample) -> Iterator[Note]:
    taken, name = chosen.cost_is or "line", quoted_listing(chosen.cost)
    others = [kind for kind in cost_readings(chosen, sample) if kind != taken]

    def choice(kind: CostIs) -> Choice:
        return Choice(_COSTS[kind].capitalize(), {"cost_is": kind})

    choices = [choice(kind) for kind in others] or [choice("line")]
    note = Note(f"{name} is read as {_COSTS[taken]}.", "assumption", choices=choices)
    if others:
        yield note.in_doubt(f"What does {name} hold?", choice(taken))
    elif taken != "line":
        yield note


def _discount_notes(
    own: ChangeSetup, chosen: ChangeSetup, tried: ChangeSetup, sample: Sample
) -> Iterator[Note]:
    is_list_price = is_guessed_price(own, chosen, sample)
    readings = discount_readings(tried, sample, is_list_price=is_list_price)
    taken = DiscountReading(chosen.discount_is or readings[0][0], bool(chosen.before_discount))
    name, amount = quoted_listing(tried.discount), quoted(sample.name_of(chosen.amounts))

    def choice(reading: DiscountReading) -> Choice:
        kind, is_before = reading
        timing = "still to be taken off" if is_before else "already taken off"
        if own.discount:
            return Choice(f"{_DISCOUNTS[kind]}, {timing}".capitalize(), reading._asdict())
        # No option declines a discount, but none is looked for once the amount is named.
        if is_before:
            read = replace(tried, discount_is=kind, before_discount=True)
            return Choice(f"{_DISCOUNTS[kind]}, {timing}".capitalize(), amount_options(read))
        read = replace(tried, discount=(), discount_is=None, before_discount=None)
        return Choice(timing.capitalize(), amount_options(read))

    relation = "is taken off" if taken.before_discount else "was already taken off"
    text = f"{name} is read as {_DISCOUNTS[taken.discount_is]}. It {relation} {amount}."
    by_label = {choice(reading).label: choice(reading) for reading in readings}
    others = [other for label, other in by_label.items() if label != choice(taken).label]
    if others:
        note = Note(text, "assumption", choices=others)
        yield note.in_doubt(f"What is {name}, and has it been taken off {amount}?", choice(taken))
    elif taken != ("line", False) or not own.discount:
        reverse = choice(taken._replace(before_discount=not taken.before_discount))
        yield Note(text, "assumption", matters=not own.discount, choices=[reverse])
