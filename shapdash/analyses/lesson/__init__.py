"""The Shapley value, taught on the game that is on another page."""

from shapdash.analyses.base import PageLink

LINK = PageLink(
    "How it works",
    "how-it-works",
    ":material/school:",
    "What makes this fair?",
    "The Shapley value in five steps and five minutes, ready to show to a room.",
)
IN_WORDS = r"\text{share} = \frac{\text{what you add, in every order}}{\text{number of orders}}"
