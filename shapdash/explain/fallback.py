"""Why a model made of trees had to be sampled."""

from typing import Any

from shapdash.explain.closed_forms import is_additive
from shapdash.explain.output import last_step
from shapdash.explain.structure import FORESTS, SINGLE_TREES, Exposed, is_boosting, library_of
from shapdash.notes import Note


def why_sampled(exposed: Exposed, scale: str, *, was_asked: bool, disagreed: bool) -> list[Note]:
    """A note; none for a model without trees."""
    final = last_step(exposed.estimator)
    if not _has_trees(final):
        return []
    if was_asked:
        reason = 'method="kernel" was asked for'
    elif final is not exposed.estimator:
        reason = "a step of its pipeline may mix columns, or makes too many of them"
    elif library_of(final) and final.ensemble.obstacle:
        reason = final.ensemble.obstacle
    elif not is_additive(final, scale):
        reason = f"its trees add up to a score, and the {scale} is not their sum"
    elif disagreed:
        reason = "its trees, as they were read, do not add up to its own predictions"
    else:
        reason = f"this {type(final).__name__}'s {scale} is not a plain sum of its trees"
    return [Note(f"The exact method for trees was not used, since {reason}.", "estimate")]


def _has_trees(model: Any) -> bool:
    if isinstance(model, (*SINGLE_TREES, *FORESTS)) or is_boosting(model):
        return True
    inner = [getattr(model, "estimator", None), *getattr(model, "estimators_", ())]
    is_booster = type(model).__module__.partition(".")[0] in ("xgboost", "lightgbm", "catboost")
    return is_booster or any(_has_trees(last_step(part)) for part in inner if part is not None)
