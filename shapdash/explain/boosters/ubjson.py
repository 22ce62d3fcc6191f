"""The part of Universal Binary JSON that XGBoost writes. Its arrays of numbers need no parsing."""

import struct
from typing import Any

import numpy as np

_NUMBERS = {ord(k): struct.Struct(f">{v}") for k, v in zip("iUIlLdD", "bBhiqfd", strict=True)}
_CONSTANTS = {ord("T"): True, ord("F"): False, ord("Z"): None}
_STRING, _OBJECT, _OBJECT_END, _ARRAY, _TYPED, _COUNTED = b"S{}[$#"


def loads(data: bytes) -> Any:
    """Typed arrays come as NumPy's. Damage raises ValueError or IndexError."""
    try:
        return _value(data, 0)[0]
    except struct.error as error:
        raise ValueError("it ends too soon") from error


def _length(data: bytes, at: int) -> tuple[int, int]:
    number = _NUMBERS[data[at]]
    (length,) = number.unpack_from(data, at + 1)
    if not 0 <= length <= len(data):
        raise ValueError("it ends too soon")
    return length, at + 1 + number.size


def _text(data: bytes, at: int) -> tuple[str, int]:
    length, at = _length(data, at)
    return data[at : at + length].decode(), at + length


def _value(data: bytes, at: int) -> tuple[Any, int]:
    """The value that starts at `at`, and where the next does."""
    marker, at = data[at], at + 1
    if marker == _ARRAY and data[at] == _TYPED:
        number = _NUMBERS[data[at + 1]]
        length, at = _length(data, at + 3)
        return np.frombuffer(data, number.format, length, at), at + length * number.size
    if marker == _ARRAY and data[at] == _COUNTED:
        (length, at), items = _length(data, at + 1), []
        for _ in range(length):
            item, at = _value(data, at)
            items.append(item)
        return items, at
    if marker == _OBJECT:
        fields = {}
        while data[at] != _OBJECT_END:
            key, at = _text(data, at)
            fields[key], at = _value(data, at)
        return fields, at + 1
    if marker == _STRING:
        return _text(data, at)
    if marker in _CONSTANTS:
        return _CONSTANTS[marker], at
    return _NUMBERS[marker].unpack_from(data, at)[0], at + _NUMBERS[marker].size
