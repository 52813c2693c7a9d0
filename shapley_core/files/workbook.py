"""A sheet of an xlsx, xls or ods workbook, as a grid of text indexed by row number."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ..arrays import Progress
from ..errors import InputError
from .layout import HEAD_ROWS, NUMBER, header_position
from .limits import check_shape, check_size
from .packed import ZIP
from .sheet_markup import markup_of

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_MOST_NAMED = 8
_ABOUT_THE_DATA = re.compile(
    r"(?i)[\W\d_]*(read\W?me|notes?|about|info(rmation)?|instructions?|cover|contents|legend|meta\W?data|"
    r"code\W?book|(data\W?)?dictionary|description)([\W_].*)?"
)
# calamine hands on a duration of a day or more as ods writes it.
_ODS_DURATION = re.compile(r"PT(\d+)H(\d\d)M([\d.]+)S")


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, _OLD_EXCEL))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise InputError("The workbook has a password. Save it without one.") from None
    except (CalamineError, SyntaxError, KeyError, OverflowError) as error:
        if "limit" in str(error):
            raise InputError(
                "The sheet has cells far from its table. Delete them, or save it as CSV."
            ) from None
        raise InputError("The file is not a workbook, or is damaged. Save it again, or as CSV.") from None


class Workbook:
    def __init__(self, content: bytes) -> None:
        with _refusing_damage():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self._visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        self._content, self._read = content, ""

    def other_sheets(self) -> str:
        """Which sheet was read, if there was a choice."""
        others = [repr(name) for name in self.names if name != self._read]
        if not others or not self._read:
            return ""
        listed = ", ".join(others if len(others) <= _MOST_NAMED else [*others[:_MOST_NAMED], "…"])
        return f"The sheet {self._read!r} was read. The workbook also has {listed}."

    def cells(self, sheet: str | int | None, progress: Progress) -> tuple[pd.DataFrame, list[str]]:
        """The cells from the header down, and notes."""
        tables = []
        for name in sorted(self._visible, key=_is_about_the_data) if sheet is None else [self._named(sheet)]:
            self._read = name
            with _refusing_damage():
                cells, notes = self._grid(name, progress)
            if ((cells != "").sum(axis="columns") > 1).sum() > 1:
                tables.append((name, cells, notes))
                if _holds_measurements(cells):
                    tables = tables[-1:]
                    break
        if not tables:
            if sheet is None:
                self._read = ""
            subject = "No sheet of the workbook holds a" if sheet is None else "The sheet holds no"
            raise InputError(f"{subject} table: a header with rows under it.")
        self._read, cells, notes = tables[0]
        if header := header_position(cells.head(HEAD_ROWS).to_numpy().tolist()):
            notes.append(f"The header is on row {cells.index[header]}. The text above it was skipped.")
        return cells.iloc[header:], notes

    def _named(self, sheet: str | int) -> str:
        known: dict[object, str] = {name.strip().casefold(): name for name in self.names}
        known |= {key: name for at, name in enumerate(self.names) for key in (at, name)}
        for wanted in (sheet, sheet.strip().casefold()) if isinstance(sheet, str) else (sheet,):
            if isinstance(wanted, str | int) and wanted in known:
                return known[wanted]
        raise InputError(f"There is no sheet {sheet!r}. Choose from {', '.join(map(repr, self.names[:20]))}.")

    def _grid(self, name: str, progress: Progress) -> tuple[pd.DataFrame, list[str]]:
        markup = markup_of(self._content, name)
        progress(0.1)
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=markup.merged is None)
        check_shape(sheet.height - HEAD_ROWS, sheet.width)
        check_size(sheet.height * sheet.width, "With its empty cells, the sheet")
        top, left = sheet.start or (0, 0)
        cells = pd.DataFrame([list(map(_text, row)) for row in sheet.to_python()], dtype=str)
        merged = sheet.merged_cell_ranges if markup.merged is None else markup.merged
        for (first, column), (last, _) in merged:
            if top <= first < min(last, top + len(cells)) and 0 <= column - left < cells.shape[1]:
                cells.iloc[first - top : last - top + 1, column - left] = cells.iat[
                    first - top, column - left
                ]
        cells.index += top + 1
        return cells[(cells != "").any(axis="columns")], markup.notes


def _is_about_the_data(name: str) -> bool:
    return bool(_ABOUT_THE_DATA.fullmatch(name))


def _holds_measurements(cells: pd.DataFrame) -> bool:
    """Explanations have a date or a version here and there. A table of categories repeats them."""
    head = cells.head(HEAD_ROWS)
    numbers = head.apply(lambda column: column.str.fullmatch(NUMBER.pattern).sum())
    repeats = (head != "").sum() - head[head != ""].nunique()
    return bool(2 * numbers.max() >= len(head) or 2 * repeats.min() > len(head))


def _text(value: object) -> str:
    if isinstance(value, float):
        written = repr(value).removesuffix(".0")
        # With exactly three decimals it would look like a number with a thousands separator.
        return f"{written}0" if written[-4:-3] == "." and "e" not in written else written
    if isinstance(value, str) and (parts := _ODS_DURATION.fullmatch(value)):
        return ":".join(parts.groups())
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        sign = "-" if value.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(value).strip()
