"""Amounts, durations, headers and foot rows, as spreadsheets and programs write them."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from shapley_core import read_table


def column(*cells):
    text = "n;x\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(cells))
    return read_table(io.StringIO(text))


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name.replace("_", " "))
        for row in rows:
            sheet.append(row)
    book.save(file)
    return read_table(file)


@pytest.mark.parametrize(
    "cells",
    [
        ("CHF 125'094.71", "CHF -3.50", "CHF 12.–"),
        ("125 094,71 kr", "−3,50 kr", "12,- kr"),
        ("kr. 125.094,71", "kr. -3,50", "kr. 12"),
        ("₹1,25,094.71", "-₹3.50", "₹12"),
        ("R$ 125.094,71", "-R$ 3,50", "R$ 12,00"),
        ("USD 125,094.71", "(USD 3.50)", "USD 12"),
        ("125094.71 USD", "-3.5 USD", "12 USD"),
        ("125 094,71 zł", "-3,50 zł", "12 zł"),
    ],
)
def test_money(cells):
    assert column(*cells)["x"].tolist() == [125094.71, -3.5, 12]


@pytest.mark.parametrize(
    "cells", [("RM101", "RM102", "RM7"), ("5 kg", "6 kg"), ("USD", "EUR"), ("5 m", "7 m")]
)
def test_what_only_looks_like_an_amount_or_a_duration_stays_text(cells):
    assert column(*cells)["x"].tolist() == list(cells)


def test_two_currencies_are_not_one_scale():
    table = column("$5.00", "€6.00", "$7.00")
    assert table["x"].tolist() == ["$5.00", "€6.00", "$7.00"]
    assert "mixes $ and €" in table.attrs["reading_notes"][0]


@pytest.mark.parametrize(
    "cells",
    [
        ("0 days 00:01:30.500000", "1 days 02:00:00"),
        ("0:01:30.5", "1 day, 2:00:00"),
        ("00:01:30.5", "1-02:00:00"),
        ("1m30.5s", "26h"),
        ("90.5 s", "1560 min"),
        ("PT1M30.5S", "P1DT2H"),
    ],
)
def test_durations(cells):
    assert column(*cells)["x"].dt.total_seconds().tolist() == [90.5, 26 * 3600]


@pytest.mark.parametrize("label", ["Total / average", "Totalt", ""])
def test_a_foot_row_that_mixes_a_sum_and_rounded_means(label):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"shop": random.choice(["east", "west"], 50), "staff": random.integers(2, 11, 50)})
    rows = rows.assign(discount=random.uniform(0, 0.25, 50).round(3), profit=random.gamma(4, 50, 50).round(2))
    foot = f"{label},{rows.staff.mean():.0f},{rows.discount.mean():.1f},{rows.profit.sum():.0f}\n"
    assert read_table(io.StringIO(rows.to_csv(index=False) + foot))["profit"].tolist() == rows.profit.tolist()


def test_a_header_that_names_only_some_columns():
    rows = [[500, noise, 500 + noise, noise**2] for noise in (63, 24, -42, 2, 17)]
    table = workbook(data=[[None, None, "X", "Y"], *rows])
    assert (list(table.columns[2:]), table.to_numpy().tolist()) == (["X", "Y"], rows)


@pytest.mark.parametrize(
    ("first", "again"), [("a,b,y,z", "a,b,y,"), ("a,b,y,", "a,b,y,z"), ("a,b,y,z", ",b,y,z")]
)
def test_a_repeated_header_with_a_blank_cell(first, again):
    block = "1.5,2,3,4\n2.5,1,7,0\n0.5,5,1,9\n"
    assert read_table(io.StringIO(f"{first}\n{block}{again}\n{block}"))["y"].tolist() == [3, 7, 1] * 2


def test_padded_row_names_under_a_short_header():
    table = read_table(io.StringIO("p q\nUpper Town  \t1\t2\nPort        \t3\t4\nOld Mill    \t5\t7\n"))
    assert table[["p", "q"]].to_numpy().tolist() == [[1, 2], [3, 4], [5, 7]]


@pytest.mark.parametrize("name", ["Read_me", "Hinweise"])
def test_a_sheet_of_explanations_is_passed_over(name):
    about = [["Column", "Meaning"], ["x", "The dose"], ["y", "The response"], ["Version", 3]]
    table = workbook(**{name: about}, trial=[["x", "y"], [1, 5], [2, 3], [4, 4]])
    assert table["y"].tolist() == [5, 3, 4]
    assert "The sheet 'trial' was read" in table.attrs["reading_notes"][0]


def test_a_stopwatch_leaves_out_the_hours():
    assert column("59:30", "1:02:03")["x"].dt.total_seconds().tolist() == [3570, 3723]


def test_a_row_of_units_may_have_a_dash_for_none():
    table = read_table(io.StringIO("ratio,mass\n-,kg\n0.1,2\n0.4,5\n0.2,7\n"))
    assert table.to_dict("list") == {"ratio": [0.1, 0.4, 0.2], "mass": [2, 5, 7]}
