"""Letting go of closed tabs, with their files.

Streamlit drops a closed tab's session only when another visitor comes.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from shapdash.ui.memory import return_memory, use_system_allocator
from shapdash.ui.session import close, held

_POLL_SECONDS = 2
_MARGIN_SECONDS = 10
"""Once its own time for a session is up, Streamlit still holds it but no longer closes it."""


@asynccontextmanager
async def releasing_closed_tabs(_: object) -> AsyncIterator[None]:
    """Watch for closed tabs for as long as the server runs."""
    use_system_allocator()
    watching = asyncio.create_task(_watch())
    yield
    watching.cancel()


async def _watch() -> None:
    """Run on the server's event loop, which alone may close a session."""
    last_seen: dict[str, float] = {}
    has_released = False
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        if has_released:  # a round later, when their scripts and jobs have ended
            await asyncio.to_thread(return_memory)
        has_released = _release_expired(last_seen)


def _release_expired(last_seen: dict[str, float]) -> bool:
    """Close the sessions whose tabs have been gone long enough. Tell whether there were any."""
    runtime, now = st.runtime.get_instance(), time.monotonic()
    patience = max(st.get_option("server.disconnectedSessionTTL") - _MARGIN_SECONDS, 1)
    for connection in list(held):
        if connection not in last_seen or runtime.is_active_session(connection):
            last_seen[connection] = now
    expired = [connection for connection, seen in last_seen.items() if now - seen > patience]
    for connection in expired:
        del last_seen[connection]
        close(connection)
    return bool(expired)
