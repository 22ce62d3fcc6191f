"""Giving back the memory of a file that is no longer needed."""

import ctypes
import gc
import sys
from contextlib import suppress

import pyarrow as pa


def use_system_allocator() -> None:
    """Keep Arrow from its own allocator, which holds on to what ended threads have freed."""
    pa.set_memory_pool(pa.system_memory_pool())


def return_memory() -> None:
    """Free the tables that past runs hold in cycles, and give the space back to the system."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)
