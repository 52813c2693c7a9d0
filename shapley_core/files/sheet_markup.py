"""What a sheet's XML says that its values do not: hidden rows, formulas with no value, and merged cells."""

import io
import re
import zipfile
from dataclasses import dataclass
from xml.etree import ElementTree

from ..errors import InputError
from .packed import ZIP

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row [^<>]*hidden="(?:1|true)"[^<>/]*>')
# A formula whose result is empty text has the type "str".
_NO_VALUE = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


@dataclass(frozen=True)
class Markup:
    """``merged`` has the first and last (row, column) of each range, where calamine does not give them."""

    notes: list[str]
    merged: list[tuple[tuple[int, int], tuple[int, int]]] | None = None


def markup_of(content: bytes, sheet: str) -> Markup:
    """Refuses a sheet whose formulas have no values, as it would be read with gaps in their place."""
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(ZIP) else None
    if archive is not None and "content.xml" in archive.namelist():
        return _of_ods(archive, sheet)
    if archive is None or "xl/workbook.xml" not in archive.namelist():
        return Markup(["In this format, any hidden or filtered rows are read like the others."])
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    part = parts[{one.get("name"): one.get(_LINK) for one in sheets}[sheet]]
    text = archive.read(part[1:] if part.startswith("/") else f"xl/{part}")
    return Markup(_notes(len(_HIDDEN_ROW.findall(text)), len(_NO_VALUE.findall(text))))


def _of_ods(archive: zipfile.ZipFile, sheet: str) -> Markup:
    tables = ElementTree.fromstring(archive.read("content.xml")).iter(f"{_TABLE}table")
    table = {one.get(f"{_TABLE}name"): one for one in tables}[sheet]
    top, hidden, unworked, merged = 0, 0, 0, []
    for row in table.iter(f"{_TABLE}table-row"):
        left, repeats = 0, _count(row, "number-rows-repeated")
        for cell in row:
            unworked += f"{_TABLE}formula" in cell.attrib and _VALUE_TYPE not in cell.attrib and not len(cell)
            if (span := _count(cell, "number-rows-spanned")) > 1:
                merged.append(((top, left), (top + span - 1, left)))
            left += _count(cell, "number-columns-repeated")
        hidden += repeats * (row.get(f"{_TABLE}visibility", "visible") != "visible" and any(map(len, row)))
        top += repeats
    return Markup(_notes(hidden, unworked), merged)


def _count(element: ElementTree.Element, attribute: str) -> int:
    written = element.get(f"{_TABLE}{attribute}", "1")
    return int(written[:9]) if written.isdecimal() else 1


def _notes(hidden: int, unworked: int) -> list[str]:
    if unworked:
        raise InputError(
            f"Formulas with no stored value: {unworked:,}. The program that wrote the sheet did not work "
            "them out. Open it in Excel or LibreOffice, and save it again."
        )
    note = (
        f"Hidden or filtered rows: {hidden:,}. They were read like the others. Delete them to leave them out."
    )
    return [note] if hidden else []
