import streamlit as st

from shapdash import attribute_r2
from shapdash.reports import code, regression, regression_depth
from shapdash.reports.report import Report
from shapdash.ui import data_source, dataset_inputs, dataset_tabs, show
from shapdash.ui.export import export_control
from shapdash.ui.file_panel import Places
from shapdash.ui.jobs import compute

actions = show.heading("Dataset")
inputs, answer = show.first_screen()
places = Places.within(answer)
with inputs, show.errors(stop=True, place=places.finding):
    data, panel = data_source.choose_data(places)
    target = data_source.choose_target(data)
    predictors, left_out = data_source.choose_predictors(
        data, target, "Possible drivers (predictors)"
    )
    options = dataset_inputs.choose_options(data, target, predictors)
data_source.show_guesses(
    data, panel, {target, *predictors, *options.get("controls", ()), options.get("weights")}
)

with answer, show.errors(stop=True, place=places.finding):
    with st.container(horizontal=True, vertical_alignment="center"):
        figures = st.container(key="figures")
        as_shares = dataset_inputs.choose_display()
    with places.finding:
        result = compute(
            "r2",
            (data.version, options),
            lambda progress: attribute_r2(data.frame, **options, progress=progress),
            "Sharing out R²…",
        )
        view = regression.R2View(result, as_shares=as_shares)
        show.finding(regression.finding(view))
        show.caption(regression.disagreement(view))
    figures.markdown(regression.summary_line(view))
    show.chart(regression.main_chart(view), "r2-chart", titled=False)
with inputs:
    show.warnings(result.warnings)
    show.notes([*result.notes[len(result.warnings) :], *left_out])

exported = dataset_tabs.with_segment(data, options)


def report() -> Report:
    whole = result if exported is options else attribute_r2(data.frame, **exported)
    settings = {"Data": data.name, **regression.describe_options(exported)}
    notes = [*left_out, *data.notes]
    return regression_depth.report(regression.R2View(whole, as_shares=as_shares), settings, notes)


with actions:
    export_control(
        f"drivers of {target}", report, lambda: code.for_regression(data.origin, exported)
    )
dataset_tabs.draw_tabs(data, options, view)
