import os
import socket
import tomllib
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_info

from shapley_core import InputError
from shapley_core.hosting import launch, workers
from shapley_core.hosting.host import SHARED_LIMITS, Host
from shapley_core.studies.answers import answer, helped_by
from shapley_core.teaching.explorer.setting import Setting
from tests.driving import (
    ROOT,
    charts,
    control,
    lengths,
    messages,
    open_app,
)

WORKSHOP = Host(SHARED_LIMITS)
LINUX = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.20", "eth0": "10.0.0.9"}


def plug_in(monkeypatch, addresses):
    listed = {
        name: [
            SimpleNamespace(family=socket.AF_INET6 if ":" in ip else socket.AF_INET, address=ip)
            for ip in ips.split()
        ]
        for name, ips in addresses.items()
    }
    monkeypatch.setattr(launch.psutil, "net_if_addrs", lambda: listed)
    states = {name: SimpleNamespace(isup=name != "eth0") for name in addresses}
    monkeypatch.setattr(launch.psutil, "net_if_stats", lambda: states)


def test_by_default_it_is_local_and_sends_no_statistics():
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text("utf-8"))
    assert config["server"]["address"] == "127.0.0.1" and config["browser"]["gatherUsageStats"] is False


@pytest.mark.parametrize(
    "addresses",
    [
        LINUX,
        {"VirtualBox Host-Only Network": "172.17.0.1", "Wi-Fi": "192.168.1.20"},
        {"Ethernet 2": "172.17.0.1", "WLAN": "192.168.1.20"},
        {"bridge100": "172.17.0.1", "en1": "192.168.1.20"},
    ],
    ids=["Linux", "Windows", "Windows with an unnamed adapter", "macOS"],
)
def test_the_room_s_addresses_come_from_the_interfaces_with_wi_fi_first(monkeypatch, addresses):
    plug_in(monkeypatch, addresses)
    flags, urls, notice = launch.workshop_plan(["--server.port", "9000"])
    assert urls == ["http://192.168.1.20:9000/", "http://172.17.0.1:9000/"]
    assert all(url in notice for url in urls) and "Anyone on that network" in notice
    assert "--server.address=0.0.0.0" in flags


@pytest.mark.parametrize(
    ("bound", "hosts"),
    [("::", ["192.168.1.20", "[fd00::7]"]), ("fd00::7", ["[fd00::7]"]), ("127.0.0.1", []), ("::1", [])],
)
def test_the_notice_says_who_can_reach_the_address_that_is_bound(monkeypatch, bound, hosts):
    plug_in(monkeypatch, {"lo": "127.0.0.1 ::1", "wlan0": "fe80::1%wlan0 fd00::7 192.168.1.20"})
    flags, urls, notice = launch.workshop_plan([f"--server.address={bound}"])
    assert urls == [f"http://{host}:8501/" for host in hosts] and "0.0.0.0" not in " ".join(flags)
    assert ("Anyone on that network" if hosts else "Only this machine") in notice


def test_a_workshop_offers_fewer_runs():
    alone, in_a_room = (control(open_app("", host), "effort")["options"] for host in (Host(), WORKSHOP))
    assert in_a_room == alone[:-1]


def test_a_student_has_the_numbers_of_the_lecturer_and_of_the_snippet():
    view = open_app("", WORKSHOP, f="sobol-g", view="numbers")
    namespace = {"print": id}
    exec(messages(view, "code")[0], namespace)
    assert_allclose(lengths(charts(view)["shares"]["data"][0]), namespace["result"].shapley, atol=1e-6)
    assert charts(view) == charts(open_app(f="sobol-g", view="numbers"))


def test_workers_hold_blas_to_one_thread_and_give_the_same_numbers_and_refusals(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    study = replace(Setting.initial("flood"), seed=4321).study()
    with workers.working() as executor, helped_by(executor):
        pools = executor.submit(threadpool_info).result()
        assert {pool["num_threads"] for pool in pools if pool["user_api"] == "blas"} == {1}
        assert_allclose(answer(study).shapley, study.run().shapley, atol=1e-12)
        with pytest.raises(InputError, match="not finite"):
            answer(replace(study, formula="sqrt(Zv - Zm)"))
        # Once a worker has died, the server does the work itself.
        with pytest.raises(BrokenExecutor):
            executor.submit(os._exit, 1).result()
        assert answer(replace(study, seed=4322)).shapley.sum() == pytest.approx(1)
