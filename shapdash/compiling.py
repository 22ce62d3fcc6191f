"""Compiling a kernel with Numba. Only the kernels import this, since Numba is slow to load."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Kernels release the GIL, and are cached on disk wherever a folder can be written to."""

    def compile_lazily(function: Callable[..., Any]) -> Any:
        try:
            return njit(nogil=True, cache=True, error_model="numpy", **options)(function)
        except RuntimeError:  # Numba found no such folder, as in a container without root
            return njit(nogil=True, error_model="numpy", **options)(function)

    return compile_lazily
