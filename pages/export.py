"""`shapley-explorer export` runs this, as the core never imports the pages: FILE [ADDRESS ...]"""

import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from threadpoolctl import threadpool_limits

from shapley_core import InputError
from shapley_core.cli import PROGRAM, REFUSED
from shapley_core.notation import listing, nearest_word
from shapley_core.views.saving import deck

from .navigation import TITLES, finished_view

#: The 50-minute lecture of docs/teaching.md.
LECTURE = [
    f"{address}{'&' if '?' in address else '?'}present=1"
    for address in (
        "/",
        "/anova",
        "/anova?part=pieces",
        "/sobol-indices",
        "/sobol-indices?part=freeze",
        "/pick-freeze?part=estimators",
        "/shapley-value",
        "/shapley-value?part=efficiency",
        "/independent-inputs",
        "/what-breaks?law=gaussian",
        "/what-breaks?part=stone-hooker",
        "/dependent-inputs?part=bijection",
        "/dependent-inputs?part=bracket",
        "/linear-gaussian?part=unused",
        "/turtles",
        "/two-inputs?part=exponential",
        "/?f=flood",
    )
]
_SECONDS_A_VIEW = 60


def parsed(address: str) -> tuple[str, dict[str, str]]:
    """The page and the values of a link from the app, with or without its host."""
    try:
        parts = urlsplit(address)
    except ValueError:
        raise InputError(f"{address[:80]!r} is not an address.") from None
    path = parts.path.rstrip("/").rpartition("/")[2]
    if path == "own-data":
        raise InputError("Own data has nothing to drag, and no address holds its table. Save its report.")
    # Behind a proxy the home page is at a path of the host's choosing, which is not a page's name misspelt.
    if (
        path not in TITLES
        and parts.netloc
        and (parts.path.endswith("/") or not nearest_word(path, TITLES, 0.8))
    ):
        path = ""
    if path not in TITLES:
        known = listing([f"/{path}" for path in TITLES if path != "own-data"])
        raise InputError(f"There is no page {path[:80]!r}. The pages are {known}.")
    return path, dict(parse_qsl(parts.query, keep_blank_values=True))


if __name__ == "__main__":
    target, *addresses = sys.argv[1:]
    try:
        with threadpool_limits(1, user_api="blas"):
            html = deck(finished_view, [*map(parsed, addresses or LECTURE)], _SECONDS_A_VIEW)
        Path(target).write_text(html, encoding="utf-8")
    except (InputError, OSError) as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        sys.exit(REFUSED)
