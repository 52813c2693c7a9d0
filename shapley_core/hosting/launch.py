"""Start the app, for this machine alone or for a room."""

import ipaddress
import os
import re
import socket
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import psutil

#: Set for the app when it serves a room. It holds any addresses to give out, with spaces between.
WORKSHOP_VARIABLE = "SHAPLEY_EXPLORER_WORKSHOP"
#: Set for the app when it serves only whoever started it.
ALONE_VARIABLE = "SHAPLEY_EXPLORER_ALONE"
#: The path of the lesson that is being taught.
LESSON_VARIABLE = "SHAPLEY_EXPLORER_LESSON"
# `python -m streamlit`, but quiet about a Ctrl-C that comes while it is still loading.
_STREAMLIT = """
try:
    from streamlit.web.cli import main
except KeyboardInterrupt:
    raise SystemExit(130)
main(prog_name="streamlit")
"""
_EVERY_INTERFACE = "0.0.0.0"
# Adapters of containers, virtual machines and VPNs, as Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"^(br-|bridge|veth|virbr|vmnet|vmenet|vnic|u?tun|tap|wg|zt|ppp|ipsec|awdl|llw)"
    r"|docker|vbox|virtual|vmware|vpn|tailscale|zerotier|wireguard|bluetooth",
    re.I,
)
_WIRELESS = re.compile(r"^(wl|wi-?fi|en0$)", re.I)


def app_path() -> Path:
    """Inside the package when installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def run_pages(*arguments: str | Path) -> int:
    """Run pages/commands.py in a process of its own, and return its exit status."""
    paths = [str(app_path().parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    return subprocess.call([sys.executable, "-P", "-m", "pages.commands", *arguments], env=environment)


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _ip(host)
    return address.is_loopback if address else host == "localhost" or host.endswith(".localhost")


def network_addresses(*, with_ipv6: bool = False) -> list[str]:
    """This machine's addresses, read from its interfaces, with the likeliest for a room first."""
    states, families = psutil.net_if_stats(), (socket.AF_INET, *([socket.AF_INET6] if with_ipv6 else []))
    found = {
        ipaddress.ip_address(entry.address): name
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family in families and name in states and states[name].isup
    }
    # A link-local IPv6 address needs the name of the visitor's own interface, so no link can hold it.
    usable = [ip for ip in found if not ip.is_loopback and not (ip.version == 6 and ip.is_link_local)]
    usable.sort(
        key=lambda ip: (
            bool(_VIRTUAL.search(found[ip])),
            ip.is_link_local,
            ip.version,
            not _WIRELESS.search(found[ip]),
            not ip.is_private,
        )
    )
    return [str(ip) for ip in usable]


def _hosts_behind(bound: str) -> list[str]:
    """The hosts, as a link writes them, at which others can reach a server that listens on ``bound``."""
    if (address := _ip(bound)) and address.is_unspecified:
        hosts = network_addresses(with_ipv6=address.version == 6)
    else:
        hosts = [] if is_loopback(bound) else [bound]
    return [f"[{host}]" if ":" in host else host for host in hosts]


def _option(flags: list[str], name: str, variable: str) -> str | None:
    """A Streamlit option as the user gave it: the last flag, or else the environment variable."""
    words = [word for flag in flags for word in flag.split("=", 1)]
    given = [value for word, value in pairwise(words) if word == f"--{name}"]
    return given[-1] if given else os.environ.get(variable)


def _url(host: str, flags: list[str]) -> str:
    base = (_option(flags, "server.baseUrlPath", "STREAMLIT_SERVER_BASE_URL_PATH") or "").strip("/")
    return f"http://{host}:{_port(flags)}/{base + '/' if base else ''}"


def _port(flags: list[str]) -> str:
    return _option(flags, "server.port", "STREAMLIT_SERVER_PORT") or "8501"


def workshop_plan(flags: list[str]) -> tuple[list[str], list[str], str]:
    """The flags that serve a room, the addresses for students, and what to tell the lecturer."""
    bound = _option(flags, "server.address", "STREAMLIT_SERVER_ADDRESS") or _EVERY_INTERFACE
    hosts = _hosts_behind(bound)
    urls = [_url(host, flags) for host in hosts]
    options = {
        "server.address": bound,
        "server.port": _port(flags),
        # Without an address of its own to show, Streamlit would look up the machine's public one.
        "browser.serverAddress": hosts[0] if hosts else "127.0.0.1",
    }
    notice = "Workshop mode. Only this machine can open the app: it is listening on no network."
    if urls:
        others = "".join(f"\n  or, if that fails, {url}" for url in urls[1:])
        notice = (
            f"Students open {urls[0]}{others}\nAnyone on that network can reach the app. It has no password."
        )
    return [f"--{name}={value}" for name, value in options.items()] + flags, urls, notice


def launch(streamlit_flags: list[str], *, workshop: bool, lesson: Path | None = None) -> int:
    """Run the app until it is stopped, and return its exit status."""
    environment, urls = dict(os.environ), list[str]()
    if workshop:
        streamlit_flags, urls, notice = workshop_plan(streamlit_flags)
        environment[WORKSHOP_VARIABLE] = " ".join(urls)
        environment.setdefault("MALLOC_ARENA_MAX", "2")  # Or glibc keeps a heap for each student's thread.
        print(notice, flush=True)
    else:
        environment[ALONE_VARIABLE] = "1"
    if lesson:
        environment[LESSON_VARIABLE] = str(lesson.resolve())
        # Left to itself, Streamlit would move on to another port if this one were taken.
        streamlit_flags = [f"--server.port={_port(streamlit_flags)}", *streamlit_flags]
        url = urls[0] if urls else _url("127.0.0.1", streamlit_flags)
        room = "" if workshop else "\nTo let phones in, add --workshop."
        print(f"The lesson is at {url}lesson{room}", flush=True)
    command = [sys.executable, "-P", "-c", _STREAMLIT, "run", str(app_path()), *streamlit_flags]
    if os.name == "posix":  # Become the server, so that a signal meant for it reaches it.
        os.execve(sys.executable, command, environment)
    try:
        return subprocess.call(command, env=environment)
    except KeyboardInterrupt:
        return 0
