"""What the name of a line says about it: whether it is income, a cost, or what is left."""

import re

from shapdash.lexicon import has_word, in_words, is_word, pattern

INCOME, COST, UNKNOWN = 1, -1, 0
_ASIDE = re.compile(r"\([^)]*\)|^[\W\d]+|^[a-z]\)|[\W\d]+$")
"""A bracket, or a line's number."""
_ENDS_IN_INCOME = re.compile(rf"\b{pattern('sales', 'income')}$")


def _plain(label: str) -> str:
    return " ".join(_ASIDE.sub(" ", in_words(label)).split())


def is_result(label: str) -> bool:
    """Tell whether a line is named like income less costs, as Gross profit is."""
    return has_word(_plain(label), "result") or is_net_result(label)


def is_net_result(label: str) -> bool:
    """Tell whether a line is named like the bottom line, as Net profit is."""
    return is_word(_plain(label), "net_result")


def is_total(label: str) -> bool:
    """Tell whether a line is named like a subtotal of any kind."""
    return is_result(label) or has_word(label, "total") or _plain(label).startswith("net")


def is_memo(label: str) -> bool:
    """Tell whether a line holds no money, as a margin in per cent or a number of shares does."""
    return has_word(label, "memo_line") or has_word(_plain(label), "memo_line") or "(%)" in label


def role_of(label: str) -> int:
    """Tell income from a cost. "Income tax" and "Cost of sales" are costs, "Tax revenue" is not."""
    words = _plain(label)
    if is_result(label):
        return UNKNOWN
    if has_word(words, "cost", "expense"):
        return COST
    if _ENDS_IN_INCOME.search(words):
        return INCOME
    if has_word(words, "expense_line"):
        return COST
    return INCOME if has_word(words, "sales", "income") else UNKNOWN
