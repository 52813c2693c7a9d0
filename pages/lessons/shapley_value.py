"""Lesson 4: the Shapley value of a game that the student can edit, and its four axioms."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import TypeAlias

import numpy as np

from shapley_core import games
from shapley_core.arrays import Array
from shapley_core.notation import listing
from shapley_core.reporting.provenance import EXACT
from shapley_core.teaching.shapley_value import axioms, coalitions, figures
from shapley_core.teaching.shapley_value.coalitions import PLAYERS, WORTHS
from shapley_core.teaching.shared.arrivals import arrivals, gains_by_order
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import HEIGHT, bracketed, in_words, number

_SHAPLEY = "Shapley value"
_Draw: TypeAlias = Callable[[Array], None]


def show(page: Page) -> None:
    page.title("How should a team split 15 million dollars?")
    part = layout.open_part(
        page,
        {
            part: (label, partial(_part, words=words, control=control))
            for part, (label, words, control) in _PARTS.items()
        },
    )
    options = {"less": "Less", "same": "The same", "more": "More"}
    predict(
        page,
        "q1",
        "In the talk's game, B and C together become worth 14 instead of 11. Nothing else changes. "
        "What does A get?",
        options,
        _stronger_rivals,
        is_due=part == "orders",
    )
    predict(
        page,
        "q2",
        "In the talk's game, add 3 million to what A earns alone. How much more does A get?",
        {"0": "Nothing", "1": "1 million", "3": "3 million"},
        _stronger_alone,
        is_due=part == "additivity",
    )


def _part(page: Page, words: str, control: Callable[[Page, int], _Draw]) -> None:
    """``control`` shows the part's own controls, and returns what draws its answer for a game."""
    left, right = layout.columns(page)
    with left:
        page.markdown(words)  # A definition, so the presenter view keeps it.
        with page.row("players"):
            counts = {"2": "2", "3": "3", "4": "4"}
            players = int(
                page.choice("Players", "players", counts, "3", style="buttons", resets=("who", "pair"))
            )
            page.button("Reset the game", dict.fromkeys(WORTHS), style="quiet")
        cells = _cells(page, players)
        draw = control(page, players)
    with layout.answer(page, right):
        draw(coalitions.read_game(cells))


def _cells(page: Page, players: int) -> dict[str, str]:
    names = [name for size in range(1, players + 1) for name in coalitions.coalitions_of_size(players, size)]
    with page.row("cells"):
        return {name: page.entry(name, name, str(WORTHS[name])) for name in names}


def _pick_player(page: Page, players: int) -> _Draw:
    options = {name: name for name in PLAYERS[:players]}
    return partial(
        _orders, page, PLAYERS.index(page.choice("Work it out for", "who", options, style="buttons"))
    )


def _pick_pair(page: Page, label: str, players: int) -> str:
    return page.choice(
        label, "pair", {pair: listing(list(pair)) for pair in coalitions.coalitions_of_size(players, 2)}
    )


def _names(values: Array) -> list[str]:
    return list(PLAYERS[: games.player_count(values)])


def _paid(names: list[str], amounts: Array) -> str:
    return listing([f"{in_words(amount)} to {name}" for name, amount in zip(names, amounts, strict=True)])


def _orders(page: Page, player: int, values: Array) -> None:
    names, split = _names(values), games.shapley(values)
    figure = gains_by_order(values, names, height=400 if len(names) == 4 else 310)
    page.chart("orders", figure, "What each player adds in each order of arrival, and the mean")
    finding = f"The means over all {len(arrivals(values)[0])} orders pay {_paid(names, split)}."
    if not np.ptp(games.first_order(values)) and not axioms.agree(split, split[0]):
        finding += " Alone, all are worth the same: the difference is in what they add to others."
    page.sentence(finding, EXACT)
    layout.formula(
        page,
        r"\varphi_j = \tfrac1d \textstyle\sum_{u \subseteq -j} \binom{d-1}{|u|}^{-1}",
        r"\bigl(\mathrm{val}(u \cup j) - \mathrm{val}(u)\bigr)",
    )
    before, gains, weights = games.gains(values, player)
    terms = []
    for at in np.argsort(np.bitwise_count(before), kind="stable"):
        weight = Fraction(weights[at]).limit_denominator(100)
        difference = f"({number(values[before[at] | 1 << player])} - {bracketed(values[before[at]])})"
        gain = difference if len(names) < 4 else rf"\cdot {bracketed(gains[at])}"
        terms.append(rf"\tfrac{{{weight.numerator}}}{{{weight.denominator}}} {gain}")
    layout.formula(
        page, rf"\varphi_\text{{{names[player]}}}", *layout.plus(terms), f"= {number(split[player])}"
    )


