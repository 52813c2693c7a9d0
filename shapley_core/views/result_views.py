"""Views of a result, for any page that has one. Each computes only when it is called."""

from collections.abc import Callable, Collection, Mapping, Sequence

from ..errors import InputError
from ..notation import pretty
from ..plots import shares, subsets
from ..reporting import narration
from ..reporting.glossary import IN_BRIEF
from ..reporting.provenance import provenance
from ..results.indices import (
    Indices,
    half_widths,
    pair_interactions,
    proportional_shares,
    shared_variance,
    value_table,
    varying,
)
from .page import Page
from .tree import Box

HEIGHT = 250
BARS = "Shapley, first-order and total indices of each input"


def by_position(names: Sequence[str]) -> dict[str, str]:
    """Options whose ids are 1, 2, ..., so that no name goes into the address."""
    return {str(position): pretty(name) for position, name in enumerate(names, 1)}


def pick_input(page: Page, label: str, key: str, names: Sequence[str], default: int = 0) -> int:
    return int(page.choice(label, key, by_position(names), str(default + 1))) - 1


def open_one(
    page: Page, views: Mapping[str, tuple[str, Callable[[], None]]], default: str = "", upfront: int = 3
) -> Box:
    """``views`` maps each id to its label and its function. The first few are buttons, the rest in a menu.

    Returns the row of those buttons.
    """
    default = default or next(iter(views))
    shown = [*list(views)[:upfront], default, page.get("view")]
    buttons = {view: views[view][0] for view in shown if view in views}
    caption = list(page.caption)
    with page.row("views") as row:
        chosen = page.choice("View", "view", buttons, default, style="pills", hides_label=True)
        if rest := [view for view in views if view not in buttons]:
            with page.menu("More"):
                for view in rest:
                    page.button(views[view][0], {"view": view}, style="quiet")
    page.caption = caption  # A saved figure need not name its own view.
    with page.box("view"):
        try:
            views[chosen][1]()
        except InputError as error:
            page.error(error)
    return row


def bars(
    page: Page,
    result: Indices,
    independent: Indices | None = None,
    titles: Mapping[str, str] = {},
    *,
    name: str = "shares",
    height: int = HEIGHT,
    opens: bool = False,
    beside: str = shares.IF_INDEPENDENT,
) -> None:
    """The three indices. Follow it with `headline`. With ``opens``, the page has the view "subsets"."""
    figure = shares.share_bars(result, independent, titles=titles, height=height, beside=beside)
    page.chart(name, figure, BARS, opens=to_origins(result) if opens else None)


def to_origins(result: Indices) -> dict[str, dict[str, str]] | None:
    """By input, the change of address that shows where its share comes from."""
    if not 2 <= len(result.names) <= subsets.MAX_DRAWN_PLAYERS:
        return None
    return {name: {"view": "subsets", "input": str(at)} for at, name in enumerate(result.names, 1)}


def headline(
    page: Page,
    result: Indices,
    independent: Indices | None,
    ignored: Collection[str],
    titles: Mapping[str, str] = {},
) -> None:
    page.verdict(narration.headline(result, independent, ignored, titles=titles), result)
    terms(page, "Shapley", "First-order", "Total")


def terms(page: Page, *words: str) -> None:
    """A plain line on each. In the presenter view they are left to the lecturer."""
    if not page.is_presenting:
        page.markdown("\n\n".join(f"**{word}:** {IN_BRIEF[word].lower()}." for word in words), "terms")


def require_small(result: Indices) -> None:
    if not 2 <= len(result.names) <= subsets.MAX_DRAWN_PLAYERS:
        raise InputError(f"This view takes 2 to {subsets.MAX_DRAWN_PLAYERS} inputs or groups.")


def origins(page: Page, result: Indices) -> None:
    """Where one input's share comes from."""
    require_small(result)
    values, names = value_table(result).values, result.names
    with page.row("origins"):
        with page.box():
            player = pick_input(page, "Input", "input", names, narration.most_changeable(result))
            page.remark("val(u) is the share of the variance that knowing the inputs in u removes.")
        page.chart("subsets", subsets.value_lattice(values, names, player, height=HEIGHT), "val(u) by subset")
        page.chart("gains", subsets.gain_bars(values, names, player, height=HEIGHT), "The input's gains")
    page.sentence(narration.gains_summary(result, player), provenance(result, with_margin=False))


def interactions(page: Page, result: Indices) -> None:
    require_small(result)
    height = max(HEIGHT, (28 if result.precision == "exact" else 34) * len(result.names))
    figure = subsets.interaction_map(*pair_interactions(result), result.names, height=height)
    page.chart("interactions", figure, "Shapley–Owen interaction of each pair of inputs")
    page.sentence(narration.interaction_summary(result), provenance(result, with_margin=False))
    page.prose(
        "Prefer **Shapley–Owen interactions** when the question is about pairs. A positive value means that "
        "each of the two adds more once the other is known, on average over what else is. A negative one, "
        "which needs dependence, means that measuring both is partly wasted."
    )


def proportional(page: Page, result: Indices) -> None:
    require_small(result)
    effects, margins = proportional_shares(result)
    series = {"Shapley effect": result.shapley, "Proportional marginal effect": effects}
    title = f"Share of {shared_variance(result)}"
    both = [half_widths(result, "shapley"), margins]
    figure = shares.compared_bars(
        result.names, series, margins=both, shown=varying(result), height=HEIGHT, title=title
    )
    page.chart("proportional", figure, "Shapley effects and proportional marginal effects")
    page.sentence(
        narration.largest_change(result, effects, margins),
        provenance(result, with_margin=False),
    )
    page.prose(
        "Prefer **proportional marginal effects** when an input that the model ignores should get nothing, "
        "however correlated it is. That holds as long as no input is a function of the others. A small "
        "effect is still no licence to freeze an input. They are sensitive to error in very small total "
        "indices, so their intervals can be wide."
    )
