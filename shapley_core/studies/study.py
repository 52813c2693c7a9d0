"""A study, and the table of plain values that describes it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from ..analysis import analyze
from ..arrays import Progress
from ..errors import InputError
from ..inputs.copula import Copula
from ..inputs.groups import players_of
from ..inputs.joint import MAX_INPUTS, Inputs
from ..models.event import Event
from ..models.formulas import Formula, parse_formula
from ..models.formulas.tokens import is_name, lines_of, plain
from ..results.indices import Indices, as_event
from ..results.outputs import results_of
from ..routes.closed_forms import closed_form
from ..runs.designs import MAX_RUNS
from ..runs.emulated import EmulatedRuns
from . import checks
from .dependence import Dependence, dependence_from, spec_of
from .law_specs import build_law, checked_spec, describe_law
from .misspellings import misspellings

#: The format that files are written in. Every earlier one is read too.
FORMAT = 3
MAX_BUDGET = 2**26
MAX_SEED = 2**63 - 1
MAX_NAME_LENGTH = 60
# A sweep asks for the same one at every point.
_parsed = lru_cache(maxsize=64)(parse_formula)


@dataclass(frozen=True)
class ProgramSettings:
    """How many runs a program is to make, and how its results are read. What is empty is the usual."""

    runs: int | None = None
    outputs: tuple[str, ...] = ()
    #: The column that flags the runs that failed.
    failed: str = ""


@dataclass(frozen=True)
class Study:
    """A question, and all that its answer depends on. ``laws`` has each input's spec, in their order.

    With a ``threshold``, what is analysed is the event that the formula exceeds it. With no formula the
    model is a program, and only an emulator of its runs can answer.
    """

    formula: str
    laws: Mapping[str, Mapping[str, Any]]
    dependence: tuple[Dependence, ...] = ()
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    threshold: float | None = None
    budget: int | None = None
    seed: int = 0
    title: str = ""
    #: The line of the formula that is analysed, if not the last; or the program's output.
    output: str = ""
    #: It stands in for the model. A study file does not keep it.
    emulated: EmulatedRuns | None = None
    program: ProgramSettings = ProgramSettings()

    # Every view of a page asks for them, and so does each point of a sweep over a coefficient.
    @cached(
        LRUCache(2**15, getsizeof=lambda inputs: 32 + len(inputs) ** 2),
        key=lambda study: repr((study.laws, study.dependence)),
        lock=Lock(),
    )
    def inputs(self) -> Inputs:
        copulas: dict[tuple[str, ...], Copula] = {}
        for number, block in enumerate(self.dependence, 1):
            try:
                copulas[block.inputs] = block.copula()
            except InputError as error:
                raise InputError(f"Dependence block {number}: {error}") from None
        return Inputs({name: build_law(name, spec) for name, spec in self.laws.items()}, copulas)

    def cache_key(self) -> str:
        """Equal for studies with the same answer, which the title and the size of a design do not change."""
        return repr(replace(self, title="", program=ProgramSettings()))

    def parsed(self) -> Formula:
        if not self.formula:
            raise InputError(
                "This study has no formula. If its model is a program, use the commands design and results."
            )
        formula = _parsed(self.formula, tuple(self.laws))
        return formula.giving([self.output]) if self.output else formula

    def model(self) -> Formula | EmulatedRuns:
        """The formula or its stand-in, whether or not there is a threshold."""
        return self.emulated or self.parsed()

    def run(self, progress: Progress | None = None, method: str = "auto") -> Indices:
        inputs = self.inputs()
        if self.emulated:
            players, random = players_of(inputs.names, self.groups), np.random.default_rng(self.seed)
            outcomes = self.emulated.outcomes(
                inputs,
                list(players.values()),
                random,
                progress,
                budget=self.budget,
                method=method,
                threshold=self.threshold,
            )
            (result,) = results_of(list(players), outcomes)
        else:
            model = self.model() if self.threshold is None else Event(self.model(), self.threshold)
            result = analyze(
                model,
                inputs,
                method=method,
                budget=self.budget,
                groups=self.groups,
                rng=self.seed,
                progress=progress,
            )
        result = replace(result, warnings=(*self.misspellings(), *result.warnings))
        return result if self.threshold is None else as_event(result, self.threshold)

    def misspellings(self) -> list[str]:
        return misspellings(self.parsed(), self.laws) if self.formula else []

    def has_closed_form(self) -> bool:
        players = list(players_of(tuple(self.laws), self.groups).values())
        return self.threshold is None and closed_form(self.model(), self.inputs(), players) is not None

    def ignored(self) -> set[str]:
        """The inputs and groups that the formula is known not to read."""
        inputs = self.model().ignored()
        groups = {group for group, inside in self.groups.items() if inputs.issuperset(inside)}
        return (inputs - set(self.groups)) | groups

    def output_quantile(self, probability: float) -> float:
        """A rough quantile of the formula's value, to three significant digits of its spread."""
        outputs = self.model()(self.inputs().sample(4096).to_numpy())
        low, quantile, high = np.nanquantile(outputs, [0.1, probability, 0.9])
        return round(float(quantile), 2 - int(np.floor(np.log10(high - low or 1))))

    def in_words(self) -> str:
        """The model and its dependence, short enough to stand under a figure."""
        blocks = ". ".join(block.describe() for block in self.dependence) or "Independent inputs"
        return f"{self.title + ': ' if self.title else ''}{self._model_in_words()}. {blocks}."

    def _model_in_words(self) -> str:
        if self.emulated:
            model = f"An emulator of {self.emulated.runs:,} runs of a program"
            return f"{model}, for its output {self.output}" if self.output else model
        model = "; ".join(lines_of(self.formula)) or "A program"
        return f"{model}, for {self.output}" if self.output else model

    def facts(self) -> dict[str, str]:
        """The study in words, for a report."""
        facts = {"Model": self._model_in_words()}
        if self.threshold is not None:
            facts["Event"] = f"{self.output or 'the output'} exceeds {checks.shown(self.threshold)}"
        facts |= {f"Input {name}": describe_law(spec) for name, spec in self.laws.items()}
        facts["Dependence"] = ". ".join(block.describe() for block in self.dependence) or "none"
        return facts | {f"Group {group}": ", ".join(inside) for group, inside in self.groups.items()}


