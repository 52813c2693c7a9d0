"""A study as it is being typed: text that lives in the address, valid or not."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from shapley_core import InputError
from shapley_core.notation import listing
from shapley_core.studies.dependence import ImpossibleCorrelations
from shapley_core.studies.fields import law_key
from shapley_core.views.page import Page


class Draft:
    """The address holds only what differs from ``start``, the fields of the study that was opened."""

    def __init__(self, page: Page, start: Mapping[str, str]) -> None:
        self.page = page
        self._start, self._values = start, {**start, **page.values}
        #: The first fault in each part of the page.
        self.faults: dict[str, InputError] = {}
        #: What was typed but has no effect, to be said beside the answer.
        self.omissions: list[str] = []
        #: Whether a study made from these fields would lack something that was typed.
        self.is_unfinished = False

    @property
    def is_program(self) -> bool:
        return self.get("model") == "program"

    def is_constant(self, name: str) -> bool:
        return self.get(law_key(name, "law")) == "constant"

    def fields(self) -> dict[str, str]:
        return dict(self._values)

    def amend(self, changes: Mapping[str, str | None]) -> None:
        self.page.amend(changes)
        self._values = {**self._start, **self.page.values}

    def rehearsal(self, changes: Mapping[str, str] = {}) -> "Draft":
        """The same fields on a page that nobody sees, to learn what a form holds before it is drawn."""
        page = self.page
        return Draft(Page(page.path, {**page.values, **changes}, page.host, page.job, page.tab), self._start)

    def omit(self, warning: str) -> None:
        self.omissions.append(warning)
        self.is_unfinished = True

    def await_more(self, remark: str, *, has_begun: bool) -> None:
        self.page.remark(remark)
        self.is_unfinished |= has_begun

    def get(self, key: str, default: str = "") -> str:
        return self._values.get(key, default)

    def names(self, key: str) -> list[str]:
        return list(dict.fromkeys(self.get(key).replace(",", " ").split()))

    def box(self, label: str, key: str, default: str = "", **look: Any) -> str:
        return self.page.entry(label, key, self._start.get(key, default), **look)

    def menu(self, label: str, key: str, options: Mapping[str, str], default: str, **look: Any) -> str:
        return self.page.choice(label, key, options, self._start.get(key, default), **look)

    def input_menu(self, label: str, key: str, names: Sequence[str], **look: Any) -> str:
        """One input, or "". A name that has left the formula stays on offer, as it may come back."""
        options = {"": "—"} | {name: name for name in (*names, self._start.get(key), self.get(key)) if name}
        return self.menu(label, key, options, "", **look)

    def inputs_menu(self, label: str, key: str, names: Sequence[str], owner: str) -> list[str]:
        """Any of the inputs. Chosen names that have left the formula are kept, but not returned."""
        options = {name: name for name in (*names, *self.get(key).split(",")) if name}
        start = [name for name in self._start.get(key, "").split(",") if name]
        chosen = self.page.choices(label, key, options, start, placeholder="Choose inputs")
        if gone := [name for name in chosen if name not in names]:
            self.omit(f"{owner} goes without {listing(gone)}, which the formula does not have.")
        return [name for name in chosen if name in names]

    def rows_in_use(self, keys: Sequence[Sequence[str]]) -> list[int]:
        """The numbers, from 1, of the rows that hold something, and of one empty row after them."""
        used = [number for number, row in enumerate(keys, 1) if any(map(self.get, row))]
        following = max(used, default=0) + 1
        return [*used, following] if following <= len(keys) else used

    @contextmanager
    def checking(self, part: str) -> Iterator[None]:
        """A fault is shown where it arises, and the rest of the controls are still drawn."""
        try:
            yield
        except InputError as error:
            self.faults.setdefault(part, error)
            # A study file can hold impossible correlations, and opening it offers to mend them.
            self.is_unfinished |= not isinstance(error, ImpossibleCorrelations)
            self.page.error(error)

    def remove_button(self, keys: Sequence[str]) -> None:
        """For a row that holds something. An empty one keeps the button's place."""
        with self.page.box("remove"):
            if any(map(self.get, keys)):
                self.page.button("Remove", dict.fromkeys(keys, ""), style="remove")
