"""What the user can choose about the search for where a change happened."""

from dataclasses import dataclass

from shapdash.options import ANSWER, option
from shapdash.saved.table_choices import TableChoices


@dataclass(frozen=True, kw_only=True)
class WhereChoices(TableChoices):
    """The options of a change that say where to look."""

    dimensions: tuple[str, ...] | None = option(
        None, ANSWER, "where to look for segments that moved unlike the rest", column="a dimension"
    )
