"""A model that is trained on a table, and its predictions explained."""

from shapdash.analyses import Analysis, PageLink

ANALYSIS = Analysis(
    "model",
    PageLink(
        "Model",
        "model",
        ":material/network_node:",
        "Why this prediction?",
        "Train a model on your table, and see what pushes each of its predictions up or down.",
    ),
)
