"""Scoring an amount that is a rating. Quantities, prices, periods and items stay as they are."""

from dataclasses import replace

from shapdash.analyses.base import run_now
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.analyses.scoring import ScoredTable, answer_notes, scored_table
from shapdash.change.coverage import names_time
from shapdash.change.rows import is_yes_or_no
from shapdash.columns import is_numeric, only_columns
from shapdash.lexicon import has_word
from shapdash.notes import Note
from shapdash.ratings import codes_of, could_be_rated, is_rating, stray_codes
from shapdash.tables.table import Table
from shapdash.words import name_key

_MEASURES = ("price", "sales", "amount", "cost", "profit", "tax", "extra_charge")
_COUNTS = ("trials", "successes", "headcount")
_FEWEST_POINTS = 3
_FEWEST_IN_SURVEY = 4
_MOST_WITNESSES = 30


def is_among_ratings(name: str, setup: ChangeSetup, table: ChangeTable) -> bool:
    """Tell whether a column is one of a survey's ratings, going by the values of them all."""
    return _is_rated(name, table) and len(_ratings(setup, table)) >= _FEWEST_IN_SURVEY


def _is_rated(name: str, table: ChangeTable) -> bool:
    """Tell whether a column's few whole numbers are those of a rating, and measure nothing."""
    is_measure = (
        has_word(name, *_MEASURES, *_COUNTS) or names_time(name) or not could_be_rated(name)
    )
    if (is_measure and not has_word(name, "rating")) or name in table.currencies:
        return False
    codes = codes_of(table.frame[name])
    points = (
        codes[[code not in stray_codes(codes, name) for code in codes]] if len(codes) else codes
    )
    return _FEWEST_POINTS <= len(points) < len(table.frame) / 2 and is_rating(points)


def _ratings(setup: ChangeSetup, table: ChangeTable) -> list[str]:
    others = {setup.period, setup.year, *setup.volumes, *(setup.by or ())}
    return [name for name in table.frame if name not in others and _is_rated(name, table)]


def with_answers_scored(
    setup: ChangeSetup, table: ChangeTable, whole: ChangeTable
) -> tuple[ChangeSetup, ChangeTable, list[Note]]:
    """Score the amount if it holds answers, and apply what the user said of columns in use.

    `whole` is the table before the filter, all of whose rows say what a code means. The setup
    comes back remembering the amount's scale.
    """
    amounts = setup.amounts if setup.method == "records" else ()
    worded = [
        n for n in amounts if not is_numeric(whole.frame[n]) and not is_yes_or_no(whole.frame[n])
    ]
    rated = [n for n in amounts if setup.survey and setup.per_unit and _is_rated(n, whole)]
    answers = list(dict.fromkeys([*worded, *rated]))
    marked = [name for name in _marked(setup, whole) if name not in answers]
    notes: list[Note] = []
    parts: list[tuple[ScoredTable, list[str]]] = []
    if answers:
        witnesses = _ratings(setup, whole)[:_MOST_WITNESSES] if setup.survey else []
        # Words cannot be added up unscored, so they are scored even without `survey`.
        scored, own = _scored(replace(setup, survey=True), whole, [*answers, *witnesses])
        own = replace(own, survey=setup.survey)
        notes += answer_notes(own, scored, answers, answers[0])
        parts.append((scored, answers))
        setup = setup.remembering(scored.narrowed(answers))
    if marked:
        labels = {setup.period, setup.year, *(setup.by or ())}
        as_marked = replace(
            setup,
            survey=False,
            scales={n: order for n, order in setup.scales.items() if n not in labels},
            kinds={n: kind for n, kind in setup.kinds.items() if n not in labels},
        )
        scored, own = _scored(as_marked, whole, marked)
        notes += answer_notes(own, scored, marked, marked[0])
        parts.append((scored, marked))
    for scored, names in parts:
        table = table.with_values(scored.frame.loc[setup.row_filter.passing(whole), names])
    return setup, table, notes


def _marked(setup: ChangeSetup, table: ChangeTable) -> list[str]:
    """List the columns in use about whose answers the user has said something."""
    figures = list(setup.amounts)
    if setup.method == "formula":
        figures = [name for name in table.frame if name_key(name) in name_key(setup.formula)]
    marked = [
        n for n in figures if n in setup.scales or n in setup.kinds or setup.not_answered.get(n)
    ]
    # Codes that were given for the whole table are not meant for its quantities and labels.
    is_for_all = len({setup.not_answered.get(name) for name in table.frame}) == 1
    if not is_for_all:
        marked += [name for name in setup.columns if setup.not_answered.get(name)]
    return list(dict.fromkeys(marked))


def _scored(
    setup: ChangeSetup, table: ChangeTable, names: list[str]
) -> tuple[ScoredTable, ChangeSetup]:
    """Score just these columns. Also give the setup that speaks of no others."""
    own = setup.with_columns(lambda name: name if name in names else None)
    narrowed = Table(only_columns(table.frame, names), table.name)
    return scored_table(own, narrowed, run_now), own
