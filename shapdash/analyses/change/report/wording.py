"""What the figure and its factors are called, and the unit that they are shown in."""

import re
import unicodedata
from dataclasses import dataclass

from shapdash.analyses.change.run import ChangeResult
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.change.factors import FormulaRecords
from shapdash.change.result import LOST, MIX, NEW, RATE, VOLUME
from shapdash.change.side_by_side import shared_and_own
from shapdash.lexicon import has_word, pattern
from shapdash.reports.blocks import Format
from shapdash.words import listing

_SIGN = r"(?:[€$£¥₹%]|\b(?:EUR|USD|GBP|CHF)\b)"
_UNIT_IN_NAME = re.compile(rf"[ _,]*(?:[(\[][^(\[]*{_SIGN}[^(\[]*[)\]]|(?:\bin )?{_SIGN})$")
_SUM_OF = re.compile(f"^{pattern('sum_of')} ", re.IGNORECASE)


@dataclass(frozen=True)
class Unit:
    """A figure's unit. A currency leads a number; per cent shows 0.12 as 12%."""

    sign: str
    is_scaled: bool = False
    """Whether the numbers are in per cent already."""

    @property
    def scale(self) -> int:
        """What the numbers are multiplied by before they are shown."""
        return 100 if self.sign == "%" and not self.is_scaled else 1

    @property
    def prefix(self) -> str:
        """The sign if it is a currency's symbol, such as € or US$, and otherwise nothing."""
        if re.fullmatch(r"[A-Z]{0,2}.", self.sign) and unicodedata.category(self.sign[-1]) == "Sc":
            return self.sign
        return ""

    def suffix(self, *, is_change: bool) -> str:
        """Give what follows a number. A change in per cent is in points."""
        if self.sign == "%":
            return " points" if is_change else "%"
        return "" if self.prefix or not self.sign else f" {self.sign}"

    def text(self, value: float, decimals: int, *, is_change: bool = False) -> str:
        """Write a number that is already scaled, with its unit."""
        return Format(decimals, prefix=self.prefix).text(value) + self.suffix(is_change=is_change)

    def header(self, title: str, *, is_change: bool = False) -> str:
        """Add the unit in brackets, unless it is a symbol that each number carries."""
        suffix = self.suffix(is_change=is_change).strip()
        return f"{title} ({suffix})" if suffix else title


def measure(names: tuple[str, ...], otherwise: str) -> str:
    """Strip a column's currency or "Sum of", or give what two side by side have in common."""
    name = shared_and_own(*names)[0] if len(names) == 2 else "".join(names)
    return _UNIT_IN_NAME.sub("", _SUM_OF.sub("", name)) or otherwise


def figure_name(result: ChangeResult) -> str:
    """Name the figure after its formula or columns, such as "Revenue" or "Sales per visit"."""
    setup = result.resolved.setup
    if isinstance(result.records, FormulaRecords):
        return result.records.formula.title or "The result"
    amount, volume = measure(setup.amounts, "The amount"), measure(setup.volumes, "")
    if result.records.is_rate:
        if setup.per_unit:
            return amount
        return "Revenue" if has_word(amount, "price") else f"{amount} × {volume}"
    if not setup.per_unit:
        return amount
    if volume:
        return _per(amount, volume)
    if has_word(amount, "average", "rate"):
        return amount
    if setup.amounts[0] in result.resolved.table.outcomes:
        return f"{amount} rate"
    return f"Average {amount}"


def _per(amount: str, volume: str) -> str:
    """Name a ratio, in words only where the volume's singular is sure."""
    known = "unit|visit|session|visitor|user|impression|lead|customer|respondent|order|hour|night"
    if re.fullmatch(f"({known})s", volume.lower()):
        return f"{amount} per {volume[:-1].lower()}"
    is_timed = has_word(volume, "hours") or "nights" in volume.lower()
    if has_word(volume, "units") and not is_timed:
        return f"{amount} per unit"
    return f"{amount} ÷ {volume}"


def automatic_unit(result: ChangeResult) -> str:
    """Choose the figure's unit: its columns' currency, per cent, or none."""
    setup = result.resolved.setup
    table = result.resolved.table
    records = result.records
    if isinstance(records, FormulaRecords):
        return _formula_unit(result, records)
    amount = setup.amounts[0]
    if table.currency(amount) or not setup.per_unit:
        return table.currency(amount)
    is_named = has_word(amount, "per_cent") and (records.is_rate or not setup.volumes)
    if is_named or amount in table.percents:
        return "%"
    rates = [values["rate"].dropna() for values in result.values]
    is_share = all(rate.between(0, 1).all() for rate in rates) and not has_word(amount, "price")
    is_count = bool(setup.volumes) and table.frame[amount].dtype.kind == "i"
    is_fraction = has_word(amount, "rate", "shares") or amount in table.outcomes
    return "%" if is_share and (is_count or is_fraction) else ""


def _formula_unit(result: ChangeResult, records: FormulaRecords) -> str:
    table = result.resolved.table
    if {"/", "^"} & set(records.formula.steps):  # a ratio of money is not money
        return ""
    signs = set(filter(None, map(table.currency, result.columns)))
    if len(signs) == 1:
        return signs.pop()
    are_percents = (
        name in table.percents and table.percents[name].all() for name in result.columns
    )
    return "%" if all(are_percents) else ""


def is_in_per_cent(result: ChangeResult) -> bool:
    """Tell whether a column of rates holds 3 for 3%, as written without the sign."""
    setup = result.resolved.setup
    records = result.records
    if isinstance(records, FormulaRecords) or setup.amounts[0] in result.resolved.table.percents:
        return False
    is_average = records.per_unit and (records.is_rate or not setup.volumes)
    return is_average and any((values["rate"].abs() > 1).any() for values in result.values)


def item_noun(setup: ChangeSetup) -> str:
    """Name one item by the columns that tell items apart, such as "Region"."""
    return listing(setup.by or ()) or "item"


def _rate_title(setup: ChangeSetup, *, is_rate: bool) -> str:
    """Title the factor that is neither volume nor mix."""
    amount = measure(setup.amounts, "Amount")
    volume = measure(setup.volumes, "")
    if setup.per_unit:
        return f"Within each {item_noun(setup)}" if setup.by else "Rate"
    if is_rate:
        return "Price" if has_word(amount, "price") else amount
    if not volume:
        return f"{amount} per row"
    is_cost = has_word(amount, "cost", "tax")
    is_sale = has_word(amount, "amount") and has_word(volume, "units") and not is_cost
    return "Price" if is_sale or has_word(amount, "sales") else _per(amount, volume)


def factor_titles(result: ChangeResult) -> dict[str, str]:
    """Give each row of the split a title that no other has: the factors, then new or lost items."""
    setup = result.resolved.setup
    others = [name for name in result.table.index if name not in result.factors]
    titles = {name: f"{NEW if name.startswith(NEW) else LOST} items" for name in others}
    if isinstance(result.records, FormulaRecords):
        return {name: name for name in result.factors} | {
            name: name if title in result.factors else title for name, title in titles.items()
        }
    volume = measure(setup.volumes, "")
    known = {
        VOLUME: f"Volume ({volume or 'rows'})" if volume.casefold() != "volume" else VOLUME,
        MIX: f"{item_noun(setup)} mix" if len(setup.by or ()) == 1 else MIX,
        RATE: _rate_title(setup, is_rate=result.records.is_rate),
    }
    if len({*known.values(), *titles.values()}) < len(known) + len(titles):
        known[RATE] = RATE
    return {name: known[name] for name in result.factors} | titles
