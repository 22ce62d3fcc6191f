"""The table that the Dataset and Model pages share: an example, or the user's upload."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from shapdash import limits
from shapdash.columns import Column, Kind, describe, unsuitable_predictors
from shapdash.errors import InputError
from shapdash.examples import datasets
from shapdash.reports.code import Origin
from shapdash.tables.decisions import Decision, Question
from shapdash.tables.table import MEASUREMENTS
from shapdash.ui import show, uploads
from shapdash.ui.file_panel import FilePanel, Places
from shapdash.ui.jobs import compute
from shapdash.ui.state import carry_over, pick_many, pick_one
from shapdash.words import name_key, quoted

_SOURCE = "data-source"
_UPLOAD = "upload"
_LOST = "data-lost"
_TARGET_WORDS = ("target", "outcome", "overall", "satisfaction", "recommend", "churn")


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    defaults: Mapping[str, Any] = field(default_factory=dict)


_EXAMPLES = {
    "diabetes": Example(
        "Diabetes progression",
        (
            "442 patients, from Efron et al. (2004) through scikit-learn. bp is blood pressure; s1 "
            "to s6 are blood tests."
        ),
    ),
    "correlated": Example(
        "Correlated predictors (synthetic)",
        "Made-up data. Watch the two measures part as the overlap grows.",
    ),
    "customer_survey": Example(
        "Customer survey (synthetic)",
        "Made-up ratings from 1 to 10, with weights, regions, plans and gaps.",
        {
            "weights": "Weight",
            "segment": "Region",
            "unused": ("Weight", "Region", "Renewed", "Satisfaction"),
        },
    ),
}


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    frame: pd.DataFrame
    identity: str
    """Names the columns, so that choices among them are kept apart from other tables'."""
    version: object
    """Changes with the values."""
    origin: Origin
    decisions: tuple[Decision, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {name: describe(column) for name, column in self.frame.items()}

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: column.kind for name, column in self.columns.items()}

    @property
    def notes(self) -> list[str]:
        return [decision.note for decision in self.decisions]

    def titled(self, name: str) -> str:
        label = self.columns[name].label
        return label if label.startswith(f"{name} (") else f"{name}: {label}" if label else name

    @cached_property
    def _levels(self) -> dict[str, int]:
        return {}

    def levels(self, name: str) -> int:
        """How many different values a column has; a count past the limit on categories is rough."""
        if name not in self._levels:
            glance = self.frame[name].iloc[:2000].nunique()
            self._levels[name] = (
                glance if glance > limits.CATEGORIES else self.frame[name].nunique()
            )
        return self._levels[name]

    def key(self, *parts: object) -> str:
        return "-".join(map(str, (self.identity, *parts)))


def choose_data(places: Places) -> tuple[Dataset, FilePanel | None]:
    """Draw the picker and the uploader here, and what was read in `places`."""
    upload = uploads.current("data")
    titles = {name: example.title for name, example in _EXAMPLES.items()}
    # A reload starts a new session with no file. The address tells that there was one.
    if _SOURCE not in st.session_state and st.query_params.get("data") == _UPLOAD:
        st.session_state[_SOURCE], st.session_state[_LOST] = _UPLOAD, True
    if upload or st.session_state.get(_LOST):
        titles[_UPLOAD] = upload.name if upload else "Your file"

    def arrived() -> None:
        st.session_state[_LOST] = False
        st.session_state[_SOURCE] = _UPLOAD if uploads.current("data") else "diabetes"

    source = pick_one("Data", list(titles), _SOURCE, format_func=titles.get)
    about = st.container()
    uploads.uploader("data", "Or upload your own", arrived)
    if source != _UPLOAD:
        st.query_params.pop("data", None)
    elif st.query_params.get("data") != _UPLOAD:
        st.query_params["data"] = _UPLOAD
    if source == _UPLOAD and not upload:
        places.finding.info(
            "Files are kept only while the page is open. Upload yours again, or choose an example."
        )
        st.stop()
    if source == _UPLOAD and upload:
        panel = FilePanel("data", upload, places)
        try:
            table = panel.read(MEASUREMENTS)
        except Question as question:
            panel.ask(question)
            st.stop()
        identity = f"{upload.digest[:16]}{hash(tuple(table.frame.columns))}"
        origin, decisions = Origin(upload.name, options=upload.options), table.layout.decisions
        data = Dataset(
            upload.name, table.frame, identity, (upload.digest, upload.options), origin, decisions
        )
        if sum(column.kind != "empty" for column in table.columns.values()) < 2:
            panel.show(decisions, lambda _: True)  # one of them may be the cause
            raise InputError(
                f"The table has only one column with values ({quoted(table.frame.columns[0])}), "
                "and at least two are needed. Check what was read from your file."
            )
        return _remembered(data), panel

    example, options = _EXAMPLES[source], {}
    with about:
        show.caption(example.about)
        if source == "correlated":
            st.session_state.setdefault("correlation", 0.7)
            carry_over("correlation")
            options["correlation"] = st.slider(
                "How correlated the predictors are",
                0.0,
                0.99,
                key="correlation",
                persist_state="session",
            )
        version = (source, *options.values())
        frame = compute(
            "example", version, lambda _: getattr(datasets, source)(**options), "Loading…"
        )
    origin = Origin(example=source, options=options)
    data = Dataset(example.title, frame, source, version, origin, defaults=example.defaults)
    return _remembered(data), None


def show_guesses(data: Dataset, panel: FilePanel | None, in_use: Collection[object]) -> None:
    """A guess about a column can change the answer only if that column is in use."""
    if panel:
        panel.show(data.decisions, lambda d: d.matters and (d.column is None or d.column in in_use))


def _remembered(dataset: Dataset) -> Dataset:
    """The same object from run to run, so that what it has worked out is kept."""
    kept: Dataset | None = st.session_state.get("dataset")
    if kept is None or kept.frame is not dataset.frame or kept.name != dataset.name:
        st.session_state["dataset"] = kept = dataset
    return kept


def choose_target(data: Dataset) -> str:
    usable = [name for name, kind in data.kinds.items() if kind != "empty"]

    def suitability(name: str) -> tuple[bool, bool, bool]:
        key = name_key(name)
        fits = data.kinds[name] == "number" or (
            data.kinds[name] == "category" and data.levels(name) == 2
        )
        named = key == "y" or any(word in key for word in _TARGET_WORDS)
        return fits, named, data.kinds[name] == "number"

    default = max(reversed(usable), key=suitability)
    return str(
        pick_one(
            "What to explain (target)", usable, data.key("target"), default, format_func=data.titled
        )
    )


def choose_predictors(data: Dataset, target: str, label: str) -> tuple[list[str], list[str]]:
    """The predictors, and a note on each column that is left out by default."""
    others = [name for name in data.kinds if name != target]
    unsuitable = unsuitable_predictors({name: data.kinds[name] for name in others})
    default = [
        name
        for name in others
        if name not in unsuitable and name not in data.defaults.get("unused", ())
    ]
    chosen = pick_many(
        label,
        others,
        data.key("predictors", target, hash(tuple(unsuitable))),
        default,
        placeholder="Choose columns",
        format_func=data.titled,
    )
    return chosen, [note for name, note in unsuitable.items() if name not in chosen]
