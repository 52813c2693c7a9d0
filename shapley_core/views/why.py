"""The Why view: learn some inputs, and the spread of Y shrinks."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from ..notation import pretty
from ..reporting.provenance import Provenance, provenance
from ..results.indices import Indices, has_coarse_table, has_value_table, value_table
from ..studies.study import Study
from ..teaching.why import figures, knowing, orders
from . import model_views, result_views
from .page import Page
from .tree import Box

#: Keys of the address that mean nothing once the inputs change.
KEYS = ("known", "at", "order", "arrived")
_STEPS = {"know": "Know", "orders": "Take turns"}
_HEIGHT = 230
_MOST_KNOWN = 12


def show(page: Page, study: Study, pair: tuple[int, int], titles: Mapping[str, str], order_key: str) -> None:
    """``pair`` is the most dependent one, whose second input is known at first."""
    controls, figure = page.columns([1, 2.7], "why")
    with controls:
        step = page.choice("Step", "step", _STEPS, style="buttons", hides_label=True)
    if step == "know":
        _know(page, study, pair, titles, controls, figure)
    else:
        _take_turns(page, study, pair, order_key, controls, figure)


def _explained(page: Page, study: Study, names: list[str]) -> float:
    """val(u), as a share of Var Y."""
    if len(names) in (0, len(study.laws)):
        return float(bool(names))
    result = model_views.solve(page, study)
    if has_value_table(result) and not has_coarse_table(result):
        return float(result.closed(names))
    rest = tuple(name for name in study.laws if name not in names)
    halves = replace(study, groups={"known inputs": tuple(names), "other inputs": rest})
    split: Indices = model_views.solve(page, halves)
    return float(split.first_order[split.names.index("known inputs")])


def _know(
    page: Page, study: Study, pair: tuple[int, int], titles: Mapping[str, str], controls: Box, figure: Box
) -> None:
    study = replace(study, groups={}, threshold=None)
    names, inputs = tuple(study.laws), study.inputs()
    usual = {at: knowing.usual_values(inputs, at) for at in range(len(names))}
    options = {str(at + 1): pretty(names[at]) for at, (low, high, _) in usual.items() if low < high}
    default = [str(pair[1] + 1)] if str(pair[1] + 1) in options else list(options)[:1]
    known = {}
    with controls:
        chosen = page.choices("Known inputs", "known", options, default, placeholder="None")
        with page.row("known"):
            for at in [int(option) - 1 for option in chosen][:_MOST_KNOWN]:
                label = titles.get(names[at], pretty(names[at])) if len(chosen) == 1 else pretty(names[at])
                nearest = partial(knowing.nearest_value, inputs, at)
                known[at] = page.quantity(
                    label, f"at{at + 1}", *usual[at], nearest=nearest, is_small=len(chosen) > 1
                )
    found = knowing.knowing(study.model(), inputs, known)
    # The known inputs are on the axes, so that a drag in the cloud sets them.
    shown = list(dict.fromkeys([*known, *pair, *range(len(names))]))[:2]
    across, up = (f"at{at + 1}" if at in known else None for at in (shown[0], shown[-1]))
    with figure:
        output, cloud = page.columns([3, 2])
    with output:
        page.chart("narrowing", figures.narrowed_output(found, height=_HEIGHT), "The distribution of Y")
    if len(names) > 1:
        with cloud:
            drawn = figures.narrowed_cloud(found, (shown[0], shown[1]), names, titles, height=_HEIGHT)
            description = "Draws of two inputs, given what is known"
            page.chart("narrowed-cloud", drawn, description, across=across, up=up)
    explained = _explained(page, study, [names[at] for at in known])
    badge = Provenance("estimated", f"{knowing.DRAWS:,} draws")
    page.sentence(knowing.summary(found, names, explained, study.ignored()), badge)
    if found.is_doubtful:
        page.warning("A few extreme draws decide the variance of Y, so what is left here cannot be trusted.")
    if chosen[_MOST_KNOWN:]:
        page.warning(f"Only the first {_MOST_KNOWN} inputs chosen are taken as known.")


def _take_turns(
    page: Page, study: Study, pair: tuple[int, int], order_key: str, controls: Box, figure: Box
) -> None:
    result = model_views.with_subsets(page, study, model_views.solve(page, study))
    result_views.require_small(result)
    options = result_views.by_position(result.names)
    default = [str(pair[1] + 1)] if not study.groups else []
    with controls:
        first = page.choices("First to arrive", order_key, options, default, placeholder="In their own order")
        found = orders.orders_of(value_table(result).values, [int(option) - 1 for option in first])
        step = page.whole_number("Step", "arrived", 0, found.last_step, found.last_step)
    with figure:
        drawn = figures.slices(found, result.names, step, height=_HEIGHT)
        page.chart("slices", drawn, "The slice of the variance that each input takes, in each order")
    margin = float(value_table(result).margin(lambda rows: rows).max())
    page.sentence(orders.summary(found, result.names, step, margin), provenance(result, with_margin=False))