def study_from(document: Mapping[str, Any]) -> Study:
    """Check the contents of a study file.

    Correlations that are impossible together pass, and are refused by `Study.inputs`. So the app can open
    such a file and offer the nearest valid ones.
    """
    require_known_format(document)
    optional = ["formula", "output", "title", "dependence", "groups", "event", "run", "program"]
    checks.keys("The study", document, ["format", "inputs"], optional)
    laws = _laws(document["inputs"])
    formula = checks.text("The formula", document.get("formula", ""))
    output = checks.text("The output", document.get("output", ""))
    if "formula" in document:
        parse_formula(formula, list(laws)).giving([output] if output else [])
    event = checks.table("event", document.get("event", {}), "{ threshold = 55 }")
    checks.keys("[event]", event, [], ["threshold"])
    run = checks.table("run", document.get("run", {}), "{ budget = 100000, seed = 0 }")
    checks.keys("[run]", run, [], ["budget", "seed"])
    return Study(
        formula=formula,
        output=output,
        laws=laws,
        dependence=_blocks(document.get("dependence", []), list(laws)),
        groups=checked_groups(document.get("groups", {}), list(laws)),
        threshold=checks.number("The threshold", event["threshold"]) if event else None,
        budget=checks.whole_number("The budget", run["budget"], 1, MAX_BUDGET) if "budget" in run else None,
        seed=checks.whole_number("The seed", run.get("seed", 0), 0, MAX_SEED),
        title=checks.text("The title", document.get("title", "")),
        program=_program(document.get("program", {})),
    )


