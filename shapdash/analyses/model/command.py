"""A saved setup of the Model page. It has no command of its own."""

from shapdash.analyses.model import report
from shapdash.analyses.model.result import ModelResult
from shapdash.analyses.model.setup import ModelSetup
from shapdash.commands.output import Printout, records
from shapdash.commands.reading import Reading, dataset_for
from shapdash.tables.dataset import Dataset
from shapdash.tables.table import MEASUREMENTS

NAME, CONTENT = None, MEASUREMENTS


def run_saved(saved: ModelSetup, reading: Reading | None) -> Printout:
    from shapdash.explain.training import train  # loads scikit-learn

    data: Dataset
    setup, data, warnings = dataset_for(saved, reading)
    trained = train(data.frame, setup.target, setup.predictors or (), setup.kind)
    explained = trained.explain(**setup.arguments(trained))
    result = ModelResult(trained, explained)
    built = report.build_report(setup, data, result, warnings)
    rows = result.importance[result.order].rename_axis("column").reset_index(name="mean_abs_shap")
    document = {
        "target": setup.target,
        "output": explained.output,
        "scale": explained.scale,
        "baseline": explained.baseline,
        "exact": explained.exact,
        "table": records(rows),
    }
    return Printout(built, built.section(report.OVERALL).sheets, rows, document)
