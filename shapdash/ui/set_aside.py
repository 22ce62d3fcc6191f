"""The user's own earlier games, which a game's page offers beside its examples."""

from collections.abc import Collection
from typing import Any

from shapdash.saved.kept import KeptWork
from shapdash.saved.setup import GameSetup
from shapdash.ui import kept_work
from shapdash.ui.draft import Draft
from shapdash.ui.session import session

_MOST_GAMES = 5
_YOURS = "Yours: "


def title_of(setup: GameSetup) -> str:
    """Name a game for the picker."""
    return _YOURS + setup.title


def titles(draft: Draft[Any], examples: Collection[str]) -> list[str]:
    """List this page's recent games that are no examples, the latest first."""
    own = [title for title, work in _games(draft).items() if work.title not in examples]
    return own[:_MOST_GAMES]


def _games(draft: Draft[Any]) -> dict[str, KeptWork]:
    games: dict[str, KeptWork] = {}
    state = session()
    current = state.recent.get(draft.work_id)
    for work in kept_work.recent_work(state):
        if work.page == draft.name and work != current:
            games.setdefault(_YOURS + work.title, work)
    return games


def keep(draft: Draft[Any]) -> None:
    """Leave the page's game among the recent work, whatever is loaded next."""
    kept_work.pack(session(), draft)
    draft.begin_other_work()


def bring_back(draft: Draft[Any], title: str) -> None:
    """Load a game that was set aside: from Undo's steps if it is there, as they hold its file."""
    work = _games(draft).get(title)
    keep(draft)
    step = draft.history.latest(lambda setup: not setup.is_example and title_of(setup) == title)
    if step:
        draft.restore(step)
    elif work:
        kept_work.open_work(session(), work)
