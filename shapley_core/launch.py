"""Start the app, for this machine alone or for a room."""

import ipaddress
import os
import socket
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import psutil

#: Set for the app when it serves a room. It holds the address to give out, which may be empty.
WORKSHOP_VARIABLE = "SHAPLEY_EXPLORER_WORKSHOP"
WORKSHOP_UPLOAD_MB = 5
_EVERY_INTERFACE = "0.0.0.0"
_VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")


def app_path() -> Path:
    """Inside the package when installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def is_local_only(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, read from its interfaces, with the likeliest for a room first."""
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(_VIRTUAL_INTERFACES), ipaddress.ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    ]
    found.sort(key=lambda item: (item[0], item[1].is_link_local, not item[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback]


def _option(flags: list[str], name: str, variable: str) -> str | None:
    """A Streamlit option as the user gave it: the last flag, or else the environment variable."""
    words = [word for flag in flags for word in flag.split("=", 1)]
    given = [value for word, value in pairwise(words) if word == f"--{name}"]
    return given[-1] if given else os.environ.get(variable)


def workshop_plan(flags: list[str]) -> tuple[list[str], str, str]:
    """The flags that serve a room, the address for students, and what to tell the lecturer."""
    bound = _option(flags, "server.address", "STREAMLIT_SERVER_ADDRESS") or _EVERY_INTERFACE
    port = _option(flags, "server.port", "STREAMLIT_SERVER_PORT") or "8501"
    base = (_option(flags, "server.baseUrlPath", "STREAMLIT_SERVER_BASE_URL_PATH") or "").strip("/")
    hosts = network_addresses() if bound == _EVERY_INTERFACE else [] if is_local_only(bound) else [bound]
    urls = [f"http://{host}:{port}/{base}{'/' * bool(base)}" for host in hosts]
    options = {
        "server.address": bound,
        "server.port": port,
        "server.maxUploadSize": WORKSHOP_UPLOAD_MB,
        # Without an address of its own to show, Streamlit would look up the machine's public one.
        "browser.serverAddress": hosts[0] if hosts else "127.0.0.1",
    }
    notice = "Workshop mode. Only this machine can open the app: it is listening on no network."
    if urls:
        others = f"\nIf that fails, this machine is also {', '.join(urls[1:])}" * bool(urls[1:])
        notice = (
            f"Students open {urls[0]}{others}\nAnyone on that network can reach the app. It has no password."
        )
    return [f"--{name}={value}" for name, value in options.items()] + flags, urls[0] if urls else "", notice


def launch(streamlit_flags: list[str], *, workshop: bool) -> int:
    """Run the app until it is stopped, and return its exit status."""
    environment = dict(os.environ)
    if workshop:
        streamlit_flags, environment[WORKSHOP_VARIABLE], notice = workshop_plan(streamlit_flags)
        environment.setdefault("MALLOC_ARENA_MAX", "2")  # Or glibc keeps a heap for each student's thread.
        print(notice, flush=True)
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app_path()), *streamlit_flags]
    if os.name == "posix":  # Become the server, so that a signal meant for it reaches it.
        os.execve(sys.executable, command, environment)
    try:
        return subprocess.call(command, env=environment)
    except KeyboardInterrupt:
        return 0
