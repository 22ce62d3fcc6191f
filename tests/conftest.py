import gc
import os

from hypothesis import HealthCheck, settings

# The workers fill the cores, and OpenMP's idle threads would spin on them. Workers inherit this.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each server compiles the package anew
gc.set_threshold(50_000)  # the default of 700 collects far more often than tests need

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()  # so that each full collection need not walk every library
