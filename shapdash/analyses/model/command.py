"""`shapdash explain`, and a saved setup of the Model page."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from shapdash.analyses.model.explaining import Batches
from shapdash.analyses.model.report import build as report
from shapdash.analyses.model.setup import ModelSetup
from shapdash.analyses.model.sources import Source, make_source
from shapdash.cli import flags
from shapdash.cli.output import Printout, records
from shapdash.cli.reading import Reading, dataset_for
from shapdash.columns import find_column
from shapdash.errors import InputError
from shapdash.tables.cells.source import load_bytes
from shapdash.tables.file_table import MEASUREMENTS
from shapdash.tables.table import Table
from shapdash.words import quoted, quoted_listing

NAME, SUMMARY, CONTENT = (
    "explain",
    "explain an XGBoost or LightGBM model's predictions",
    MEASUREMENTS,
)


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--model", required=True, type=Path, metavar="FILE", help="XGBoost JSON or LightGBM text")
    add("--columns", nargs="+", metavar="COLUMN", help="in order, if the model does not name them")
    add("--class", dest="label", metavar="CLASS", help="the class, or one of several outputs")
    add("--score", action="store_true", help="explain the sum of the trees, such as the log-odds")
    add("--all-rows", action="store_true", help="explain every row, not a sample of 500")
    add("--id", metavar="COLUMN", help="names the rows; default: a column of IDs")
    add("--by", metavar="COLUMN", help="compare the groups of rows with each of its values")


def run_flags(given: Namespace, reading: Reading) -> Printout:
    data = reading.dataset

    def column(name: str, role: str) -> str:
        return str(find_column(data.frame, name, role))

    names = tuple(column(name, "a feature") for name in flags.columns(given.columns, data.frame))
    setup = ModelSetup(
        data=reading.origin,
        kind="file",
        file_name=given.model.name,
        predictors=names or data.default_predictors(""),
        explained_class=given.label,
        as_probability=not given.score,
        all_rows=given.all_rows,
        row_id=given.id and column(given.id, "the ID"),
        group=given.by and column(given.by, "the groups"),
    )
    source = make_source(setup, data, load_bytes(given.model), None)
    labels = source.classes or source.outputs
    if given.label is not None and given.label not in map(str, labels):
        raise InputError(
            f"The model has no class {quoted(given.label)}. Choose from {quoted_listing(labels)}."
        )
    return _printout(setup, data, source, [], by_row=True)


def run_saved(saved: ModelSetup, reading: Reading | None) -> Printout:
    data: Table
    setup, data, warnings = dataset_for(saved, reading)
    file = None
    if not setup.is_trained and (setup.file_name or setup.kind == "file"):
        # Only a name, so that a setup cannot point into other folders.
        if not (path := Path(Path(setup.file_name).name)).is_file():
            raise InputError(f"This setup needs {quoted(path)} in the current folder.")
        file = load_bytes(path)
    return _printout(setup, data, make_source(setup, data, file, None), warnings, by_row=False)


def _printout(
    setup: ModelSetup, data: Table, source: Source, warnings: list[str], *, by_row: bool
) -> Printout:
    result = Batches(setup, source).finish()
    built, explained = report.build_report(setup, data, result, warnings), result.explanation
    rows = result.importance[result.order].rename_axis("column").reset_index(name="mean_abs_shap")
    document = {
        "target": setup.target if setup.is_trained else None,
        "output": explained.output,
        "scale": explained.scale,
        "baseline": explained.baseline,
        "exact": explained.exact,
        "table": records(rows),
    }
    if by_row:
        rows = built.section(report.TABLE).sheets[0].frame
        document["rows"] = records(rows)
    sheets = [*built.section(report.OVERALL).sheets, *built.section(report.GROUPS).sheets]
    return Printout(built, sheets, rows, document)
