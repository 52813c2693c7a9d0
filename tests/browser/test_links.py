"""Every link of every page is clicked."""

import pytest

from pages.addresses import TITLES, UNSAVED
from shapley_core.views.controls import split_address
from tests.driving import messages, on_screen, open_address, parts_of, settle, turn_to

# What stands in a fold or a menu is opened first.
_OPEN_ALL = "document.querySelectorAll('details').forEach((fold) => (fold.open = true))"


def check_where_it_leads(tab, url, link, promised):
    """``promised`` is the address of the page that its words name."""
    assert link.get_attribute("href").startswith(url + promised)
    address = link.get_attribute("href").removeprefix(url)
    link.click()
    settle(tab, waits_for_plotly=False)
    assert tab.url.partition("?")[0] == url + promised.partition("?")[0]
    expected = open_address(tab.url.removeprefix(url))
    assert tab.locator("h1").inner_text() == messages(expected, "title")[0]
    assert not messages(expected, "error") and "cannot be used" not in str(messages(expected, "remark"))
    if "?" in address:
        # A page may add to its address, as a fit does.
        assert split_address(tab.url.removeprefix(url))[1] == open_address(address).values
        assert set(messages(expected, "sentence")) <= set(on_screen(tab)["words"])


def promised_by(label):
    by_title = {title: path for path, title in TITLES.items()}
    by_title |= {
        "Open this case in the Explorer": "?f=",
        "Write a lesson of your own": "my-lesson",
        "Use these rows as my inputs": "own-model?start=blank",
        "Fit a law to your own rows": "own-data",
        "Glossary": "reference?part=glossary",
        "Edit it as your own model": "own-model?start=blank",
    }
    return by_title[label.strip("←→ ")]


@pytest.mark.parametrize("path", TITLES)
def test_each_link_in_each_part_leads_where_it_says(tab, url, path):
    links, tried = tab.locator("main a:not(nav a, [data-name=add] a)"), set()
    for address in [f"{path}?part={part}" for part in parts_of(path)] or [path]:
        turn_to(tab, url + address, waits_for_plotly=False)
        for at, (label, href) in enumerate(links.evaluate_all("(all) => all.map((a) => [a.text, a.href])")):
            if (label, href) not in tried:
                tried.add((label, href))
                turn_to(tab, url + address, waits_for_plotly=False)
                tab.evaluate(_OPEN_ALL)
                check_where_it_leads(tab, url, links.nth(at), promised_by(label))
    assert tried or path.startswith(("own", "my"))


@pytest.mark.parametrize("path", [path for path in TITLES if path not in (*UNSAVED, "lesson")])
def test_every_view_can_be_added_to_my_lesson(tab, url, path):
    turn_to(tab, url + path, waits_for_plotly=False)
    title = tab.locator("h1").inner_text()
    tab.get_by_role("link", name="Add to my lesson").click()
    settle(tab, waits_for_plotly=False)
    assert tab.url == f"{url}my-lesson" and not tab.get_by_role("alert").count()
    assert path == "own-model" or tab.locator("[data-name=preview] .se-fixed").inner_text() == title
    tab.get_by_role("button", name="Start afresh").click()
    settle(tab, waits_for_plotly=False)


def test_each_link_of_the_menu_leads_where_it_says(tab, url):
    turn_to(tab, f"{url}reference")
    for path, title in TITLES.items():
        link = tab.locator("nav").get_by_role("link", name=title, exact=True)
        if not link.count():
            tab.get_by_role("button", name="Lessons").click()
        check_where_it_leads(tab, url, link, path)
