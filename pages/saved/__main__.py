"""`shapley-explorer export` runs this, as the core never imports the pages: FILE [ADDRESS ...]"""

import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

from shapley_core import InputError
from shapley_core.cli import PROGRAM, REFUSED

from .deck import deck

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

if __name__ == "__main__":
    target, *addresses = sys.argv[1:]
    try:
        with threadpool_limits(1, user_api="blas"):
            Path(target).write_text(deck(addresses or LECTURE, _SECONDS_A_VIEW), encoding="utf-8")
    except (InputError, OSError) as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        sys.exit(REFUSED)
