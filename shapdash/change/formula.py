"""Formulas of names, numbers, + - * / ^ and brackets. They are parsed, and never run as code."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from shapdash import limits
from shapdash.arrays import Floats
from shapdash.errors import InputError
from shapdash.words import name_key, quoted, suggestion

_NEGATE = "~"
_RANK = {"+": 1, "-": 1, "*": 2, "/": 2, _NEGATE: 3, "^": 4}
_APPLY = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_SPELLINGS = {"**": "^", "×": "*", "·": "*", "x": "*", "÷": "/", "−": "-", "–": "-"}
_SPELLINGS |= {"[": "(", "]": ")"}
_SIGNS = r"-+*/^()\[\]×·÷−–"
_SIGN = re.compile(rf"\*\*|[{_SIGNS}]")
_TIMES = re.compile(r"x(?=[ (])", re.IGNORECASE)
_END = rf"(?= ?(?:[{_SIGNS}]|$)| x[ (])"
_NUMBER = re.compile(rf"([0-9]+(?:[.,][0-9]*)*|\.[0-9]+)(e[-+]?[0-9]+)?( ?%)?{_END}", re.I)
_QUOTED = re.compile(r'["“`]([^"”`]+)["”`]')
_WORDS = re.compile(rf"[^{_SIGNS}]+?{_END}", re.IGNORECASE)
_PLAIN_NAME = re.compile(r"[^\W\d]\w*( \w+)*")
_FOREIGN = re.compile(r"[=<>;,{}\\|!\"“”`]")
_ALLOWED = "A formula holds names, numbers, + - * / ^ and brackets."

Step = str | int | float
"""An operator, a factor's position, or a number."""


@dataclass(frozen=True)
class Formula:
    names: tuple[str, ...]
    """The factors, in the order in which they first appear."""
    steps: tuple[Step, ...]
    """In postfix order."""
    title: str = ""
    """What stands before an equals sign."""
    text: str = ""

    def evaluate(self, values: Sequence[Floats]) -> Floats:
        """NaN wherever any step has no finite answer. The arrays are broadcast together."""
        stack: list[Floats] = []
        with np.errstate(all="ignore"):
            for step in self.steps:
                if not isinstance(step, str):
                    stack.append(values[step] if isinstance(step, int) else np.array(step))
                elif step == _NEGATE:
                    stack.append(-stack.pop())
                else:
                    right, left = stack.pop(), stack.pop()
                    if step in "/^":  # 1 / (1 / 0) and NaN ^ 0 would pass for answers
                        left = left + 0 * right
                        right = right + 0 * left if step == "^" else right
                    stack.append(_APPLY[step](left, right))
        return stack[0]

    def taken_from_one(self) -> list[int]:
        """List the positions of the factors that stand as in 1 - Discount."""
        places = []
        for left, right, operator in zip(self.steps, self.steps[1:], self.steps[2:], strict=False):
            is_one = isinstance(left, float) and left == 1
            if is_one and isinstance(right, int) and operator == "-":
                places.append(right)
        return list(dict.fromkeys(places))

    def scale_of(self, place: int) -> float | None:
        """Give the number by which a factor is first multiplied or divided, as a multiplier."""
        for left, right, operator in zip(self.steps, self.steps[1:], self.steps[2:], strict=False):
            is_factor = isinstance(left, int) and left == place
            if is_factor and isinstance(right, float) and right and operator in ("*", "/"):
                return right if operator == "*" else 1 / right
        return None

    def with_scale(self, places: Collection[int], scale: str) -> str:
        """Write it out with these factors scaled, as by "/ 100"."""
        stack: list[tuple[str, int]] = []
        highest = max(_RANK.values()) + 1

        def operand(least_rank: int) -> str:
            text, rank = stack.pop()
            return text if rank >= least_rank else f"({text})"

        for step in self.steps:
            if isinstance(step, float):
                stack.append((f"{step:.15g}", highest))
            elif isinstance(step, int):
                name = written_name(self.names[step])
                stack.append((f"({name} {scale})" if step in places else name, highest))
            elif step == _NEGATE:
                stack.append((f"-{operand(highest)}", _RANK[step]))
            else:
                right = operand(_RANK[step] + 1)
                left = operand(highest if step == "^" else _RANK[step])
                stack.append((f"{left} {step} {right}", _RANK[step]))
        return f"{self.title} = {stack[0][0]}" if self.title else stack[0][0]

    def divisors(self) -> list[int]:
        """If the whole is a ratio, perhaps scaled by a number, list the factors below its line."""
        steps = list(self.steps)
        while len(steps) > 2 and steps[-1] in ("*", "/") and isinstance(steps[-2], float):
            del steps[-2:]
        if steps[-1] != "/":
            return []
        below = steps[self._start_of(len(steps) - 1) : -1]
        return [step for step in below if isinstance(step, int)]

    def _start_of(self, end: int) -> int:
        """Find the first step of the operand that ends just before this place."""
        start, missing = end, 1
        while missing:
            start -= 1
            step = self.steps[start]
            missing += (step != _NEGATE) if isinstance(step, str) else -1
        return start

    def failure(self, values: Sequence[float]) -> str:
        """Why these values give no answer."""
        for end, step in enumerate(self.steps, 1):
            if step in ("/", "^"):
                left, right = self._operands(end - 1, values)
                if (step == "/" and right == 0) or (step == "^" and left == 0 and right < 0):
                    return "divides by zero"
                if step == "^" and left < 0 and right % 1:
                    return "takes a root of a negative number"
        return "gives a number too large to hold"

    def _operands(self, place: int, values: Sequence[float]) -> tuple[float, float]:
        found, arrays = [], [np.array(value) for value in values]
        for _ in range(2):
            start = self._start_of(place)
            found.append(float(Formula(self.names, self.steps[start:place]).evaluate(arrays)))
            place = start
        return found[1], found[0]


