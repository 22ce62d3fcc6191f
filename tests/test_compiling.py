import pytest
from numba.core import caching

from shapdash.compiling import kernel


def double(number):
    return 2 * number


def test_a_kernel_runs_with_no_folder_for_its_cache(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    with pytest.raises(RuntimeError, match="cannot cache"):
        caching.FunctionCache(double)
    assert kernel()(double)(21) == 42
