"""Who deserves how much of this result? Shapley values for votes, teams, models and changes."""

from shapdash.analyses.change.api import attribute_change, attribute_mix
from shapdash.analyses.change.where.api import locate_change
from shapdash.analyses.dataset.api import attribute_r2
from shapdash.analyses.exporting import chart, export
from shapdash.analyses.model.api import explain
from shapdash.analyses.model.reading.models import read_model
from shapdash.analyses.team.api import read_game, split_bonus
from shapdash.analyses.voting.api import voting_power
from shapdash.errors import InputError
from shapdash.games.core import nucleolus, stability
from shapdash.games.game import Game
from shapdash.games.log import game_from_log
from shapdash.games.solutions import interactions, shapley
from shapdash.survey.score import score_answers
from shapdash.tables.questions import Question
from shapdash.tables.read import read_table
from shapdash.voting.rules import Rule

__version__ = "0.1.0"
__all__ = [
    "Game",
    "InputError",
    "Question",
    "Rule",
    "attribute_change",
    "attribute_mix",
    "attribute_r2",
    "chart",
    "explain",
    "export",
    "game_from_log",
    "interactions",
    "locate_change",
    "nucleolus",
    "read_game",
    "read_model",
    "read_table",
    "score_answers",
    "shapley",
    "split_bonus",
    "stability",
    "voting_power",
]
