"""A model that is a program: its design goes out as a file, and its results come back as an emulator."""

from contextlib import suppress
from dataclasses import replace

from shapley_core import InputError
from shapley_core.models.formulas import inputs_in
from shapley_core.plots.fit import held_out_figure
from shapley_core.reporting.provenance import ESTIMATED
from shapley_core.runs.design_file import design_text
from shapley_core.runs.designs import MAX_RUNS
from shapley_core.studies.document import require_input_names
from shapley_core.studies.fields import columns_in
from shapley_core.studies.study import ProgramSettings, Study
from shapley_core.surrogates.emulator.emulator import least_runs
from shapley_core.views.page import Page
from shapley_core.views.result_views import HEIGHT

from . import uploads
from .draft import Draft

PART = "Program"


def input_names(draft: Draft) -> list[str]:
    """At first they are those of the formula that the program replaces."""
    usual = draft.names("order")
    with suppress(InputError):
        usual = list(inputs_in(draft.get("formula"), usual))
    default = ", ".join(dict.fromkeys([*usual, *draft.names("unused")]))
    typed = draft.box("Its inputs", "inputs", default, placeholder="Names, such as r0, ill_days")
    names = list(dict.fromkeys(typed.replace(",", " ").split()))
    with draft.checking(PART):
        if not names:
            raise InputError("Name the program's inputs, with commas between them.")
        require_input_names(names)
        return names
    return []


def with_design(draft: Draft, study: Study) -> Study:
    """The controls for the design, and the study with what has been chosen for the program."""
    page, least = draft.page, least_runs(len(study.laws))

    def design() -> str:
        return design_text(study.inputs(), runs, study.seed, uploads.designs_in(page, study))

    with page.row("design"):
        runs = page.integer("Runs to make", "runs", least, MAX_RUNS, max(200, 2 * least))
        if not draft.faults:
            page.download("Download the design", "design.csv", design)
    outputs = tuple(columns_in(draft.get("outputs")))
    return replace(study, program=ProgramSettings(runs, outputs, draft.get("failed")))


def fit(page: Page, study: Study) -> None:
    assert study.emulated
    figure = held_out_figure(*study.emulated.held_out(study.inputs()), height=HEIGHT + 30)
    page.chart("fit", figure, "Each run's result against its prediction from the other runs")
    page.sentence(
        "Each dot is a run that the emulator has not seen. A perfect fit puts all on the line.", ESTIMATED
    )
