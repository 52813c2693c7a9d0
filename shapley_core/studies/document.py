"""The table of plain values that describes a study, as its file holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from math import inf
from typing import Any

from ..errors import InputError
from ..inputs.groups import players_of
from ..inputs.joint import MAX_INPUTS
from ..models.formulas import parse_formula
from ..models.formulas.tokens import is_name, plain
from ..runs.designs import MAX_RUNS
from . import checks
from .dependence import Dependence, dependence_from, spec_of
from .fit_table import fit_from, table_of
from .law_specs import build_law, checked_spec
from .study import RHO, ProgramSettings, Study

#: The format that files are written in. Every earlier one is read too.
FORMAT = 3
MAX_BUDGET = 2**26
MAX_SEED = 2**63 - 1
MAX_NAME_LENGTH = 60
#: A lesson is a study file with these too. They have no bearing on the study.
LESSON_TABLES = ("step", "homework")


def study_from(document: Mapping[str, Any]) -> Study:
    """Check the contents of a study file.

    Correlations that are impossible together pass, and are refused by `Study.inputs`. So the app can open
    such a file and offer the nearest valid ones.
    """
    require_known_format(document)
    optional = ["formula", "output", "title", "dependence", "groups", "event", "run", "program", "sliders"]
    checks.keys("The study", document, ["format", "inputs"], [*optional, "fit", *LESSON_TABLES])
    laws = _laws(document["inputs"])
    formula = checks.text("The formula", document.get("formula", ""))
    output = checks.text("The output", document.get("output", ""))
    if "formula" in document:
        parse_formula(formula, list(laws)).giving([output] if output else [])
    event = checks.table("event", document.get("event", {}), "{ threshold = 55 }")
    checks.keys("[event]", event, [], ["threshold"])
    run = checks.table("run", document.get("run", {}), "{ budget = 100000, seed = 0 }")
    checks.keys("[run]", run, [], ["budget", "seed"])
    study = Study(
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
        fit=fit_from(document["fit"], list(laws)) if "fit" in document else None,
    )
    return with_sliders(study, document.get("sliders", {}))


def with_sliders(study: Study, given: object) -> Study:
    """``given`` is the table [sliders]."""
    table = checks.table("sliders", given, "{ deductible = { low = 0, high = 1000 } }")
    numbers = study.parameters() | study.law_numbers()
    ranges = {}
    for name, ends in table.items():
        label = f"The slider {checks.shown(name)}"
        if name not in numbers and name != RHO:
            known = [*study.parameters(), RHO]
            raise InputError(
                f"{label} names no constant input, and no line such as k = 2. {checks.hint(name, known)}"
            )
        checks.keys(label, checks.table(label, ends, "{ low = 0, high = 1000 }"), ["low", "high"])
        low, high = (checks.number(f"{label}: {end}", ends[end]) for end in ("low", "high"))
        ranges[name] = checked_range(label, low, high, 1 if name not in numbers else inf)
    return replace(study, sliders=ranges)


def checked_range(label: str, low: float, high: float, reach: float) -> tuple[float, float]:
    """An address holds ten digits, so the ends must differ well within those."""
    if not high - low > 1e-7 * max(abs(low), abs(high), 1e-200):
        raise InputError(f"{label} needs a low end below its high end, not {low:.10g} and {high:.10g}.")
    if max(-low, high) > min(reach, 1e200):
        raise InputError(f"{label} must stay within ±{min(reach, 1e200):g}.")
    return low, high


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
        "sliders": {name: {"low": low, "high": high} for name, (low, high) in study.sliders.items()},
        "program": {key: value for key, value in asdict(study.program).items() if value},
        "fit": study.fit and table_of(study.fit),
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
