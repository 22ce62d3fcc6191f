"""Which names the server answers to, and keeping it from asking others for its own address.

A web page can point its own name at this machine, and then use the server as if it were its own.
Its requests differ only in their Host header. Streamlit's `server.allowedHosts` checks that header
only for WebSockets, and only once it is set.
"""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config, net_util, url_util
from streamlit.web.server.server_util import get_display_address, get_url
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

_REFUSAL = (
    "shapdash does not answer to this name. To serve it under a name, start it with "
    "--browser.serverAddress NAME."
)


class _Guard:
    """Stands before every request. It is made once, as the server starts."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # Streamlit compares a foreign origin with these, and asks an outside service for the first.
        net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
        print(_welcome(), flush=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or is_own_host(Headers(scope=scope).get("host", "")):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(_REFUSAL, status_code=403)(scope, receive, send)


GUARD = Middleware(_Guard)


def is_own_host(header: str) -> bool:
    """Tell whether a Host header names this server. Any port will do, as behind a tunnel."""
    if config.get_option("server.allowedHosts"):
        return is_host_allowed(header)
    name = _host_name(header)
    if _is_loopback(name):
        return True
    own = [config.get_option("browser.serverAddress")]
    if _serves_network():
        with suppress(ValueError):
            ip_address(name)
            return True  # only a name can be pointed here by someone else
        machine = socket.gethostname()
        short = machine.partition(".")[0]
        own += [config.get_option("server.address") or machine, machine, short, f"{short}.local"]
    return bool(name) and name in [(url_util.get_hostname(each) or "").rstrip(".") for each in own]


def _host_name(header: str) -> str:
    """Give the name without its port, or nothing if the header holds more than those two."""
    try:
        parts = urlsplit(f"//{header}")
    except ValueError:
        return ""
    is_plain = parts.netloc == header and parts.username is None
    return (parts.hostname or "").rstrip(".") if is_plain else ""


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


def _serves_network() -> bool:
    return not _is_loopback(config.get_option("server.address") or "")


def _welcome() -> str:
    """Say where the dashboard is.

    Streamlit's own message is off in config.toml. It makes the outside call too, before app.py is
    even imported.
    """
    address = config.get_option("server.address") or "0.0.0.0"
    shown = get_display_address(address)
    if config.is_manually_set("browser.serverAddress"):
        shown = config.get_option("browser.serverAddress")
    elif shown != address:
        return (
            f"shapdash is at {get_url(shown)}\n"
            f"Others can use {get_url(socket.gethostname())}, or this machine's IP address."
        )
    return f"shapdash is at {get_url(shown)}"
