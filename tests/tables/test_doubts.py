"""The reader's guesses are settled by the data, or are doubts that each reply closes."""

import pytest
from pandas.testing import assert_frame_equal

import shapdash as sd


def read(text, **options):
    return sd.read_table(text.encode(), **options)


def doubts(frame):
    return [note.doubt for note in frame.attrs["notes"] if note.doubt]


def readings(text):
    """The table under each reply to the one doubt, the first of which is in effect."""
    frame = read(text)
    (doubt,) = doubts(frame)
    frames = [read(text, **choice.options) for choice in doubt.choices]
    assert not any(map(doubts, frames))
    assert_frame_equal(frames[0], frame)
    return frames


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('Item,Sales\na,"4,000"\nb,"3,250"\n', 4000),
        ("Item\tSales\na\t4,000\nb\t3,250\n", 4000),
        ("Item,Dose\na,1.234\nb,2.500\n", 1.234),
        ("Item,Dose\na,1.234\nb,2\n", 1.234),
        ("Partei;Stimmen\na;12.345\nb;3.251\n", 12345),
        ("Item;x\na;1.200\nb;950\n", 1200),
        ("Item\tx\na\t1.234\nb\t950\n", 1234),
        ("Item\tx\na\t1.234 €\nb\t2.951 €\n", 1234),
        ("Item;x\na;1,200\nb;950\n", 1200),
    ],
)
def test_signs_that_settle_the_decimal_mark(text, value):
    frame = read(text)
    assert frame.iloc[0, 1] == value and not doubts(frame)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Item\tx\na\t1.234\nb\t2.951\n", [1.234, 1234]),
        ("Item;x\na;1.234\nb;2.951\n", [1234, 1.234]),
        ("Item;x\na;1,234\nb;2,951\n", [1.234, 1234]),
        ("Item,x\na,1.234\nb,950\n", [1234, 1.234]),
        ("Item\tx\ty\tz\na\t1.234\t2,5\t1.5\nb\t2.951\t3,5\t2.5\n", [1.234, 1234]),
    ],
)
def test_a_decimal_mark_that_nothing_settles(text, values):
    assert [frame.iloc[0, 1] for frame in readings(text)] == values
