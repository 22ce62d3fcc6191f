"""Work that outlives a rerun.

Streamlit abandons a script whenever a control moves. Work therefore runs on a thread of its own,
which the next run finds again by its key. A tab keeps one job for each purpose and no more, so
nothing is shared between users and memory is freed when they leave. A job stops at its next
checkpoint once its page needs another, or its tab has closed.
"""

import os
import threading
import time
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
# More than the cores, so that a quick edit seldom waits behind other people's long jobs.
_slots = threading.BoundedSemaphore(2 * (os.cpu_count() or 1) + 2)


class Job(Generic[Answer]):
    """Its thread is a daemon, since a pool's would keep the server from stopping."""

    def __init__(
        self, key: object, work: Callable[[Progress], Answer], is_connected: Callable[[], bool]
    ) -> None:
        self.key, self.done, self.unwanted = key, 0.0, False
        self.page = ""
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
        self.done = done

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


def compute(
    purpose: str,
    key: object,
    work: Callable[[Progress], Answer],
    label: str,
    cancel: Callable[[], None] | None = None,
) -> Answer:
    """The answer of `work`, which starts again only when `key` changes.

    With `cancel`, a wait has a button that stops the work and calls it.
    """
    jobs = session().jobs
    if purpose not in jobs or jobs[purpose].key != key or jobs[purpose].unwanted:
        forget(purpose)
        stop_unfinished()
        jobs[purpose] = Job(key, work, _connection())
    job = jobs[purpose]
    job.page = session().page
    place = st.empty()
    if not wait([job.outcome], _QUIET_SECONDS).done:
        with place.container(horizontal=True, vertical_alignment="bottom"):
            bar = st.empty()
            if cancel:
                st.button("Cancel", f"cancel-{purpose}", on_click=_stop, args=(purpose, cancel))
        while not wait([job.outcome], _POLL_SECONDS).done:
            bar.progress(job.done, label)
        place.empty()
    answer: Answer | InputError = job.outcome.result()
    if isinstance(answer, InputError):
        raise copy(answer)
    return answer


def _stop(purpose: str, cancel: Callable[[], None]) -> None:
    forget(purpose)
    cancel()


def stop_unfinished() -> None:
    """A page waits for one job at a time, so it has no use for any other that is still running."""
    for purpose, job in list(session().jobs.items()):
        if job.page == session().page and not job.outcome.done():
            forget(purpose)


def forget(purpose: str) -> None:
    if job := session().jobs.pop(purpose, None):
        job.unwanted = True
