"""The names that the server answers to, and that it asks nobody for its address."""

import http.client
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from streamlit.testing.v1.util import patch_config_options
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from shapdash.ui.guard import is_own_host
from tests.browser.driver import ROOT, free_port

# The look-ups only report that they were called, and any address to listen on becomes localhost.
STAND_INS = """
import runpy, socket, sys
from streamlit import net_util
net_util.get_external_ip = net_util.get_internal_ip = lambda: print("LOOKED UP", flush=True)
bind = socket.socket.bind
socket.socket.bind = lambda self, address: bind(self, ("127.0.0.1", address[1]))
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
PROXY = {"browser.serverAddress": "Shapdash.example.org"}
NETWORK = {"server.address": "0.0.0.0"}
LISTED = {"server.allowedHosts": ["*.example.org"]}


@pytest.mark.parametrize(
    ("options", "own", "foreign"),
    [
        (
            {},
            ["localhost", "LOCALHOST.:9000", "127.0.0.1:8501", "[::1]:8501", "app.localhost"],
            [
                "",
                "other.example",
                "localhost.other.example",
                "192.0.2.7",
                "desk",
                "[",
                "a@localhost",
            ],
        ),
        (PROXY, ["shapdash.example.org", "localhost:8501"], ["example.org", "localhost/x"]),
        (NETWORK, ["192.0.2.7:8501", "[2001:db8::7]", "desk:8501", "desk.local"], ["desk.example"]),
        ({"server.address": "stats.example"}, ["stats.example:8501"], ["other.example", ""]),
        (LISTED, ["a.example.org"], ["other.example"]),
    ],
)
def test_which_hosts_are_its_own(monkeypatch, options, own, foreign):
    monkeypatch.setattr(socket, "gethostname", lambda: "Desk")
    with patch_config_options({"server.address": "localhost", **options}):
        assert [host for host in own + foreign if is_own_host(host)] == own


@contextmanager
def started(folder, *command):
    """Yield the port of a new server. Its output must tell of no look-up."""
    port = free_port()
    flags = ["--server.port", str(port), "--server.headless", "true"]
    process = subprocess.Popen(
        [sys.executable, "-c", STAND_INS, *command, *flags],
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        first = next(line for line in process.stdout if line.strip())
        assert first.startswith("shapdash is at http://")
        yield port
    finally:
        process.kill()
        rest = process.stdout.read()
        process.communicate()
    assert "LOOKED UP" not in rest


def status(port, host, path="/"):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", path, headers={"Host": host})
    with connection.getresponse() as response:
        connection.close()
        return response.status


def opens_socket(port, host, origin):
    with socket.create_connection(("127.0.0.1", port)) as line:
        try:
            with connect(f"ws://{host}/_stcore/stream", sock=line, origin=origin, proxy=None):
                return True
        except InvalidStatus:
            return False


def test_behind_a_proxy_only_its_name_is_served():
    name, foreign = "shapdash.example.org", "other.example"
    with started(ROOT, "shapdash", "--browser.serverAddress", name) as port:
        assert status(port, name) == status(port, f"localhost:{port}") == 200
        assert status(port, foreign) == status(port, foreign, "/_stcore/health") == 403
        assert opens_socket(port, name, f"https://{name}")
        assert opens_socket(port, f"localhost:{port}", f"https://{name}")  # the proxy's own Host
        assert not opens_socket(port, foreign, f"http://{foreign}")
        assert not opens_socket(port, name, f"http://{foreign}")


def test_on_a_network_streamlit_run_serves_addresses_and_looks_up_none(tmp_path):
    command = ["streamlit", "run", str(ROOT / "app.py"), "--server.address", "0.0.0.0"]
    with started(tmp_path, *command) as port:
        address = f"192.0.2.7:{port}"
        assert status(port, address) == 200 and status(port, "other.example") == 403
        assert opens_socket(port, address, f"http://{address}")
        assert not opens_socket(port, address, "http://other.example")