def _compare(
    page: Page, names: list[str], rules: Mapping[str, Mapping[str, Array]], target: float | None = None
) -> None:
    drawn = figures.payouts(names, rules, height=HEIGHT, target=target)
    for key, title, figure, column in zip(
        ("shapley", "rival"), rules, drawn, page.columns([1, 1]), strict=True
    ):
        with column:
            page.chart(key, figure, f"What each player is paid: {title}")


def _rival_verdict(
    found: float, required: float, breach: str = "breaks the axiom", luck: str = "obey the axiom in this game"
) -> str:
    """A rule that breaks an axiom may still obey it in one game."""
    if axioms.agree(found, required):
        return f"which happens to {luck}. Other games break it."
    return f"which {breach}."


def _efficiency(page: Page, values: Array) -> None:
    names, split, rival = _names(values), games.shapley(values), axioms.banzhaf(values)
    rules = {_SHAPLEY: split, "Mean over coalitions, not orders": rival}
    with_sums = {title: {"Paid": np.append(paid, paid.sum())} for title, paid in rules.items()}
    _compare(page, [*names, "Sum"], with_sums, values[-1])
    verdict = _rival_verdict(rival.sum(), values[-1], "does not fit", "fit this game too")
    page.sentence(
        f"The team earns {in_words(values[-1])}, the dashed line, "
        f"and Shapley pays out {in_words(split.sum())}. "
        f"Giving every coalition the same weight pays out {in_words(rival.sum())}, {verdict}",
        EXACT,
    )
    layout.formula(
        page,
        r"\textstyle\sum_j \varphi_j",
        *layout.plus([bracketed(paid) for paid in split]),
        rf"= {number(split.sum())} = \mathrm{{val}}(\text{{{''.join(names)}}})",
    )


def _dummy(page: Page, values: Array) -> None:
    joined = axioms.with_dummy(values)
    rules = {_SHAPLEY: games.shapley, "Equal split": axioms.equal_split}
    paid = {
        title: {"Before": np.append(rule(values), 0), "With Z": rule(joined)} for title, rule in rules.items()
    }
    _compare(page, [*_names(values), "Z"], paid)
    rival = axioms.equal_split(joined)[-1]
    verdict = _rival_verdict(rival, 0)
    page.sentence(
        f"Z joins and adds nothing to any coalition. Shapley pays {in_words(games.shapley(joined)[-1])} to Z "
        f"and the others as before. An equal split hands {in_words(rival)} to Z, {verdict}",
        EXACT,
    )
    layout.formula(
        page,
        r"\mathrm{val}(u \cup \text Z) = \mathrm{val}(u) \text{ for all } u",
        rf"\implies \varphi_\text Z = {number(games.shapley(joined)[-1])}",
    )


def _symmetry(page: Page, pair: str, values: Array) -> None:
    mask = coalitions.coalition_mask(pair)
    twinned, both = axioms.with_twins(values, mask), games.members(mask)
    rules = {_SHAPLEY: games.shapley, "Gains in alphabetical order": axioms.first_come}
    paid = {title: {"As typed": rule(values), "As twins": rule(twinned)} for title, rule in rules.items()}
    _compare(page, _names(values), paid)
    split, rival = games.shapley(twinned)[both], axioms.first_come(twinned)[both]
    verdict = _rival_verdict(rival[0], rival[1])
    page.sentence(
        f"Average the worths so that {pair[0]} and {pair[1]} are interchangeable. Shapley then pays "
        f"{_paid(list(pair), split)}. One fixed order of arrival pays {_paid(list(pair), rival)}, {verdict}",
        EXACT,
    )
    first, second = (rf"\text {name}" for name in pair)
    layout.formula(
        page,
        rf"\mathrm{{val}}(u \cup {first}) = \mathrm{{val}}(u \cup {second})",
        r"\text{ for all } u \text{ without them}",
        rf"\implies \varphi_{first} = \varphi_{second} = {number(split[0])}",
    )


