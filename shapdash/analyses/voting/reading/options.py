"""What the user can say about a list of members."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from shapdash.options import PREPARATION, option
from shapdash.tables.file_filter import FilterOptions
from shapdash.tables.typed import read_amount


@dataclass(frozen=True)
class MemberOptions(FilterOptions):
    """The reader's options, the filter, and those about the members in the file."""

    quota: str | None = option(
        None,
        PREPARATION,
        '51, 2/3, 55%, ">50%" or majority; default: the file\'s, or a majority',
        metavar="Q",
        for_one_file=True,
    )
    names: str | None = option(None, PREPARATION, "the members' names", column="the names")
    weights: Sequence[str] | None = option(
        None, PREPARATION, "their weights; House,Senate makes a rule for each", column="the weights"
    )
    free_float: float = option(
        0,
        PREPARATION,
        "held by countless tiny holders",
        metavar="WEIGHT",
        read=read_amount,
        for_one_file=True,
    )
    others: Literal["one", "many"] | None = option(
        None, PREPARATION, "whether a row such as Others is one voter or many"
    )
    add_up: bool = option(False, PREPARATION, "add up the rows that have the same name")
    empty_is_zero: bool = option(False, PREPARATION, "count an empty weight as 0")
