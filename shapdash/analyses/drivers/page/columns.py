"""The Columns view, where each column's reading is seen and corrected."""

from collections.abc import Iterable, Sequence

import streamlit as st

from shapdash.analyses.drivers.codebook import STEP, codebook, picture, sharing
from shapdash.analyses.drivers.setup import AnyDrivers
from shapdash.analyses.scoring import ScoredTable
from shapdash.columns import KINDS, is_numeric
from shapdash.notes import Choice
from shapdash.survey.choices import ANSWER_KINDS
from shapdash.survey.scoring import spaced
from shapdash.tables.values import answer_keys
from shapdash.ui import show
from shapdash.ui.draft import Binding, Draft, new_key
from shapdash.ui.frame import Page
from shapdash.ui.session import widget_value
from shapdash.ui.text import literal
from shapdash.words import count, listing, quoted, quoted_listing

_ROWS_IN_VIEW = 10
_MOST_POINTS = 30


def columns_view(page: Page[AnyDrivers], table: ScoredTable) -> None:
    """Draw a grid of every column's label, kind and scale, whose edits go into the setup."""
    names = list(table.scorings)
    config = st.column_config
    frame = codebook(table, names)
    frame.insert(2, "Picture", [picture(table.frame[n], table.scorings[n]) for n in names])
    # A grid keeps its edits by key, so it gets a new one once an edit is part of the setup.
    key = page.draft.key("columns", hash(tuple(names)), page.draft.renewed.get("columns", ""))

    def edited() -> None:
        page.draft.renewed["columns"] = new_key()
        for row, cells in widget_value(key)["edited_rows"].items():
            for header, value in cells.items():
                _edit(page.draft, table, names[int(row)], header, value or "")

    st.data_editor(
        frame.rename_axis("Column").reset_index(),
        column_config={
            "Column": config.TextColumn(disabled=True, width=_width(names), pinned=True),
            "Label": config.TextColumn(width=_width(frame["Label"]), help="What charts call it."),
            "Kind": config.SelectboxColumn(
                options=[*dict.fromkeys(ANSWER_KINDS + KINDS)], required=True, width=110
            ),
            "Picture": config.BarChartColumn(y_min=0, y_max=1, width=100, color="blue"),
            "Scale, low to high": config.TextColumn(
                width=380, help="Such as Never < Often < Always."
            ),
            "Not answered": config.TextColumn(width=140, help="Such as Don't know; 99."),
            "Answers": config.NumberColumn(disabled=True, format="localized", width=80),
        },
        hide_index=True,
        height=show.grid_height(min(len(names), _ROWS_IN_VIEW)),
        key=key,
        on_change=edited,
        alt="How each column is read",
    )
    _battery_controls(page, table)
    page.controls.draw(
        st.toggle,
        "Recognise scales, non-answers and tick boxes",
        page.draft.bind("survey"),
        help="Off, columns are taken as they are, except for what you have changed here.",
    )


def _width(texts: Iterable[str]) -> int:
    return min(max(90, 24 + 7 * max(map(len, texts))), 400)


def _edit(draft: Draft[AnyDrivers], table: ScoredTable, name: str, header: str, value: str) -> None:
    if header == "Label":
        draft.edit(labels={**draft.setup.labels, name: value})
    elif header == "Kind":
        _set_kind(draft, table, name, value)
    elif header == "Not answered":
        _set_non_answers(draft, table, [name], _typed_answers(table, name, value))
    else:
        order = [part.strip() for part in value.split(STEP) if part.strip()]
        if len(order) > 1:
            # Unordered columns in the same words follow by themselves.
            _set_order(draft, [name], order)
        else:
            _set_kind(draft, table, name, "category")


def _typed_answers(table: ScoredTable, name: str, text: str) -> list[str]:
    """Split text at semicolons, and also at commas unless they are part of an answer."""
    scoring = table.scorings[name]
    answers = []
    for part in text.split(";"):
        pieces = [part] if scoring.among([part]) else part.split(",")
        answers += [piece.strip() for piece in pieces if piece.strip()]
    unknown = [answer for answer in answers if not scoring.among([answer])]
    if scoring.counts and unknown:
        st.toast(literal(f"No row has {quoted_listing(unknown)} in that column."))
    return answers


def _set_kind(draft: Draft[AnyDrivers], table: ScoredTable, name: str, kind: str) -> None:
    """Change a column's kind. Making numbers of text, or setting an ID aside, is for the reader."""
    scoring = table.scorings[name]
    is_text = not is_numeric(table.frame[name]) or scoring.description.kind == "category"
    needs_reader = kind not in ANSWER_KINDS or (kind == "number" and is_text and not scoring.titles)
    if kind == "scale" and not 1 < len(scoring.answers) <= _MOST_POINTS:
        st.toast(f"A scale has from 2 to {_MOST_POINTS} different answers.")
    elif kind == "number" and scoring.kind == "scale" and needs_reader:
        st.toast("A scale counts as numbers already.")
    elif needs_reader and not (draft.upload and draft.setup.needs_file):
        st.toast("An example's columns can be scales, categories, tick boxes or multi-selects.")
    else:
        if needs_reader and draft.upload:
            draft.upload.choose(Choice(f"{name}: Read as {kind}", {"read_as": {name: kind}}))
        stated = kind if kind in ANSWER_KINDS else None
        draft.change(lambda setup: setup.with_options({"kinds": {name: stated}}))