def document_of(study: Study) -> dict[str, Any]:
    """The inverse of `study_from`. What is empty is left out."""
    document = {
        "format": FORMAT,
        "title": study.title,
        "formula": study.formula,
        "output": study.output,
        "inputs": {name: dict(spec) for name, spec in study.laws.items()},
        "dependence": [spec_of(block) for block in study.dependence],
        "groups": dict(study.groups),
        "event": {} if study.threshold is None else {"threshold": study.threshold},
        "run": ({} if study.budget is None else {"budget": study.budget}) | {"seed": study.seed},
        "program": {key: value for key, value in asdict(study.program).items() if value},
    }
    return {key: value for key, value in document.items() if value}


def require_input_names(names: Sequence[str]) -> None:
    if not 1 <= len(names) <= MAX_INPUTS:
        raise InputError(f"A study has from 1 to {MAX_INPUTS} inputs, not {len(names):,}.")
    spellings: dict[str, str] = {}
    for name in names:
        if not is_name(name) or len(name) > MAX_NAME_LENGTH:
            raise InputError(
                f"{checks.shown(name)} cannot be an input's name. Start with a letter, and use up to "
                f"{MAX_NAME_LENGTH} letters, digits and underscores."
            )
        if spellings.setdefault(plain(name), name) != name:
            raise InputError(f"{spellings[plain(name)]} and {name} are one name in a formula. Rename one.")


def require_separate(blocks: Mapping[int, Dependence]) -> None:
    """``blocks`` are keyed by the numbers that their author knows them by."""
    block_of: dict[str, int] = {}
    for number, block in blocks.items():
        for name in block.inputs:
            if block_of.setdefault(name, number) != number:
                raise InputError(
                    f"{name} is in dependence blocks {block_of[name]} and {number}. Blocks are independent "
                    "of each other, so put all of its pairs in one Gaussian or Student block."
                )


def checked_groups(given: object, names: Sequence[str]) -> dict[str, tuple[str, ...]]:
    groups = {}
    for group, inside in checks.table("groups", given, '{ river = ["Q", "Ks"] }').items():
        label = f"The group {checks.shown(group)}"
        if not group.strip() or len(group) > MAX_NAME_LENGTH or not group.isprintable():
            raise InputError(f"{label} needs a name of 1 to {MAX_NAME_LENGTH} characters, on one line.")
        listed = checks.listed(label, inside, '["a", "b"]')
        groups[group] = tuple(dict.fromkeys(checks.input_name(label, name, names) for name in listed))
    players_of(names, groups)
    return groups


def require_known_format(document: Mapping[str, Any]) -> None:
    """This comes first: a later format may well have keys that are unknown here."""
    if "format" not in document:
        raise InputError(f"This is not a study file, which starts with the line: format = {FORMAT}")
    version = checks.whole_number("The format", document["format"], 1, 1_000_000)
    if version > FORMAT:
        raise InputError(
            f"This study is in format {version}, and this release reads up to format {FORMAT}. "
            "Upgrade Shapley Explorer to open it."
        )


def _laws(given: object) -> dict[str, dict[str, Any]]:
    specs = checks.table("inputs", given, '{ x = { law = "normal", mean = 0, sd = 1 } }')
    require_input_names(list(specs))
    for name, spec in specs.items():
        build_law(name, spec)
    return {name: checked_spec(name, spec) for name, spec in specs.items()}


def _program(given: object) -> ProgramSettings:
    table = checks.table("program", given, "{ runs = 300 }")
    checks.keys("[program]", table, [], ["runs", "outputs", "failed"])
    outputs = checks.listed("The program's outputs", table.get("outputs", []), '["cost", "mass"]')
    return ProgramSettings(
        runs=checks.whole_number("The number of runs", table["runs"], 1, MAX_RUNS)
        if "runs" in table
        else None,
        outputs=tuple(checks.text("Each output", name) for name in outputs),
        failed=checks.text("The column of failed runs", table.get("failed", "")),
    )


def _blocks(given: object, names: Sequence[str]) -> tuple[Dependence, ...]:
    if not isinstance(given, list | tuple):
        raise InputError("Start each block of dependent inputs with [[dependence]], in double brackets.")
    blocks: dict[int, Dependence] = {}
    for number, spec in enumerate(given, 1):
        blocks[number] = dependence_from(spec, names, f"Dependence block {number}")
        require_separate(blocks)
    return tuple(blocks.values())
