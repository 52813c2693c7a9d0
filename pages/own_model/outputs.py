"""A model with several outputs: the one that is shown, and all of them side by side."""

from dataclasses import replace
from threading import Lock

from cachetools import LRUCache, cached

from shapley_core import InputError, OutputIndices
from shapley_core.arrays import Progress
from shapley_core.plots.outputs import output_figure
from shapley_core.reporting.exports import output_notes
from shapley_core.results.outputs import doubts_of
from shapley_core.studies.outputs import Program, each_line
from shapley_core.studies.study import Study
from shapley_core.views import downloads

from .draft import Draft


def names(study: Study, runs: Program | None) -> list[str]:
    return runs.outputs if runs else list(study.parsed().outputs)


def chosen(draft: Draft, study: Study, runs: Program | None) -> Study:
    """The study of the output that a menu names. Any line of a formula will do."""
    parameters = study.parameters()
    try:
        offered = runs.outputs if runs else [line for line in study.parsed().lines if line not in parameters]
    except InputError:  # The choice waits for the results, or for the formula to be mended.
        return replace(study, output=draft.get("output"))
    if len(offered) < 2:
        return study
    usual = runs.usual_output if runs else offered[-1]
    output = draft.menu("Output", "output", {name: name for name in offered if name}, usual)
    is_the_only_one = output == usual and len(names(study, runs)) == 1
    return replace(study, output="" if is_the_only_one else output)


@cached(
    LRUCache(8),
    key=lambda study, runs, progress: (study.cache_key(), repr(runs and runs.emulated)),
    lock=Lock(),
)
def _each(study: Study, runs: Program | None, progress: Progress) -> OutputIndices:
    return runs.each_output(study, progress) if runs else each_line(study, names(study, runs), progress)


def compared(draft: Draft, study: Study, runs: Program | None) -> None:
    page, study = draft.page, replace(study, output="")
    with page.working("Analysing every output") as progress:
        results = _each(replace(study, emulated=None), runs, progress)
    results = OutputIndices(
        {output: replace(one, warnings=(*draft.omissions, *one.warnings)) for output, one in results.items()}
    )
    page.chart("outputs", output_figure(results), "The Shapley effect of each input on each output")
    page.remark(output_notes(results)[0])
    for doubt in doubts_of(results):
        page.warning(doubt)
    downloads.of_outputs(
        page, results, title=study.title or "Shapley effects", facts=study.facts(), seed=study.seed
    )
