"""The Voting page's editor."""

from dataclasses import replace

import streamlit as st

from shapdash import limits
from shapdash.errors import InputError
from shapdash.examples import VOTING, credit, voting_example
from shapdash.saved.fields import tidy_number
from shapdash.saved.renames import earlier_positions
from shapdash.saved.voting import RuleSetup, VotingSetup
from shapdash.ui import uploads, voting_grid, voting_import
from shapdash.ui.file_panel import Places
from shapdash.ui.number_box import number_box
from shapdash.ui.state import Draft, example_picker, pick_one, step_aside
from shapdash.ui.text import literal
from shapdash.voting.quota import MAJORITY
from shapdash.voting.refusals import MEANING
from shapdash.words import name_key

_KINDS = _MAJORITY, _AT_LEAST, _MORE_THAN = "Simple majority", "At least", "More than"
_JOINS = {"and": "AND: must also be met", "or": "OR: is another way to win"}


def edit(draft: Draft[VotingSetup], places: Places) -> VotingSetup:
    """Draw the inputs here, and what was read from a file in `places`."""

    def load_example(title: str) -> None:
        uploads.keep(draft.name, None)
        draft.load(voting_example(title), title)

    row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
    picker = row.container()
    with row.popover("Import", icon=":material/upload:"):
        voting_import.controls(draft)
    voting_import.take(draft, places)
    if draft.is_asking:
        with picker:
            return step_aside(draft, list(VOTING), load_example)
    st.caption("Type in any cell. The last row adds a member; the tick box removes one.")

    seed = draft.seed
    members, weights, is_split = voting_grid.edit_members(draft)
    rules = [
        replace(rule, weights=column) for rule, column in zip(seed.rules, weights, strict=True)
    ]
    rules[0] = replace(
        rules[0],
        quota=_quota(draft, 0, "Quota" if len(rules) == 1 else f"Quota for {rules[0].name}"),
    )
    needs = st.container(key="needs")
    with st.expander("More rules: vetoes, chambers", expanded=False, key="voting-rules"):
        rules, restructured = _more_rules(draft, rules)
    with st.expander("Refusals and free float", key="voting-refusals"):
        refusals = _refusals(draft, members)
        free_float = draft.latest.free_float
        with draft.checking():
            typed = number_box(
                "Free float",
                seed.free_float or None,
                draft.key("float"),
                low=0,
                placeholder="None",
                help="Further shares, held by countless tiny holders who vote independently.",
            )
            free_float = typed or 0

    setup = VotingSetup(members, tuple(rules), refusals, tidy_number(free_float), seed.source)
    edited = False
    if draft.example:
        original = voting_example(draft.example)
        edited = (original.members, original.rules) != (members, setup.rules)
        setup = replace(setup, source=credit(original.source, edited))
        edited |= (original.refusals, original.free_float) != (refusals, free_float)
    with picker:
        example_picker(draft, list(VOTING), load_example, edited=edited)
    if restructured or is_split:
        draft.memory.setdefault("members", set(seed.members))
        draft.reseed(setup)
        st.rerun()
    setup = voting_grid.settle(draft, setup, places)
    draft.latest = setup
    with needs:
        if not (draft.is_asking or draft.refusal):
            _say_needs(setup)
    return setup


def _say_needs(setup: VotingSetup) -> None:
    try:
        rules = [setup.rule(position) for position in range(len(setup.rules))]
    except InputError:
        return  # the message stands where the answer would
    if len(rules) == 1:
        st.markdown(f"A coalition **{literal(rules[0])}**.")
        return
    lines = (
        f"{named.join.upper() if position else ''} {literal(named.name)}: **{literal(rule)}**"
        for position, (named, rule) in enumerate(zip(setup.rules, rules, strict=True))
    )
    st.markdown("  \n".join(lines))


def _quota(draft: Draft[VotingSetup], position: int, label: str) -> str:
    written = draft.seed.rules[position].quota
    strict = written.startswith(">") and not written.startswith(">=")
    kind = _MAJORITY if written == MAJORITY else _MORE_THAN if strict else _AT_LEAST
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        kind = st.selectbox(
            literal(label), _KINDS, _KINDS.index(kind), key=draft.key("kind", position)
        )
        if kind == _MAJORITY:
            return MAJORITY
        amount = st.text_input(
            "Number, fraction or %",
            "2/3" if written == MAJORITY else written.lstrip(">="),
            key=draft.key("quota", position),
            placeholder="51, 2/3 or 55%",
        ).strip()
    return f">{amount}" if kind == _MORE_THAN and not amount.startswith(">") else amount


def _more_rules(draft: Draft[VotingSetup], rules: list[RuleSetup]) -> tuple[list[RuleSetup], bool]:
    """The rules, and whether their number or names changed, which the grid has to follow."""
    st.caption(
        "Each rule has a column in the grid. For a veto, give 1 to each member who has one and ask "
        "for 100%. AND binds more tightly than OR."
    )
    kept = [rules[0]]
    for position, rule in enumerate(rules[1:], 1):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
                name = (
                    st.text_input("Rule", rule.name, key=draft.key("name", position)).strip()
                    or rule.name
                )
                removed = st.button("Remove", key=draft.key("remove", position))
            join = st.selectbox(
                "Joined by",
                _JOINS,
                list(_JOINS).index(rule.join),
                _JOINS.__getitem__,
                draft.key("join", position),
            )
            quota = _quota(draft, position, "Its quota")
        kept += [] if removed else [RuleSetup(name, rule.weights, quota, join)]
    if st.button("Add a rule", icon=":material/add:", disabled=len(rules) >= limits.RULES):
        kept.append(RuleSetup(f"Rule {len(rules) + 1}", (1,) * len(rules[0].weights)))
    return kept, [rule.name for rule in kept] != [rule.name for rule in rules]


def _refusals(draft: Draft[VotingSetup], members: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    pairs = list(draft.latest.refusals)
    before, changes = draft.memory.setdefault("named", (draft.seed.members, 0))
    if "" in members or len(set(map(name_key, members))) < len(members):
        draft.memory["named"] = before, changes + 1
        return tuple(pairs)  # a name is half typed; the pairs wait for it
    if members != before:
        changes += 1
        draft.memory["named"] = members, changes
        places = zip(earlier_positions(before, members), members, strict=True) if pairs else ()
        now = {before[i]: name for i, name in places if i is not None}
        pairs = [(now[a], now[b]) for a, b in pairs if a in now and b in now]
    names = list(members)
    if len(names) > 1:
        who = pick_one("Member", names, "voting-refuser")
        others = [name for name in names if name != who]
        refused = [name for name in others if (who, name) in pairs or (name, who) in pairs]
        chosen = st.multiselect(
            "Will not govern with",
            others,
            refused,
            key=draft.key("refuses", who, changes),
            placeholder="Nobody",
            help=MEANING,
        )
        pairs = [pair for pair in pairs if who not in pair or set(pair) & set(chosen)]
        pairs += [(who, name) for name in chosen if name not in refused]
    if pairs:
        st.text("\n".join(f"{first} ✕ {second}" for first, second in pairs))
    return tuple(pairs)
