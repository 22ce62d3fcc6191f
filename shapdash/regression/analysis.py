"""One regression, from settled rows to a labelled result."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapdash.arrays import Floats
from shapdash.notes import Note, warning, warnings_first
from shapdash.parallel import Progress, report, stage
from shapdash.regression import measures
from shapdash.regression.bootstrap import resample
from shapdash.regression.cautions import cautions, few_rows
from shapdash.regression.chance import Luck, chance_shares, judge_categories
from shapdash.regression.control_variates import sample_logistic
from shapdash.regression.design import Model, build_design
from shapdash.regression.draws import Draws
from shapdash.regression.fit import Fit
from shapdash.regression.linear import LinearFit
from shapdash.regression.logistic import LogisticFit
from shapdash.regression.pairwise import PairwiseFit
from shapdash.regression.people import number_people
from shapdash.regression.result import R2Attribution
from shapdash.regression.roles import Roles
from shapdash.regression.rows import Missing, select_rows
from shapdash.regression.sampling import sample_shapley
from shapdash.words import count, listing, percent, quoted, quoted_listing, verb

_FEW_PEOPLE = 20
_SEPARATION = warning(
    "The predictors separate the two outcomes perfectly, for all rows or for some (perfect "
    "separation). The shares are those of the limiting fit; the coefficients mean little."
)


@dataclass(frozen=True)
class Method:
    model: Model
    missing: Missing
    bootstrap: int
    tolerance: float
    seed: int


def analyse(
    data: pd.DataFrame, roles: Roles, method: Method, progress: Progress, draws: Draws | None = None
) -> R2Attribution:
    """Split R² for these rows. A segment passes `draws`, which tie its resamples to the others'."""
    rows = select_rows(data, roles, method.missing)
    used = rows.frame.index.to_numpy()
    people = None if roles.person is None else number_people(data[roles.person].iloc[used])
    n_people = None if people is None else int(people.max(initial=-1)) + 1
    design = build_design(rows.frame, roles, method.model, " ".join(rows.notes))
    pairwise = None if design.answered is None else PairwiseFit(design)
    linear = pairwise or LinearFit(design)
    fit = LogisticFit(design) if method.model == "logistic" else linear
    notes = [*rows.notes, *design.notes, *_model_notes(roles, method, fit)]
    if pairwise:
        notes = pairwise.notes + notes

    split = 0.2 if method.bootstrap else 1.0
    extra: dict[str, Floats] = {}
    if fit.can_be_exact:
        by_size = np.maximum(fit.gains_by_size(stage(progress, 0, split)), 0)
        shapley = by_size.mean(axis=1)
    else:
        effort = method.tolerance, method.seed, stage(progress, 0, split)
        if isinstance(fit, LogisticFit):
            sample = sample_logistic(fit, *effort)
        else:
            sample = sample_shapley(fit, *effort)
        shapley, by_size, extra["std_error"] = (
            sample.shapley,
            sample.gains_by_size,
            sample.std_errors,
        )
        by_size[:, 0], by_size[:, -1] = np.maximum(fit.alone_and_last(), 0)
        notes.append(
            Note(
                f"There are too many subsets to visit, so the Shapley values are estimated from "
                f"{sample.orders:,} orders of entry. No standard error exceeds {sample.error:.2g}.",
                "estimate",
            )
        )
        if sample.error > method.tolerance:
            notes.append(
                warning(
                    f"Sampling hit its work limit before the tolerance of {method.tolerance:g}."
                )
            )

    names = pd.Index(design.players, tupleize_cols=False)
    wanted = pd.Index(list(roles.players), tupleize_cols=False)

    def between_players(matrix: Floats) -> pd.DataFrame:
        return pd.DataFrame(matrix, names, names).loc[wanted, wanted]

    gains = pd.DataFrame(by_size, names)
    judged = judge_categories(design, people, fit.r2 - fit.controls_r2)
    null_loss = fit.null_loss if isinstance(fit, LogisticFit) else None
    chance = chance_shares(judged, pd.Series(shapley, names), gains, fit.controls_r2, null_loss)
    if judged:
        extra["chance"] = chance.to_numpy()
        notes += _chance_notes(judged, (chance / np.maximum(shapley, 1e-300)).to_dict())

    outranks = resampled = percent_interval = None
    if method.bootstrap:
        if draws is None:
            draws = Draws.within(np.zeros(len(used), dtype=np.int64), method.seed, people)
        else:
            draws = draws.among(used)
        spread = resample(
            fit, shapley, chance.to_numpy(), method.bootstrap, draws, stage(progress, split, 1)
        )
        extra |= {"low": spread.low, "high": spread.high}
        outranks = between_players(spread.outranks)
        resampled = pd.DataFrame(spread.percentages, columns=names).loc[:, wanted]
        low, high = spread.percent_interval
        percent_interval = pd.DataFrame({"low": low, "high": high}, names).loc[wanted]
        notes += spread.notes
        if n_people is not None and n_people < _FEW_PEOPLE:
            notes.append(
                warning(f"The intervals rest on only {count(n_people, 'person', 'people')}.")
            )

    if isinstance(fit, LogisticFit):
        net = direct = relative = np.full(len(names), np.nan)
        slopes = fit.coefficients[fit.fixed :]
        if fit.separated:
            notes.append(_SEPARATION)
    else:
        (net, direct), relative = measures.net_effects(fit), measures.relative_weights(fit)
        slopes = measures.coefficients(fit)
    columns = {
        "shapley": shapley,
        "net_effect": net,
        "alone": by_size[:, 0],
        "last": by_size[:, -1],
    }
    table = pd.DataFrame({**columns, "relative_weight": relative, **extra}, names).loc[wanted]
    details = measures.player_details(linear, slopes).assign(direct=direct, indirect=net - direct)
    details = details.set_axis(names).loc[wanted]
    base = pairwise.fewest_together if pairwise else len(rows.frame)
    notes += cautions(method.model, fit.r2, table["alone"], details["vif"])
    notes += few_rows(design, method.model, people, base)
    report(progress, 1.0)
    return R2Attribution(
        table=table,
        r2=fit.r2,
        n_rows=len(rows.frame),
        exact=fit.can_be_exact,
        notes=warnings_first(notes),
        target=roles.target,
        model=method.model,
        controls_r2=fit.controls_r2,
        details=details,
        gain_by_size=gains.loc[wanted],
        correlations=between_players(measures.correlations(linear)),
        gaps=rows.gaps,
        outranks=outranks,
        resampled=resampled,
        percent_interval=percent_interval,
        fewest_rows=pairwise.fewest_together if pairwise else None,
        n_people=n_people,
    )


