"""Start here: from variance and correlation to the Explorer's puzzle, on a commute."""

from shapley_core.notation import signed
from shapley_core.reporting.glossary import IN_BRIEF
from shapley_core.reporting.provenance import EXACT, Provenance
from shapley_core.teaching.shared.comparison import larger_of
from shapley_core.teaching.shared.linear_model import PUZZLE_RHO
from shapley_core.teaching.start import figures
from shapley_core.teaching.start.commute import NAMES, RAIN, TRAFFIC, USUAL_MINUTES, Commute
from shapley_core.teaching.start.same_correlation import STRONGEST, WORST, pattern

from ..parts import address, caption, chart, frame, layout, lesson, link, live, text, views
from ..parts.layout import HEIGHT
from ..parts.scene import st

_PATTERNS = {"gaussian": "Even", "clayton": "Tight when calm", "gumbel": "Tight in storms"}


def show() -> None:
    frame.title("What makes a commute unpredictable?")
    parts = {
        "spread": ("1. The spread", _spread),
        "know": ("2. Learn one thing", _know),
        "copula": ("3. Moving together", _copula),
        "orders": ("4. Who came first?", _orders),
        "puzzle": ("5. The puzzle", _puzzle),
    }
    place = list(parts).index(layout.open_part(parts, resets=("rho",)))
    if place + 1 < len(parts) and not frame.is_presenting():
        following = list(parts)[place + 1]
        onward = dict.fromkeys(address.params()) | {"part": following}
        st.button(f"Next: {parts[following][0]}", type="primary", on_click=address.update, args=(onward,))


def _rho(most: float = 1) -> float:
    return live.slider("Correlation of rain and traffic", "rho", 0, most, PUZZLE_RHO)


def _trip(commute: Commute) -> None:
    caption.add(f"Trip = {USUAL_MINUTES} + {commute.cost:g} × traffic + wait")


def _spread() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            f"The bus to work takes {USUAL_MINUTES} minutes, give or take. Two things vary: the **traffic**, "
            "and your **wait** at the stop. Drag to make traffic matter more, or less."
        )
        commute = Commute(cost=live.slider("Minutes per unit of traffic", "cost", 0, 4, Commute.cost, 0.1))
        text.remark("Traffic and wait are each 0 on a usual day, with a standard deviation of 1.")
        _trip(commute)
    with right:
        chart.show(figures.trips(commute, height=250), "trips", "The length of the trip, day by day")
        chart.show(figures.variance_bar(commute), "split", "The shares of traffic and of the wait")
        spread = commute.spread()
        low, high = spread.usual_range()
        text.sentence(
            f"19 trips in 20 take {low:.0f} to {high:.0f} minutes. Traffic and the wait are unrelated, so "
            f"their variances add up, and traffic's share is {commute.indices().first_order[TRAFFIC]:.0%}.",
            EXACT,
        )
        layout.formula(
            rf"\text{{trip}} = {USUAL_MINUTES} + {commute.cost:g} \times \text{{traffic}} "
            r"+ \text{wait}, \quad",
            rf"\text{{variance}} = {commute.cost:g}^2 + 1 = {spread.variance:g}",
        )
    lesson.predict(
        "guess-rain",
        "Rain is not in this sum, but wet days tend to have more traffic. Does a look out of the window make "
        "the trip easier to predict?",
        {"yes": "Yes", "no": "No"},
        _rain_answer,
    )


def _rain_answer() -> tuple[str, str]:
    share = Commute().indices().first_order[RAIN]
    return "yes" if share > 0 else "no", (
        f"With a correlation of {PUZZLE_RHO}, it removes {share:.0%} of the variance. Try Rain in part 2."
    )


