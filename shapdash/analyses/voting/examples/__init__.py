"""Example games. Each is a saved setup, with its source."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

from shapdash.analyses.voting.setup import VotingSetup
from shapdash.saved.formats import from_json

NEW = "New game"
FILES = {
    "Four parties": "four_parties",
    "German Bundestag, 2025": "bundestag_2025",
    "Dutch Tweede Kamer, 2023": "tweede_kamer_2023",
    "Spanish Congress, 2023, in blocs": "spain_2023",
    "EEC Council, 1958": "eec_1958",
    "UN Security Council": "un_security_council",
    "EU Council, 2025": "eu_council_2025",
    "US Electoral College, 2024": "us_electoral_college_2024",
    "IMF, 2022": "imf_2022",
    "Shareholders and a free float": "shareholders",
    NEW: "new",
}


@cache
def example(title: str = next(iter(FILES))) -> VotingSetup:
    """Open an example by its title."""
    document = from_json((files(__name__) / f"{FILES[title]}.json").read_bytes())
    return replace(VotingSetup.from_document(document), example=title)