def written_name(name: str) -> str:
    """Write a factor's name as a formula takes it: in quotation marks, if it has signs."""
    return name if _PLAIN_NAME.fullmatch(name) else f'"{name}"'


def required_formula(text: object) -> str:
    """Return the text, unless it is too empty to be a formula."""
    if not isinstance(text, str) or not text.strip(" =\n\t"):
        raise InputError("Give a formula, such as Visitors * Conversion * Basket.")
    return text


def parse_formula(text: str, known: Iterable[str] | None = None, noun: str = "column") -> Formula:
    """With `known`, every name must be one of them, and may hold signs, as "Price (EUR)" does."""
    required_formula(text)
    if len(text) > limits.FORMULA_CHARACTERS:
        raise InputError(f"A formula can have up to {limits.FORMULA_CHARACTERS:,} characters.")
    text = " ".join(text.split())
    title, body = ("", text)
    found = re.match(r'([^="“`*^+]*)=(?!=)(.*)', text)
    if found:
        title, body = found[1].strip(), found[2].strip()
    names: dict[str, str] = {}
    steps = tuple(_postfix(_tokens(body, None if known is None else list(known), noun), names))
    if not names:
        raise InputError("The formula has only numbers. Name the factors that changed.")
    if len(names) > limits.FACTORS:
        raise InputError(
            f"The formula has {len(names)} factors, and the limit is {limits.FACTORS}. Combine "
            "some of them."
        )
    return Formula(tuple(names.values()), steps, title, text)


def _tokens(text: str, known: list[str] | None, noun: str) -> Iterator[tuple[str, str | float]]:
    """Pairs of a kind (sign, number or name) and its value."""
    longest_first = sorted(known or (), key=len, reverse=True)
    follows_value = False
    while text := text.lstrip():
        token: tuple[str, str | float]
        found = _TIMES.match(text) if follows_value else None
        if found:
            token = "sign", "*"
        elif found := _NUMBER.match(text):
            token = "number", _number(found)
        elif found := _QUOTED.match(text):
            token = "name", _checked(found[1], known, noun)
        elif found := (None if follows_value else _known_name(text, longest_first)):
            token = "name", _checked(found[0], known, noun)
        elif found := _SIGN.match(text):
            token = "sign", _SPELLINGS.get(found[0], found[0])
        else:
            found = _WORDS.match(text)
            assert found is not None
            _check_words(found[0], text[found.end() :].lstrip())
            token = "name", _checked(found[0], known, noun)
        yield token
        follows_value, text = token[0] != "sign" or token[1] == ")", text[found.end() :]


def _known_name(text: str, names: list[str]) -> re.Match[str] | None:
    for name in (" ".join(name.split()) for name in names):
        is_start = name and text[: len(name)].casefold() == name.casefold()
        if is_start and (found := re.match(rf".{{{len(name)}}}{_END}", text, re.IGNORECASE)):
            return found
    return None


def _check_words(words: str, rest: str) -> None:
    foreign = _FOREIGN.search(words)
    if foreign:
        raise InputError(f"The formula cannot use {quoted(foreign[0])}. {_ALLOWED}")
    if rest.startswith("("):
        raise InputError(
            f"{quoted(words)} is followed by a bracket. Put * between them, or quotation marks "
            f"around a name that has brackets. There are no functions. {_ALLOWED}"
        )


def _checked(name: str, known: list[str] | None, noun: str) -> str:
    if known is None or name in known:
        return name.strip()
    matches = [other for other in known if name_key(other) == name_key(name)]
    if matches:
        return matches[0]
    raise InputError(
        f"The formula names {quoted(name)}, but there is no such {noun}. {suggestion(name, known)}"
    )


def _number(found: re.Match[str]) -> float:
    digits = found[1]
    if len(re.findall("[.,]", digits)) > 1 or re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        raise InputError(f"Write {quoted(digits)} in the formula without thousands separators.")
    return float(digits.replace(",", ".") + (found[2] or "")) / (100 if found[3] else 1)


def _postfix(tokens: Iterable[tuple[str, str | float]], names: dict[str, str]) -> Iterator[Step]:
    """Dijkstra's shunting yard, which needs no recursion. Fills `names`."""
    waiting: list[str] = []
    needs_value = True
    for kind, token in tokens:
        shown = quoted(token if isinstance(token, str) else f"{token:g}")
        if (kind != "sign" or token == "(") and not needs_value:
            raise InputError(f"The formula needs one of + - * / ^ before {shown}.")
        if isinstance(token, float):
            yield token
        elif kind == "name":
            key = name_key(token)
            names.setdefault(key, token)
            yield list(names).index(key)
        elif needs_value:
            if token not in "(+-":
                raise InputError(f"The formula needs a name or a number before {shown}.")
            waiting += {"(": ["("], "-": [_NEGATE], "+": []}[token]
        else:
            rank = _RANK.get(token, 0) + (token == "^")  # powers group from the right
            while waiting and waiting[-1] != "(" and _RANK[waiting[-1]] >= rank:
                yield waiting.pop()
            if token != ")":
                waiting.append(token)
            elif not waiting:
                raise InputError("The formula closes a bracket that was not opened.")
            else:
                waiting.pop()
        needs_value = kind == "sign" and token != ")"
    if needs_value:
        raise InputError("The formula ends too soon: a name or a number is missing.")
    if "(" in waiting:
        raise InputError("The formula opens a bracket that is not closed.")
    yield from reversed(waiting)
