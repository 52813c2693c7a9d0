import os
import socket
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import Event, Thread
from types import SimpleNamespace

import pytest
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_info

from pages.parts import limits, share
from pages.parts.model_views import solve_independent
from pages.parts.scene import Scene, rehearsing
from pages.parts.turns import Turns
from shapley_core import InputError
from shapley_core.hosting import launch, workers
from shapley_core.studies.answers import answer, helped_by
from shapley_core.teaching.explorer.setting import Setting
from tests.driving import ROOT, messages, open_app, rerun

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
    assert {"--server.address=0.0.0.0", "--server.maxUploadSize=5"} <= set(flags)


@pytest.mark.parametrize(
    ("bound", "hosts"),
    [("::", ["192.168.1.20", "[fd00::7]"]), ("fd00::7", ["[fd00::7]"]), ("127.0.0.1", []), ("::1", [])],
)
def test_the_notice_says_who_can_reach_the_address_that_is_bound(monkeypatch, bound, hosts):
    plug_in(monkeypatch, {"lo": "127.0.0.1 ::1", "wlan0": "fe80::1%wlan0 fd00::7 192.168.1.20"})
    flags, urls, notice = launch.workshop_plan([f"--server.address={bound}"])
    assert urls == [f"http://{host}:8501/" for host in hosts] and "0.0.0.0" not in " ".join(flags)
    assert ("Anyone on that network" if hosts else "Only this machine") in notice


def test_share_offers_each_of_the_room_s_addresses(monkeypatch):
    def link_after(act):
        app.session_state["share"] = True
        return rerun(act()).code[0].value

    monkeypatch.setenv(launch.WORKSHOP_VARIABLE, "http://192.168.1.20:8501/ http://[fd00::7]:8501/")
    app = open_app("turtles", p1=0.4, present=1)
    assert link_after(lambda: app) == "http://192.168.1.20:8501/turtles?p1=0.4"
    chosen = link_after(lambda: app.radio[0].set_value("http://[fd00::7]:8501/"))
    assert chosen == "http://[fd00::7]:8501/turtles?p1=0.4"
    assert share._page_for_others("https://uni.example/turtles") == "https://uni.example/turtles"


def test_a_workshop_offers_fewer_runs(monkeypatch):
    alone = open_app().selectbox(key=".effort").options
    monkeypatch.setenv(launch.WORKSHOP_VARIABLE, "")
    assert open_app().selectbox(key=".effort").options == alone[:-1]


def test_a_job_past_the_time_cap_is_stopped_with_a_message(monkeypatch):
    impatient = replace(limits.current(), seconds=-1)
    monkeypatch.setattr(limits, "current", lambda: impatient)
    assert "that one job may take" in messages(open_app(f="ishigami", seed=12345), "error")[0]


def test_jobs_take_turns_and_are_told_so():
    turns, first, second, is_told, order = Turns(), object(), object(), Event(), []

    def second_job():
        turns.wait(second, lambda others: is_told.set())
        order.append("second")
        turns.leave(second)

    turns.wait(first, print)
    thread = Thread(target=second_job)
    thread.start()
    assert is_told.wait(30)
    order.append("first")
    turns.wait(first, lambda others: None)
    order.append("first again")
    thread.join()
    assert order == ["first", "second", "first again"]


def test_a_worker_holds_blas_to_one_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    with workers.working() as run:
        assert {pool["num_threads"] for pool in run(threadpool_info) if pool["user_api"] == "blas"} == {1}


def test_a_worker_gives_the_same_numbers_and_refusals():
    study = replace(Setting.initial("flood"), effort="light").study()
    with workers.working() as run:
        assert run(os.getpid) != os.getpid()
        assert_allclose(run(study.run).shapley, study.run().shapley, atol=1e-12)
        with helped_by(run), pytest.raises(InputError, match="too small"):
            answer(replace(study, budget=1))


def test_many_askers_get_their_own_answers_or_none():
    with workers.working() as run, ThreadPoolExecutor(12) as askers:
        found = list(askers.map(run, [partial(pow, number, 2) for number in range(200)]))
    assert any(square is not None for square in found)
    assert all(square in (None, number**2) for number, square in enumerate(found))


def test_a_worker_leaves_a_fault_to_the_server_and_declines_once_dead(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    with workers.working() as run:
        assert run(partial(divmod, 1, 0)) is None
        assert run(partial(divmod, 7, 2)) == (3, 1)
        assert run(partial(os._exit, 1)) is None
        assert [run(os.getpid) for _ in range(5)] == [None] * 5


def test_a_drag_of_rho_leaves_the_independent_outlines_as_they_are():
    setting = replace(Setting.initial("borehole"), effort="light")
    with rehearsing(Scene("exact", lambda: None)):
        before = solve_independent(setting.independent().study())
    with rehearsing(Scene("quick", lambda: None)):
        assert solve_independent(replace(setting, rho=0.3).independent().study()) is before
