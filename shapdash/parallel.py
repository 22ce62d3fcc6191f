"""Spreading work over cores, and reporting how far it has come."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeAlias, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from threadpoolctl import ThreadpoolController

from shapdash.errors import InputError

Progress: TypeAlias = Callable[[float], None] | None
"""Called with the fraction done, from 0 to 1. An exception raised in it stops the work."""

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_worker = threading.local()


@contextmanager
def stoppable(check: Callable[[], None]) -> Iterator[None]:
    """Within it, `checkpoint` calls `check`, on this thread and on those that it fans out to."""
    _worker.check = check
    try:
        yield
    finally:
        _worker.check = None


def checkpoint() -> None:
    """Lets work be stopped or paused inside a step that is too deep to report progress."""
    check = getattr(_worker, "check", None)
    if check:
        check()


def report(progress: Progress, done: float) -> None:
    """Report the fraction done, and let the work be stopped here."""
    checkpoint()
    if progress is not None:
        progress(min(done, 1.0))


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one stage that covers `start` to `end` of the whole."""
    if progress is None:
        return None
    return lambda done: progress(start + (end - start) * done)


def fan_out(
    function: Callable[[Task], Answer],
    tasks: Sequence[Task],
    progress: Progress = None,
    *,
    threads: bool = True,
) -> list[Answer]:
    """Apply `function` to each task, in order, on threads or on joblib's configured backend.

    Callers cut and seed their tasks without regard to the number of workers, so that results
    never depend on it. `threads=False` is for work too small to be worth a pool.
    """
    answers: list[Answer] = []
    with one_blas_thread(), _stream(function, tasks, threads) as stream:
        for answer in stream:
            if isinstance(answer, _Refusal):
                raise answer.error
            answers.append(answer)
            report(progress, len(answers) / len(tasks))
    return answers


@dataclass(frozen=True)
class _Refusal:
    """A task's `InputError`, held until its turn.

    joblib raises whichever error comes soonest, so input with two faults would get either message.
    """

    error: InputError


@contextmanager
def _stream(
    function: Callable[[Task], Answer], tasks: Sequence[Task], threads: bool
) -> Iterator[Iterator[Answer | _Refusal]]:
    """Yield the answers in order. Leaving early cancels the tasks that still wait."""
    if not threads or len(tasks) < 2 or getattr(_worker, "busy", False):
        yield map(function, tasks)
        return
    # Use every core unless told otherwise. Left to itself, joblib would use one.
    workers = get_active_backend()[1] or -1
    run = partial(_run, function, check=getattr(_worker, "check", None))
    parallel = Parallel(workers, prefer="threads", return_as="generator", batch_size=1)
    stream = parallel(map(delayed(run), tasks))
    try:
        yield stream
    except BaseException as stop:
        stream.throw(stop)  # raised inside joblib's generator, it cancels in good order
        raise


def _run(
    function: Callable[[Task], Answer], task: Task, check: Callable[[], None] | None
) -> Answer | _Refusal:
    _worker.busy, _worker.check = True, check
    try:
        checkpoint()  # joblib hands out tasks even while their job is paused
        with one_blas_thread():
            return function(task)
    except InputError as error:
        return _Refusal(error)
    finally:
        _worker.busy = False


class _BlasLimit:
    """The limit is process-wide, so overlapping users share one and the last lifts it."""

    lock = threading.Lock()
    users = 0
    restore: Callable[[], None]


@cache
def _thread_pools(with_scipy: bool) -> ThreadpoolController:
    """SciPy brings its own BLAS, which must be loaded to be seen. Reading a file needs neither."""
    if with_scipy:
        import scipy.linalg  # noqa: F401

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Small factorisations run many times faster without BLAS's own threads."""
    with _BlasLimit.lock:
        if _BlasLimit.users == 0:
            limit = _thread_pools("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")
            _BlasLimit.restore = limit.restore_original_limits
        _BlasLimit.users += 1
    try:
        yield
    finally:
        with _BlasLimit.lock:
            _BlasLimit.users -= 1
            if _BlasLimit.users == 0:
                _BlasLimit.restore()
