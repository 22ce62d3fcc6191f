from shapdash.analyses.team.page import draw

draw()
