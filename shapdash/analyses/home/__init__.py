"""The front door: a card for each question, and one place to drop any file."""

from shapdash.analyses.base import PageLink

LINK = PageLink("Home", "home", ":material/home:")
