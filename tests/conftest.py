import os

from hypothesis import HealthCheck, settings

# The workers fill the cores, and OpenMP's idle threads would spin on them. Workers inherit this.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
