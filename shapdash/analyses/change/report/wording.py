"""What the figure and its factors are called, and the unit that they are shown in."""

import re
import unicodedata
from dataclasses import dataclass

from shapdash.analyses.change.roles import PRICE, SALES, UNITS, VALUE, is_called
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.study import Study
from shapdash.change.factors import FormulaRecords
from shapdash.change.result import LOST, MIX, NEW, RATE, VOLUME
from shapdash.change.side_by_side import shared_and_own
from shapdash.reports.blocks import Format
from shapdash.words import listing

_SIGN = r"(?:[€$£¥₹%]|\b(?:EUR|USD|GBP|CHF)\b)"
_UNIT_IN_NAME = re.compile(rf"[ _,]*(?:[(\[][^(\[]*{_SIGN}[^(\[]*[)\]]|(?:\bin )?{_SIGN})$")
_SUM_OF = re.compile(r"^(sum of|summe von|somme de|suma de|som van) ", re.IGNORECASE)


@dataclass(frozen=True)
class Unit:
    """A currency stands before a number. Per cent shows 0.12 as 12%, and changes in points."""

    sign: str
    is_scaled: bool = False
    """Whether the numbers are in per cent already."""

    @property
    def scale(self) -> int:
        return 100 if self.sign == "%" and not self.is_scaled else 1

    @property
    def prefix(self) -> str:
        if re.fullmatch(r"[A-Z]{0,2}.", self.sign) and unicodedata.category(self.sign[-1]) == "Sc":
            return self.sign
        return ""

    def suffix(self, *, is_change: bool) -> str:
        if self.sign == "%":
            return " points" if is_change else "%"
        return "" if self.prefix or not self.sign else f" {self.sign}"

    def text(self, value: float, decimals: int, *, is_change: bool = False) -> str:
        return Format(decimals, prefix=self.prefix).text(value) + self.suffix(is_change=is_change)

    def header(self, title: str, *, is_change: bool = False) -> str:
        suffix = self.suffix(is_change=is_change).strip()
        return f"{title} ({suffix})" if suffix else title


def measure(names: tuple[str, ...], otherwise: str) -> str:
    """A column's name without its currency or "Sum of", or what two side by side have in common."""
    name = shared_and_own(*names)[0] if len(names) == 2 else "".join(names)
    return _UNIT_IN_NAME.sub("", _SUM_OF.sub("", name)) or otherwise


def figure_name(setup: ChangeSetup, study: Study) -> str:
    if isinstance(study.records, FormulaRecords):
        return study.records.formula.title or "The result"
    amount, volume = measure(setup.amounts, "The amount"), measure(setup.volumes, "")
    if study.records.is_rate:
        is_sale = is_called(amount, PRICE) and not setup.per_unit
        return "Revenue" if is_sale else amount if setup.per_unit else f"{amount} × {volume}"
    if not setup.per_unit:
        return amount
    if volume:
        return _per(amount, volume)
    if is_called(amount, "avg|average|mean|rate"):
        return amount
    return f"{amount} rate" if setup.amounts[0] in study.source.outcomes else f"Average {amount}"


def _per(amount: str, volume: str) -> str:
    """In words only where the volume's singular is sure."""
    known = "unit|visit|session|visitor|user|impression|lead|customer|respondent|order|hour|night"
    if re.fullmatch(f"({known})s", volume.lower()):
        return f"{amount} per {volume[:-1].lower()}"
    return (
        f"{amount} per unit" if is_called(volume, "qty|quantity|volume") else f"{amount} ÷ {volume}"
    )


def automatic_unit(setup: ChangeSetup, study: Study) -> str:
    source, records = study.source, study.records
    if isinstance(records, FormulaRecords):
        signs = {source.currencies[name] for name in study.columns if name in source.currencies}
        if {"/", "^"} & set(records.formula.steps):  # a ratio of money is not money
            return ""
        if len(signs) == 1:
            return signs.pop()
        return (
            "%"
            if all(n in source.percents and source.percents[n].all() for n in study.columns)
            else ""
        )
    amount = setup.amounts[0]
    if amount in source.currencies or not setup.per_unit:
        return source.currencies.get(amount, "")
    rates = [values["rate"].dropna() for values in study.split.values]
    is_share = all(rate.between(0, 1).all() for rate in rates) and not is_called(amount, PRICE)
    is_count = bool(setup.volumes) and source.frame[amount].dtype.kind == "i"
    is_fraction = is_called(amount, "rate|share") or amount in source.outcomes
    is_named = is_called(amount, "percent|pct") and (records.is_rate or not setup.volumes)
    return (
        "%"
        if is_named or amount in source.percents or (is_share and (is_count or is_fraction))
        else ""
    )


def is_in_per_cent(setup: ChangeSetup, study: Study) -> bool:
    """Whether a column of rates holds 3 for 3%, as written without the sign."""
    records = study.records
    if isinstance(records, FormulaRecords) or setup.amounts[0] in study.source.percents:
        return False
    is_average = records.per_unit and (records.is_rate or not setup.volumes)
    return is_average and any((values["rate"].abs() > 1).any() for values in study.split.values)


def item_noun(setup: ChangeSetup) -> str:
    return listing(setup.items or ()) or "item"


def factor_titles(setup: ChangeSetup, study: Study) -> dict[str, str]:
    split = study.split
    others = [name for name in split.table.index if name not in split.factors]
    titles = {name: f"{NEW if name.startswith(NEW) else LOST} items" for name in others}
    if isinstance(study.records, FormulaRecords):
        return {name: name for name in split.factors} | {
            name: name if title in split.factors else title for name, title in titles.items()
        }
    amount, volume = measure(setup.amounts, "Amount"), measure(setup.volumes, "")
    if setup.per_unit:
        rate = f"Within each {item_noun(setup)}" if setup.items else "Rate"
    elif study.records.is_rate:
        rate = "Price" if is_called(amount, PRICE) else amount
    elif volume:
        is_cost = is_called(amount, "costs?|spend|tax")
        is_sale = is_called(amount, VALUE) and is_called(volume, UNITS) and not is_cost
        rate = "Price" if is_sale or is_called(amount, SALES) else _per(amount, volume)
    else:
        rate = f"{amount} per row"
    known = {
        VOLUME: f"Volume ({volume or 'rows'})" if volume.casefold() != "volume" else VOLUME,
        MIX: f"{item_noun(setup)} mix" if len(setup.items or ()) == 1 else MIX,
        RATE: rate,
    }
    if len({*known.values(), *titles.values()}) < len(known) + len(titles):
        known[RATE] = RATE
    return {name: known[name] for name in split.factors} | titles
