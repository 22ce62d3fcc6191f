"""Finding the rows that a survey tool marks as previews, tests or spam."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.arrays import Bools
from shapdash.columns import YES_WORDS, describe, is_numeric, label_of
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.survey.memo import memo_of
from shapdash.tables.filtering import RowFilter, Values
from shapdash.tables.purposes import metadata, squashed
from shapdash.tables.table import Table
from shapdash.tables.values import answer_text, value_titles
from shapdash.words import count, listing, quoted, verb

# All patterns match words without their spaces and accents.
_PREVIEW = r"(preview|vorschau|apercu|previsualisation|vistaprevia|voorbeeld|voorvertoning)"
_TEST = r"(test|pretest|testing|debug|essai|prueba)"
_SPAM = r"(spam|pourriel|courrierindesirable|correonodeseado)"
_SURVEY = r"(del?a?|d)?(survey|umfragen?|enquete|sondage|encuesta|vragenlijst)"
_TOOLS_OWN_WORDS = re.compile(
    rf"(offline)?({_SURVEY}({_PREVIEW}|{_TEST})|({_PREVIEW}|{_TEST}){_SURVEY}){_SPAM}?"
)
_NO_RESPONSE = re.compile(
    rf"{_TOOLS_OWN_WORDS.pattern}|(imported|ex|{_PREVIEW})?{_SPAM}|{_PREVIEW}"
    rf"|{_TEST}(response|data|mode|interview|link|antwort|daten)?"
)
_IP_ADDRESS = re.compile(r"ipadd?ress?e?|adresseip|direccionip")
_RESPONSE = re.compile(
    rf"{_IP_ADDRESS.pattern}|completed?|complete?[ao]|live|real|interview|anonymous|anonym\w*"
    r"|abgeschlossen|beendet|vollstandig|termine|complet|voltooid|compleet"
)
_MARKING_COLUMN = re.compile(
    r"(response|survey|interview|antwort)?(status|type|typ|mode|modus)|statut|estado|antwoordtype"
    r"|typedereponse|tipoderespuesta|distributionchannel|verteilungskanal|vertriebskanal"
    r"|canaldedistribu(tion|cion)|distributiekanaal"
)
_FLAG_COLUMN = re.compile(
    rf"(is)?({_TEST}(data|response|interview|mode|daten|antwort)|{_PREVIEW}(mode)?)"
)
_ONLY_IN_QUALTRICS = re.compile(
    r"responseid|recordeddate|distributionchannel|durationinseconds|userlanguage|ipaddress"
)
_QUALTRICS_TESTS = {1, 2, 8, 9, 12, 17, 40}
"""Its codes for Survey Preview, Survey Test, Spam, and the same when imported or offline."""
_QUALTRICS_RESPONSES = {0, 4, 16, 32, 48}
_MOST_VALUES = 15
_GLANCE = 2_000

Marks = Mapping[str, tuple[str, ...]]


def find_previews(frame: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """Find each column that tells responses from tests, with any values that mark the tests."""
    names = [squashed(name) for name in frame.columns]
    is_from_qualtrics = any(map(_ONLY_IN_QUALTRICS.fullmatch, names))
    is_from_tool = is_from_qualtrics or len(metadata(frame.columns)) > 3
    found = {}
    for name, column in frame.items():
        headers = squashed(name), squashed(label_of(frame, name))
        is_marking = any(map(_MARKING_COLUMN.fullmatch, headers))
        is_flag = any(map(_FLAG_COLUMN.fullmatch, headers))
        if not (is_marking or is_flag or column.dtype.kind == "O"):
            continue
        if column.iloc[:_GLANCE].nunique() > _MOST_VALUES:
            continue
        if is_flag:
            marked = _flagged(column)
        elif is_marking and is_numeric(column) and not describe(column).value_labels:
            is_status = "responsetype" in headers or (is_from_qualtrics and "status" in headers)
            marked = _by_code(column) if is_status else None
        else:
            marked = _by_word(column, is_marking=is_marking, is_from_tool=is_from_tool)
        if marked is not None:
            found[name] = tuple(marked)
    return found


def _flagged(column: pd.Series) -> list[str] | None:
    """Read a column such as Is Test Data. Tests are the few, unlike one arm of an experiment."""
    yes = [
        value
        for value in column.dropna().unique().tolist()
        if value == 1 or lexicon.in_words(str(value)) in YES_WORDS
    ]
    is_flag = column.nunique() <= 2 and column.isin(yes).mean() < 0.4
    return list(map(answer_text, yes)) if is_flag and yes else None


def _by_code(column: pd.Series) -> list[str] | None:
    codes = set(column.dropna().unique().tolist())
    if not codes & _QUALTRICS_RESPONSES or codes - _QUALTRICS_RESPONSES - _QUALTRICS_TESTS:
        return None
    return [answer_text(code) for code in sorted(codes & _QUALTRICS_TESTS)]


def _by_word(column: pd.Series, *, is_marking: bool, is_from_tool: bool) -> list[str] | None:
    """Take "Test" or "Spam" at its word only where the column is plainly the tool's."""
    labels: Mapping[Any, str] = describe(column).value_labels if is_marking else {}
    keys = {title: squashed(title) for title in value_titles(column, labels).values()}
    marked = [title for title, key in keys.items() if _NO_RESPONSE.fullmatch(key)]
    if is_marking and any(map(_IP_ADDRESS.fullmatch, keys.values())):
        return marked
    is_vouched_for = is_marking and (is_from_tool or any(map(_RESPONSE.fullmatch, keys.values())))
    is_tools = is_vouched_for or any(map(_TOOLS_OWN_WORDS.fullmatch, keys.values()))
    return marked if marked and is_tools else None


def usual_previews(
    marks: Marks, table: Table, row_filter: RowFilter, named: Collection[str]
) -> tuple[Marks, list[Note]]:
    """Choose the values to leave out, unless the user has a use for such rows."""
    marks = {name: values for name, values in marks.items() if values}
    work = partial(_choose, marks, table, row_filter, marks.keys() & named)
    return memo_of(table).recall("previews", (marks, row_filter, marks.keys() & named), work)


def _choose(
    marks: Marks, table: Table, row_filter: RowFilter, named: Collection[str]
) -> tuple[Marks, list[Note]]:
    is_marked = {name: ~_passing(table, {}, {name: values}) for name, values in marks.items()}
    for name in named:
        only = {name: row_filter.only.get(name, ())}
        without = {name: row_filter.without.get(name, ())}
        if (is_marked[name] & _passing(table, only, without)).any():
            return {}, []
    marks = {name: values for name, values in marks.items() if name not in named}
    if not marks:
        return {}, []

    is_test = np.any([is_marked[name] for name in marks], axis=0)
    if is_test.all():
        return {}, [Note("Every row is marked as a preview or a test, so all are kept.", "role")]
    name, values = next(iter(marks.items()))
    tests = int(is_test.sum())
    sentence = (
        f"{count(tests, 'row')} {verb(tests, 'is', 'are')} left out as no respondent's: "
        f"{quoted(name)} is {listing(map(quoted, values), 3, joiner='or')}."
    )
    keep = Choice("Keep all rows", {"without": {name: [] for name in marks}})
    return marks, [Note(sentence, "left out", matters=True, choices=[keep])]


def _passing(table: Table, only: Values, without: Values) -> Bools:
    """Mark the rows that pass. Where none does, the user's own filter will say so later."""
    try:
        return RowFilter(only, without).passing(table)
    except InputError:
        return np.zeros(len(table.frame), dtype=bool)
