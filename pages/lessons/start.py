"""Start here: from variance and correlation to the Explorer's puzzle, on a commute."""

from shapley_core.notation import percent, signed
from shapley_core.reporting.glossary import IN_BRIEF
from shapley_core.reporting.provenance import EXACT, Provenance
from shapley_core.teaching.shared.comparison import larger_of
from shapley_core.teaching.shared.linear_model import PUZZLE_RHO
from shapley_core.teaching.start import figures
from shapley_core.teaching.start.commute import NAMES, RAIN, TRAFFIC, USUAL_MINUTES, Commute
from shapley_core.teaching.start.same_correlation import STRONGEST, WORST, pattern
from shapley_core.views import result_views
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import HEIGHT

_PATTERNS = {"gaussian": "Even", "clayton": "Tight when calm", "gumbel": "Tight in storms"}


def show(page: Page) -> None:
    page.title("What makes a commute unpredictable?")
    parts = {
        "spread": ("1. The spread", _spread),
        "know": ("2. Learn one thing", _know),
        "copula": ("3. Moving together", _copula),
        "orders": ("4. Who came first?", _orders),
        "puzzle": ("5. The puzzle", _puzzle),
    }
    place = list(parts).index(layout.open_part(page, parts, resets=("rho",)))
    if place + 1 < len(parts) and not page.is_presenting:
        following = list(parts)[place + 1]
        page.button(f"Next: {parts[following][0]}", {"part": following}, style="primary", clears=True)


def _rho(page: Page, most: float = 1) -> float:
    return page.slider("Correlation of rain and traffic", "rho", 0, most, PUZZLE_RHO)


def _trip(page: Page, commute: Commute) -> None:
    page.caption.append(f"Trip = {USUAL_MINUTES} + {commute.cost:g} × traffic + wait")


def _spread(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            f"The bus to work takes {USUAL_MINUTES} minutes, give or take. Two things vary: the **traffic**, "
            "and your **wait** at the stop. Drag to make traffic matter more, or less."
        )
        commute = Commute(cost=page.slider("Minutes per unit of traffic", "cost", 0, 4, Commute.cost, 0.1))
        page.remark("Traffic and wait are each 0 on a usual day, with a standard deviation of 1.")
        _trip(page, commute)
    with right:
        page.chart("trips", figures.trips(commute, height=250), "The length of the trip, day by day")
        page.chart("split", figures.variance_bar(commute), "The shares of traffic and of the wait")
        spread = commute.spread()
        low, high = spread.usual_range()
        page.sentence(
            f"19 trips in 20 take {signed(low, 0)} to {signed(high, 0)} minutes. Traffic and the wait are "
            f"unrelated, so their variances add up, and traffic's share is "
            f"{percent(commute.indices().first_order[TRAFFIC])}.",
            EXACT,
        )
        layout.formula(
            page,
            rf"\text{{trip}} = {USUAL_MINUTES} + {commute.cost:g} \times \text{{traffic}} "
            r"+ \text{wait}, \quad",
            rf"\text{{variance}} = {commute.cost:g}^2 + 1 = {spread.variance:g}",
        )
    predict(
        page,
        "guess-rain",
        "Rain is not in this sum, but wet days tend to have more traffic. Does a look out of the window make "
        "the trip easier to predict?",
        {"yes": "Yes", "no": "No"},
        _rain_answer,
    )


def _rain_answer() -> tuple[str, str]:
    share = Commute().indices().first_order[RAIN]
    return "yes" if share > 0 else "no", (
        f"With a correlation of {PUZZLE_RHO}, it removes {percent(share)} of the variance. Try Rain in part "
        f"2."
    )


