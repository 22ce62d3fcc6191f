"""What the user can choose about the search for where a change happened."""

from dataclasses import dataclass, replace
from typing import Self

from shapdash.options import ANSWER, VIEW, option
from shapdash.saved.table_choices import TableChoices
from shapdash.tables.origin import Origin


@dataclass(frozen=True, kw_only=True)
class WhereChoices(TableChoices):
    """The options of a change that say where to look."""

    dimensions: tuple[str, ...] | None = option(
        None,
        ANSWER,
        "where to look for segments that moved unlike the rest",
        column="a dimension",
        flag_for_none=("--no-dimensions", "do not look for segments"),
    )
    trail: tuple[tuple[str, str], ...] = option(
        (), VIEW, "the dimensions and members that were drilled into", flag=None
    )
    breakdown: str = option("", VIEW, "the dimension whose members are shown", flag=None)

    def with_data(self, data: Origin) -> Self:
        """Move to the same table, or to a later one, whose change happened somewhere else."""
        setup = super().with_data(data)
        return setup if data.is_same_table(self.data) else replace(setup, trail=(), breakdown="")
