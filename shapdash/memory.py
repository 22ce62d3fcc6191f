"""Giving freed memory back to the system, which allocators are slow to do."""

import ctypes
import sys
from contextlib import suppress

import pyarrow as pa


def trim_allocators() -> None:
    """Return what Arrow and the C library hold in reserve. Neither can use the other's."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)