def _know(page: Page) -> None:
    commute = Commute()
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Learn one thing before you leave, and only days like today remain. The more the curve narrows, "
            "the more that thing was worth knowing."
        )
        known = NAMES.index(page.choice("You know the", "known", {n: n for n in NAMES}, style="buttons"))
        name = NAMES[known].lower()
        value = page.slider(f"Today's {name}", "today", -2.5, 2.5, 1, 0.1)
        page.remark(f"Rain adds no minutes itself. Its correlation with traffic is {commute.rho}.")
        _trip(page, commute)
    with right:
        figure = figures.narrowing(commute, known, value, height=HEIGHT + 50)
        page.chart("narrowing", figure, f"The trip on any day, and once the {name} is known")
        given = commute.given(known, value)
        low, high = given.usual_range()
        page.sentence(
            f"With the {name} at {signed(value, 1)}, 19 trips in 20 take {signed(low, 0)} to "
            f"{signed(high, 0)} minutes. The variance falls from {commute.spread().variance:.3g} to "
            f"{given.variance:.3g}, or by {percent(commute.indices().first_order[known])}. That share is "
            f"called its first-order index.",
            EXACT,
        )


def _copula(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Three towns have the same rain, the same traffic and the same correlation. Yet their clouds "
            "differ. The pattern in which inputs move together is their **copula**."
        )
        rho = _rho(page, STRONGEST)
        page.remark(f"A dot is a day. In the shaded corner, both are among their worst {percent(WORST)}.")
    with right:
        towns = {
            f"<b>{words}</b><br>{key.title()} copula": pattern(key, rho) for key, words in _PATTERNS.items()
        }
        page.chart(
            "clouds", figures.clouds(towns, height=HEIGHT + 20), "Rain and traffic under three copulas"
        )
        even, calm, stormy = (town.both_bad for town in towns.values())
        moral = "One correlation, three different risks." if rho else "With no link, the towns are alike."
        page.sentence(
            f"On the wettest days, the chance of the worst traffic is {percent(even)}, {percent(calm)} and "
            f"{percent(stormy)}. {moral} From here on we live in the first town.",
            Provenance("integrated"),
        )


def _orders(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Learn all three, one at a time, and credit each with the variance that it removes. Rain and "
            "traffic overlap, so the credit depends on which comes first.\n\n"
            "No order is the right one, so average them."
        )
        commute = Commute(rho=_rho(page))
        page.remark("The wait is unrelated to both, and gets the same wherever it comes.")
        _trip(page, commute)
    with right:
        page.chart(
            "orders", figures.order_slices(commute, height=HEIGHT - 30), "The variance cut in each order"
        )
        after, before = commute.gains()[:, RAIN]
        page.sentence(
            f"Rain removes {percent(before)} of the variance if it comes before traffic, and "
            f"{percent(after)} if it comes after. The average, {percent(commute.indices().shapley[RAIN])}, "
            f"is its Shapley effect.",
            EXACT,
        )
    predict(
        page,
        "guess-overtake",
        "Can a strong enough correlation give rain a larger average than traffic?",
        {"yes": "Yes", "no": "No"},
        _overtake_answer,
    )


def _overtake_answer() -> tuple[str, str]:
    traffic, _, rain = Commute(rho=1).indices().shapley
    return "yes" if larger_of(rain=rain, traffic=traffic) == "rain" else "no", (
        f"At a correlation of 1 they tell you the same thing, and get {percent(rain)} each."
    )


def _puzzle(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Call traffic $x_1$, the wait $x_2$, rain $x_3$ and the delay $Y$. This is the case on which the "
            "Explorer opens."
        )
        commute = Commute(rho=_rho(page))
        layout.model(page, r"Y = 2x_1 + x_2 + 0 \cdot x_3", "Y = 2x₁ + x₂ + 0·x₃")
        for term in ("Shapley", "First-order", "Total"):
            page.remark(f"{term}: {IN_BRIEF[term].lower()}.")
    with right:
        result = commute.indices()
        result_views.bars(page, result, height=HEIGHT)
        page.sentence(
            f"Rain is not in the formula, yet it gets {percent(result.shapley[RAIN], 1)}: a Shapley effect "
            f"rewards what an input tells you. Its total index is 0, as it has nothing to add once traffic "
            f"is known."
            if commute.rho
            else "Unrelated to traffic, rain tells you nothing and gets nothing. Raise the correlation.",
            EXACT,
        )
        layout.open_in_explorer(page, "linear", commute.beta, commute.rho)
