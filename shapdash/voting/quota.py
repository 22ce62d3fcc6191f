"""Weights and quotas as exact fractions, and the ways that people write a quota."""

import re
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational

from shapdash.errors import InputError
from shapdash.words import quoted

MAJORITY = "majority"
_MOST_DIGITS = 30
_WORDS = {
    MAJORITY: ">1/2",
    "simple majority": ">1/2",
    "half": "1/2",
    "two thirds": "2/3",
    "three quarters": "3/4",
    "all": "100%",
    "unanimity": "100%",
}
_QUOTA = re.compile(
    r"(?:(?P<strict>>(?!=)|more than|over)|>=|≥|at least)?\s*(?P<amount>[-+\d.,e' ]+?)\s*"
    r"(?:(?P<percent>%|per ?cent)|/\s*(?P<whole>\d+))?"
)


def exact(value: object, what: str) -> Fraction:
    """The number as it was written: 0.1 is one tenth, not the float nearest to it."""
    if isinstance(value, Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
    else:
        try:
            written = Decimal(str(value))
        except InvalidOperation:
            written = Decimal("NaN")
        if not written.is_finite():
            raise InputError(f"{what} must be a number, not {quoted(value)}.")
        number = Fraction(written) if abs(written.adjusted()) < 1000 else Fraction(10**1000)
        if isinstance(value, float) and len(written.as_tuple().digits) > 15:
            # A computed sixth is 0.16666666666666666, and must still tie with a half less a third.
            simple = number.limit_denominator(10**7)
            number = simple if abs(simple - number) <= abs(number) / 2**51 else number
    if max(abs(number.numerator), number.denominator) > 10**_MOST_DIGITS:
        raise InputError(
            f"{what} has more than {_MOST_DIGITS} digits. Round it or change its unit."
        )
    return number


def format_amount(amount: Fraction) -> str:
    """In full where the decimals end, and to about six places where they do not."""
    if amount.denominator == 1:
        return f"{amount.numerator:,}"
    decimal = Decimal(amount.numerator) / amount.denominator
    return f"{decimal:,f}" if decimal == amount else f"about {float(amount):,.6f}"


@dataclass(frozen=True)
class Quota:
    amount: Fraction
    is_share: bool
    strict: bool

    def bar(self, total: Fraction) -> Fraction:
        return self.amount * total if self.is_share else self.amount


def parse_quota(quota: object) -> Quota:
    """Read 51, "2/3", "55%", ">50%", "at least 60", "majority" and the like."""
    if not isinstance(quota, str):
        return Quota(exact(quota, "The quota"), is_share=False, strict=False)
    text = " ".join(quota.lower().replace("two-", "two ").replace("three-", "three ").split())
    text = re.sub(r"^(50 ?%|half) ?(\+|plus) ?(1|one)$", ">1/2", text)
    text = re.sub(r"(?<=[\d%s]) majority$", "", text)
    text = re.sub(r"^66 2/3 ?%$", "2/3", text)
    for word in sorted(_WORDS, key=len, reverse=True):
        text = text.replace(word, _WORDS[word])
    found = _QUOTA.fullmatch(text)
    if not found or (found["whole"] and not found["whole"].strip("0")):
        raise InputError(
            f"The quota {quoted(quota)} is not understood. Write majority, a number (51), a "
            "fraction (2/3) or a percentage (55%), with > in front for “more than”."
        )
    is_share = bool(found["percent"] or found["whole"])
    digits = found["amount"].replace(",", ".") if is_share else plain_digits(found["amount"])
    whole = 100 if found["percent"] else exact(found["whole"] or 1, "The quota")
    return Quota(exact(digits, "The quota") / whole, is_share, bool(found["strict"]))


def plain_digits(text: str) -> str:
    """A typed amount without its thousands separators, and with a decimal point."""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", text):
        raise InputError(f"{text} is ambiguous. Write {text.replace('.', '')} or {float(text):g}.")
    if re.fullmatch(r"[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?", text):
        return re.sub(r"[, ']", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3}){2,}", text):
        return text.replace(".", "")
    return text.replace(",", ".")
