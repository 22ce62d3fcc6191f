"""A split of R² as it is shown: in R² points or as percentages, and in the survey's own words."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from shapdash.analyses.dataset.run import DatasetResult, segment_names
from shapdash.analyses.scoring import ScoredTable
from shapdash.charts.bars import Bars, bar_chart, error_ranges, ranked
from shapdash.columns import YES_WORDS, positive_level
from shapdash.regression.result import R2Attribution
from shapdash.reports.blocks import SHARE, Chart, Format, shown_part
from shapdash.survey.questions import in_sentence, short_titles
from shapdash.tables.values import answer_text
from shapdash.words import count, name_key

MOST_BARS = 12
_SHORT_ANSWER = 20
ARROWS = {"positive": " ▲", "negative": " ▼", "mixed": " ◆", "": ""}


@dataclass(frozen=True)
class Wording:
    """What a result does not know about its table."""

    target: str = ""
    form: str = ""
    """Of the target, such as "top two"."""
    drivers: Mapping[Hashable, str] = field(default_factory=dict)
    highs: Mapping[Hashable, str] = field(default_factory=dict)
    """For a driver with two answers, such as Gender, the one that its arrow speaks of."""
    segments: Mapping[Hashable, str] = field(default_factory=dict)
    filter: str = ""
    is_weighted: bool = False


class R2View:
    """A result in R² points, or as shares of the R² that is shared out."""

    def __init__(
        self, result: R2Attribution, *, as_shares: bool = False, wording: Wording | None = None
    ) -> None:
        shared = result.r2 - result.controls_r2
        self.result = result
        self.wording = wording or Wording()
        self.as_shares = as_shares and shared > 1e-12
        self.scale = 1 / shared if self.as_shares else 1.0
        table = result.percentages / 100 if self.as_shares else result.table
        self.table = table.dropna(axis=1, how="all")
        self.order = ranked(result.beyond_chance)
        self.r2_name = "McFadden's R²" if result.model == "logistic" else "R²"
        self.format = SHARE if self.as_shares else Format(3)
        self.short = self.wording.drivers or short_titles(dict.fromkeys(self.order, ""))

    @property
    def target(self) -> str:
        """The target's name and any form, worded to stand in a sentence."""
        title = in_sentence(self.wording.target or str(self.result.target), 120)
        form = self.wording.form
        return f"{title} ({form})" if form else title

    def named(self, driver: Hashable) -> str:
        """Word a driver's short title so that it can stand in a sentence."""
        return in_sentence(self.short[driver], 70)

    @property
    def leader(self) -> Hashable | None:
        """The driver with the largest share beyond chance, if any has one."""
        first = self.order[0]
        return first if self.result.beyond_chance[first] > 1e-9 else None

    @property
    def lead_beyond_chance(self) -> str:
        """A title for a chart or table whose largest figure may be chance; else nothing."""
        if "chance" not in self.table:
            return ""
        if self.leader is None:
            return f"No predictor of {self.target} does better than chance"
        return f"{self.named(self.leader)} has the largest fair share, once chance is set aside"

    def share_labels(self) -> pd.Series:
        """Write each share as a chart labels it, with any part of it that is chance."""
        labels = self.table["shapley"].map(self.format.text)
        for name in self.order:
            if self.result.chance[name] > 0:
                is_all = self.result.beyond_chance[name] <= 1e-9
                part = "all" if is_all else self.format.text(self.table["chance"][name])
                labels[name] += f" ({part} chance)"
        return labels

    @property
    def base(self) -> str:
        """The rows that it rests on, and how they were filtered and weighted."""
        base = f"{self.result.n_rows:,} rows"
        if self.result.n_people not in (None, self.result.n_rows):
            base += f" from {count(self.result.n_people or 0, 'person', 'people')}"
        if self.result.fewest_rows:
            base += f", at least {self.result.fewest_rows:,} for each pair"
        if self.wording.filter:
            base += f" where {self.wording.filter}"
        if self.wording.is_weighted:
            base += ", weighted"
        return base

    def segment_title(self, segment: Hashable) -> str:
        """Name a segment by its answer's label, or else by its value."""
        return self.wording.segments.get(segment) or answer_text(segment)

    def header(self, title: str) -> str:
        """Mark a header of percentages, so that their file does not look like one of R² points."""
        return f"{title}, %" if self.as_shares else title

    def titled(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Label the rows with the drivers' short titles, in place of their columns' names."""
        return frame.rename(index=self.short)

    def bars(self, series: Sequence[Bars], most: int = MOST_BARS, *, arrows: bool = True) -> Chart:
        """Chart these series for the top drivers, whose names carry their directions as arrows."""
        names = self.order[:most]
        marks = self.result.details["direction"].map(ARROWS)
        tick_labels = []
        for name in names:
            tick = self.short[name]
            if name in self.wording.highs:
                tick += f": {self.wording.highs[name]}"
            if arrows:
                tick += marks[name]
            tick_labels.append(tick)
        chart = bar_chart(
            series,
            names,
            self.format.text,
            f"Share of {self.r2_name}" if self.as_shares else f"{self.r2_name} credited",
            tick_format=".0%" if self.as_shares else "",
            tick_labels=tick_labels,
            wrap=len(series) > 1,
        )
        return Chart(
            f"Drivers of {self.target}",
            chart,
            shown_part(len(names), len(self.order), "predictors"),
            self.lead_beyond_chance,
        )

    @property
    def rival(self) -> str:
        """The measure that is shown beside Shapley's."""
        return "net_effect" if "net_effect" in self.table else "alone"

    def ranges(self) -> pd.DataFrame | None:
        """Give each share's 95% interval, or else two standard errors to either side, or None."""
        table = self.table
        if "low" in table:
            return table[["low", "high"]]
        if "std_error" in table:
            return error_ranges(table["shapley"], table["std_error"])
        return None


def view_of(result: DatasetResult) -> R2View:
    """Dress a result in its table's own words."""
    resolved = result.resolved
    setup, table = resolved.setup, resolved.table
    players = list(result.table.index)
    labels = {name: table.columns[name].label if name in table.frame else "" for name in players}
    segments = {}
    if setup.segment is not None:
        titles = table.values(setup.segment)
        segments = {name: titles[value] for value, name in segment_names(resolved).items()}
    wording = Wording(
        target=table.question(resolved.target),
        form=resolved.recoding.title if resolved.recoding else "",
        drivers=short_titles(labels),
        highs=_higher_answers(table, players),
        segments=segments,
        filter=setup.row_filter.in_words(table),
        is_weighted=setup.weight_column is not None,
    )
    return R2View(result, as_shares=setup.percent, wording=wording)


def _higher_answers(table: ScoredTable, players: list[str]) -> dict[Hashable, str]:
    """For each driver with two answers, name the higher one, unless it is a plain yes."""
    higher: dict[Hashable, str] = {}
    for name in players:
        if table.kinds.get(name) == "category" and table.levels(name) == 2:
            answer = str(positive_level(table.values(name)))
            if name_key(answer) not in YES_WORDS and len(answer) <= _SHORT_ANSWER:
                higher[name] = answer
    return higher
