"""The Columns view, where each column's reading is seen and corrected."""

from collections.abc import Iterable, Sequence

import streamlit as st

from shapdash.analyses.dataset.report.codebook import STEP, codebook, picture, sharing
from shapdash.analyses.dataset.scoring import ScoredTable
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.columns import KINDS, is_numeric
from shapdash.notes import Choice
from shapdash.survey.choices import ANSWER_KINDS, answer_keys
from shapdash.survey.scoring import spaced
from shapdash.ui import show
from shapdash.ui.draft import Binding, Draft, new_key
from shapdash.ui.frame import Page
from shapdash.ui.session import widget_value
from shapdash.ui.text import literal
from shapdash.words import count, listing, quoted, quoted_listing

_ROWS_IN_VIEW = 10
_MOST_POINTS = 30


def columns_view(page: Page[DatasetSetup], data: ScoredTable) -> None:
    names, config = list(data.scorings), st.column_config
    frame = codebook(data, names)
    frame.insert(2, "Picture", [picture(data.frame[n], data.scorings[n]) for n in names])
    # A grid keeps its edits by key, so it gets a new one once an edit is part of the setup.
    key = page.draft.key("columns", hash(tuple(names)), page.draft.renewed.get("columns", ""))

    def edited() -> None:
        page.draft.renewed["columns"] = new_key()
        for row, cells in widget_value(key)["edited_rows"].items():
            for header, value in cells.items():
                _edit(page.draft, data, names[int(row)], header, value or "")

    st.data_editor(
        frame.rename_axis("Column").reset_index(),
        column_config={
            "Column": config.TextColumn(disabled=True, width=_width(names), pinned=True),
            "Label": config.TextColumn(width=_width(frame["Label"]), help="What charts call it."),
            "Kind": config.SelectboxColumn(
                options=[*dict.fromkeys(ANSWER_KINDS + KINDS)], required=True, width=100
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
    _battery_controls(page, data)
    page.controls.draw(
        st.toggle,
        "Recognise scales, non-answers and tick boxes",
        page.draft.bind("survey"),
        help="Off, columns are taken as they are, except for what you have changed here.",
    )


def _width(texts: Iterable[str]) -> int:
    return min(max(90, 24 + 7 * max(map(len, texts))), 400)


def _edit(
    draft: Draft[DatasetSetup], data: ScoredTable, name: str, header: str, value: str
) -> None:
    if header == "Label":
        draft.edit(labels={**draft.setup.labels, name: value})
    elif header == "Kind":
        _set_kind(draft, data, name, value)
    elif header == "Not answered":
        _mark(draft, data, [name], _typed_answers(data, name, value))
    elif len(order := [part.strip() for part in value.split(STEP) if part.strip()]) > 1:
        _order(draft, [name], order)  # unordered columns in the same words follow by themselves
    else:
        _set_kind(draft, data, name, "category")


def _typed_answers(data: ScoredTable, name: str, text: str) -> list[str]:
    """Commas divide answers too, unless they are part of one."""
    scoring, answers = data.scorings[name], []
    for part in text.split(";"):
        answers += [
            a.strip() for a in ([part] if scoring.among([part]) else part.split(",")) if a.strip()
        ]
    if scoring.counts and (
        unknown := [answer for answer in answers if not scoring.among([answer])]
    ):
        st.toast(literal(f"No row has {quoted_listing(unknown)} in that column."))
    return answers


def _set_kind(draft: Draft[DatasetSetup], data: ScoredTable, name: str, kind: str) -> None:
    """Turning text into numbers, or setting a column aside as an ID, is the reader's work."""
    scoring = data.scorings[name]
    is_text = not is_numeric(data.frame[name]) or scoring.description.kind == "category"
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
        draft.change(lambda setup: setup.with_answers({"kinds": {name: stated}}))


def _order(draft: Draft[DatasetSetup], names: list[str], order: Sequence[str]) -> None:
    if len(set(answer_keys(order))) < len(order):
        st.toast("A scale has each answer once.")
        return
    draft.change(lambda setup: setup.with_answers({"scales": dict.fromkeys(names, order)}))


def _mark(
    draft: Draft[DatasetSetup], data: ScoredTable, names: list[str], marked: Sequence[str]
) -> None:
    """These, and no others, are the columns' non-answers."""
    kept = {
        name: [s.title(a) for a in s.missing if a not in s.among(marked)]
        for name in names
        if (s := data.scorings[name])
    }
    options = {"answered": kept, "not_answered": dict.fromkeys(names, marked)}
    draft.change(lambda setup: setup.with_answers(options))


def _answers_of(data: ScoredTable, names: list[str], part: str) -> list[str]:
    scorings = (data.scorings[name] for name in names)
    return list(dict.fromkeys(s.title(answer) for s in scorings for answer in getattr(s, part)))


def _scale_of(data: ScoredTable, names: list[str]) -> dict[str, float]:
    """Each answer's number, from the lowest answer to the highest, over all these columns."""
    scorings = [data.scorings[name] for name in names]
    numbers = {s.title(a): n for s in reversed(scorings) for a, n in s.points.items()}
    is_backwards = scorings[0].basis == "backwards"
    return dict(sorted(numbers.items(), key=lambda point: point[1], reverse=is_backwards))


def _battery_controls(page: Page[DatasetSetup], data: ScoredTable) -> None:
    draft, free = page.draft, dict(data.scorings)
    batteries: dict[str, list[str]] = {}
    while free:
        name, scoring = next(iter(free.items()))
        is_short = (
            scoring.kind in ("scale", "category", "number")
            and 2 < len(scoring.counts) <= _MOST_POINTS
        )
        names = [other for other in sharing(data, name) if other in free] if is_short else [name]
        batteries |= {name: names} if is_short else {}
        for other in names:
            del free[other]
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
            shown = {name: data.titled(name) for name in names}
            key = f"{draft.name}-battery-{hash(tuple(shown.values()))}"
            names = (
                st.multiselect(
                    "Only these",
                    names,
                    format_func=lambda n: shown.get(n, n),
                    key=key,
                    placeholder="All of them",
                )
                or names
            )
        ordering, marking = st.columns([3, 2])
        with ordering:
            order_picker(page, data, names, "view")
        with marking:
            page.controls.pick_many(
                "Count as not answered",
                _answers_of(data, names, "counts"),
                Binding(
                    _answers_of(data, names, "missing"), lambda m: _mark(draft, data, names, m)
                ),
                key=first,
            )


def order_picker(page: Page[DatasetSetup], data: ScoredTable, names: list[str], place: str) -> None:
    draft, answers, scale = page.draft, _answers_of(data, names, "answers"), _scale_of(data, names)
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
        _order(draft, names, spaced({a: scale[a] for a in chosen}) if is_same_scale else chosen)
        rest = [answer for answer in answers if answer not in chosen]
        draft.change(lambda s: s.with_answers({"not_answered": dict.fromkeys(names, rest)}))

    with st.container(horizontal=True, vertical_alignment="center"):
        is_short = len(picked) < 2
        is_backwards = any(data.scorings[name].basis == "backwards" for name in names)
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
