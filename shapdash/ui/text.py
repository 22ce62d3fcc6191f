"""Keeping users' text as typed wherever Streamlit reads Markdown."""

import re

from shapdash.display import displayed

_MARKUP = re.compile(r"[\\`*_{}\[\]<>#+|~$&!=:@-]|(?<=\d)[.)](?=\s|$)|(?<=www)\.", re.IGNORECASE)
# Arrows, dashes, links and :emoji: are made after escapes are undone, so they need a break.
_MADE_LATER = re.compile(r"(?<=[-<>~])(?=\\[-=>])|(?<=[:@])(?=\S)|(?<=www)(?=\\\.)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def literal(text: object) -> str:
    """Escape text, on one line, so that Streamlit's Markdown shows it as it is."""
    escaped = _MARKUP.sub(lambda found: "\\" + found[0], " ".join(displayed(text).split()))
    return _MADE_LATER.sub(_WORD_JOINER, escaped)
