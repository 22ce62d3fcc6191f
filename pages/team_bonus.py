from shapdash.examples import FIRST_TEAM, team_example
from shapdash.reports import code, team, team_depth
from shapdash.ui import sharing, show, team_inputs, team_tabs
from shapdash.ui.export import export_control
from shapdash.ui.file_panel import Places
from shapdash.ui.history import undo_and_redo
from shapdash.ui.jobs import compute
from shapdash.ui.state import open_draft

actions = show.heading("Team bonus")
draft = open_draft("team", FIRST_TEAM, team_example)
sharing.open_link(draft)
inputs, answer = show.first_screen()
places = Places.within(answer)
with inputs:
    setup = team_inputs.edit(draft, places)
    sharing.keep_address(draft, team_example(FIRST_TEAM))
with actions:
    undo_and_redo(draft)
    sharing.sharing_control(draft, "team-bonus.json")

with places.finding, show.errors(stop=True):
    draft.check()
    game = compute("team", setup.game_key, lambda _: setup.solved_game(), "Working out the shares…")
    view = team.TeamView(game, setup.terms, setup.terms.split(game))
    show.finding(team.finding(view))
with answer:
    show.chart(team.main_chart(view), "team-chart", titled=False)
    show.notes(view.split.notes)
    show.caption(setup.source)
with actions:
    export_control(
        view.words.title,
        lambda: team_depth.report(view, setup.source, draft.notes),
        lambda: code.for_team(setup, game, draft.origin),
    )
team_tabs.draw_tabs(view)
