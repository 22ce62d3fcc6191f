"""Sharing the server between jobs, on a clock that only the tests move."""

import threading
from collections import Counter
from concurrent.futures import CancelledError

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapdash.parallel import fan_out
from shapdash.ui import job as jobs
from shapdash.ui.turns import Ticket, Turns

PATIENCE = 30
PLACES = 8


class Server(Turns):
    """Two cores, and so eight places."""

    def __init__(self):
        self.now = 0.0
        super().__init__(2, lambda: self.now)

    def tick(self, seconds=0.6):
        self.now += seconds
        self.wait(Ticket("nobody"), 0)

    def heavy(self, tabs):
        tickets = [self.join(tab) for tab in tabs]
        self.tick(2)
        return tickets


def states(tickets):
    return Counter(ticket.state for ticket in tickets)


def test_a_small_job_starts_beside_six_heavy_ones_which_stand_back_but_not_for_ever():
    server = Server()
    heavy = server.heavy("abcdef")
    assert states(heavy) == {"working": 2, "paused": 4}
    small = server.join("small")
    assert small.state == "working"
    assert states(heavy) == {"paused": 6}
    for _ in range(6):
        server.leave(small)
        small = server.join("small")
        server.tick(0.2)
    assert states(heavy) == {"working": 1, "paused": 5}


def test_a_tabs_quick_job_does_not_pause_its_own_long_one():
    server = Server()
    (own,) = server.heavy("a")
    assert server.join("a").state == own.state == "working"


def test_a_tab_gains_no_time_by_having_more_jobs():
    server = Server()
    *many, one, other = server.heavy("aaaabc")
    for _ in range(300):
        server.tick()
    shares = [sum(ticket.worked - 2 for ticket in many), one.worked - 2, other.worked - 2]
    assert max(shares) - min(shares) < 3
    assert min(ticket.worked for ticket in many) > 20


def test_the_next_place_goes_to_the_tab_with_the_fewest():
    server = Server()
    first, *_, ninth = (server.join("a") for _ in range(PLACES + 1))
    other = server.join("b")
    assert ninth.state == other.state == "waiting"
    server.leave(first)
    assert (ninth.state, other.state) == ("waiting", "working")


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([0.5, 3, 20])), max_size=25))
def test_in_any_crowd_memory_is_bounded_and_every_job_ends_within_two_attempts(crowd):
    server, needs, again = Server(), {}, set()
    for _ in range(2_000):
        if crowd:
            (tab, seconds), *crowd = crowd
            needs[server.join(tab)] = seconds
        server.tick()
        assert len(needs) - states(needs)["waiting"] <= PLACES
        for ticket in list(needs):
            if ticket.state == "sent back":
                assert ticket not in again and needs[ticket] > 0.5
                server.leave(ticket)
                again.add(second := server.join(ticket.tab, is_long=True))
                needs[second] = needs.pop(ticket)
            elif ticket.worked >= needs[ticket]:
                server.leave(ticket)
                del needs[ticket]
        if not (crowd or needs):
            return
    pytest.fail("A job never ended.")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(jobs, "_turns", server := Server())
    return server


def start(work, tab="tab"):
    return jobs.Job("key", work, lambda: True, tab)


def test_heavy_jobs_in_every_place_make_room_and_still_give_their_answers(server):
    begun, may_end, attempts = threading.Semaphore(0), threading.Event(), []

    def heavy(progress):
        attempts.append(1)
        begun.release()
        while not may_end.is_set():
            fan_out(may_end.wait, [0.005] * 4, progress)
        return "heavy"

    crowd = [start(heavy, tab) for tab in "abcdefgh"]
    assert all(begun.acquire(timeout=PATIENCE) for _ in crowd)
    small = start(lambda _: "small")
    assert small.is_in_line
    server.tick(2)
    try:
        assert small.outcome.result(PATIENCE) == "small"
        assert not any(job.outcome.done() for job in crowd)
    finally:
        may_end.set()
        server.tick()
    assert {job.outcome.result(PATIENCE) for job in crowd} == {"heavy"}
    assert len(attempts) > len(crowd)


def test_a_job_that_is_replaced_in_line_never_starts_and_a_failure_frees_its_place(server):
    first, *_ = (server.join("other") for _ in range(PLACES))
    ran = []
    replaced, failing, last = start(ran.append), start(lambda _: 1 / 0), start(lambda _: "done")
    replaced.unwanted = True
    assert isinstance(replaced.outcome.exception(PATIENCE), CancelledError) and not ran
    server.leave(first)
    assert isinstance(failing.outcome.exception(PATIENCE), ZeroDivisionError)
    assert last.outcome.result(PATIENCE) == "done"
