import threading
import time

import joblib
import pytest
from joblib.parallel import SequentialBackend

from shapdash.parallel import fan_out


def test_as_many_tasks_run_at_once_as_joblib_is_told_and_answers_keep_their_order():
    three = threading.Barrier(3, timeout=30)

    def meet(task):
        three.wait()
        return task, threading.get_ident()

    with joblib.parallel_config(n_jobs=3):
        tasks, threads = zip(*fan_out(meet, range(9)), strict=True)
    assert tasks == tuple(range(9)) and len(set(threads)) == 3


@pytest.mark.parametrize("backend", ["threading", SequentialBackend()])
@pytest.mark.parametrize("failing", ["task", "progress"])
def test_a_failure_is_raised_and_cancels_the_waiting_tasks(backend, failing):
    begun = []

    def fail(*_):
        raise KeyError("stop")

    def task(number):
        begun.append(number)
        time.sleep(0.01)
        return fail() if failing == "task" else number

    with joblib.parallel_config(backend, n_jobs=2), pytest.raises(KeyError, match="stop"):
        fan_out(task, range(2_000), fail)
    by_then = len(begun)
    time.sleep(0.1)
    assert len(begun) <= by_then + 2 < 2_000
