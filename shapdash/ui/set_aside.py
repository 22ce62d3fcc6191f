"""The user's own games that an example has replaced. The browser keeps them over a reload."""

from typing import Any

from shapdash import limits
from shapdash.saved import formats
from shapdash.saved.setup import GameSetup
from shapdash.ui.draft import Draft
from shapdash.ui.session import session
from shapdash.ui.sharing import Opener, open_saved
from shapdash.words import listing

_MOST_GAMES = 5


def title_of(setup: GameSetup) -> str:
    """Name a game for the picker, by its first members or else its file."""
    return f"Yours: {listing(setup.names, 3) or setup.data.file_name or 'no names yet'}"


def titles(draft: Draft[Any]) -> list[str]:
    """List the games that this page has set aside, the latest first."""
    prefix = _key(draft, "")
    kept = (key for key, token in session().stored.items() if token and key.startswith(prefix))
    return [key.removeprefix(prefix) for key in kept][::-1]


def keep(draft: Draft[Any]) -> None:
    """Set the page's game aside, in place of any earlier one with the same title."""
    stored = session().stored
    key = _key(draft, title_of(draft.setup))
    stored.pop(key, None)  # so that it moves to the end, as the latest
    stored[key] = draft.packed[1]
    stored.update({_key(draft, title): "" for title in titles(draft)[_MOST_GAMES:]})


def bring_back(draft: Draft[Any], title: str, opener: Opener) -> None:
    """Load a game that was set aside: from Undo's steps if it is there, as they hold its file."""
    token = session().stored[_key(draft, title)]
    if not draft.setup.is_example:
        keep(draft)
    step = draft.history.latest(lambda setup: not setup.is_example and title_of(setup) == title)
    if step:
        draft.restore(step)
    else:
        draft.attach(None)
        open_saved(draft, opener, lambda: formats.from_token(token, limits.SAVED_BYTES))


def _key(draft: Draft[Any], title: str) -> str:
    return f"{draft.name}/{title}"
