import os

import pytest

from tests.driving import PROJECTOR, chromium, chromium_path, serving


@pytest.fixture(scope="session")
def browser():
    if chromium_path() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed: no browser tests")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def url(browser):
    with serving() as server:
        yield server.url


@pytest.fixture
def new_page(browser):
    """Opens pages, each in a fresh browser. Afterwards, none may have failed or asked another host."""
    contexts, faults = [], []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    def open_one(**options):
        contexts.append(browser.new_context(**{"viewport": PROJECTOR, **options}))
        contexts[-1].route(
            lambda address: address.startswith("http") and "//127.0.0.1:" not in address, refuse
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
