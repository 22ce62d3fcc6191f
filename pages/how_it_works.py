from shapdash.ui import lesson_steps, show

with show.heading("How it works"):
    lesson, remark = lesson_steps.choose_lesson()
show.caption(remark)
show.tabs(
    "lesson-tab",
    {
        "1 · Every order": lambda: lesson_steps.orders(lesson),
        "2 · The formula": lambda: lesson_steps.formula(lesson),
        "3 · Why it is fair": lambda: lesson_steps.fairness(lesson),
        "4 · Predictors and R²": lesson_steps.regression,
        "5 · Predictions (SHAP)": lesson_steps.kernel_shap,
    },
)
