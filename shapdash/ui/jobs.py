"""Work that outlives a rerun.

Streamlit abandons a script whenever a control moves. Work therefore runs on a thread of its own,
which the next run finds again by its key. A tab keeps one job for each purpose and no more, so
nothing is shared between users and memory is freed when they leave. A job stops at its next
checkpoint once its page needs another, or its tab has closed.
"""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from copy import copy
from functools import partial
from typing import Generic, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from shapdash.errors import InputError
from shapdash.parallel import Progress, stoppable
from shapdash.ui.session import session

Answer = TypeVar("Answer")
_QUIET_SECONDS = 0.5
_POLL_SECONDS = 0.15
_RECONNECT_SECONDS = 4
_ESTIMATE_AFTER_SECONDS = 2
_MARKS, _MARK_SECONDS = 10, 0.5
# More than the cores, so that a quick edit seldom waits behind other people's long jobs.
_slots = threading.BoundedSemaphore(2 * (os.cpu_count() or 1) + 2)


class Stopped(InputError):
    """The user stopped the work."""


class Job(Generic[Answer]):
    """Its thread is a daemon, since a pool's would keep the server from stopping."""

    def __init__(
        self, key: object, work: Callable[[Progress], Answer], is_connected: Callable[[], bool]
    ) -> None:
        self.key, self.done, self.unwanted = key, 0.0, False
        self.page, self.is_stopped = "", False
        self._started = time.monotonic()
        self._marks = deque([(self._started, 0.0)], maxlen=_MARKS)
        self.outcome: Future[Answer | InputError] = Future()
        self._is_connected, self._last_seen = is_connected, time.monotonic()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Answer]) -> None:
        try:
            with _slots, stoppable(self._check):
                self._advance(0.0)
                self.outcome.set_result(work(self._advance))
        except InputError as error:
            self.outcome.set_result(type(error)(*error.args))  # a traceback would hold on to data
        except CancelledError:
            self.outcome.set_exception(CancelledError())  # likewise
        except BaseException as error:
            self.outcome.set_exception(error)

    def _advance(self, done: float) -> None:
        self._check()
        self.done, now = done, time.monotonic()
        if now - self._marks[-1][0] > _MARK_SECONDS:
            self._marks.append((now, done))

    def time_left(self) -> str:
        """At the recent pace, since the stages of a job differ."""
        now, (since, before) = time.monotonic(), self._marks[0]
        if now - self._started < _ESTIMATE_AFTER_SECONDS or self.done <= before:
            return ""
        left = (1 - self.done) * (now - since) / (self.done - before)
        if left > 90:
            return f"About {left / 60:.0f} minutes left."
        return f"About {5 * math.ceil(max(left, 1) / 5)} seconds left."

    def _check(self) -> None:
        if self._is_connected():
            self._last_seen = time.monotonic()
        self.unwanted |= time.monotonic() - self._last_seen > _RECONNECT_SECONDS
        if self.unwanted:
            raise CancelledError


def _connection() -> Callable[[], bool]:
    """Tells, on any thread, whether this tab is still open."""
    context = get_script_run_ctx()
    assert context is not None
    return partial(st.runtime.get_instance().is_active_session, context.session_id)


def _job(purpose: str, key: object, work: Callable[[Progress], Answer]) -> Job[Answer]:
    jobs = session().jobs
    job = jobs.get(purpose)
    if job is None or job.key != key or (job.unwanted and not job.is_stopped):
        forget(purpose)
        stop_unfinished()
        job = jobs[purpose] = Job(key, work, _connection())
    job.page = session().page
    return job


def is_ready(purpose: str, key: object, work: Callable[[Progress], object]) -> bool:
    """Start what `compute` would, and wait only a moment."""
    return bool(wait([_job(purpose, key, work).outcome], _QUIET_SECONDS).done)


def compute(
    purpose: str,
    key: object,
    work: Callable[[Progress], Answer],
    label: str,
    cancel: Callable[[], None] | None = None,
) -> Answer:
    """The answer of `work`, which starts again only when `key` changes.

    A wait has a button that stops the work. That calls `cancel`, which takes back the choice that
    began it; without one, the work stays stopped until it is asked for again.
    """
    job, place = _job(purpose, key, work), st.empty()
    if job.is_stopped:
        place.button("Start again", f"again-{purpose}", on_click=forget, args=(purpose,))
        raise Stopped("Stopped before it finished. Change the choices, or start it again.")
    if not wait([job.outcome], _QUIET_SECONDS).done:
        with place.container(horizontal=True, vertical_alignment="bottom"):
            bar = st.empty()
            st.button("Cancel", f"cancel-{purpose}", on_click=_stop, args=(purpose, cancel))
        while not wait([job.outcome], _POLL_SECONDS).done:
            bar.progress(job.done, f"{label} {job.time_left()}".strip())
        place.empty()
    answer: Answer | InputError = job.outcome.result()
    if isinstance(answer, InputError):
        raise copy(answer)
    return answer


def _stop(purpose: str, cancel: Callable[[], None] | None) -> None:
    if cancel:
        forget(purpose)
        cancel()
    elif job := session().jobs.get(purpose):
        job.unwanted = job.is_stopped = True


def stop_unfinished() -> None:
    """A page waits for one job at a time, so it has no use for any other that is still running."""
    for purpose, job in list(session().jobs.items()):
        if job.page == session().page and not job.outcome.done():
            forget(purpose)


def forget(purpose: str) -> None:
    if job := session().jobs.pop(purpose, None):
        job.unwanted = True
