"""The documented proxy settings, run as written, and stopping a workshop."""

import http.client
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.request import urlopen

import pytest

from shapley_core.hosting.host import host_as_launched
from shapley_core.hosting.launch import ALONE_VARIABLE, WORKSHOP_VARIABLE
from tests.driving import free_port, nginx, nginx_recipes, serving


@contextmanager
def named_server():
    """It answers every request with its own port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Port", self.server.server_port)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_students_behind_one_address_are_spread_over_processes_and_each_stays_with_one(tmp_path):
    def ask(cookie=""):
        connection = http.client.HTTPConnection("127.0.0.1", outer)
        connection.request("GET", "/shapley/", headers={"Cookie": cookie})
        answer = connection.getresponse()
        return answer.headers["Port"], answer.headers["Set-Cookie"].split(";")[0]

    location, spreading, changes = nginx_recipes()
    location = re.sub(r"proxy_pass .*", changes, location)
    outer = free_port()
    with named_server() as first, named_server() as second:
        spreading = re.sub("850([12])", lambda port: str(first if port[1] == "1" else second), spreading)
        with nginx(tmp_path, outer, f"{spreading} server {{ listen 127.0.0.1:{outer}; {location} }}"):
            students = [ask() for _ in range(40)]
            assert {port for port, _ in students} == {str(first), str(second)}
            assert [ask(cookie) for _, cookie in students] == students


@pytest.mark.skipif(os.name != "posix", reason="Ctrl-C is sent here as a POSIX signal")
def test_ctrl_c_during_a_workshop_s_warm_up_is_quiet():
    with serving("--workshop", stderr=subprocess.PIPE, start_new_session=True, text=True) as server:
        # The port opens a moment before the server, and so the warm-up, starts.
        urlopen(f"{server.url}_stcore/health").close()
        os.killpg(server.pid, signal.SIGINT)
        _, errors = server.communicate(timeout=120)
    assert "Traceback" not in errors and "Warning" not in errors


@pytest.mark.parametrize(
    ("variables", "address", "runs"),
    [
        ([], "127.0.0.1", 2**21),
        ([ALONE_VARIABLE], "127.0.0.1", 2**24),
        ([ALONE_VARIABLE], "localhost", 2**24),
        ([ALONE_VARIABLE], "0.0.0.0", 2**21),
        ([ALONE_VARIABLE], "", 2**21),
        ([ALONE_VARIABLE], "192.168.1.20", 2**21),
        ([ALONE_VARIABLE, WORKSHOP_VARIABLE], "127.0.0.1", 2**21),
    ],
)
def test_limits_are_lifted_only_for_the_launcher_on_loopback(monkeypatch, variables, address, runs):
    for name in variables:
        monkeypatch.setenv(name, "1")
    assert host_as_launched(address).limits.runs == runs
