"""Work on its own thread: stopping it, bounding it, and what it does when it fails."""

import threading
import time
from concurrent.futures import CancelledError, wait
from types import SimpleNamespace

from shapdash.notes import Choice
from shapdash.parallel import checkpoint, fan_out
from shapdash.tables.questions import Question
from shapdash.ui import job as jobs

PATIENCE = 30


def endless(progress):
    while True:
        progress(0.5)
        time.sleep(0.005)


def start(work, is_connected=lambda: True):
    return jobs.Job("key", work, is_connected)


def test_a_replaced_job_stops():
    job = start(endless)
    assert not wait([job.outcome], 0.1).done
    job.unwanted = True
    assert isinstance(job.outcome.exception(PATIENCE), CancelledError)


def test_a_job_outlives_a_dropped_connection_but_not_its_tab(monkeypatch):
    connected = threading.Event()
    monkeypatch.setattr(jobs, "_RECONNECT_SECONDS", PATIENCE)
    job = start(endless, connected.is_set)
    assert not wait([job.outcome], 0.1).done
    monkeypatch.setattr(jobs, "_RECONNECT_SECONDS", 0.05)
    assert isinstance(job.outcome.exception(PATIENCE), CancelledError) and job.unwanted


def test_a_question_keeps_its_choices():
    def ask(_):
        raise Question("Which?", (Choice("This", {"sheet": "A"}),))

    question = start(ask).outcome.result(PATIENCE)
    assert question.choices[0].label == "This" and question.__traceback__ is None


def test_work_that_reports_no_progress_stops_on_every_thread_that_it_uses():
    running, ended = threading.Event(), threading.Semaphore(0)

    def deep(_):
        try:
            endless(lambda _: running.set() or checkpoint())
        finally:
            ended.release()

    job = start(lambda _: fan_out(deep, [1, 2]))
    assert running.wait(PATIENCE)
    job.unwanted = True
    assert isinstance(job.outcome.exception(PATIENCE), CancelledError)
    assert ended.acquire(timeout=PATIENCE)


def test_an_edit_or_bad_input_stops_the_job_that_the_page_no_longer_needs(visit):
    page = visit("voting")
    for cell in ("46", "lots"):
        job = page.app.session_state["session"].jobs["voting-what-if"] = start(endless)
        job.page = "Voting power"
        page.edit({0: {"rule0": cell}})
        assert isinstance(job.outcome.exception(PATIENCE), CancelledError)


def test_the_time_left_follows_the_recent_pace(monkeypatch):
    job = start(lambda _: None)
    job.outcome.result(PATIENCE)
    now = time.monotonic()
    monkeypatch.setattr(jobs, "time", SimpleNamespace(monotonic=lambda: now))
    assert job.time_left() == ""
    for second in range(1, 21):
        now += 1
        job._advance(0.3 + second / 100)
    assert job.time_left() in ("About 50 seconds left.", "About 55 seconds left.")
