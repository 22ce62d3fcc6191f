"""The Shapley value, taught on the game that is on another page."""

from shapdash.analyses.base import PageLink

LINK = PageLink(
    "How it works",
    "how-it-works",
    ":material/school:",
    "What makes this fair?",
    "The Shapley value in five steps and five minutes, ready to show to a room.",
)
