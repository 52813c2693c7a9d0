import io
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapley_core import InputError, analyze_table, read_table

CLEAN = "site,größe,count\nZürich,1.25,1200\nGenève,-0.5,15\nBern,3.125,340\n"
EXPECTED = {"site": ["Zürich", "Genève", "Bern"], "größe": [1.25, -0.5, 3.125], "count": [1200, 15, 340]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [list(EXPECTED), *map(list, zip(*EXPECTED.values(), strict=True))]


def read(content):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content))


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


SPELLINGS = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Survey of 2024\n\n" + CLEAN,
    "title with a comma": "Survey, spring 2024\n" + CLEAN,
    "padded title": "Survey;;\n;;\n" + GERMAN,
    "excel's hint": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "units": CLEAN.replace("count\n", "count\n,m,\n"),
    "footer": CLEAN + "Total,3.875,1555\n\nSource: our survey\n",
    "header twice": CLEAN.replace("Bern", "site,größe,count\nBern"),
    "typeset minus": CLEAN.replace("-", "−"),
    "money": CLEAN.replace("1.25", "$1.25").replace("-0.5", "(0.5)"),
    "xlsx": workbook(ROWS),
    "xlsx with a cover and a title": workbook([["About"]], [["Survey"], [], *([None, *row] for row in ROWS)]),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_clean_table(content):
    assert read(content).to_dict("list") == EXPECTED


def test_paths_and_open_files(tmp_path):
    (path := tmp_path / "table.txt").write_text(CLEAN, encoding="utf-8")
    for source in (path, str(path), io.StringIO(CLEAN)):
        assert read_table(source).to_dict("list") == EXPECTED
    with pytest.raises(InputError, match="Cannot read"):
        read_table(tmp_path / "absent.csv")


def test_numbers_keep_every_digit():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)) * [1, 1e-30], columns=["a", "b"])
    assert read(frame.to_csv(index=False)).equals(frame)


def test_what_was_skipped_reaches_the_result():
    result = analyze_table(read("Survey\n" + CLEAN), "count", inputs=["größe"])
    assert "The header is on line 2. The text above it was skipped." in result.notes


def test_gaps_are_missing_but_none_is_a_category():
    frame = read("a,b\n1,None\nNA,some\n?,\n#DIV/0!,NA\n")
    assert frame.a.isna().tolist() == [False, True, True, True]
    assert frame.b.dropna().tolist() == ["None", "some"]


def test_names_stay_as_written_and_distinct():
    names = ["<b>x</b>", "$x$", "![a](b)", "=1+1", "10"]
    assert list(read(",".join(names) + "\n1,2,3,4,5\n2,3,4,5,7\n")) == names
    assert list(read(",a,a\n1,2,3\n")) == ["column 1", "a", "a (2)"]
    assert list(read("kind,10\np,1.5\nq,2\n")) == ["kind", "10"]


def test_row_names_as_r_writes_them():
    assert read('"a"\t"b"\n"1"\t5\t6\n"2"\t7\t8\n')[["a", "b"]].to_dict("list") == {"a": [5, 7], "b": [6, 8]}


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])
def test_dates(form):
    days = [datetime(2024, 2, 3), datetime(2024, 1, 31)]
    assert read("day,y\n" + "".join(f"{day:{form}},1\n" for day in days)).day.tolist() == days


def test_dates_that_read_both_ways_stay_text():
    frame = read("day,y\n01/02/2024,1\n03/04/2024,2\n")
    assert frame.day.tolist() == ["01/02/2024", "03/04/2024"]
    assert "cannot be told apart" in frame.attrs["reading_notes"][0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a\n1\n2\n", "only one column"),
        ("1.5,2\n3,4\n5,6\n", "Add a header"),
        ("a;b\n1,234;5\n7;6\n", "Line 2, column 'a': 1,234 may have a decimal mark"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has more cells"),
        ("a,b\n" + "1,2\n" * 300 + "3,4,5\n", "Line 302 has more cells"),
        ('a,b\n1,2\n3,"4\n', "never closed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (workbook(ROWS)[:2000], "damaged"),
        (workbook([]), "No sheet"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_limits():
    with pytest.raises(InputError, match="50 MB"):
        read(b"a" * (50 * 2**20 + 1))
    with pytest.raises(InputError, match="1,000,000 rows"):
        read("a,b\n" + "1,2\n" * 1_000_001)
    with pytest.raises(InputError, match="2,000 columns"):
        read("a," * 3000)
    packed = io.BytesIO(workbook(ROWS))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/padding.xml", b" " * 50 * 2**20)
    with pytest.raises(InputError, match="Unpacked"):
        read_table(packed)


PIECES = [*'ab17,,;\t\n\n\n".-#é１٣ ', "NA", "1,234", "2024-01-31", "31/02/2024", "1e999"]


@settings(max_examples=100)
@given(
    st.binary(max_size=40)
    | st.lists(st.sampled_from(PIECES), max_size=30).map(lambda p: "u,v\n" + "".join(p))
)
def test_any_file_gives_a_table_or_a_refusal(content):
    try:
        frame = read(content)
    except InputError:
        return
    assert len(frame)
    assert frame.columns.is_unique
