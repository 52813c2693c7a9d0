"""Results as a notebook shows them."""

from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup

import shapley_core as sc
from shapley_core.notation import pretty

RESULT = replace(
    sc.linear_gaussian([1, 2], [[1, 0], [0, 1]]), names=("<b>x</b>", "$z$"), warnings=("<i>Mind</i> it.",)
)


def shown(result):
    page = BeautifulSoup(result._repr_html_(), "html.parser")
    return [[cell.text for cell in row] for row in page("tr")], page.text


def test_a_result_is_a_table_with_its_warnings_and_names_stay_text():
    rows, text = shown(RESULT)
    assert rows[:2] == [["Input", "Shapley", "First-order", "Total"], ["<b>x</b>", *["0.2000"] * 3]]
    assert "Warning: <i>Mind</i> it." in text
    assert "Exact" in text


def test_many_outputs_are_one_short_table():
    rows, text = shown(sc.OutputIndices(dict.fromkeys(range(500), RESULT)))
    assert (rows[0], rows[-1], len(rows)) == (["Output", "<b>x</b>", "$z$"], ["499", "0.2000", "0.8000"], 62)
    assert "Output 0 and 499 more: <i>Mind</i> it." in text


def test_a_plot_can_keep_the_largest_few_of_one_kind_on_its_side():
    weights = np.random.default_rng(0).permutation(15) + 1
    result = sc.linear_gaussian(weights, np.eye(15))
    figure = result.plot(kinds="total_order", top=3, horizontal=True)
    assert [trace.name for trace in figure.data] == ["Total", "Total values"]
    assert figure.data[0].x == pytest.approx(np.square([15, 14, 13]) / (weights**2).sum())
    assert list(figure.layout.yaxis.ticktext) == [pretty(f"x{at + 1}") for at in np.argsort(-weights)[:3]]
    assert (np.diff(result.plot(sort=True, horizontal=False).data[0].y) < 0).all()


@pytest.mark.parametrize("options", [{"kinds": "total"}, {"kinds": []}, {"top": 0}, {"top": 2.5}])
def test_a_plot_names_the_option_that_it_cannot_use(options):
    with pytest.raises(sc.InputError, match=next(iter(options))):
        RESULT.plot(**options)
