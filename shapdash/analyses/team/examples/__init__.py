"""Example games. Each is a saved setup, with its source."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

from shapdash.analyses.team.setup import TeamSetup
from shapdash.saved.formats import from_json

NEW = "New table"
FILES = {
    "Manchester City": "manchester_city",
    "Manchester City, with gaps": "manchester_city_gaps",
    "A colleague who hurts": "harmful_colleague",
    "Shared taxi (costs)": "taxi",
    "Swedish water towns (costs)": "swedish_water",
    "A season's log (synthetic)": "season",
    NEW: "new",
}


@cache
def example(title: str = next(iter(FILES))) -> TeamSetup:
    """Open an example by its title."""
    document = from_json((files(__name__) / f"{FILES[title]}.json").read_bytes())
    return replace(TeamSetup.from_document(document), example=title)
