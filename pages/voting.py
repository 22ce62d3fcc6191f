from shapdash.analyses.voting.page import draw

draw()
