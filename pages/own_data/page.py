"""Own data: upload a table or take an example, choose an output, and see which columns explain it."""

from dataclasses import replace
from math import nan

from shapley_core import Indices, InputError, OutputIndices
from shapley_core.plots import shares
from shapley_core.plots.measured import MOST_POINTS, pairwise_clouds
from shapley_core.plots.outputs import output_figure
from shapley_core.plots.table_rows import MOST_ROWS, share_rows
from shapley_core.reporting import table_narration
from shapley_core.reporting.provenance import ESTIMATED
from shapley_core.results.outputs import is_defined
from shapley_core.tables.selection import preview_cells
from shapley_core.views import decisions, downloads, result_views
from shapley_core.views.page import Page

from . import source
from .question import Question, ask
from .source import Table

_PREVIEW_ROWS, _MOST_CLOUD_COLUMNS = 100, 6


def show(page: Page) -> None:
    page.title("Which columns of your table explain the output?")
    left, right = page.columns([1, 2.7])
    with left:
        table = source.choose(page)
        if table is None:
            return
        onward = page.box("onward")
        question = ask(page, table)
    if table.measurements:
        with onward:
            if question.weights:
                page.remark("Rows with weights cannot become a model's inputs: a fit counts each row once.")
            else:
                page.link("Use these rows as my inputs", "own-model", source.as_inputs(page))
    page.caption = [f"{label}: {fact}" for label, fact in question.facts(table).items()]
    with right:
        try:
            results = question.answer(page, table)
        except InputError as error:
            page.error(error)
            _preview(page, table, question)
        else:
            _results(page, table, question, results)


def _results(page: Page, table: Table, question: Question, results: OutputIndices) -> None:
    output = question.outputs[0]
    if len(results) > 1:
        page.chart("outputs", output_figure(results), "The Shapley effect of each input on each output")
        output = question.outputs[result_views.pick_input(page, "Look closer at", "shown", question.outputs)]
    result = results[output]
    if not is_defined(result):
        page.error(result.notes[0])
        return
    with page.box():
        description = "Shapley, first-order and total indices of each column"
        page.chart("shares", share_rows(result), description, opens=result_views.to_origins(result))
        page.verdict(table_narration.headline(result, output), result)
        if len(result.names) > MOST_ROWS:
            page.remark(f"The figure shows the {MOST_ROWS} largest shares. “Numbers” has them all.")
    question = replace(question, outputs=(output,))
    result_views.open_one(
        page,
        {
            "rows": ("Preview", lambda: _preview(page, table, question)),
            "methods": ("Linear or flexible", lambda: _methods(page, table, question, result)),
            "subsets": ("Subsets", lambda: result_views.origins(page, result)),
            "pairs": ("Pairs", lambda: result_views.interactions(page, result)),
            "numbers": ("Numbers", lambda: _numbers(page, table, question, result)),
            "measure": ("What to measure", lambda: decisions.what_to_measure(page, result)),
        },
        upfront=6,
    )


def _preview(page: Page, table: Table, question: Question) -> None:
    asked = (*question.outputs, *question.inputs)
    names = sorted(table.measurements, key=lambda name: name not in asked)[:_MOST_CLOUD_COLUMNS]
    if len(names) > 1:
        columns = {name: table.frame[name].to_numpy(float, na_value=nan) for name in names}
        page.chart("pairs-of-columns", pairwise_clouds(columns), "Each pair of columns as a cloud of rows")
        if len(table.frame) > MOST_POINTS or len(names) < len(table.measurements):
            page.remark(f"The clouds show at most {MOST_POINTS} rows, and {_MOST_CLOUD_COLUMNS} columns.")
    shown_tables = {"The first rows": table.frame.head(_PREVIEW_ROWS), "The columns": table.summary}
    for place, (description, frame) in zip(page.columns([3, 2]), shown_tables.items(), strict=True):
        with place:
            page.table(list(frame.columns), preview_cells(frame), description)
    count, width = table.frame.shape
    shown = f" The first {_PREVIEW_ROWS} rows are shown." if count > _PREVIEW_ROWS else ""
    page.remark(f"{table.title}: {count:,} rows and {width:,} columns.{shown}")


def _methods(page: Page, table: Table, question: Question, result: Indices) -> None:
    linear, flexible = (
        result
        if method == result.method
        else replace(question, method=method).answer(page, table)[question.outputs[0]]
        for method in ("linear", "flexible")
    )
    series = {"Flexible": flexible.shapley, "Linear": linear.shapley}
    figure = shares.compared_bars(result.names, series, height=result_views.HEIGHT)
    page.chart("methods", figure, "Shapley effects by the flexible and the linear method")
    page.sentence(table_narration.linear_against_flexible(linear, flexible), ESTIMATED)


def _numbers(page: Page, table: Table, question: Question, result: Indices) -> None:
    title = f"Shapley effects: {question.outputs[0]} in {table.title}"
    downloads.numbers(page, result, title=title, facts=question.facts(table), seed=question.seed)
