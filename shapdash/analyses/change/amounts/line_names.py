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
    words = _plain(label)
    if words.startswith(("non-profit", "non profit")):
        return False
    return has_word(words, "result") or is_net_result(label)


def is_net_result(label: str) -> bool:
    """Tell whether a line is named like the bottom line, as Net profit is."""
    return is_word(_plain(label), "net_result")


def is_total(label: str) -> bool:
    """Tell whether a line is named like a subtotal of any kind."""
    return is_result(label) or has_word(label, "total") or _plain(label).startswith("net")


def is_section(label: str) -> bool:
    """Tell whether a line is called just Income or Costs, as the total above a section may be."""
    return is_word(_plain(label), "sales", "income", "cost", "expense")


def is_memo(label: str) -> bool:
    """Tell whether a line holds no money, as a margin in per cent or a number of shares does."""
    return has_word(label, "memo_line") or has_word(_plain(label), "memo_line") or "(%)" in label


def bank_roles(column: str, labels: list[str]) -> list[int]:
    """Take Credit and Debit for income and costs, unless they are ways to pay. Empty if not."""
    if len(labels) == 2 and not has_word(column, "payment"):
        for order in (1, -1):
            if is_word(" ".join(labels[::order]), "credit_and_debit"):
                return [INCOME, COST][::order]
    return []


def role_of(label: str) -> int:
    """Tell income from a cost. "Cost of sales" is a cost, and "Income tax" may be either."""
    words = _plain(label)
    if is_result(label):
        return UNKNOWN
    if has_word(words, "cost", "expense"):
        return COST
    if _ENDS_IN_INCOME.search(words):
        return INCOME
    if has_word(words, "taxes"):
        return UNKNOWN
    if has_word(words, "expense_line"):
        return COST
    return INCOME if has_word(words, "sales", "income") else UNKNOWN
