"""Own data: upload a table or take an example, choose an output, and see which columns explain it."""

from dataclasses import replace

from shapley_core import Indices, InputError, OutputIndices
from shapley_core.plots import shares
from shapley_core.plots.outputs import output_figure
from shapley_core.plots.table_rows import MOST_ROWS, share_rows
from shapley_core.reporting import table_narration
from shapley_core.reporting.provenance import ESTIMATED
from shapley_core.results.outputs import is_defined

from ..parts import caption, chart, downloads, frame, text, views
from ..parts.scene import st
from . import source
from .question import Question, ask
from .source import Table

_PREVIEW_ROWS = 100


def show() -> None:
    frame.title("Which columns of your table explain the output?")
    left, right = st.columns([1, 2.7], gap="medium")
    with left:
        table = source.choose()
        if table is None:
            return
        question = ask(table)
    caption.start(*(f"{label}: {fact}" for label, fact in question.facts(table).items()))
    with right:
        try:
            results = question.answer(table)
        except InputError as error:
            text.error(error)
            _preview(table)
        else:
            _results(table, question, results)


def _results(table: Table, question: Question, results: OutputIndices) -> None:
    output = question.outputs[0]
    if len(results) > 1:
        chart.show(output_figure(results), "outputs", "The Shapley effect of each input on each output")
        output = question.outputs[views.pick_input("Look closer at", "shown", question.outputs)]
    result = results[output]
    if not is_defined(result):
        text.error(result.notes[0])
        return
    with st.container():
        chart.show(share_rows(result), "shares", "Shapley, first-order and total indices of each column")
        text.verdict(table_narration.headline(result, output), result)
        if len(result.names) > MOST_ROWS:
            text.remark(f"The figure shows the {MOST_ROWS} largest shares. “Numbers” has them all.")
    question = replace(question, outputs=(output,))
    views.open_one(
        {
            "rows": ("Preview", lambda: _preview(table)),
            "methods": ("Linear or flexible", lambda: _methods(table, question, result)),
            "subsets": ("Subsets", lambda: views.origins(result)),
            "pairs": ("Pairs", lambda: views.interactions(result)),
            "numbers": ("Numbers", lambda: _numbers(table, question, result)),
        },
        upfront=5,
    )


def _preview(table: Table) -> None:
    rows, columns = st.columns([3, 2])
    for place, shown_rows in ((rows, table.frame.head(_PREVIEW_ROWS)), (columns, table.summary)):
        place.dataframe(shown_rows, hide_index=True, height=views.HEIGHT if len(shown_rows) > 6 else "auto")
    count, width = table.frame.shape
    shown = f" The first {_PREVIEW_ROWS} rows are shown." * (count > _PREVIEW_ROWS)
    text.remark(f"{table.title}: {count:,} rows and {width:,} columns.{shown}")


def _methods(table: Table, question: Question, result: Indices) -> None:
    linear, flexible = (
        result
        if method == result.method
        else replace(question, method=method).answer(table)[question.outputs[0]]
        for method in ("linear", "flexible")
    )
    series = {"Flexible": flexible.shapley, "Linear": linear.shapley}
    figure = shares.compared_bars(result.names, series, height=views.HEIGHT)
    chart.show(figure, "methods", "Shapley effects by the flexible and the linear method")
    text.sentence(table_narration.linear_against_flexible(linear, flexible), ESTIMATED)


def _numbers(table: Table, question: Question, result: Indices) -> None:
    title = f"Shapley effects: {question.outputs[0]} in {table.title}"
    downloads.numbers(result, title=title, facts=question.facts(table), seed=question.seed)
