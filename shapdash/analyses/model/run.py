"""Working out the SHAP values."""

from dataclasses import dataclass, replace

from shapdash.analyses.base import Result
from shapdash.analyses.model.resolve import ResolvedModel
from shapdash.analyses.model.subject import FittedModel
from shapdash.explain.result import Explanation
from shapdash.explain.shap import shap_values
from shapdash.parallel import Progress


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelResult(Explanation, Result[ResolvedModel]):
    """Each row's SHAP values."""


def run(resolved: ResolvedModel, progress: Progress = None) -> ModelResult:
    """Explain the rows."""
    batches = resolved.batches
    if batches is not None:
        explained = batches.explain(resolved.batch_limit or batches.count, progress)
        return ModelResult(**vars(explained), resolved=resolved)

    fitted: FittedModel = resolved.setup.attachment
    explained = shap_values(
        fitted.model, fitted.rows, fitted.background, **resolved.arguments, progress=progress
    )
    # The caller may fit the model again, so the result must not depend on it.
    without_model = replace(resolved, setup=replace(resolved.setup, attachment=None))
    return ModelResult(**vars(explained), resolved=without_model)
