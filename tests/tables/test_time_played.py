import pandas as pd
import pytest

import shapdash as sd
from tests.seasons import league

PARTS, SCORES, CONTROLS, _ = league(0, players=15, matches=20, opponents=5)
NAMES = ["Costa", "Rainer", "Dayo", *(f"{letter}ox" for letter in "BCDFGHKLMNRS")]
MINUTES = pd.DataFrame(PARTS * 90, columns=NAMES).round().astype(int)
MATCHES = CONTROLS[["Opponent"]].assign(
    Match=range(1, 21), Venue=["H", "A"] * 10, Points=SCORES.round(2)
)
ROWS = MATCHES.join(MINUTES).melt(list(MATCHES), var_name="Player", value_name="Min")
ROWS = ROWS.sort_values("Match", kind="stable")
PLAYED = ROWS[ROWS["Min"] > 0]
EXPECTED = sd.shapley(
    sd.game_from_log(
        (MINUTES / 90).to_dict("records"),
        MATCHES["Points"],
        controls=MATCHES[["Opponent", "Venue"]],
        credit="season",
    )
).to_dict()


def read(frame, **options):
    return sd.read_game(frame.to_csv(index=False).encode(), credit="season", **options)


@pytest.mark.parametrize(
    "frame",
    [
        MATCHES.join(MINUTES),
        MATCHES.join(MINUTES.astype(object).replace(0, None).add_suffix(" (min)")),
        MATCHES.join(MINUTES.map(lambda m: f"{m}'" if m else "DNP")),
        MATCHES.join(MINUTES.map(lambda m: f"{m // 60}:{m % 60:02}")),
        ROWS,
        PLAYED.assign(
            Match=[f"Round{chr(32 if i else 160)}{m}" for i, m in enumerate(PLAYED["Match"])]
        ),
        PLAYED.sample(frac=1, random_state=0).assign(Goals=range(len(PLAYED))),
        PLAYED.assign(Hours=PLAYED["Min"] / 60).drop(columns="Min"),
        PLAYED.assign(**PLAYED[list(MATCHES)].mask(PLAYED["Match"].duplicated(), None)),
    ],
)
def test_every_layout_of_time_gives_the_same_credits(frame):
    game = read(frame, controls=["opponent", "Venue"])
    assert sd.shapley(game).to_dict() == pytest.approx(EXPECTED, abs=1e-6)


def test_a_row_for_each_player_without_minutes_is_a_line_up():
    lineups = MATCHES.assign(Team=PLAYED.groupby("Match")["Player"].agg("+".join).to_numpy())
    expected = sd.shapley(read(lineups)).to_dict()
    assert sd.shapley(read(PLAYED.drop(columns="Min"))).to_dict() == pytest.approx(expected)


def test_controls_are_offered_and_slips_are_named():
    assert "whatever the “Opponent” and “Venue”" in " ".join(read(ROWS).notes)
    wide = MATCHES.join(MINUTES)
    with pytest.raises(sd.Question, match="The time in row 2, 900, is very long"):
        read(wide.assign(Fox=[900, *MINUTES["Fox"][1:]]))
    with pytest.raises(sd.InputError, match="Row 2 has “-5” under “Min”"):
        read(PLAYED.assign(Min=[-5, *PLAYED["Min"][1:]]))
    with pytest.raises(sd.InputError, match="“Points” differs between the rows of one match"):
        read(PLAYED.assign(Points=range(5, 5 + len(PLAYED))), result="Points")
    with pytest.raises(sd.InputError, match="holds the results or players"):
        read(wide, controls=["Points"])
