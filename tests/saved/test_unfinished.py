"""Whatever a grid holds can be kept, and opens as it was."""

from hypothesis import given, settings
from hypothesis import strategies as st

from shapdash.analyses.answering import answer
from shapdash.analyses.team.examples import example as team_example
from shapdash.analyses.voting.game import RuleSetup
from shapdash.analyses.voting.setup import Member, VotingSetup
from shapdash.errors import InputError
from shapdash.options import Group
from shapdash.saved import formats
from tests.setups import opened

QUICK = settings(max_examples=150, derandomize=True, deadline=None)
NAMES = st.sampled_from(["A", "B", "b", "C", "", "Total", "Others", "Quota"])
WEIGHTS = st.sampled_from([0, 1, 2, 3, 2.5, -1, None, "lots"])


def outcome(setup):
    try:
        return answer(setup).table.round(9).to_dict()
    except InputError as error:
        return str(error)


def reopened(setup):
    return opened(formats.to_json(setup).encode())


@QUICK
@given(
    st.lists(st.tuples(NAMES, WEIGHTS), min_size=2, max_size=5),
    st.sampled_from(["majority", "2/3", "3", "1", "99", "some"]),
    st.sampled_from([(), ((7, 8),)]),
    st.sampled_from([(), (Group("", (7,)),), (Group("Left", (7, 8)),)]),
)
def test_a_voting_grid(rows, quota, refusals, blocs):
    setup = VotingSetup(
        members=tuple(Member(7 + row, name, False) for row, (name, _) in enumerate(rows)),
        rules=(RuleSetup("Seats", tuple(weight for _, weight in rows), quota, quota_is="typed"),),
        refusals=refusals,
        blocs=blocs,
    )
    assert str(outcome(reopened(setup))) == str(outcome(setup))


@QUICK
@given(st.dictionaries(st.integers(0, 15), st.sampled_from([0, 2.5, -3, "lots"])))
def test_a_teams_table(cells):
    setup = team_example()
    setup = type(setup)(players=setup.players, cells=cells)
    assert reopened(setup).table == setup.table
