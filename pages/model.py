import streamlit as st

from shapdash.explain.training import train
from shapdash.reports import code, model
from shapdash.ui import data_source, model_inputs, model_tabs, show
from shapdash.ui.export import export_control
from shapdash.ui.file_panel import Places
from shapdash.ui.jobs import compute
from shapdash.ui.state import pick_one
from shapdash.ui.text import literal

actions = show.heading("Model")
inputs, answer = show.first_screen()
places = Places.within(answer)
with inputs, show.errors(stop=True, place=places.finding):
    data, panel = data_source.choose_data(places)
    target = data_source.choose_target(data)
    features, left_out = data_source.choose_predictors(data, target, "Columns the model may use")
    kind = pick_one("Kind of model", list(model.MODELS), "model-kind", format_func=model.MODELS.get)
    data_source.show_guesses(data, panel, {target, *features})
    with places.finding:
        trained = compute(
            "training",
            (data.version, target, features, kind),
            lambda progress: train(data.frame, target, features, kind, progress),
            "Training the model…",
        )
    options = model_inputs.choose_options(data, trained, kind)
    st.container(key="score").markdown(literal(model.score_line(trained)))
    notes = [*trained.notes, *left_out, *data.notes]
    show.notes([*trained.notes, *left_out])

with places.finding, show.errors(stop=True):
    view = compute(
        "explaining",
        (trained, options),
        lambda progress: model.ModelView(trained, trained.explain(**options, progress=progress)),
        "Explaining its predictions…",
    )
    show.warnings(model.warnings(trained))
    show.finding(model.finding(view))
    show.caption(model.basis(view))
with answer:
    show.chart(model.swarm_chart(view), "beeswarm", titled=False)

with actions:
    settings = {"Data": data.name, "Model": model.MODELS[kind]}
    export_control(
        f"model of {target}",
        lambda: model.report(view, settings, notes),
        lambda: code.for_model(data.origin, target, features, kind, options),
    )
model_tabs.draw_tabs(data, view, options)
