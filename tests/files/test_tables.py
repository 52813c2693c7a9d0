import gzip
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


def read(content, **options):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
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
    "accounts": CLEAN.replace("1.25", "$ 1.25").replace("-0.5", "($0.50)").replace("1200", '"$1,200"'),
    "accounts, sign first": CLEAN.replace("-0.5", "$(0.50)"),
    "columns of spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "comments": "# made by us, today\n" + CLEAN.replace("\nGen", '\n# a 12" pipe, 1, 2, 3\n#\nGen') + "# end",
    "header behind a sign": "% notes\n% " + CLEAN,
    "total and average": CLEAN + "Total,3.875,1555\nAverage,1.29,518\n",
    "total of a year": CLEAN + "Total 2026,3.875,1555\n",
    "total on top": CLEAN.replace("count\n", "count\nAll sites total,3.875,1555\n"),
    "subtotal": CLEAN.replace("Bern", "West Total,0.75,1215\nBern"),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped({"data/t.csv": CLEAN, "__MACOSX/data/._t.csv": "x"}),
    "zipped workbook": zipped({"t.xlsx": workbook(ROWS)}),
    "parquet": pd.DataFrame(EXPECTED).set_index("site").assign(nested=[[1], [2], []]).to_parquet(),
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


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%m/%d/%y", "%d-%b-%y", "%d.%m.%y"]
)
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
        ("a b c\n1 2 3\n4 5\n6 7 8\n", "Line 3 has fewer cells"),
        ("body mass y\n1 2\n4 5\n", "a name with a space"),
        ("a;b\n1,234;5\n7;6\n", "Line 2, column 'a': 1,234 may have a decimal mark"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has more cells"),
        ("a,b\n" + "1,2\n" * 300 + "3,4,5\n", "Line 302 has more cells"),
        ('a,b\n1,2\n3,"4\n', "never closed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "damaged"),
        (workbook(ROWS)[:2000], "damaged"),
        (workbook([]), "No sheet"),
        (workbook([["a", "y"], [1, "=A2*2"], [2, "=A3*2"]]), "no stored value: 2"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "has 2 files: a.csv, b.csv"),
        (zipped({"a.zip": zipped({"a.csv": CLEAN})}), "another archive"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged"),
        (b"PAR1 nothing here PAR1", "Parquet file is damaged"),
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
    for content in (gzip.compress(b" " * (50 * 2**20 + 1), 1), zipped({"a": b" " * (50 * 2**20 + 1)})):
        with pytest.raises(InputError, match="Unpacked"):
            read(content)
    with pytest.raises(InputError, match="1,000,000 rows"):
        read(pd.DataFrame(np.zeros((1_000_001, 2)), columns=["a", "b"]).to_parquet())
    with pytest.raises(InputError, match="far from its table"):
        read(workbook([*ROWS, *[[]] * 9000, {16_000: 1}]))


BODY = "0.5 1 7\n1.5 2 9\n"
PROGRAMS = {
    "NumPy": "# a b y\n" + BODY,
    "NumPy with commas": "# a b y\n" + BODY.replace(" ", ","),
    "no space after the sign": "#a,b,y\n" + BODY.replace(" ", ","),
    "tabs under spaces": "a b y\n" + BODY.replace(" ", "\t"),
    "Dakota": "%eval_id interface   a   b   y \n1  NO_ID  0.5  1  7 \n2  NO_ID  1.5  2  9 \n",
    "R after a subset": '"a" "b" "y"\n"12" 0.5 1 7\n"3" 1.5 2 9\n',
    "R with commas": '"a","b","y"\n"12",0.5,1,7\n"3",1.5,2,9\n',
    "Stan": "# model = m\na,b,y\n# Adapted\n# 0.1, 0.2, 0.3\n0.5,1,7\n#1,2,3\n1.5,2,9\n# \n#  Elapsed: 1 s\n",
    "NetLogo": '"Results"\n"m"\n"min-x","max-x","min-y"\n"-4","4","-4"\n"a","b","y"\n'
    + BODY.replace(" ", ","),
}


@pytest.mark.parametrize("content", PROGRAMS.values(), ids=PROGRAMS)
def test_files_as_programs_write_them(content):
    assert read(content)[["a", "b", "y"]].to_dict("list") == {"a": [0.5, 1.5], "b": [1, 2], "y": [7, 9]}


@pytest.mark.parametrize("above", ["", "# a remark\n"])
def test_a_table_with_no_header_keeps_its_first_row(above):
    frame = read(above + BODY)
    assert frame.to_dict("list") == {"column 1": [0.5, 1.5], "column 2": [1, 2], "column 3": [7, 9]}
    assert "no header" in frame.attrs["reading_notes"][0]


def test_a_cell_that_starts_like_a_comment_is_kept():
    assert read("colour,y\n#FF0000,1\n#00FF00,2\n").colour.tolist() == ["#FF0000", "#00FF00"]
    assert read("a,y\n1,1\n#N/A,2\n3,4\n").y.tolist() == [1, 2, 4]
    assert list(read("# of rooms,y\n1,1\n3,4\n")) == ["# of rooms", "y"]
    assert analyze_table(read("% fat,y\n1,1\n3,4\n4,4\n"), "% fat").names == ("y",)


def test_a_short_file_keeps_its_letters_and_a_code_page_is_noted():
    frame = read("Δp,CO₂,y\n1,2,3\n")
    assert (list(frame), frame.attrs["reading_notes"]) == (["Δp", "CO₂", "y"], ())
    assert "code page cp1252 was assumed" in read(CLEAN.encode("cp1252")).attrs["reading_notes"][0]


def test_na_among_codes_is_a_category():
    frame = read("region,ok,y\nNA,TRUE,1\nEU,NA,2\nAPAC,FALSE,4\n")
    assert frame.region.tolist() == ["NA", "EU", "APAC"] and frame.ok.isna().sum() == 1
    assert analyze_table(frame, "y", inputs=["region"], method="exact").evaluations == 3


def test_the_user_may_say_which_the_decimal_mark_is():
    content = "a;b\n1,603;5\n2,250;6\n"
    assert [read(content, decimal=mark).a[0] for mark in ".,"] == [1603, 1.603]
    assert read(workbook([["a", "b"], [1.603, "1,603"]]), decimal=",").iloc[0].tolist() == [1.603, 1.603]


def test_an_accountant_s_dash_is_zero():
    assert read('a,y\n $-   ,1\n"($1,234.56)",2\n$(250.00),3\n').a.tolist() == [0, -1234.56, -250]


def test_times_and_durations():
    frame = read("start,took\n9:30 AM,36:00:00\n12:15 AM,0:01:30.5\n1:00 PM,\n")
    assert (frame.start.dt.total_seconds() / 3600).tolist() == [9.5, 0.25, 13]
    assert frame.took.dt.total_seconds().dropna().tolist() == [36 * 3600, 90.5]


@pytest.mark.parametrize(
    ("foot", "named"),
    [
        ("15,30,54", "line 7"),
        (",,54", "line 7"),
        ("Total,30,54\nAverage,6,10.8", "'Total', 'Average'"),
        ("15,30,54\n3,6,10.8", "line 7, line 8"),
        ("Sum of all,30,54\nMax,10,20", "'Sum of all' on line 7, 'Max' on line 8"),
    ],
)
def test_totals_are_left_out_by_name(foot, named):
    frame = read("a,b,y\n1,2,3\n2,10,20\n3,4,9\n4,8,12\n5,6,10\n" + foot)
    assert frame.a.tolist() == [1, 2, 3, 4, 5]
    assert named in frame.attrs["reading_notes"][0]


@pytest.mark.parametrize(
    "rows",
    [
        "0,0,0\n0,1,2\n1,0,1\n1,1,3",
        "-1,-1,-3\n-1,1,1\n1,-1,-1\n1,1,3\n0,0,0",
        "1,1,3\n1,3,7\n3,1,5\n3,3,9\n2,2,6",
        "Ann,1,3\nBo,5,2\nTotal Recall,2,9\nMax,4,1",
        "total,1,3\npartial,5,2\ntotal,2,9\ntotal,4,1",
    ],
)
def test_rows_that_only_look_like_totals_are_kept(rows):
    assert len(read("a,b,y\n" + rows)) == rows.count("\n") + 1


PIECES = [*'ab17%:,,;\t\n\n\n".-#é１٣ ', "NA", "1,234", "2024-01-31", "31/02/2024", "1e999"]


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
