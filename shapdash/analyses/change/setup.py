"""Everything that the user can choose about a change."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, Self

import pandas as pd

from shapdash.analyses.change.amounts.choices import AmountChoices
from shapdash.analyses.change.periods.choices import SIDE_BY_SIDE, PeriodChoices
from shapdash.analyses.change.where.choices import WhereChoices
from shapdash.change.bridge import Figure
from shapdash.change.formula import parse_formula, required_formula
from shapdash.change.side_by_side import shared_and_own
from shapdash.change.steps import CostIs, DiscountIs
from shapdash.errors import InputError
from shapdash.examples import RECORDS
from shapdash.options import ANSWER, VIEW, option
from shapdash.saved.setup import Document, damaged, unsaved
from shapdash.saved.table_choices import TableChoices
from shapdash.tables.origin import Origin
from shapdash.words import name_key

Method = Literal["records", "formula", "typed"]
"""Volume, mix and rate; or a formula of the file's columns; or one of typed factors."""


@dataclass(frozen=True)
class Factor:
    """Its values are kept as they were typed, since "2.5%" and "€40" say more than a number."""

    name: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True, kw_only=True)
class ChangeSetup(WhereChoices, AmountChoices, PeriodChoices):
    """The options of the Change page, `shapdash change`, `attribute_mix` and `attribute_change`."""

    FORMAT = "shapdash-change"

    amount: str | None = option(
        None, ANSWER, "what to add up; default: found by its name", column="the amount"
    )
    volume: tuple[str, ...] | None = option(
        None,
        ANSWER,
        "the units; side by side, two joined by a comma",
        column="the volume",
        flag_for_none=("--count-rows", "each row is one unit"),
    )
    per_unit: bool | None = option(None, ANSWER, "explain the average, not the total")
    is_rate: bool | None = option(None, ANSWER, "the amount is for one unit, as a price is")
    formula: str = option(
        "",
        ANSWER,
        "of columns, instead of volume, mix and rate",
        metavar="TEXT",
        read=required_formula,
    )
    by: tuple[str, ...] | None = option(
        None, ANSWER, "the items; several joined by commas", column="the items"
    )
    product: tuple[str, ...] | None = option(
        None,
        ANSWER,
        "the finest level of product, at which prices are compared",
        column="the product",
        flag_for_none=("--no-product", "compare prices at the level of the items"),
    )
    cost: tuple[str, ...] = option(
        (), ANSWER, "explain the profit after this cost", column="the cost"
    )
    cost_is: CostIs | None = option(
        None, ANSWER, "the cost is for the line or one unit, or the column holds the profit"
    )
    discount: tuple[str, ...] = option(
        (), ANSWER, "split discounts from prices", column="the discount", label="Discount"
    )
    discount_is: DiscountIs | None = option(
        None, ANSWER, "money off the line or one unit, or a part such as 0.15 or 15"
    )
    before_discount: bool | None = option(
        None, ANSWER, "the discount has yet to be taken off the amount"
    )
    exchange_rate: tuple[str, ...] = option(
        (),
        ANSWER,
        "multiplies the amount and the discount into the report's currency",
        column="the exchange rate",
    )
    count_free_units: bool | None = option(
        None, ANSWER, "the units of a line whose amount is 0 were given away, and so count"
    )
    once_per_order: bool | None = option(
        None, ANSWER, "the amount is a whole order's, which each of its lines repeats"
    )
    margin: bool = option(False, ANSWER, "explain the profit as a share of the amount, in points")

    name: str = option("", VIEW, "what to call the figure", metavar="TEXT")
    unit: str | None = option(None, VIEW, "such as €, kg or %", metavar="TEXT")
    spare_cost: tuple[str, ...] = option(
        (), VIEW, "the cost, while the figure goes without it", column="the cost", flag=None
    )
    focus: str = option("", VIEW, "the factor whose items are shown", flag=None)

    method: Method | None = None
    """By default, it goes by whether there is a formula."""
    factors: tuple[Factor, ...] = ()
    """Typed ones. Those that have left the formula stay, in case they come back."""
    labels: tuple[str, str] = ("Before", "After")
    """The names of the typed periods."""
    side_names: tuple[str, str] | None = unsaved(None)
    """What Python calls two columns side by side. By default, the words that tell them apart."""

    @property
    def needs_file(self) -> bool:
        """Whether its numbers are in a file."""
        return self.method != "typed" and bool(self.data.file_name)

    @property
    def title(self) -> str:
        """Its typed formula, or else its table."""
        return (self.formula or "A formula") if self.method == "typed" else super().title

    @property
    def amounts(self) -> tuple[str, ...]:
        """The amount's column, or its two side by side, as far as they are chosen."""
        names = (self.before, self.after) if self.is_side_by_side else (self.amount,)
        return tuple(filter(None, names))

    @property
    def volumes(self) -> tuple[str, ...]:
        """The volume's column, or its two side by side. With none, rows are counted."""
        names = self.volume or ()
        return tuple(filter(None, names if self.is_side_by_side else names[:1]))

    @property
    def measures(self) -> dict[str, tuple[str, ...]]:
        """By role, the columns whose numbers are used, unless it has a formula."""
        return {
            "amount": self.amounts,
            "volume": self.volumes,
            "discount": self.discount,
            "cost": self.cost,
            "exchange rate": self.exchange_rate,
        }

    @property
    def figure(self) -> Figure:
        """Whether a total, an average or a margin is explained."""
        if self.margin:
            return "margin"
        return "average" if self.per_unit else "total"

    @property
    def columns(self) -> list[str]:
        """The columns that it uses, apart from a formula's."""
        names = [self.period, self.year]
        if self.is_side_by_side or self.method == "records":
            names += self.amounts
        if self.method == "records":
            names += [*self.volumes, *self.cost, *self.discount, *self.exchange_rate]
            names += self.product or ()
        return list(dict.fromkeys(filter(None, [*names, *(self.by or ())])))

    def named_as(self, frame: pd.DataFrame) -> Self:
        """Spell its columns as the table does, and see whether the periods are two of them."""
        setup = super().named_as(frame)
        by_key = {name_key(name): name for name in frame.columns}

        def header(side: str | None) -> str | None:
            return side if side is None or side in frame else by_key.get(name_key(side))

        before, after = header(setup.before), header(setup.after)
        if setup.period is None and before and after:
            setup = replace(setup, period=SIDE_BY_SIDE)
        if setup.is_side_by_side:
            setup = replace(setup, before=before or setup.before, after=after or setup.after)
        return setup

    def with_columns_of(self, resolved: Self) -> Self:
        """Adopt the columns and the figure that `resolve` chose. Default periods still move on."""
        setup = super().with_columns_of(resolved)
        setup = replace(setup, per_unit=resolved.per_unit, is_rate=resolved.is_rate)
        if resolved.is_side_by_side:
            setup = replace(setup, before=resolved.before, after=resolved.after)
        return replace(
            setup,
            cost_is=resolved.cost_is,
            discount=resolved.discount,
            discount_is=resolved.discount_is,
            before_discount=resolved.before_discount,
        )

    def afresh(self, data: Origin) -> Self:
        """Start on another table, with only the formula and what was typed."""
        method: Method = "records" if self.method == "records" else "formula"
        return type(self)(
            data=data, method=method, formula=self.formula, factors=self.factors, labels=self.labels
        )

    def with_data(self, data: Origin) -> Self:
        """Move to a file. A typed formula then names its columns."""
        return self.afresh(data) if self.method == "typed" else super().with_data(data)

    def with_period(self, period: str, *, was_side_by_side: bool) -> Self:
        """Choose the column of periods. Side by side, the measures are in other columns."""
        setup = self.with_period_column(period)
        if setup.is_side_by_side != was_side_by_side:
            setup = replace(setup.with_amount(None), volume=None)
        return replace(setup, by=self.by and tuple(name for name in self.by if name != period))

    def with_sides(self, before: str | None, after: str | None) -> Self:
        """Choose the two columns. Volumes that were paired with them by their headers follow."""
        volume = self.volume
        is_paired = len(self.volumes) == len(self.amounts) == 2
        if is_paired and shared_and_own(*self.volumes)[1:] == shared_and_own(*self.amounts)[1:]:
            volume = None
        return replace(self, period=SIDE_BY_SIDE, before=before, after=after, volume=volume)

    def with_amount(self, amount: str | None) -> Self:
        """Choose the amount, and let go of the choices that were about the earlier one."""
        volume = None if self.volume == (amount,) else self.volume
        return replace(
            self.with_cost(()),
            amount=amount,
            volume=volume,
            per_unit=None,
            is_rate=None,
            product=None,
            discount=(),
            discount_is=None,
            before_discount=None,
            exchange_rate=(),
            once_per_order=None,
        )

    def with_cost(self, cost: tuple[str, ...]) -> Self:
        """Choose the cost, or none. The figure becomes another, and so loses its name."""
        cost_is = self.cost_is if cost in (self.cost, self.spare_cost) else None
        margin = self.margin and bool(cost)
        setup = replace(self, cost=cost, cost_is=cost_is, spare_cost=(), margin=margin)
        return replace(setup, name="", unit=None)

    def with_figure(self, figure: Figure, cost: tuple[str, ...]) -> Self:
        """Choose the total or the average; or with a cost, the profit or the margin."""
        setup = replace(
            self.with_cost(cost), per_unit=figure == "average", margin=figure == "margin"
        )
        if not cost:
            setup = replace(setup, spare_cost=self.cost or self.spare_cost, cost_is=self.cost_is)
        return setup

    def factor(self, name: str) -> Factor:
        """Look up what was typed for a factor, whatever its case and spacing."""
        known = (factor for factor in self.factors if name_key(factor.name) == name_key(name))
        return replace(next(known, Factor(name)), name=name)

    def with_factors(self, factors: Sequence[Factor]) -> Self:
        """Add or replace typed factors. One with no values is dropped."""
        by_key = {name_key(factor.name): factor for factor in (*self.factors, *factors)}
        return replace(self, factors=tuple(f for f in by_key.values() if f.before or f.after))

    def to_document(self) -> Document:
        """Write its saved form. That of a typed formula tells nothing of a file, or the reverse."""
        if self.method != "typed":
            return TableChoices.to_document(replace(self, factors=()))
        factors = self.factors
        with suppress(InputError):
            factors = tuple(map(self.factor, parse_formula(self.formula).names))
        typed = replace(self.afresh(Origin()), method="typed", name=self.name, unit=self.unit)
        return TableChoices.to_document(replace(typed, factors=factors))

    @classmethod
    def from_document(cls, document: Document) -> Self:
        """Open a saved form, which names a file or an example unless it was typed."""
        setup = super().from_document(document)
        if setup.method != "typed" and (setup.data.example in RECORDS) == setup.needs_file:
            raise damaged("its data should be either a file or an example table")
        return replace(setup, method=setup.method or setup.usual_method)

    @property
    def usual_method(self) -> Method:
        """The method of a setup that names none."""
        return "formula" if self.formula else "records"

    @classmethod
    def upgraded(cls, document: Document) -> Document:
        """Rewrite version 2, which had a field for each period's volume, and other names."""
        volume = document.get("volume")
        if volume is not None:
            is_side_by_side = document.get("period") == SIDE_BY_SIDE
            volume = [volume, document.get("volume_after", "")] if is_side_by_side else [volume]
            if all(name == "" for name in volume):
                volume = []
        renamed = {"by": document.get("items"), "every": document.get("length"), "volume": volume}
        if document.get("method") != "typed":
            is_fixed = document.get("before") or document.get("after")
            if not is_fixed and document.get("length") != "value":
                renamed["compare"] = "previous"  # it compared the last two whole periods
            document = super().upgraded(document)
        return {"method": "records"} | document | renamed