def _bonus_controls(page: Page, players: int) -> _Draw:
    with page.row("pair"):
        return partial(
            _additivity,
            page,
            _pick_pair(page, "A job for", players),
            page.slider("Worth", "bonus", 0, 30, 6, 1),
        )


def _additivity(page: Page, pair: str, bonus: float, values: Array) -> None:
    names = _names(values)
    extra = axioms.bonus_game(len(names), coalitions.coalition_mask(pair), bonus)
    rules = {
        _SHAPLEY: games.shapley,
        "Equal split among all who add anything": axioms.split_among_contributors,
    }
    paid = {title: axioms.apart_and_together(rule, values, extra) for title, rule in rules.items()}
    _compare(
        page,
        names,
        {title: {"Job by job": apart, "Both at once": whole} for title, (apart, whole) in paid.items()},
    )
    (_, split), (apart, together) = paid.values()
    # The first of the pair, unless the rival rule goes wrong only for someone else.
    first = PLAYERS.index(pair[0])
    player = next(
        (at for at in (first, *range(len(names))) if not axioms.agree(apart[at], together[at])), first
    )
    verdict = _rival_verdict(apart[player], together[player])
    rival = f"pays {in_words(apart[player])} job by job and {in_words(together[player])} for both at once"
    page.sentence(
        f"A second job, worth {in_words(bonus)}, needs just {pair[0]} and {pair[1]}. "
        f"Shapley pays {names[player]} {in_words(split[player])} however the books are kept. "
        f"The other rule {rival}, {verdict}",
        EXACT,
    )
    share = rf"\varphi_\text {names[player]}"
    layout.formula(
        page,
        rf"{share}(\mathrm{{val}} + \mathrm{{val}}') = {share}(\mathrm{{val}}) + {share}(\mathrm{{val}}')",
        f"= {number(games.shapley(values)[player])} + {number(games.shapley(extra)[player])}",
        f"= {number(split[player])}",
    )


_PARTS: dict[str, tuple[str, str, Callable[[Page, int], _Draw]]] = {
    "orders": (
        "Every order of arrival",
        "Each cell is what a coalition earns, in millions. Players arrive one by one, "
        "each paid what they add. The **Shapley value** is the mean over all orders.",
        _pick_player,
    ),
    "efficiency": (
        "Efficiency",
        "Only the Shapley value obeys all four axioms. Each rival shown beside it obeys just three.\n\n"
        "**Efficiency:** pay out exactly what the whole team earns.",
        lambda page, players: partial(_efficiency, page),
    ),
    "dummy": (
        "Dummy",
        "**Dummy:** a player who adds nothing to any coalition is paid nothing.",
        lambda page, players: partial(_dummy, page),
    ),
    "symmetry": (
        "Symmetry",
        "**Symmetry:** two players who add the same to every coalition are paid the same. "
        "Names do not count.",
        lambda page, players: partial(_symmetry, page, _pick_pair(page, "Make twins of", players)),
    ),
    "additivity": (
        "Additivity",
        "**Additivity:** settling two games one by one pays the same as settling their sum.",
        _bonus_controls,
    ),
}


def _change_for_a(**changes: float) -> tuple[float, float]:
    return games.shapley(coalitions.talk_game())[0], games.shapley(coalitions.talk_game(**changes))[0]


def _stronger_rivals() -> tuple[str, str]:
    before, after = _change_for_a(BC=14)
    return "less" if after < before else "more" if after > before else "same", (
        f"A goes from {in_words(before)} to {in_words(after)}. Arriving last, A now has less to add."
    )


def _stronger_alone() -> tuple[str, str]:
    before, after = _change_for_a(A=7)
    return number(after - before), (
        f"A goes from {in_words(before)} to {in_words(after)}. Worth alone counts only in the orders where A "
        "arrives first, one in three."
    )
