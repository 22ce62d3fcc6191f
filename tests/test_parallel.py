import threading
import time

import joblib
import pytest
from joblib.parallel import SequentialBackend

from shapdash import InputError
from shapdash.parallel import checkpoint, fan_out, stoppable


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


def test_by_default_tasks_run_on_threads_of_this_process():
    seen = []
    fan_out(seen.append, range(4))
    assert sorted(seen) == [0, 1, 2, 3]


def test_the_first_task_that_refuses_its_input_is_heard_even_if_it_is_slower():
    third_has_begun = threading.Event()

    def refuse(number):
        if number == 0:
            third_has_begun.wait(30)  # the other worker is then done with the second task
            time.sleep(0.05)  # long enough for joblib to notice that
        if number == 2:
            third_has_begun.set()
        raise InputError(f"task {number}")

    with joblib.parallel_config(n_jobs=2), pytest.raises(InputError, match="task 0"):
        fan_out(refuse, range(3))


@pytest.mark.parametrize("workers", [1, 2])
def test_a_checkpoint_inside_a_task_stops_the_work(workers):
    finished = []

    def stop():
        raise KeyError("stop")

    def task(number):
        checkpoint()
        finished.append(number)

    with joblib.parallel_config(n_jobs=workers), stoppable(stop), pytest.raises(KeyError):
        fan_out(task, range(4))
    assert not finished
