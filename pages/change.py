from shapdash.analyses.change.page.main import draw

draw()
