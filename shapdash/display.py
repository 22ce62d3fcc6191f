"""Users' text, made fit to stand among other words in a page, a chart or a file."""

import re

_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
"""XML or UTF-8 cannot hold these, or they would start a paragraph."""
_DIRECTIONS = re.compile(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_LEFT_TO_RIGHT = "\u200e"
_LETTER = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
"""Of a script that runs from right to left."""
_WITHIN_NAME = r"""(?: +(?:\d+ +)?|[-_./'"’…\u200c\u200d]|\d+)"""
"""Not a comma, nor a full stop with a space: those part one name from the next."""
_NAME = re.compile(rf"{_LETTER}+(?:{_WITHIN_NAME}{_LETTER}+)*")


def writable(text: object) -> str:
    """Take out what would break a file or steer the text after it. Line breaks stay.

    >>> writable("a\\x00b\\u202e")
    'a b'
    """
    return _DIRECTIONS.sub("", _UNWRITABLE.sub(" ", str(text)))


def displayed(text: object) -> str:
    """Do the same, and end each right-to-left name with an invisible left-to-right mark.

    By Unicode's bidirectional algorithm, the figures and names that follow such a name would
    otherwise join it, and run from right to left too.

    >>> displayed("\\u05d0 \\u05d1: 5%") == "\\u05d0 \\u05d1\\u200e: 5%"
    True
    """
    return _NAME.sub(rf"\g<0>{_LEFT_TO_RIGHT}", writable(text))
