"""One HTML file that holds a result, how it was obtained, and everything needed to show it off-line."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape

from .. import __version__
from ..notation import pretty
from ..plots.shares import share_bars
from ..plots.style import Figure
from ..plots.subsets import MAX_DRAWN_PLAYERS, gain_bars
from ..results.indices import Indices, has_value_table, value_table
from .exports import HEADER, cells, notes
from .narration import gains_summary, headline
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


def methods_paragraph(result: Indices, seed: int | None) -> str:
    method = method_of(result)
    unit = method.unit.replace("runs", "model runs")
    used = f" It used {result.evaluations:,} {unit}" if result.evaluations else " It needed no model runs"
    return (
        "Shapley effects and Sobol' indices were derived from val(u) = Var E[Y | x_u]. "
        f'{method.account} The route was "{result.method}", and the result is {result.precision}.'
        f"{used}{'' if seed is None else f', with seed {seed}'}. "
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
) -> str:
    """``facts`` describes the model or table, one labelled line each."""
    body = [f"<h1>{escape(title)}</h1>"]
    body += [f'<p class="warning">{escape(warning)}</p>' for warning in result.warnings]
    body += [
        _chart(share_bars(result, independent, height=380, titles=titles), "shares"),
        _text(headline(result, independent, ignored, titles=titles)),
    ]
    body += ["<h2>Indices</h2>", _table([HEADER, *cells(result)], has_header=True)]
    body += map(_text, notes(result))
    if has_value_table(result) and 1 < len(result.names) <= MAX_DRAWN_PLAYERS:
        leader = int(result.shapley.argmax())
        gains = gain_bars(value_table(result).values, result.names, leader)
        body += [
            f"<h2>Where the share of {escape(pretty(result.names[leader]))} comes from</h2>",
            _chart(gains, "gains"),
        ]
        body.append(_text(gains_summary(result, leader)))
    body += ["<h2>Inputs</h2>", _table(facts.items(), has_header=False)]
    body += ["<h2>Methods</h2>", _text(methods_paragraph(result, seed))]
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title><style>{_STYLE}</style>'
    )
    return "\n".join(
        ["<!doctype html>", f'<html lang="en"><head>{head}</head><body>', *body, "</body></html>"]
    )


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


def _table(rows: Iterable[Sequence[str]], *, has_header: bool) -> str:
    lines = []
    for number, row in enumerate(rows):
        tags = ["th" if not column or (has_header and not number) else "td" for column in range(len(row))]
        lines.append("".join(f"<{tag}>{escape(cell)}</{tag}>" for tag, cell in zip(tags, row, strict=True)))
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
