import pytest

from tests.driving import settle, shapley_bars, visit


@pytest.mark.parametrize(
    ("address", "label", "rho"),
    [
        ("start?part=puzzle&rho=0.5", "Open this case in the Explorer", 0.5),
        ("start?part=puzzle", "Explorer", 0.8),
    ],
)
def test_a_lesson_s_link_opens_the_explorer(page, url, address, label, rho):
    visit(page, url + address)
    page.locator(".stMain a", has_text=label).last.click()
    page.get_by_role("heading", name="Which input matters, when").wait_for()
    settle(page)
    assert shapley_bars(page)[2] == pytest.approx(0.4 * rho**2)
