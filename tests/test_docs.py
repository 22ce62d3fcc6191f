"""The documentation's examples run, and its facts agree with the code."""

import doctest
import re
import tomllib
from pathlib import Path

import pytest

from shapdash import limits
from shapdash.analyses.answering import answer
from shapdash.glossary import TERMS
from shapdash.options import Group
from tests.setups import opened

ROOT = Path(__file__).parents[1]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_python_examples():
    outcome = doctest.testfile(
        str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8"
    )
    assert outcome.attempted > 20 and not outcome.failed


def test_the_saved_game_examples():
    guide = text("docs/saved-setups.md")
    voting, team, dataset = re.findall(r"```json\n(.*?)```", guide, re.DOTALL)
    assert str(opened(voting.encode()).settled.game.rule(0)) == "needs 51 of 100"
    assert answer(opened(team.encode())).resolved.game.total == 6
    assert opened(dataset.encode()).groups == (Group("Shipping", ("Delivery", "Packaging")),)


def test_the_glossary_is_the_one_that_the_pages_show():
    assert dict(re.findall(r"\| (.*) \| (.*) \|", text("docs/glossary.md"))[2:]) == TERMS


def test_the_table_of_limits():
    rows = re.findall(r"\| `(\w+)` \| ([\d,]+) \|", text("docs/limits.md"))
    assert {name: int(value.replace(",", "")) for name, value in rows} == {
        name: value for name, value in vars(limits).items() if name.isupper()
    }
    assert (
        tomllib.loads(text(".streamlit/config.toml"))["server"]["maxUploadSize"]
        == limits.FILE_BYTES / 1e6
    )


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", text(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
