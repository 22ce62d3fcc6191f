from shapdash.analyses.model.page import draw

draw()