def _know() -> None:
    commute = Commute()
    left, right = layout.columns()
    with left:
        frame.prose(
            "Learn one thing before you leave, and only days like today remain. The more the curve narrows, "
            "the more that thing was worth knowing."
        )
        known = NAMES.index(link.choice("You know the", "known", {n: n for n in NAMES}, style="buttons"))
        name = NAMES[known].lower()
        value = live.slider(f"Today's {name}", "today", -2.5, 2.5, 1, 0.1)
        text.remark(f"Rain adds no minutes itself. Its correlation with traffic is {commute.rho}.")
        _trip(commute)
    with right:
        figure = figures.narrowing(commute, known, value, height=HEIGHT + 50)
        chart.show(figure, "narrowing", f"The trip on any day, and once the {name} is known")
        given = commute.given(known, value)
        low, high = given.usual_range()
        text.sentence(
            f"With the {name} at {signed(value, 1)}, 19 trips in 20 take {low:.0f} to {high:.0f} minutes. "
            f"The variance falls from {commute.spread().variance:.3g} to {given.variance:.3g}, or by "
            f"{commute.indices().first_order[known]:.0%}. That share is called its first-order index.",
            EXACT,
        )


def _copula() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            "Three towns have the same rain, the same traffic and the same correlation. Yet their clouds "
            "differ. The pattern in which inputs move together is their **copula**."
        )
        rho = _rho(STRONGEST)
        text.remark(f"A dot is a day. In the shaded corner, both are among their worst {WORST:.0%}.")
    with right:
        towns = {
            f"<b>{words}</b><br>{key.title()} copula": pattern(key, rho) for key, words in _PATTERNS.items()
        }
        chart.show(
            figures.clouds(towns, height=HEIGHT + 20), "clouds", "Rain and traffic under three copulas"
        )
        even, calm, stormy = (town.both_bad for town in towns.values())
        moral = "One correlation, three different risks." if rho else "With no link, the towns are alike."
        text.sentence(
            f"On the wettest days, the chance of the worst traffic is {even:.0%}, {calm:.0%} and "
            f"{stormy:.0%}. {moral} From here on we live in the first town.",
            Provenance("integrated"),
        )


def _orders() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            "Learn all three, one at a time, and credit each with the variance that it removes. Rain and "
            "traffic overlap, so the credit depends on which comes first.\n\n"
            "No order is the right one, so average them."
        )
        commute = Commute(rho=_rho())
        text.remark("The wait is unrelated to both, and gets the same wherever it comes.")
        _trip(commute)
    with right:
        chart.show(
            figures.order_slices(commute, height=HEIGHT - 30), "orders", "The variance cut in each order"
        )
        after, before = commute.gains()[:, RAIN]
        text.sentence(
            f"Rain removes {before:z.0%} of the variance if it comes before traffic, and {after:z.0%} if it "
            f"comes after. The average, {commute.indices().shapley[RAIN]:z.0%}, is its Shapley effect.",
            EXACT,
        )
    lesson.predict(
        "guess-overtake",
        "Can a strong enough correlation give rain a larger average than traffic?",
        {"yes": "Yes", "no": "No"},
        _overtake_answer,
    )


def _overtake_answer() -> tuple[str, str]:
    traffic, _, rain = Commute(rho=1).indices().shapley
    return "yes" if larger_of(rain=rain, traffic=traffic) == "rain" else "no", (
        f"At a correlation of 1 they tell you the same thing, and get {rain:.0%} each."
    )


def _puzzle() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            "Call traffic $x_1$, the wait $x_2$, rain $x_3$ and the delay $Y$. This is the case on which the "
            "Explorer opens."
        )
        commute = Commute(rho=_rho())
        layout.model(r"Y = 2x_1 + x_2 + 0 \cdot x_3", "Y = 2x₁ + x₂ + 0·x₃")
        for term in ("Shapley", "First-order", "Total"):
            text.remark(f"{term}: {IN_BRIEF[term].lower()}.")
    with right:
        result = commute.indices()
        views.bars(result, height=HEIGHT)
        text.sentence(
            f"Rain is not in the formula, yet it gets {result.shapley[RAIN]:z.1%}: a Shapley effect rewards "
            "what an input tells you. Its total index is 0, as it has nothing to add once traffic is known."
            if commute.rho
            else "Unrelated to traffic, rain tells you nothing and gets nothing. Raise the correlation.",
            EXACT,
        )
        lesson.open_in_explorer("linear", commute.beta, commute.rho)
