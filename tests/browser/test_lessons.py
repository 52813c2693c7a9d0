"""A teacher writes a lesson with no shell, presents it to two phones, and takes it away."""

import re
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from pages import site
from shapley_core import InputError, cli
from shapley_core.views.slides import Allowance
from tests.audit import FAULTS
from tests.driving import PHONE, choose, grab_slider, on_screen, serving, settle, shapley_bars, visit
from tests.lessons.files import SUM, share_of_a

ASKED = 'ask = { text = "Who leads?", choices = ["First", "Second"], answer = "First", why = "It has k." }'


@pytest.fixture(scope="module")
def hosted(browser):
    """As a hosting service starts it."""
    with serving(command=[sys.executable, "-m", "streamlit", "run", "app.py"]) as server:
        yield server.url


def click(page, role, name):
    page.get_by_role(role, name=name, exact=True).click()
    settle(page)


def write(page, **boxes):
    for label, text in boxes.items():
        page.get_by_role("textbox", name=label.replace("_", " ")).first.fill(text)


def download(page, label, folder):
    with page.expect_download(timeout=120_000) as coming:
        page.get_by_role("button", name=label).click()
    coming.value.save_as(file := folder / coming.value.suggested_filename)
    return file


def test_from_a_study_file_to_five_steps_two_phones_and_a_saved_deck(new_page, hosted, tmp_path):
    teacher = new_page()
    (study := tmp_path / "sum.toml").write_text(SUM)
    visit(teacher, f"{hosted}own-model")
    click(teacher, "button", "Open")
    teacher.get_by_label("A study file").set_input_files(study)
    expect(teacher.get_by_label("k, typed")).to_have_value("2")
    for k in (2, 0.5, 1, 3):
        teacher.get_by_label("k, typed").fill(str(k))
        click(teacher, "link", "Add to my lesson")
        write(teacher, Title_of_the_step=f"At {k}", Text="Now a takes {shapley.a}.")
        if k == 2:
            write(teacher, Question="Who leads?", Choices="First\nSecond", Why="It has {k} times the weight.")
            choose(teacher, "Right answer", "First")
        teacher.go_back()  # The last box still has the focus.
        settle(teacher)
    visit(teacher, f"{hosted}turtles")
    click(teacher, "link", "Add to my lesson")
    write(teacher, Title_of_the_step="Turtles")
    teacher.reload()
    settle(teacher)
    click(teacher, "button", "Move up")
    listed = ["1. At 2", "2. At 0.5", "3. At 1", "4. Turtles", "5. At 3"]
    expect(teacher.locator('[data-name$="-step"]')).to_have_text(listed)
    assert teacher.url == f"{hosted}my-lesson" and not teacher.evaluate(FAULTS, False)
    file, deck = download(teacher, "Save the file", tmp_path), download(teacher, "Save the deck", tmp_path)

    click(teacher, "link", "Present")
    assert not teacher.evaluate(FAULTS, True)
    click(teacher, "button", "Share")
    link = teacher.locator("code").inner_text()
    teacher.keyboard.press("Escape")
    for host, choice, verdict in (("127.0.0.1", "First", "Right."), ("room.test", "Second", "Not quite.")):
        visit(phone := new_page(viewport=PHONE), link.replace("127.0.0.1", host))
        click(phone, "button", choice)
        expect(phone.locator(".se-verdict")).to_contain_text(verdict)
        assert not phone.evaluate(FAULTS, False)
    teacher.bring_to_front()
    expect(teacher.locator(".se-poll")).to_contain_text("2 answered")

    def give(page):
        page.keyboard.press("PageDown")
        expect(page.locator(".se-verdict")).to_contain_text("It has 2 times the weight.")
        for title, k in (("At 0.5", 0.5), ("At 1", 1), ("Turtles", None), ("At 3", 3)):
            page.keyboard.press("PageDown")
            expect(page.locator("h1")).to_have_text(title)
            if k:
                expect(page.locator("[data-name=said]")).to_contain_text(f"takes {share_of_a(k, 0.5):.2f}")
            else:
                page.keyboard.press("PageDown")  # It reveals that page's own prediction.
        grab_slider(page, "set-k")(1)
        page.mouse.up()
        expect(page.locator("[data-name=said]")).to_contain_text(f"takes {share_of_a(4, 0.5):.2f}")

    give(teacher)
    visit(teacher, deck.as_uri())
    give(teacher)
    visit(teacher, f"{hosted}lesson")
    teacher.get_by_label("A lesson file").set_input_files(file)
    expect(teacher.locator("[data-name=contents] a")).to_have_text(listed)


def test_teach_serves_the_file_and_a_formula_in_it_fetches_nothing(page, tmp_path):
    sly = r"$\includegraphics{http://x.test/a.png} \href{http://x.test}{a} \htmlData{handle=rho}{b} x^2$"
    (file := tmp_path / "sum.toml").write_text(
        f"{SUM}[[step]]\ntitle = '<i>One</i>'\ntext = '{sly}'\n{ASKED}"
    )
    with serving(command=[sys.executable, "-m", "shapley_core", "teach", str(file)]) as server:
        visit(page, f"{server.url}lesson")
        click(page, "button", "Present")
        page.keyboard.press("PageDown")
        expect(page.locator("h1")).to_have_text("<i>One</i>")
        expect(page.locator("[data-name=said] .katex")).to_be_visible()
        assert page.locator("[data-name=said] :is(img, a, [data-handle])").count() == 0
        expect(page.locator(".se-poll")).to_contain_text("0 answered")


