"""Giving back the memory of a file that is no longer needed."""

import gc

import pyarrow as pa

from shapdash.memory import trim_allocators


def use_system_allocator() -> None:
    """Keep Arrow from its own allocator, which holds on to what ended threads have freed."""
    pa.set_memory_pool(pa.system_memory_pool())


def return_memory() -> None:
    """Free the tables that past runs hold in cycles, and give the space back to the system."""
    gc.collect()
    trim_allocators()
