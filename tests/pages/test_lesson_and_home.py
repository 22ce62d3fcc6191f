import asyncio
import tempfile

import pytest
from starlette.requests import Request
from streamlit.testing.v1 import AppTest

from shapdash.analyses.base import analyses
from tests.pages.conftest import APP


def test_home_has_a_card_for_each_page(visit):
    assert len(visit("home").app.page_link) == len(analyses()) + 1 == 7


def test_after_a_first_visit_large_uploads_never_touch_the_disk(monkeypatch):
    AppTest.from_file(str(APP)).run(timeout=60)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("spooled to disk"))
    body = (
        b'--x\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n%b\r\n--x--\r\n'
        % (b"1" * 3_000_000)
    )

    async def receive():
        return {"type": "http.request", "body": body}

    async def parse():
        scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=x")]}
        async with Request(scope, receive).form() as form:
            return form["f"].size

    assert asyncio.run(parse()) == 3_000_000


def test_stepping_through_the_orders(visit):
    page = visit("how_it_works")
    assert "De Bruyne adds 11" in page.text
    assert "Over 2 orders" in page.click("Next order").text
    assert "every order (24)" in page.click("All orders").text


def test_the_lesson_follows_the_game_on_the_voting_page(visit):
    page = (
        visit("voting").edit(deleted=[3]).go("how_it_works").open("lesson-source", "Voting power")
    )
    page.open("lesson-tab", "2 · The formula")
    assert [weight.split(" = ")[1] for weight in page.table("weights")["Weight"]] == [
        "1/3",
        "1/6",
        "1/3",
    ]
    assert r"\mathbf{0.6667}" in page.app.latex[1].value
    page.open("lesson-tab", "3 · Why it is fair")
    assert page.text.count("Holds") == 4 and "Party B and Party C add the same" in page.text
    page.go("voting").set("selectbox", "Start from", "EU Council, 2025").go("how_it_works")
    assert "more than 10 players" in page.text


def test_the_last_steps(visit):
    page = visit("how_it_works").open("lesson-tab", "4 · Predictors and R²")
    assert page.table("lesson-working").loc["(nobody)", "R² with"] == pytest.approx(
        0.34392376022538
    )
    assert "tries 32 of them" in page.open("lesson-tab", "5 · Predictions (SHAP)").text
    assert "gives the exact values" in page.open("lesson-budget", 1024).text
