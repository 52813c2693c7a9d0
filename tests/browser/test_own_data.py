import html
from itertools import product

import pytest
from scipy import stats

import shapley_core as sc
from tests.driving import (
    PHONE,
    ROOT,
    choose,
    settle,
    shapley_bars,
    traces,
    turn_to,
    visit,
)

NAMES = ["<b>x</b>", "$x$", "![a](b)", "=1+1", "10"]
SLOPES = [1, 2, 3, 4, 5]


def grid_table():
    """A full grid of a sum, so each share is its squared slope over their total. Saved as in Germany."""
    rows = [["mass", *NAMES, "id"]]
    for number, point in enumerate(product([0, 1], repeat=5)):
        mass = sum(slope * x for slope, x in zip(SLOPES, point, strict=True)) + 0.5
        rows.append([str(mass).replace(".", ","), ["née", "oui"][point[0]], *point[1:], number])
    return "\r\n".join(["Weighings", *(";".join(map(str, row)) for row in rows)]).encode("cp1252")


def upload(page, content, shows, name="mine.csv"):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )
    page.locator("p", has_text=shows).first.wait_for()
    settle(page)


def shares(page):
    page.wait_for_function("document.querySelector('[data-chart=shares]')?.data", timeout=120_000)
    trace = next(trace for trace in traces(page, "shares") if trace["name"] == "Shapley")
    return dict(zip(map(html.unescape, trace["customdata"]), trace["x"], strict=True))


def test_an_upload_from_file_to_download(page, new_page, url):
    visit(page, url + "own-data")
    upload(page, b"a;b\n1,234;5\n7;6\n", shows="may have a decimal mark")
    upload(page, grid_table(), shows="id (an id)")
    choose(page, "Output", "10")
    assert "mass" in shares(page)
    choose(page, "Output", "mass")
    assert shares(page) == pytest.approx(
        {name: slope**2 / 55 for name, slope in zip(NAMES, SLOPES, strict=True)}, abs=1e-5
    )
    assert set(NAMES) <= set(page.locator('[data-chart="shares"] .ytick').all_text_contents())
    assert not page.locator('img[src="b"]').count()
    sentence = page.locator(".se-sentence").first.bounding_box()
    assert sentence["y"] + sentence["height"] < 720

    page.get_by_role("radio", name="Numbers").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert any("=1+1" in line for line in lines)
    assert not any(line.lstrip('"').startswith("=") for line in lines)

    other = new_page()
    visit(other, page.url)
    assert other.get_by_text("This link was made with an upload").is_visible()
    assert "species" in shares(other)


def test_the_table_shown_is_the_one_named_and_can_be_removed(page, url):
    def named():
        settle(page)
        return page.get_by_role("combobox", name="Table").locator(":checked").inner_text()

    visit(page, url + "own-data")
    upload(page, b"a,b,y\n0,0,0\n0,1,2\n1,0,1\n1,1,3", "first.csv: 4 rows", "first.csv")
    page.get_by_role("link", name="Explorer", exact=True).click()
    settle(page)
    page.get_by_role("link", name="Own data", exact=True).click()
    assert named() == "Upload 1: first.csv"
    upload(page, b"c,d,y\n0,0,0\n0,1,1\n1,0,3\n1,1,4", "second.csv: 4 rows", "second.csv")
    assert shares(page) == pytest.approx({"c": 0.9, "d": 0.1})
    page.go_back()
    assert named() == "Upload 1: first.csv" and shares(page) == pytest.approx({"a": 0.2, "b": 0.8})
    page.get_by_role("button", name="Remove this upload").click()
    assert named().startswith("Example") and "species" in shares(page)
    page.go_back()
    assert named().startswith("Example") and page.get_by_text("made with an upload").is_visible()


def test_the_controls_follow_the_table_on_a_phone(tab, url):
    tab.set_viewport_size(PHONE)
    turn_to(tab, url + "own-data")
    choose(tab, "Table", "Example: Restaurant tips")
    assert tab.get_by_role("combobox", name="Output").locator(":checked").inner_text() == "tip"
    assert "total_bill" in tab.locator(".se-chosen").first.inner_text()
    assert "total_bill" in shares(tab)
    assert tab.evaluate("document.querySelector('.se-app').scrollWidth") <= PHONE["width"]


def test_the_sheet_and_the_decimal_mark_can_be_chosen(tab, url):
    turn_to(tab, url + "own-data")
    upload(tab, (ROOT / "tests/files/workbooks/trial.xlsx").read_bytes(), "4 rows", "trial.xlsx")
    choose(tab, "Sheet", "Other")
    tab.get_by_text("trial.xlsx, Other: 2 rows").wait_for()
    tab.go_back()
    tab.get_by_text("trial.xlsx: 4 rows").wait_for()
    upload(tab, b"a;b;y\n0;0;0\n0;1;2,000\n1;0;1,000\n1;1;3,000", shows="may have a decimal mark")
    choose(tab, "Decimal mark", "A comma: 1,603 is under 2")
    assert shares(tab) == pytest.approx({"a": 0.2, "b": 0.8})


def test_from_rows_to_a_fitted_law_and_back_after_a_reload(page, url):
    rows = sc.Inputs({"a": stats.norm(0, 2), "b": stats.norm()}, sc.GaussianCopula(0.6)).sample(200)
    visit(page, url + "own-data")
    upload(page, content := rows.to_csv(index=False).encode(), shows="mine.csv: 200 rows")
    page.get_by_role("link", name="Use these rows as my inputs").click()
    page.locator("[data-chart=measured-and-fitted]").wait_for()
    page.get_by_role("textbox", name="Formula", exact=True).fill("a + b")
    page.get_by_role("textbox", name="Formula", exact=True).blur()
    page.get_by_text("The two agree within their intervals").wait_for()
    settle(page)
    assert shapley_bars(page) == pytest.approx(sc.analyze("a + b", sc.Inputs.fit(rows)).shapley, abs=1e-3)
    visit(page, page.url)
    page.get_by_text("law fitted to 200 rows").first.wait_for()
    page.get_by_text("Upload the rows").click()
    page.locator("input[type=file]").last.set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_text("The two agree within their intervals").wait_for()
