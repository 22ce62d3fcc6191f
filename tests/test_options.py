"""An option is declared once, and all else follows from that."""

import argparse
import json
import pickle
import shlex
from copy import deepcopy
from dataclasses import dataclass, replace

import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.cli.flags import add_flags, keywords_from, with_flags
from shapdash.notes import Choice, Note
from shapdash.options import ANSWER, PREPARATION, declared, option
from shapdash.reports.code import public_call
from shapdash.saved import formats
from shapdash.tables.origin import Origin


@dataclass(frozen=True, kw_only=True)
class Extended(DatasetSetup):
    cluster_by: tuple[str, ...] = option((), ANSWER, "help", column="a cluster", label="Clusters")


def function(data, *, cluster_by=(), seed=0):
    """Stands for a public function that takes the new option."""


def parsed(*words, columns=()):
    parser = argparse.ArgumentParser()
    add_flags(parser, declared(Extended).values())
    keywords = keywords_from(parser.parse_args(words), declared(Extended).values(), columns)
    return Extended.from_keywords(keywords, columns)


def test_one_declaration_gives_a_flag_a_line_a_saved_form_a_key_and_code():
    plain, setup = parsed(), parsed("--cluster-by", "school,Class")
    assert setup.cluster_by == ("school", "Class")
    assert setup.settings() == {"Clusters": "school and Class"}
    assert setup.key() != plain.key() and setup.key(PREPARATION) == plain.key(PREPARATION)
    assert (
        public_call(function, setup, "data") == "sd.function(data, cluster_by=['school', 'Class'])"
    )

    saved = replace(setup, data=Origin("may.csv"), is_stated=False)
    assert Extended.from_document(json.loads(formats.to_json(saved))) == saved
    assert saved.named_as(pd.DataFrame(columns=["School"])).cluster_by == ("School", "Class")
    with pytest.raises(sd.InputError, match="no column “Class” to use as a cluster"):
        setup.named_as(pd.DataFrame(columns=["School"]))


def test_a_choice_of_view_is_no_part_of_the_key():
    assert parsed("--percent").key() == parsed().key() != parsed("--seed", "1").key()


@pytest.mark.parametrize(
    "options",
    [
        {"survey": False},
        {"scales": {"a=b, c": ["No", "Yes, very", 'A "big", one']}},
        {"answered": {"Q 1": ["99"]}, "kinds": {"Q 1": "tick box"}},
        {"predictors": ["Q 1"], "event": "it's"},
    ],
)
def test_the_flags_that_a_note_names_make_its_choice(options):
    text = with_flags("", [Choice("Do", options)], declared(Extended))
    words = shlex.split(text.removeprefix(" For “Do”, pass ").removesuffix("."))
    assert parsed(*words, columns=["Q 1", "a=b, c"]) == Extended.from_keywords(options)


def test_a_note_keeps_its_facts_wherever_a_string_goes():
    table = sd.read_table(b"a,b\n1,x\n2,y\n3,z\n4,x\n", skip_rows=[3, 4])
    (note,) = table[:1].attrs["notes"]
    assert (note, note.kind, note.rows) == ("Left out, as asked: rows 3 and 4.", "left out", (3, 4))
    assert vars(pickle.loads(pickle.dumps(note))) == vars(deepcopy(note)) == vars(note)
    assert json.loads(json.dumps([note])) == [note] and isinstance(note.changed("x"), Note)
