"""The container of an .xls workbook, which is a small file system ([MS-CFB])."""

import struct
from collections.abc import Collection, Sequence

_HEADER = struct.Struct("<30xHH14xI4xII4xII109I")
_ENTRY = struct.Struct("<64sH50xII4x")
_FIRST_SPECIAL = 0xFFFFFFFA
"""From here on, a sector's number marks the end of a chain, or a free sector."""


def read_stream(data: bytes, names: Collection[str]) -> bytes:
    """Read the first stream that has one of these names, which are in lower case."""
    shift, mini_shift, directory, cutoff, mini_table, more, more_count, *table_sectors = (
        _HEADER.unpack_from(data)
    )
    size = 2**shift
    sectors = memoryview(data)[size:]  # the header fills the first
    for _ in range(min(more_count, len(data) // size)):
        *listed, more = _numbers(sectors[more * size :][:size])
        table_sectors += listed
    used = dict.fromkeys(number for number in table_sectors if number < _FIRST_SPECIAL)
    table = _numbers(b"".join(sectors[number * size :][:size] for number in used))

    entries = list(_ENTRY.iter_unpack(_chain(sectors, size, table, directory)))
    for name, name_bytes, start, length in entries:
        if name[:name_bytes].decode("utf-16-le", "replace").rstrip("\0").lower() not in names:
            continue
        if length >= cutoff:
            return _chain(sectors, size, table, start)[:length]
        # Short streams are packed into the stream of the first entry.
        packed = memoryview(_chain(sectors, size, table, entries[0][2]))
        links = _numbers(_chain(sectors, size, table, mini_table))
        return _chain(packed, 2**mini_shift, links, start)[:length]
    raise KeyError(names)


def _numbers(data: bytes | memoryview) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}I", data)


def _chain(sectors: memoryview, size: int, links: Sequence[int], start: int) -> bytes:
    """Join the sectors that follow one another from the start."""
    parts: dict[int, memoryview] = {}
    number = start
    while number < len(links) and number not in parts:
        parts[number] = sectors[number * size :][:size]
        number = links[number]
    return b"".join(parts.values())