def _chance_notes(judged: dict[Hashable, Luck], parts: dict[Hashable, float]) -> list[Note]:
    """Say how much of each inflated share is chance. `parts` gives that as a fraction of it."""
    lucky = [name for name, luck in judged.items() if not luck.is_beaten]
    real = [f"{quoted(name)} ({parts[name]:.0%})" for name in judged if name not in lucky]
    sentences = []
    if lucky:
        sentences.append(
            f"{quoted_listing(lucky, 4)} {verb(len(lucky), 'does', 'do')} no better than chance: "
            f"as many random levels would explain about as much, so all of "
            f"{verb(len(lucky), 'its share counts', 'their shares count')} as chance."
        )
    if real:
        sentences.append(
            "A category wins some R² by chance, just by having many levels. That part of its "
            f"share does not count towards its rank: {listing(real, 4)}."
        )
    return [Note(sentence, "estimate") for sentence in sentences]


def _model_notes(roles: Roles, method: Method, fit: Fit) -> list[Note]:
    notes = []
    if method.model == "logistic":
        notes.append(
            Note(
                "Logistic regression: the shares split McFadden's R². Net effects and relative "
                "weights are not defined for it, so compare with each predictor alone.",
                "method",
            )
        )
    if roles.controls:
        notes.append(
            Note(
                f"Always in the model: {quoted_listing(roles.controls)}. The "
                f"{percent(fit.controls_r2)} that controls explain by themselves is not shared "
                "out.",
                "role",
            )
        )
    return notes
