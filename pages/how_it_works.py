from shapdash.analyses.lesson.page import draw

draw()