def _set_order(draft: Draft[AnyDrivers], names: list[str], order: Sequence[str]) -> None:
    if len(set(answer_keys(order))) < len(order):
        st.toast("A scale has each answer once.")
        return
    draft.change(lambda setup: setup.with_options({"scales": dict.fromkeys(names, order)}))


def _set_non_answers(
    draft: Draft[AnyDrivers], table: ScoredTable, names: list[str], marked: Sequence[str]
) -> None:
    """Make these, and no others, the columns' non-answers."""
    kept = {}
    for name in names:
        scoring = table.scorings[name]
        still_missing = scoring.among(marked)
        kept[name] = [
            scoring.title(answer) for answer in scoring.missing if answer not in still_missing
        ]
    options = {"answered": kept, "not_answered": dict.fromkeys(names, marked)}
    draft.change(lambda setup: setup.with_options(options))


def _answers_of(table: ScoredTable, names: list[str], part: str) -> list[str]:
    """List once each answer in a part of these columns' scorings, such as "missing"."""
    scorings = (table.scorings[name] for name in names)
    titles = [scoring.title(answer) for scoring in scorings for answer in getattr(scoring, part)]
    return list(dict.fromkeys(titles))


def _scale_of(table: ScoredTable, names: list[str]) -> dict[str, float]:
    """Give each answer's number, from the lowest answer to the highest, over these columns."""
    scorings = [table.scorings[name] for name in names]
    numbers = {
        scoring.title(answer): number
        for scoring in reversed(scorings)
        for answer, number in scoring.points.items()
    }
    is_backwards = scorings[0].basis == "backwards"
    return dict(sorted(numbers.items(), key=lambda point: point[1], reverse=is_backwards))


def _batteries(table: ScoredTable) -> dict[str, list[str]]:
    """Group the columns with a few answers by those that they share, under each group's first."""
    batteries = {}
    taken: set[str] = set()
    for name, scoring in table.scorings.items():
        if name in taken:
            continue
        has_few_answers = 2 < len(scoring.counts) <= _MOST_POINTS
        if scoring.kind in ("scale", "category", "number") and has_few_answers:
            batteries[name] = [other for other in sharing(table, name) if other not in taken]
            taken.update(batteries[name])
        taken.add(name)
    return batteries


def _battery_controls(page: Page[AnyDrivers], table: ScoredTable) -> None:
    draft = page.draft
    batteries = _batteries(table)
    if not batteries:
        return
    titles = {
        first: listing((quoted(n, 40) for n in names), 3) for first, names in batteries.items()
    }
    with st.container(border=True):
        first = st.selectbox(
            "Change columns that share their answers",
            titles,
            format_func=lambda name: titles.get(name, name),
            key=f"{draft.name}-battery",
        )
        names = batteries[first]
        if len(names) > 1:
            shown = {name: table.titled(name) for name in names}
            key = f"{draft.name}-battery-{hash(tuple(shown.values()))}"
            picked = st.multiselect(
                "Only these",
                names,
                format_func=lambda name: shown.get(name, name),
                key=key,
                placeholder="All of them",
            )
            names = picked or names
        ordering, marking = st.columns([3, 2])
        with ordering:
            order_picker(page, table, names, "view")
        with marking:
            page.controls.pick_many(
                "Count as not answered",
                _answers_of(table, names, "counts"),
                Binding(
                    _answers_of(table, names, "missing"),
                    lambda marked: _set_non_answers(draft, table, names, marked),
                ),
                key=first,
            )


def order_picker(page: Page[AnyDrivers], table: ScoredTable, names: list[str], place: str) -> None:
    """Let the user put the columns' answers in order. `place` keeps two pickers' keys apart."""
    draft = page.draft
    answers = _answers_of(table, names, "answers")
    scale = _scale_of(table, names)
    order = list(scale)
    key = draft.key("order", place, hash((*names, *order, *answers)))
    picked = st.multiselect(
        "The scale, from low to high",
        answers,
        order,
        key=key,
        placeholder="Pick the lowest answer first",
        select_all=False,
        wrap=True,
    )

    def use(chosen: list[str]) -> None:
        is_same_scale = chosen in (order, order[::-1])
        _set_order(draft, names, spaced({a: scale[a] for a in chosen}) if is_same_scale else chosen)
        rest = [answer for answer in answers if answer not in chosen]
        draft.change(lambda s: s.with_options({"not_answered": dict.fromkeys(names, rest)}))

    with st.container(horizontal=True, vertical_alignment="center"):
        is_short = len(picked) < 2
        is_backwards = any(table.scorings[name].basis == "backwards" for name in names)
        st.button(
            "Use this order",
            f"{key}-use",
            on_click=use,
            args=(picked,),
            disabled=is_short or (picked == order and not is_backwards),
        )
        st.button(
            "Reverse",
            f"{key}-reverse",
            on_click=use,
            args=(picked[::-1],),
            disabled=is_short,
            icon=":material/swap_horiz:",
        )
        rest = [answer for answer in answers if answer not in picked]
        said = f" Left out, so not answered: {quoted_listing(rest, 3)}." if rest and picked else ""
        show.caption(f"For {count(len(names), 'column')}.{said}")
