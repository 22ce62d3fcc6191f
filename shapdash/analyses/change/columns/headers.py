"""What a header suggests that its column holds. Arithmetic may well overrule it."""

import re
from functools import cache, lru_cache
from typing import Literal

from shapdash.lexicon import has_word, in_words, is_word, pattern

Role = Literal[
    "sales",
    "amount",  # money, but it does not say what for
    "price",
    "cost",
    "unit cost",
    "profit",
    "discount",
    "charge",  # a tax, freight or a fee
    "rate",  # any other figure for one unit
    "units",
    "trials",  # visits, users or inhabitants
    "count",  # orders, clicks and the like
    "unknown",
]
_LEADING_CODES = ("id", "code", "cod", "código", "codigo")
_CALENDAR = ("year", "quarter", "month", "week", "day")


@lru_cache(maxsize=4096)
def role_of(header: str) -> Role:
    """Tell what a header calls its figures.

    >>> [role_of(name) for name in ("Sales Tax", "Sales incl. tax", "Sales Price", "Total Price")]
    ['charge', 'sales', 'price', 'amount']
    """
    words = _subject(header)
    if has_word(words, "discount") and not has_word(words, "price"):
        return "discount"
    if has_word(words, "tax", "extra_charge") and not has_word(words, "discount"):
        return "charge"
    if has_word(words, "cost") or (has_word(words, "price") and has_word(words, "bought")):
        return "unit cost" if is_for_one_unit(header) else "cost"
    if is_for_one_unit(header):
        return "price" if has_word(words, "price") else "rate"
    return _role_of_sum(words)


def _role_of_sum(words: str) -> Role:
    if has_word(words, "profit"):
        return "profit"
    if has_word(words, "units"):  # "5 units or more" is a size of building
        return "unknown" if re.match(r"\d{1,2} ", words) else "units"
    if has_word(words, "trials"):
        return "trials"
    # In "Total orders" the word total does not speak of money.
    says_money = has_word(re.sub(pattern("total"), "", words), "amount")
    if has_word(words, "headcount", "successes") and not says_money:
        is_sales = has_word(words, "sales") and not has_word(words, "counted")
        return "sales" if is_sales else "count"
    if has_word(words, "sales"):
        return "sales"
    if has_word(words, "goods") and not says_money and not has_word(words, "price"):
        return "units"
    return "amount" if has_word(words, "amount", "price") else "unknown"


def is_for_one_unit(header: str) -> bool:
    """Tell whether a header is that of a price, a rate or an average, and not of a sum."""
    words = _subject(header)
    if has_word(words, "rate", "average", "per_cent"):
        return True
    if has_word(words, "whole_line"):
        return False
    is_money = has_word(words, "cost", "profit", "amount", "discount")
    return has_word(words, "price") or (is_money and has_word(words, "each"))


def is_beside_the_point(header: str) -> bool:
    """Tell whether a figure is a plan, a refund, a stock or the like, and not what was sold."""
    return has_word(_subject(header), "unsold", "planned")


def netness(header: str) -> int:
    """Give 1 for a header such as Net Sales, -1 for one such as List Price, and otherwise 0."""
    if has_word(header, "gross"):
        return -1
    return int(has_word(header, "net"))


def names_code(header: str) -> bool:
    """Tell whether a header is that of IDs or codes, as "Number of orders" is not."""
    words = _words(header)
    if not words or is_word(header, "figure"):
        return False
    return words[0] in _LEADING_CODES or is_word(words[-1], "code", "numbered")


def ends_in(header: str, *concepts: str) -> bool:
    """Tell whether a header is about such a thing, as "Sales Rep" is and "Sales per rep" is not."""
    words = _words(header)
    return bool(words) and is_word(words[-1], *concepts) and not is_for_one_unit(header)


def names_people(header: str) -> bool:
    """Tell whether a header speaks of customers or staff. A name alone may be anything's."""
    if has_word(header, "segment", "product_group"):  # as in Customer type
        return False
    return has_word(" ".join(w for w in _words(header) if not is_word(w, "name")), "person")


def names_orders(header: str) -> bool:
    """Tell whether a header is one such as Order ID or Invoice No."""
    return has_word(header, "order") and names_code(header)


def names_calendar(header: str) -> bool:
    """Tell whether a header has a word such as year or month."""
    return has_word(header, *_CALENDAR, "date", "period", "season")


def is_calendar_word(header: str) -> bool:
    """Tell whether a header is no more than such a word."""
    return is_word(header, *_CALENDAR)


def _words(header: str) -> list[str]:
    return re.findall(r"\w+", in_words(str(header)))


def _subject(header: str) -> str:
    """Spell a header without a remark such as "incl. 20% VAT" or "after discount"."""
    return _remark().sub(" ", in_words(str(header))).strip()


@cache
def _remark() -> re.Pattern[str]:
    aside = pattern("tax", "extra_charge", "discount", "unsold")
    return re.compile(rf"\b{pattern('qualifier')}[\W\d]+{aside}((, | and | & ){aside})*\b")
