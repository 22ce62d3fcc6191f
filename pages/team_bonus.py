from shapdash.analyses.team.page.main import draw

draw()
