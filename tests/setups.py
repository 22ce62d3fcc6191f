"""Setups and reports, made the short way."""

from shapdash.analyses import analysis_of
from shapdash.analyses.voting.game import RuleSetup, VotingGame
from shapdash.analyses.voting.report.build import build_report
from shapdash.analyses.voting.report.view import solve
from shapdash.analyses.voting.setup import VotingSetup
from shapdash.saved import formats


def voting_setup(seats, quota="majority", unit="Seats", **more):
    return VotingSetup.of(
        VotingGame(tuple(seats), (RuleSetup(unit, tuple(seats.values()), quota),), **more)
    )


def voting_report(setup):
    return build_report(setup, solve(setup.settled.game))


def opened(data):
    """A saved file's bytes, or a link's token."""
    document = formats.from_json(data) if isinstance(data, bytes) else formats.from_token(data)
    return analysis_of(document).open(document)
