"""Question text: the stem that a battery shares, and the item that tells its columns apart."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping

from shapdash.words import quoted

_STEM_AND_ITEM = tuple(
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"(.+?) ?\[(.+)\]",
        r"(.+\?):? [-–] (.+)",
        r"(.+) [-–] (.+)",
        r"(.+?[:?]):? (.+)",
    )
)
_NUMBERED_NAME = re.compile(r"([^\W\d_]+\d+)(?:[_.r]\d+|_?[a-z])", re.IGNORECASE)
_LONG_ITEM = 50


def split_question(question: str) -> tuple[str, str]:
    """ "Rate these - Staff" is the stem "Rate these" and the item "Staff"."""
    match = next(filter(None, (p.fullmatch(question[:1000]) for p in _STEM_AND_ITEM)), None)
    return (match[1], match[2]) if match else ("", question)


def battery_of(name: Hashable, label: str) -> str:
    """What the columns of one battery have in common: a stem, or the Q1 of Q1_1 and Q1_2."""
    numbered = _NUMBERED_NAME.fullmatch(str(name))
    return split_question(label or str(name))[0] or (numbered[1] if numbered else "")


def question_text(name: Hashable, label: str) -> str:
    """On one line, without the line break tags that survey tools leave in."""
    return " ".join(re.sub(r"<br ?/?>", " ", label or str(name)).split()) or str(name)


def short_titles(labels: Mapping[Hashable, str]) -> dict[Hashable, str]:
    """A different title for each column, less any stem that it shares with others."""
    texts = {name: question_text(name, label) for name, label in labels.items()}
    parts = {name: split_question(text) for name, text in texts.items()}
    stems = Counter(stem for stem, _ in parts.values())
    titles = {
        name: _without_examples(item) if stem and stems[stem] > 1 else texts[name]
        for name, (stem, item) in parts.items()
    }
    for title, uses in Counter(titles.values()).items():
        alike = [name for name in titles if titles[name] == title] if uses > 1 else []
        for name in alike:
            others = [parts[other][0] for other in alike if other != name]
            word = _telling_word(parts[name][0], others)
            titles[name] = f"{title} ({word or name})" if word or labels[name] else texts[name]
    uses_of = Counter(titles.values())
    return {name: title if uses_of[title] == 1 else str(name) for name, title in titles.items()}


def _without_examples(item: str) -> str:
    return re.sub(r" \([^()]*,[^()]*\)$", "", item) if len(item) > _LONG_ITEM else item


def _telling_word(stem: str, others: list[str]) -> str:
    """The first word of a stem that no other has, a long one if possible."""
    own, *theirs = (re.findall(r"[\w'’]+", text) for text in (stem, *others))
    unique = [word for word in own if not any(word in other for other in theirs)]
    return max(unique, key=lambda word: len(word) > 3, default="")


def in_sentence(title: str, longest: int) -> str:
    """Quote a question or a long name. If too long it loses its middle, which tells least."""
    if len(title) > longest:
        start, end = title[: longest // 2 - 1], title[2 - longest // 2 :]
        title = f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"
    return quoted(title, longest) if title.endswith("?") or len(title) > 40 else title
