from shapdash.analyses.gap.page.main import draw

draw()
