from shapdash.examples import FIRST_VOTING, voting_example
from shapdash.reports import code, voting, voting_depth
from shapdash.ui import sharing, show, voting_inputs, voting_tabs
from shapdash.ui.export import export_control
from shapdash.ui.file_panel import Places
from shapdash.ui.history import undo_and_redo
from shapdash.ui.jobs import compute
from shapdash.ui.state import open_draft

actions = show.heading("Voting power")
draft = open_draft("voting", FIRST_VOTING, voting_example)
sharing.open_link(draft)
inputs, answer = show.first_screen()
places = Places.within(answer)
with inputs:
    setup = voting_inputs.edit(draft, places)
    sharing.keep_address(draft, voting_example(FIRST_VOTING))
with actions:
    undo_and_redo(draft)
    sharing.sharing_control(draft, "voting-game.json")

with places.finding, show.errors(stop=True):
    draft.check()
    view = compute(
        "voting", setup, lambda progress: voting.analyse(setup, progress), "Counting swings…"
    )
    show.finding(voting.finding(view))
with answer:
    show.chart(voting.main_chart(view), "voting-chart", titled=False)
    show.notes(view.power.notes)
    show.caption(setup.source)
with actions:
    export_control(
        "voting-power",
        lambda: voting_depth.report(view, draft.notes),
        lambda: code.for_voting(setup, list(view.power.table)),
    )
voting_tabs.draw_tabs(view)
