"""Results as a notebook shows them."""

from dataclasses import replace

from bs4 import BeautifulSoup

import shapley_core as sc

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
