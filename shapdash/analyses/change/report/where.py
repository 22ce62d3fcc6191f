"""What the finding says of where a change happened, and of whether it is beyond chance."""

import numpy as np
import pandas as pd

from shapdash.analyses.change.report.view import Bridge
from shapdash.analyses.change.where.found import Where
from shapdash.change.locate.chance import Chance
from shapdash.change.locate.cube import Segment
from shapdash.change.rows import BLANK
from shapdash.columns import NO_WORDS, YES_WORDS
from shapdash.lexicon import has_word, is_word
from shapdash.words import listing, name_key, shortened, verb

_MOST_NAMED = 2
_LONGEST_NAME = 40
_MOST_GROWTH = 10
"""Beyond this, a per cent says less than the amount does."""


def where_of(bridge: Bridge) -> Where | None:
    """Give what there is to show. An export that names no people goes without their segments."""
    where: Where | None = getattr(bridge.split, "where", None)
    if where is None or (where.names_people and not bridge.names_items):
        return None
    return where


def chance_of(bridge: Bridge) -> Chance | None:
    """Give the test of the change, if the figure is an average of sampled rows."""
    chance: Chance | None = getattr(bridge.split, "chance", None)
    return chance


def is_noise(bridge: Bridge) -> bool:
    """Tell whether chance could have made the change, so that it has no causes to name."""
    chance = chance_of(bridge)
    return chance is not None and chance.is_noise


def chance_sentence(bridge: Bridge) -> str:
    """Say whether an average of sampled rows changed by more than chance would."""
    chance = chance_of(bridge)
    if chance is None or not bridge.shown.change:
        return ""
    if not chance.is_noise:
        return "That is beyond chance."
    margin = chance.margin * bridge.unit.scale
    if margin <= abs(bridge.shown.change):  # an exact test has no margin of its own
        return "That could be chance, with so few cases."
    return f"That could be chance: the margin of error is {bridge.step(margin)}."


def where_sentence(bridge: Bridge) -> str:
    """Name the segments that moved unlike the rest, or say that there are none."""
    where = where_of(bridge)
    if where is None:
        return ""
    change = bridge.split.change
    direction = "rise" if change > 0 else "fall"
    lump = where.lump
    if lump and bridge.shown.change and lump.effect / change > 0.5:
        size = bridge.level(abs(lump.effect) * bridge.unit.scale)
        part = "most of" if lump.effect / change < 1 else "more than"
        return (
            f"One {lump.noun} of {size} in {bridge.periods[lump.period]} is {part} the {direction}."
        )
    if where.found:
        return _segments_sentence(bridge, where, direction)
    if is_noise(bridge) or not bridge.shown.change:
        return ""
    if where.is_even:
        return f"The change is even across {listing(where.dimensions, 3)}."
    return f"No {listing(where.dimensions, 3, 'or')} stands out from the rest."


def _segments_sentence(bridge: Bridge, where: Where, direction: str) -> str:
    segments = where.found[:_MOST_NAMED]
    names = [segment_name(where, segment) for segment in segments]
    moves = [move(bridge, where, where.table.iloc[place]) for place in range(len(segments))]
    own, rest = (row for _, row in where.together(segments).iterrows())
    elsewhere = f"against {move(bridge, where, rest)} elsewhere"
    if len(segments) == 1:
        who, ending = names[0], f" ({moves[0]}, {elsewhere})."
    else:
        who = listing(f"{name} ({moved})" for name, moved in zip(names, moves, strict=True))
        ending = f", {elsewhere}."

    change = bridge.split.change
    parts = [own["excess"]] if where.is_average else [own["excess"], own["change"]]
    are_with_it = (where.table["excess"].iloc[: len(segments)] * change > 0).all()
    is_real = bridge.shown.change and not is_noise(bridge)
    if is_real and are_with_it and all(part / change > 0.5 for part in parts):
        return f"Most of the extra {direction} is {who}{ending}"
    return f"{who} {verb(len(segments), 'stands', 'stand')} out{ending}"


def segment_name(where: Where, segment: Segment) -> str:
    """Name a segment by its members, as in "Online in Germany" or "Bikes / Online"."""
    names = {name: _member_name(name, where.label(name, place)) for name, place in segment.items()}
    places = [title for name, title in names.items() if has_word(name, "place")]
    others = [title for name, title in names.items() if not has_word(name, "place")]
    return " in ".join(" / ".join(titles) for titles in (others, places) if titles)


def _member_name(dimension: str, label: str) -> str:
    """Add the dimension to a member that means nothing alone, such as 500, B or Yes."""
    label = shortened(" ".join(label.split()), _LONGEST_NAME)
    is_bare = sum(map(str.isalpha, label)) < 2 or label == BLANK
    if (
        is_bare
        or name_key(label) in YES_WORDS | NO_WORDS
        or is_word(label, "others", "lower", "upper")
    ):
        return f"{shortened(dimension, _LONGEST_NAME)} {label}"
    return label


def move(bridge: Bridge, where: Where, row: pd.Series) -> str:
    """Write how a row of a table of figures changed: in per cent, wherever that makes sense."""
    before, after, growth = row["before"], row["after"], row["growth"]
    if where.is_average and np.isnan(row["change"]):
        return "new" if np.isnan(before) else "lost"
    if where.is_average or after < 0 or not growth < _MOST_GROWTH:
        is_new = not where.is_average and before == 0 and after > 0
        return f"{'new, ' if is_new else ''}{bridge.signed(row['change'] * bridge.unit.scale)}"
    return signed_percent(growth)


def signed_percent(growth: float) -> str:
    """Write growth in whole per cent, or with a decimal near nothing and near a total loss."""
    is_fine = abs(growth) < 0.0095 or -1 < growth < -0.99
    digits = f"{abs(growth):.{1 if is_fine else 0}%}"
    if digits == "0.0%":
        return "0%"
    return f"{'+' if growth > 0 else '−'}{digits}"