@contextmanager
def plain_host(folder):
    """It compresses nothing. Yields its address, and the sizes of the files that were asked for."""
    sent = []

    class Handler(SimpleHTTPRequestHandler):
        def send_header(self, name, value):
            sent.extend([int(value)] if name == "Content-Length" else [])
            super().send_header(name, value)

        def log_message(self, *words):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", sent
        server.shutdown()


def test_a_lesson_s_site_works_under_a_sub_path(page, tmp_path):
    steps = f'[[step]]\ntitle = "One"\ntext = "{{shapley.a}}"\n{ASKED}\n[[step]]\naddress = "/start"'
    (file := tmp_path / "sum.toml").write_text(SUM + steps)
    assert cli.main(["export", str(file), "--site", str(tmp_path / "course" / "week 1")]) == 0
    with plain_host(tmp_path) as (url, sent):
        visit(page, f"{url}course/week%201/")
        click(page, "link", "1. One")
        assert sum(sent) < 2e6
        grab_slider(page, "rho")(1)
        page.mouse.up()
        assert shapley_bars(page) == pytest.approx([0.5, 0.5], abs=1e-5)
        page.reload()
        expect(page.locator("[data-name=said]")).to_contain_text("0.50")
        click(page, "button", "Present")
        page.keyboard.press("PageDown")
        expect(page.locator(".se-verdict")).to_contain_text("It has k.")
        page.keyboard.press("PageDown")
        expect(page.locator("h1")).to_contain_text("commute")
        page.keyboard.press("Escape")
        click(page, "link", "Contents (2 / 2)")
        expect(page.locator("h1")).to_have_text("A sum")


def test_the_app_s_site_has_working_menus_and_keeps_rho_from_view_to_view(page, tmp_path):
    """A small part of the whole plan."""

    def is_kept(path, values):
        of_the_explorer = {("f", "ishigami"), ("copula", "independent"), ("view", "numbers")}
        return path == "start" or (not path and set(values.items()) <= of_the_explorer)

    whole = site.of_the_app()
    every = [one for batch in whole.batches for one in batch if is_kept(*one.address)]
    few = [
        site.Planned(one.address, Allowance(10_000 if one.address[0] else 60_000, 60), ("b",))
        for one in every
    ]
    site.write(site.Plan([few], whole.start), tmp_path, None)
    with plain_host(tmp_path) as (url, sent):
        visit(page, url)
        assert sum(sent) < 2e6
        for part in page.get_by_role("radiogroup", name="Part").get_by_role("radio").all():
            part.click()
            expect(part).to_be_checked()
        click(page, "link", "Explorer")
        grab_slider(page, "rho")(0.5)
        page.mouse.up()
        click(page, "button", "More")
        click(page, "button", "Numbers")
        assert dict(on_screen(page)["sliders"]) == {"rho": "0"}
        assert shapley_bars(page) == pytest.approx([0.8, 0.2, 0], abs=1e-5)
        expect(page.locator("[data-name=saved]")).to_contain_text("You can move “Correlation ρ”.")
        page.get_by_role("combobox", name="Test function").select_option("ishigami")
        choose(page, "Copula", "Independent")
        assert shapley_bars(page) == pytest.approx([0.4357, 0.4424, 0.1218], abs=1e-3)
        page.go_back()
        expect(page.get_by_role("combobox", name="Copula")).to_have_value("gaussian")


def test_a_site_never_replaces_another_s_first_page(tmp_path):
    (tmp_path / "index.html").write_text("Mine")
    with pytest.raises(InputError, match="would be lost"):
        site.write(site.Plan([[]], ("start", {})), tmp_path, None)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Mine"]


def test_only_the_launcher_lifts_the_shared_limits(page, hosted, url):
    for server, efforts in ((hosted, 3), (url, 4)):
        visit(page, f"{server}?seed=1")
        assert page.get_by_role("combobox", name="Model runs").locator("option").count() == efforts


def test_a_sheet_typesets_its_formulas_and_gives_its_study(page, tmp_path):
    homework = "[homework]\nvary = { k = [1, 2] }\nask = [{ text = 'Find $\\phi_a$.', answer = 'shapley.a' }]"
    (file := tmp_path / "sum.toml").write_text(SUM + homework)
    assert cli.main(["homework", str(file), "--students", "1", "--to", str(tmp_path)]) == 0
    page.goto((tmp_path / "student-001.html").as_uri())
    expect(page.locator("li math")).to_be_visible()
    with page.expect_download() as coming:
        page.get_by_role("link", name="Save your study file").click()
    assert re.search(r"k = 1\.\d", coming.value.path().read_text())
