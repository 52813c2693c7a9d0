"""The controls that say what to ask of a table, and the answer to it."""

from contextlib import suppress
from dataclasses import dataclass
from threading import Lock

from shapley_core import InputError, OutputIndices, analyze_table
from shapley_core.tables.methods.choice import TABLE_METHODS
from shapley_core.tables.outputs import output_of, written_in_formula
from shapley_core.tables.selection import describe_left_out, is_number, left_out_by_default
from shapley_core.views.page import Page

from .source import FORMULA, SEVERAL, Table

_METHODS = {"auto": "Choose for me"} | {
    name: f"{name.capitalize()}: {method.summary}" for name, method in reversed(TABLE_METHODS.items())
}
_GROUPS = ("First group", "Second group", "Third group")
_lock = Lock()
_NO_WEIGHTS = "none"


@dataclass(frozen=True)
class Question:
    outputs: tuple[str, ...]
    inputs: tuple[str, ...]
    weights: str | None
    groups: tuple[tuple[str, ...], ...]
    method: str
    seed: int

    def answer(self, page: Page, table: Table) -> OutputIndices:
        with _lock:
            results = table.results.get(self)
        if results is None:
            with page.working("Analysing the table") as progress:
                results = analyze_table(
                    table.frame,
                    list(self.outputs),
                    inputs=self.inputs,
                    weights=self.weights,
                    groups={" + ".join(group): group for group in self.groups},
                    method=self.method,
                    rng=self.seed,
                    progress=progress,
                )
            with _lock:
                table.results[self] = results
        return results

    def facts(self, table: Table) -> dict[str, str]:
        facts = {"Table": table.title, "Output": ", ".join(self.outputs), "Inputs": ", ".join(self.inputs)}
        return facts | ({"Weights": self.weights} if self.weights else {})


def ask(page: Page, table: Table) -> Question:
    """Columns go into the address by position, so that it holds nothing of an upload."""
    names = table.names
    outputs = _outputs(page, table, names)
    others = {id_: name for id_, name in names.items() if name not in outputs}
    sources: list[str] = []
    with suppress(InputError):  # The answer gives the cause.
        sources += output_of(table.frame, outputs[0]).sources
    unfit = left_out_by_default(table.frame, table.unfit, outputs, sources)
    # The weights decide which columns can be inputs, but are folded away below them.
    above = page.box()
    method = page.choice("Method", "method", _METHODS)
    folded = page.fold("Weights, groups and seed")
    with folded:
        numeric = {id_: name for id_, name in others.items() if is_number(table.frame[name])}
        weights = page.choice("Weights", "weights", {_NO_WEIGHTS: "(no weights)"} | numeric)
    with above:
        fit = [id_ for id_, name in others.items() if name not in unfit and id_ != weights]
        chosen = page.choices("Inputs", "inputs", others, fit, placeholder="Choose columns")
        inputs = {id_: name for id_, name in others.items() if id_ in chosen and id_ != weights}
        spare = [name for id_, name in others.items() if id_ not in (*inputs, weights)]
        if left_out := {name: unfit[name] for name in spare if name in unfit}:
            page.remark(describe_left_out(left_out))
    with folded:
        groups = [
            page.choices(label, f"group{number}", others, placeholder="Inputs to count as one")
            for number, label in enumerate(_GROUPS, 1)
        ]
        seed = page.seed()
    members = (tuple(name for id_, name in inputs.items() if id_ in group) for group in groups)
    return Question(
        outputs, tuple(inputs.values()), names.get(weights), tuple(filter(None, members)), method, seed
    )


def _outputs(page: Page, table: Table, names: dict[str, str]) -> tuple[str, ...]:
    usual = next(id_ for id_, name in names.items() if name == table.usual_output)
    options = names | {FORMULA: "A formula of columns…", SEVERAL: "Several columns…"}
    resets = ("inputs", "weights", "group", "input", "shown")
    output = page.choice("Output", "output", options, usual, resets=resets)
    if output == FORMULA:
        hint = "Such as log(price / area). Put a name with spaces between backticks."
        return (page.entry("Formula", "formula", written_in_formula(table.usual_output), help=hint),)
    if output == SEVERAL:
        chosen = page.choices("Outputs", "outputs", names, [usual], placeholder="Choose columns")
        return tuple(names[id_] for id_ in chosen or [usual])
    return (names[output],)
