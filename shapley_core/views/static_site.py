"""Views as files on any web host. A control stays if it leads to a view that is there. See site.js."""

import shutil
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from html import escape
from pathlib import Path

from ..errors import InputError
from ..studies.study import RHO
from .assets import ASSETS
from .controls import Address, address_of, is_among, split_address
from .page import LESSON, PRESENT, SLIDE
from .slides import Allowance, Build, slide
from .standalone import html_page, packed, scripts, style
from .tree import Node

# The key that names a view in the browser's address, and the folder that holds all but the first page.
_AT, _FOLDER = "at", "shapley-views"
# A choice may put others back to reach a view that the site has, but never these.
_NEVER_DROPPED = ("part", "f", "copula", "view", LESSON, SLIDE, PRESENT)
_OFF_LINE = "This site has to come from a web server. To open views from a disk, export them with --to."


def id_of(address: Address) -> str:
    """ρ is left to the browser, so that it stays as the visitor goes from view to view."""
    path, values = address
    kept = sorted((key, value) for key, value in values.items() if key not in (RHO, PRESENT))
    return sha256(ascii((path, kept)).encode()).hexdigest()[:12]


def name_of(address: Address) -> str:
    return id_of(address) + ("-presented" if PRESENT in address[1] else "")


def outcomes(values: Mapping[str, str], node: Node) -> dict[str, dict[str, str]]:
    """The values after each option of a choice, by its id, or after a button, under ""."""
    if node["role"] == "choice":
        every = {id_: {node["name"]: None if id_ == node["default"] else id_} for id_, _ in node["options"]}
    else:
        every = {"": node["changes"]}
    kept = {key: value for key, value in values.items() if not is_among(key, node["resets"])}
    if node.get("clears"):
        kept = {key: value for key, value in values.items() if key in (LESSON, SLIDE, PRESENT)}
    return {
        id_: {key: value for key, value in (kept | changes).items() if value is not None}
        for id_, changes in every.items()
    }


def _link_to(address: Address) -> str:
    path, values = address
    shown = {
        key: values[key] for key in (SLIDE, RHO) if key in values and (key == SLIDE or SLIDE not in values)
    }
    return address_of(path, {_AT: id_of(address)} | shown)


def _rewired(names: Collection[str], address: Address, node: Node) -> Node | None:
    path, values = address
    if node["role"] == "link":
        to_path, to_values = split_address(node["to"])
        target = to_path, to_values | {key: values[key] for key in values if key == PRESENT}
        is_current = to_path == path and not to_values
        link = node | {"to": _link_to(target), "resumes": False, "isCurrent": is_current}
        return link if name_of(target) in names else None
    if node["role"] not in ("choice", "button"):
        return None
    changed = [node["name"]] if node["role"] == "choice" else list(node["changes"])
    leads = {}
    for option, after in outcomes(values, node).items():
        fewer = {key: value for key, value in after.items() if key in (*_NEVER_DROPPED, *changed)}
        if found := [one for one in (after, fewer) if name_of((path, one)) in names]:
            leads[option] = id_of((path, found[0]))
    if node["role"] == "button":
        return node | {"changes": node["changes"] | {_AT: leads[""]}} if leads else None
    options = [option for option in node["options"] if option[0] in leads]
    return node | {"options": options, "leads": leads} if len(options) > 1 else None


def write_view(
    folder: Path,
    build: Build,
    address: Address,
    allowance: Allowance,
    names: Collection[str],
    is_fixed: Callable[[str], bool],
) -> None:
    """``names`` are those of all the site's views. The stops are a file of their own, loaded when needed."""
    saved = slide(build, address, allowance, partial(_rewired, names, address), is_fixed)
    outline: Node = {key: [[value, []] for value, _ in stops] for key, stops in saved["stops"].items()}
    (folder / f"{name_of(address)}.bin").write_bytes(packed(saved | {"stops": outline}))
    if outline:
        (folder / f"{name_of(address)}-stops.bin").write_bytes(packed(saved["stops"]))


def _first_page(start: Address, title: str) -> str:
    sheet = style(lambda name: f"{_FOLDER}/{name}")
    files = "".join(
        f'<script type="text/plain" class="{name}" data-file="{_FOLDER}/{name}.bin"></script>'
        for name in scripts()
    )
    place = f'data-folder="{_FOLDER}" data-start="{escape(_link_to(start))}"'
    body = f'<p id="loading" {place} data-failure="{_OFF_LINE}">Loading…</p>'
    return html_page("site.js", title, "'self'", f"<style>{sheet}</style>{files}", body)


@contextmanager
def writing(folder: Path, start: Address, title: str) -> Iterator[Path]:
    """Yields the folder for the views. An earlier site is replaced only once the new one is whole."""
    index, views = folder / "index.html", folder / _FOLDER
    if index.exists() and f'data-folder="{_FOLDER}"' not in index.read_text("utf-8", errors="replace"):
        raise InputError(f"{index} belongs to another site, and would be lost. Choose another folder.")
    unfinished = folder / f"{_FOLDER}-unfinished"
    unfinished.mkdir(parents=True, exist_ok=True)
    try:
        yield unfinished
        # A host would not compress these, or would give a name that ends in .gz a meaning of its own.
        for name, content in scripts().items():
            (unfinished / f"{name}.bin").write_bytes(content)
        for name in (name for name in ASSETS if name.endswith(".woff2")):
            shutil.copyfile(ASSETS[name], unfinished / name)
        shutil.copyfile(ASSETS["katex.js"].with_name("LICENSES.txt"), unfinished / "LICENSES.txt")
        shutil.rmtree(views, ignore_errors=True)
        unfinished.rename(views)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    index.write_text(_first_page(start, title), encoding="utf-8")
    (folder / ".nojekyll").touch()  # GitHub Pages then serves the files as they are.
