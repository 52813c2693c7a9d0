import os
from urllib.parse import urlsplit

import pytest

from tests.driving import chromium, chromium_path, open_page, serving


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


@pytest.fixture
def new_page(browser, server_log):
    """Opens pages. Afterwards, none may have failed, made the server fail or asked another host."""
    pages, faults = [], []
    server_log.touch()
    logged = server_log.stat().st_size

    def note_request(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname not in (
            "127.0.0.1",
            "room.test",
        ):
            faults.append(f"asked for {request.url}")

    def open_one(**looks):
        pages.append(page := open_page(browser, **looks))
        page.on("request", note_request)
        page.on("pageerror", lambda error: faults.append(str(error)))
        return page

    yield open_one
    for page in pages:
        page.close()
    assert not faults
    assert "Traceback" not in (log := server_log.read_bytes()[logged:].decode()), log


@pytest.fixture
def page(new_page):
    return new_page()
