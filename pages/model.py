from shapdash.analyses.model.page.main import draw

draw()
