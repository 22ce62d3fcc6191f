from shapdash.analyses.voting.page.main import draw

draw()
