"""The weight variable that an SPSS file's header names, which pyreadstat does not report."""

import struct

_LAYOUT_CODE_AT, _WEIGHT_AT, _HEADER_BYTES = 64, 76, 176
_VARIABLE_RECORD, _RECORD_BYTES = 2, 32


def declared_weight(data: bytes, numeric_names: list[str]) -> str | None:
    """Find the weight among the file's numeric variables, which are given in their order.

    The header counts variable records from 1. A number has one record, and a string one for
    every 8 bytes, so only the numbers are counted here.
    """
    is_little_endian = struct.unpack_from("<i", data, _LAYOUT_CODE_AT)[0] in (2, 3)
    order = "<" if is_little_endian else ">"
    (weight_record,) = struct.unpack_from(f"{order}i", data, _WEIGHT_AT)
    offset, names = _HEADER_BYTES, iter(numeric_names)
    name = None
    for _ in range(weight_record):
        kind, width, has_label, missing_codes = struct.unpack_from(f"{order}4i", data, offset)
        if kind != _VARIABLE_RECORD:
            return None
        name = next(names, None) if width == 0 else None
        offset += _RECORD_BYTES
        if has_label:
            (length,) = struct.unpack_from(f"{order}I", data, offset)
            padding = -length % 4
            offset += 4 + length + padding
        offset += 8 * abs(missing_codes)  # a range is marked by a negative count
    return name
