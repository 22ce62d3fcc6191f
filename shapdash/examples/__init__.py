"""Bundled examples. The games are saved files, each with its source; see also `datasets`."""

from functools import cache
from importlib.resources import files

from shapdash.saved.formats import from_json
from shapdash.saved.team import TeamSetup
from shapdash.saved.voting import VotingSetup

VOTING = {
    "Four parties": "four_parties",
    "German Bundestag, 2025": "bundestag_2025",
    "Dutch Tweede Kamer, 2023": "tweede_kamer_2023",
    "EEC Council, 1958": "eec_1958",
    "UN Security Council": "un_security_council",
    "EU Council, 2025": "eu_council_2025",
    "US Electoral College, 2024": "us_electoral_college_2024",
    "IMF, 2022": "imf_2022",
    "Shareholders and a free float": "shareholders",
    "New game": "new",
}
TEAMS = {
    "Manchester City": "manchester_city",
    "Manchester City, with gaps": "manchester_city_gaps",
    "A colleague who hurts": "harmful_colleague",
    "Shared taxi (costs)": "taxi",
    "Swedish water towns (costs)": "swedish_water",
    "New table": "new",
}
FIRST_VOTING, FIRST_TEAM = next(iter(VOTING)), next(iter(TEAMS))


@cache
def voting_example(title: str) -> VotingSetup:
    return from_json(
        (files(__name__) / "voting" / f"{VOTING[title]}.json").read_bytes(), VotingSetup
    )


@cache
def team_example(title: str) -> TeamSetup:
    return from_json((files(__name__) / "teams" / f"{TEAMS[title]}.json").read_bytes(), TeamSetup)


def credit(source: str, edited: bool) -> str:
    """An example's source must not vouch for figures that the user has changed."""
    return f"Edited by you. About the original example: {source}" if source and edited else source


def example_behind(setup: VotingSetup | TeamSetup) -> str | None:
    """The example that a saved game began as, going by the source that it credits."""
    sources = (
        {title: voting_example(title).source for title in VOTING}
        if isinstance(setup, VotingSetup)
        else {title: team_example(title).source for title in TEAMS}
    )
    credited = (
        t for t, source in sources.items() if setup.source in (source, credit(source, True))
    )
    return next(credited, None) if setup.source else None
