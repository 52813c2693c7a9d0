"""Studies as TOML."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from ..errors import InputError
from ..models.formulas.tokens import lines_of
from . import checks
from .document import FORMAT, document_of, require_known_format, study_from
from .study import Study

MAX_BYTES = 1_000_000
# tomllib takes time and memory that grow with the square of the number of dots in a key.
_DEEP_KEY = re.compile(
    r"""(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){8}""", re.M
)


def bytes_of(path: Path) -> bytes:
    """No more than is needed to refuse a file that is too large."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None


def text_in(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise InputError("This is too large for a study file: the limit is 1 MB.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("A study file is text in UTF-8, and this is not. Save it again as UTF-8.") from None


def read_study(content: bytes) -> Study:
    found = read_study_or_draft(content)
    if not isinstance(found, Study):
        raise InputError("This study is an unfinished draft. Open it on the Own model page, and finish it.")
    return found


def read_study_or_draft(content: bytes) -> Study | dict[str, str]:
    """A draft is the text in each box of the Own model page, under its key in the page's address."""
    document = document_in(text_in(content))
    if "draft" not in document:
        return study_from(document)
    require_known_format(document)
    checks.keys("A draft", document, ["format", "draft"])
    boxes = checks.table("draft", document["draft"], '{ formula = "a + b" }')
    return {key: checks.text(f"The draft's {checks.shown(key)}", typed) for key, typed in boxes.items()}


def file_name(title: str) -> str:
    """Without its ending."""
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60]


def draft_text(boxes: Mapping[str, str]) -> str:
    heading = "# An unfinished study. Open it on the Own model page to go on.\n"
    return heading + tomlkit.dumps({"format": FORMAT, "draft": boxes})


def study_text(study: Study) -> str:
    """The file's text, with one line for an input and one for a pair."""
    document = document_of(study)
    # Between triple quotes, a carriage return might not survive.
    if len(lines_of(study.formula)) > 1 and "\r" not in study.formula:
        document["formula"] = tomlkit.string(study.formula, multiline=True)
    for table in (document["inputs"], document.get("sliders", {})):
        for name, spec in table.items():
            table[name] = inline(spec)
    for block in document.get("dependence", ()):
        if "pairs" in block:
            block["pairs"] = tomlkit.item(block["pairs"]).multiline(True)
    return tomlkit.dumps(document)


def inline(table: Mapping[str, Any]) -> InlineTable:
    """It is written on one line."""
    line = tomlkit.inline_table()
    line.update({key: _without_point(value) for key, value in table.items()})
    return line


def _without_point(value: Any) -> Any:
    """30.0 as 30, as a person would write it."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def document_in(text: str) -> dict[str, Any]:
    too_deep = InputError("This is nested too deeply for a study file.")
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(
            f"The study is not valid TOML: {str(error)[:200]}.{_faulty_line(text, error)}"
        ) from None


def _faulty_line(text: str, error: ValueError) -> str:
    place = re.search(r"at line (\d+), column \d+\)$", str(error))
    if place is None:
        return ""
    lines = [line.strip() for line in text.split("\n")[: int(place[1])]]
    line, tables = lines[-1], [line for line in lines if re.match(r"\[+[a-z]", line)]
    is_in_a_step = bool(tables) and tables[-1].startswith(("[[step]]", "[step."))
    step = f", in step {sum(table.startswith('[[step]]') for table in tables)}," if is_in_a_step else ""
    if re.search("[“”‘’]", line):
        mend = " Use straight quotes."
    elif "\N{NO-BREAK SPACE}" in line:
        mend = " Replace its no-break space with a plain one."
    elif "\\" in line:
        mend = " Put text that has backslashes, such as LaTeX, in single quotes."
    elif re.search(r"\d,\d|(?<![\w.])\.\d|−", line):
        mend = " Write numbers as in -0.5, with a digit before the point."
    else:
        mend = ""
    return f" The line{step} is {line[:100]!r}.{mend}"
