from shapdash.analyses.dataset.page import draw

draw()
