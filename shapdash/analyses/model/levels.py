"""Letting a model's own levels settle what the reader had to guess about a category."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import pyarrow as pa

from shapdash.analyses.base import Runner
from shapdash.analyses.model.reading.models import read_model
from shapdash.analyses.model.setup import ModelSetup
from shapdash.notes import Options
from shapdash.parallel import Progress
from shapdash.tables.numerals import is_missing_word
from shapdash.tables.table import Table
from shapdash.tables.text import TEXT
from shapdash.words import name_key

_GUESSES = ("merge_spellings", "missing_words")


def read_as_the_model_does(
    setup: ModelSetup, table: Table, runner: Runner
) -> tuple[ModelSetup, Table]:
    """Read the file again if the model knows both “a” and “A”, or has a level called “NA”."""
    offered = {name for note in table.notes for c in note.choices for name in c.options}
    if setup.kind != "file" or setup.attachment is None or offered.isdisjoint(_GUESSES):
        return setup, table
    key = table, setup.attachment
    options, table = runner("Matching the levels…", key, partial(_read_again, setup, table))
    return setup.with_options(options), table


def _read_again(setup: ModelSetup, table: Table, _: Progress) -> tuple[Options, Table]:
    model = read_model(setup.attachment).matched_to(list(table.kinds))
    names = model.feature_names_in_.tolist() if model.ensemble.names else []
    if table.reread is None or not names or any(name not in table.frame for name in names):
        return {}, table
    cells = table.frame[names]
    trained = model.settled_on(cells).as_trained(cells)

    found: dict[str, dict[Hashable, object]] = {option: {} for option in _GUESSES}
    for name, column in trained.select_dtypes("category").items():
        present = column.dropna().unique().tolist()
        absent = [str(level) for level in column.cat.categories.difference(present, sort=False)]
        if set(map(name_key, absent)) & set(map(name_key, present)):
            found["merge_spellings"][name] = False
        if absent and cells[name].isna().any() and is_missing_word(pa.array(absent, TEXT)).any():
            found["missing_words"][name] = []

    options = {}
    for option, by_column in found.items():
        stated = setup.data.options.get(option, {})
        unstated = {name: value for name, value in by_column.items() if name not in stated}
        if unstated:
            options[option] = unstated
    return options, replace(table.reread(options), name=table.name) if options else table
