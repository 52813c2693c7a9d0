"""Studies as TOML."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

import tomli_w

from ..errors import InputError
from .study import Study, document_of, study_from

MAX_BYTES = 1_000_000
# tomllib takes time and memory that grow with the square of the number of dots in a key.
_DEEP_KEY = re.compile(
    r"""(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){8}""", re.M
)


def read_study(content: bytes) -> Study:
    if len(content) > MAX_BYTES:
        raise InputError("This is too large for a study file: the limit is 1 MB.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("A study file is text in UTF-8, and this is not. Save it again as UTF-8.") from None
    return study_from(_document(text))


def study_text(study: Study) -> str:
    """The file's text, with one line for an input and one for a pair. tomli-w alone would give each many."""
    lines = []
    for key, value in document_of(study).items():
        if isinstance(value, Mapping):
            lines += ["", f"[{key}]", *map(_line, value.items())]
        elif isinstance(value, list):
            lines += [line for block in value for line in ("", f"[[{key}]]", *map(_line, block.items()))]
        else:
            lines.append(_line((key, value)))
    return "\n".join(lines) + "\n"


def _document(text: str) -> dict[str, Any]:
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
    line = text.split("\n")[int(place[1]) - 1].strip()
    if re.search("[“”‘’]", line):
        mend = " Use straight quotes."
    elif "\N{NO-BREAK SPACE}" in line:
        mend = " Replace its no-break space with a plain one."
    elif re.search(r"\d,\d|(?<![\w.])\.\d|−", line):
        mend = " Write numbers as in -0.5, with a digit before the point."
    else:
        mend = ""
    return f" The line is {line[:100]!r}.{mend}"


def _line(entry: tuple[str, Any]) -> str:
    key, value = entry
    return tomli_w.dumps({key: 0}).removesuffix("0\n") + _written(value)


def _written(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(map(_line, value.items()))} }}"
    if isinstance(value, list | tuple):
        if value and isinstance(value[0], list | tuple):
            return "[\n" + "".join(f"    {_written(row)},\n" for row in value) + "]"
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return tomli_w.dumps({"value": value}).removeprefix("value = ").removesuffix("\n")
