from shapdash.analyses.dataset.page.main import draw

draw()
