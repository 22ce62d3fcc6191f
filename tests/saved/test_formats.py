"""The files in samples/ are what a release wrote. They are never edited, and must always open."""

import base64
import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapdash as sd
from shapdash.examples import VOTING, voting_example
from shapdash.saved import formats
from shapdash.saved.renames import earlier_positions
from shapdash.saved.team import TeamSetup, Terms
from shapdash.saved.voting import RuleSetup, VotingSetup

SAMPLES = Path(__file__).parent / "samples"
KINDS = {"voting": VotingSetup, "team": TeamSetup}


def opened(name):
    path, kind = SAMPLES / name, KINDS[name.split("-")[0]]
    if path.suffix == ".json":
        return formats.from_json(path.read_bytes(), kind)
    return formats.from_token(path.read_text().strip(), kind)


@pytest.mark.parametrize("name", ["voting-v1.json", "voting-v1.link"])
def test_version_1_voting_games_open_whole(name):
    rules = (
        RuleSetup("Shares", (30, 12.5, 7.5), ">50%"),
        RuleSetup("Veto", (0, 1, 0), "100%"),
        RuleSetup("Heads", (1, 1, 1), "3", "or"),
    )
    assert opened(name) == VotingSetup(
        ("Reds", "Blåe", "007"), rules, (("Reds", "007"),), 20, "A made-up sample."
    )


@pytest.mark.parametrize("name", ["team-v1.json", "team-v1.link"])
def test_version_1_tables_open_whole(name):
    setup = opened(name)
    np.testing.assert_array_equal(setup.values, [2, 6, 12, 12, np.nan, 42, 42, 42.5])
    assert (setup.players, setup.kind, setup.terms) == (
        ("Ann", "Bo", "Zoë"),
        "cost",
        Terms(81, "GBP", 0.25, "charge"),
    )


@pytest.mark.parametrize("title", VOTING)
def test_every_voting_example_fits_a_link(title):
    setup = voting_example(title)
    assert formats.from_token(formats.to_token(setup), VotingSetup) == setup


def test_a_full_table_of_ten_fits_a_link():
    values = np.random.default_rng(0).integers(0, 1000, 1024).astype(float)
    setup = TeamSetup(tuple(f"Player number {i}" for i in range(10)), values)
    assert formats.from_token(formats.to_token(setup), TeamSetup).game_key == setup.game_key


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[1]", "not a game"),
        (b" " * 5_000_001, "at most 5 MB"),
        (b'{"format": "shapdash-team", "version": 1}', "Team bonus page"),
        (b'{"format": "shapdash-voting", "version": 2}', "newer shapdash"),
        (b'{"format": "shapdash-voting"}', "no format version"),
    ],
    ids=range(7),
)
def test_unusable_files_name_the_cause(data, cause):
    with pytest.raises(sd.InputError, match=cause):
        formats.from_json(data, VotingSetup)


def test_unusable_links_name_the_cause():
    token = (SAMPLES / "voting-v1.link").read_text().strip()
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 9_000_000, 9)).decode()
    for link, cause in [
        (token[:-6], "cut short"),
        ("é" + token, "changed"),
        (bomb, "at most"),
        (token * 999, "longer"),
    ]:
        with pytest.raises(sd.InputError, match=cause):
            formats.from_token(link, VotingSetup)


JUNK = st.sampled_from(
    [None, True, -1, 1e308, 10**400, "", "x", "\ud800", [], [[]], {}, [{}], [None], float("nan")]
)


@pytest.mark.parametrize("name", KINDS)
@given(data=st.data())
def test_any_damaged_field_is_refused_in_words_or_is_harmless(name, data):
    for _ in range(8):
        document = place = json.loads((SAMPLES / f"{name}-v1.json").read_bytes())
        while True:
            key = data.draw(
                st.sampled_from(list(place) if isinstance(place, dict) else range(len(place)))
            )
            if not (
                isinstance(place[key], list | dict) and place[key] and data.draw(st.booleans())
            ):
                break
            place = place[key]
        place[key] = data.draw(JUNK)
        try:
            setup = formats.from_json(json.dumps(document).encode(), KINDS[name])
        except sd.InputError:
            continue
        assert formats.to_json(
            formats.from_token(formats.to_token(setup), KINDS[name])
        ) == formats.to_json(setup)


@pytest.mark.parametrize(
    ("after", "positions"),
    [
        ("Cy Ann Bo", [2, 0, 1]),
        ("Ann Robert Cy", [0, 1, 2]),
        ("Ann Cy", [0, 2]),
        ("Ann Di Bob Cy", [0, None, 1, 2]),
        ("Di Ed Flo Gus", [0, 1, 2, None]),
        ("Bo Cy Di", [1, 2, None]),
    ],
)
def test_players_are_followed_through_an_edit(after, positions):
    assert earlier_positions(["Ann", "Bo", "Cy"], after.split()) == positions
