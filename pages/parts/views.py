"""Views of a result, for any page that has one. Each computes only when it is called."""

from collections.abc import Callable, Collection, Mapping, Sequence
from html import escape

from shapley_core import Indices, InputError
from shapley_core.notation import pretty
from shapley_core.plots import shares, subsets
from shapley_core.reporting import narration
from shapley_core.reporting.glossary import IN_BRIEF
from shapley_core.reporting.provenance import provenance
from shapley_core.results.indices import (
    half_widths,
    pair_interactions,
    proportional_shares,
    shared_variance,
    value_table,
)

from . import address, caption, chart, frame, link, scene, text
from .scene import st

HEIGHT = 250
_MORE = "more-views"


def by_position(names: Sequence[str]) -> dict[str, str]:
    """Options for `link.choice` whose ids are 1, 2, ..., so that no name goes into the address."""
    return {str(position): pretty(name) for position, name in enumerate(names, 1)}


def pick_input(label: str, key: str, names: Sequence[str], default: int = 0) -> int:
    return int(link.choice(label, key, by_position(names), str(default + 1))) - 1


def open_one(
    views: Mapping[str, tuple[str, Callable[[], None]]], default: str = "", upfront: int = 3
) -> None:
    """``views`` maps each id to its label and its function. The first few are buttons, the rest in a menu."""
    if scene.is_headline():
        return
    labels = {view: label for view, (label, _) in views.items()}
    default = default or next(iter(views))
    shown = [*list(views)[:upfront], default, *[address.get("view")] * (address.get("view") in views)]
    with (
        caption.aside(),
        st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="views"),
    ):
        buttons = {view: labels[view] for view in shown}
        chosen = link.choice("View", "view", buttons, default, style="pills", label_visibility="collapsed")
        if rest := [view for view in views if view not in buttons]:
            st.menu_button(
                "More", rest, format_func=labels.__getitem__, key=_MORE, on_click=_open, size="small"
            )
    with st.container(key="view"):
        try:
            views[chosen][1]()
        except InputError as error:
            text.error(error)


def _open() -> None:
    if view := address.held(_MORE):
        address.update({"view": view})


def bars(
    result: Indices,
    independent: Indices | None = None,
    titles: Mapping[str, str] = {},
    *,
    key: str = "shares",
    height: int = HEIGHT,
) -> None:
    """The three indices. Follow it with `headline`."""
    description = "Shapley, first-order and total indices of each input"
    chart.show(shares.share_bars(result, independent, titles=titles, height=height), key, description)


def headline(
    result: Indices, independent: Indices | None, ignored: Collection[str], titles: Mapping[str, str] = {}
) -> None:
    text.verdict(narration.headline(result, independent, ignored, titles=titles), result)
    terms("Shapley", "First-order", "Total")


def terms(*words: str) -> None:
    """A plain line on each. In the presenter view they are left to the lecturer."""
    if not frame.is_presenting():
        lines = "".join(f"<span><b>{word}:</b> {escape(IN_BRIEF[word].lower())}.</span>" for word in words)
        st.html(f'<p class="se-terms">{lines}</p>')


def require_small(result: Indices) -> None:
    if not 2 <= len(result.names) <= subsets.MAX_DRAWN_PLAYERS:
        raise InputError(f"This view takes 2 to {subsets.MAX_DRAWN_PLAYERS} inputs or groups.")


def origins(result: Indices) -> None:
    """Where one input's share comes from."""
    require_small(result)
    values = value_table(result).values
    with st.container(horizontal=True, key="origins"):
        control, left, right = st.container(width=130), st.container(), st.container()
    with control:
        player = pick_input("Input", "input", result.names, narration.most_changeable(result))
    with left:
        chart.show(
            subsets.value_lattice(values, result.names, player, height=HEIGHT), "subsets", "val(u) by subset"
        )
    with right:
        chart.show(
            subsets.gain_bars(values, result.names, player, height=HEIGHT), "gains", "The input's gains"
        )
    text.sentence(narration.gains_summary(result, player), provenance(result, with_margin=False))


def interactions(result: Indices) -> None:
    require_small(result)
    height = max(HEIGHT, (28 if result.precision == "exact" else 34) * len(result.names))
    figure = subsets.interaction_map(*pair_interactions(result), result.names, height=height)
    chart.show(figure, "interactions", "Shapley–Owen interaction of each pair of inputs")
    text.sentence(narration.interaction_summary(result), provenance(result, with_margin=False))
    frame.prose(
        "Prefer **Shapley–Owen interactions** when the question is about pairs. A positive value means that "
        "each of the two adds more once the other is known, on average over what else is. A negative one, "
        "which needs dependence, means that measuring both is partly wasted."
    )


def proportional(result: Indices) -> None:
    require_small(result)
    effects, margins = proportional_shares(result)
    series = {"Shapley effect": result.shapley, "Proportional marginal effect": effects}
    title = f"Share of {shared_variance(result)}"
    both = [half_widths(result, "shapley"), margins]
    figure = shares.compared_bars(result.names, series, margins=both, height=HEIGHT, title=title)
    chart.show(figure, "proportional", "Shapley effects and proportional marginal effects")
    text.sentence(
        narration.largest_change(result.names, result.shapley, effects),
        provenance(result, with_margin=False),
    )
    frame.prose(
        "Prefer **proportional marginal effects** when an input that the model ignores should get nothing, "
        "however correlated it is. That holds as long as no input is a function of the others. A small "
        "effect is still no licence to freeze an input. They are sensitive to error in very small total "
        "indices, so their intervals can be wide."
    )
