import os
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.driving import PROJECTOR, chromium, chromium_path, open_page, serving, settle


@pytest.fixture(scope="session")
def browser():
    if chromium_path() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed: no browser tests")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def url(browser, server_log):
    with server_log.open("w") as log, serving(stderr=log) as server:
        yield server.url


@pytest.fixture(scope="session")
def open_watched(browser):
    """Opens pages that add to ``faults`` when they fail or ask another host."""

    def note_request(request):
        host = urlsplit(request.url).hostname
        if request.url.startswith("http") and host not in ("127.0.0.1", "room.test"):
            open_one.faults.append(f"asked for {request.url}")

    def open_one(**looks):
        page = open_page(browser, **looks)
        page.on("request", note_request)
        page.on("pageerror", lambda error: open_one.faults.append(str(error)))
        return page

    open_one.faults = []
    return open_one


@pytest.fixture(autouse=True)
def no_faults(open_watched, server_log):
    server_log.touch()
    logged = server_log.stat().st_size
    open_watched.faults.clear()
    yield
    assert not open_watched.faults
    assert "Traceback" not in (log := server_log.read_bytes()[logged:].decode()), log


@pytest.fixture
def new_page(open_watched):
    with ExitStack() as pages:
        yield lambda **looks: pages.enter_context(open_watched(**looks))


@pytest.fixture(scope="session")
def lasting_page(open_watched, url):
    with open_watched() as page:
        yield page


@pytest.fixture
def tab(lasting_page):
    """A page that outlives the test. Use it with `turn_to` where a session's past does not matter."""
    yield lasting_page
    lasting_page.mouse.up()
    lasting_page.keyboard.press("Escape")
    lasting_page.set_viewport_size(PROJECTOR)
    lasting_page.unroute_all()
    settle(lasting_page)


@pytest.fixture
def page(new_page):
    return new_page()
