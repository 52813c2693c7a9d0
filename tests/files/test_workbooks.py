"""Workbooks that LibreOffice wrote, from workbooks/trial.fods."""

from pathlib import Path

import pandas as pd
import pytest

from shapley_core import InputError, analyze_table, read_table


@pytest.fixture(params=["xlsx", "xls", "ods"])
def book(request):
    return Path(__file__).parent / "workbooks" / f"trial.{request.param}"


def test_merged_cells_times_formulas_and_totals(book):
    frame = read_table(book)
    assert frame.site.tolist() == ["North", "North", "South", "South"]
    assert frame.day.tolist() == list(
        pd.to_datetime(["2024-01-02", "2024-01-03", "2024-02-01", "2024-02-02"])
    )
    assert (frame.start.dt.total_seconds() / 3600).tolist() == [9.5, 13, 0.25, 23]
    assert (frame.took.dt.total_seconds() / 3600).tolist() == [36, 0.75, 2, 25.5]
    assert (frame.dose.tolist(), frame.y.tolist()) == ([1.603, 2, 3.25, 5], [3.206, 4, 6.5, 10])
    notes = " ".join(frame.attrs["reading_notes"])
    assert ("any hidden" if book.suffix == ".xls" else "Hidden or filtered rows: 1.") in notes
    assert "'Total'" in notes


@pytest.mark.parametrize("sheet", ["Other", "other ", 2])
def test_a_sheet_is_chosen_by_name_or_place(book, sheet):
    assert read_table(book, sheet=sheet).fillna(-1).to_dict("list") == {"u": [1, 3], "v": [2, -1]}


def test_a_refusal_tells_of_the_other_sheets(book):
    with pytest.raises(InputError, match=r"no column 'v'.*'Runs' was read.*also has 'About', 'Other'"):
        analyze_table(read_table(book), "v")
    with pytest.raises(InputError, match=r"holds no table.*also has 'Runs', 'Other'"):
        read_table(book, sheet="About")
    with pytest.raises(InputError, match="Choose from 'About', 'Runs', 'Other'"):
        read_table(book, sheet="Sums")
