"""One HTML file that holds a result, how it was obtained, and everything needed to show it off-line."""

from collections.abc import Collection, Mapping
from html import escape

from .. import __version__
from ..errors import InputError
from ..notation import pretty
from ..plots.freezing import freezing_bars
from ..plots.outputs import output_figure
from ..plots.shares import share_bars
from ..plots.style import Figure
from ..plots.subsets import MAX_DRAWN_PLAYERS, gain_bars
from ..results.indices import Indices, fitted_rows, has_value_table, value_table
from ..results.outputs import OutputIndices, doubts_of, is_defined
from ..studies.freezing import advice
from ..studies.study import Study
from .exports import HEADER, cells, notes, output_cells, output_notes, remarks
from .freezing import DEFINITION, advice_sentence, freezing_cells, freezing_provenance
from .narration import gains_summary, headline
from .notebook import html_table
from .provenance import method_of

_SOURCES = (
    "Owen and Prieur (2017), On Shapley value for measuring importance of dependent inputs, "
    "SIAM/ASA Journal on Uncertainty Quantification. Shapley (1953), A value for n-person games."
)
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1f2430 }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse }
th, td { padding: .3rem .8rem; border-bottom: 1px solid #d5d8de; text-align: left }
td { white-space: pre-wrap; overflow-wrap: anywhere; font-variant-numeric: tabular-nums }
.warning { background: #fff4d6; border-left: 4px solid #e69f00; padding: .6rem 1rem }
"""


_OF_A_FIT = (
    "The inputs' law was fitted to rows, and the intervals allow for that by a parametric bootstrap: rows "
    "were drawn from the law, fitted again, and analysed with the same random numbers. "
)


def methods_paragraph(result: Indices, seed: int | None) -> str:
    method = method_of(result)
    unit = method.unit.replace("runs", "model runs")
    used = f" It used {result.evaluations:,} {unit}" if result.evaluations else " It needed no model runs"
    return (
        "Shapley effects and Sobol' indices were derived from val(u) = Var E[Y | x_u]. "
        f'{method.account} The route was "{result.method}", and the result is {result.precision}.'
        f"{used}{'' if seed is None else f', with seed {seed}'}. "
        f"{_OF_A_FIT if fitted_rows(result) else ''}"
        f"Computed with Shapley Explorer {__version__}. Sources: {_SOURCES}"
    )


def html_report(
    result: Indices,
    *,
    title: str,
    facts: Mapping[str, str],
    seed: int | None,
    independent: Indices | None = None,
    ignored: Collection[str] = (),
    titles: Mapping[str, str] = {},
    study: Study | None = None,
) -> str:
    """``facts`` describes the model or table, one labelled line each. A ``study`` adds its freezing costs."""
    body = list(map(_warning, result.warnings))
    body += [
        _chart(share_bars(result, independent, height=380, titles=titles), "shares"),
        _text(headline(result, independent, ignored, titles=titles)),
    ]
    body += ["<h2>Indices</h2>", html_table([HEADER, *cells(result)])]
    body += map(_text, notes(result))
    if has_value_table(result) and 1 < len(result.names) <= MAX_DRAWN_PLAYERS:
        leader = int(result.shapley.argmax())
        gains = gain_bars(value_table(result).values, result.names, leader)
        body += [
            f"<h2>Where the share of {escape(pretty(result.names[leader]))} comes from</h2>",
            _chart(gains, "gains"),
        ]
        body.append(_text(gains_summary(result, leader)))
    if study is not None:
        body += ["<h2>Which inputs can be fixed</h2>", *_freezing(study, result, titles)]
    return _page(title, body, facts, methods_paragraph(result, seed))


def outputs_report(results: OutputIndices, *, title: str, facts: Mapping[str, str], seed: int | None) -> str:
    body = [*map(_warning, doubts_of(results)), _chart(output_figure(results), "shares")]
    body += [html_table(output_cells(results)), *map(_text, output_notes(results))]
    defined = {output: result for output, result in results.items() if is_defined(result)}
    for output, result in defined.items():
        inside = html_table([HEADER, *cells(result)]) + "".join(map(_text, remarks(result)))
        body.append(f"<details><summary>All indices of {escape(str(output))}</summary>{inside}</details>")
    return _page(title, body, facts, methods_paragraph(next(iter(defined.values())), seed))


def _freezing(study: Study, result: Indices, titles: Mapping[str, str]) -> list[str]:
    try:
        found = advice(study)
    except InputError as error:
        return [_warning(f"The freezing costs could not be found. {error}")]
    return [
        *map(_warning, found.each.warnings),
        _chart(freezing_bars(found.each, result, titles=titles), "freezing"),
        _text(advice_sentence(found, result)),
        html_table(freezing_cells(found.each)),
        _text(f"{DEFINITION} {freezing_provenance(found.each)}."),
    ]


def _page(title: str, results: list[str], facts: Mapping[str, str], methods: str) -> str:
    body = [f"<h1>{escape(title)}</h1>", *results]
    body += ["<h2>Inputs</h2>", html_table(facts.items(), has_header=False)]
    body += ["<h2>Methods</h2>", _text(methods)]
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title><style>{_STYLE}</style>'
    )
    return "\n".join(
        ["<!doctype html>", f'<html lang="en"><head>{head}</head><body>', *body, "</body></html>"]
    )


def _warning(sentence: str) -> str:
    return f'<p class="warning">{escape(sentence)}</p>'


def _text(sentence: str) -> str:
    return f"<p>{escape(sentence)}</p>"


def _chart(figure: Figure, name: str) -> str:
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": "svg"},
    }
    return str(
        figure.plotly().to_html(
            full_html=False, include_plotlyjs=name == "shares", div_id=name, config=config
        )
    )
