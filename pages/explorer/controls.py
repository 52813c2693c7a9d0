"""The Explorer's controls, which between them make a `Setting`."""

from dataclasses import replace
from itertools import combinations

from shapley_core.models.catalogue import CATALOGUE
from shapley_core.notation import listing, signed
from shapley_core.reporting.glossary import IN_BRIEF
from shapley_core.studies.fields import as_address
from shapley_core.teaching.explorer.setting import COPULAS, DF_RANGE, EFFORTS, STRUCTURES, Setting, pair_id
from shapley_core.views import model_views, study_views, why
from shapley_core.views.controls import address_of, is_among
from shapley_core.views.page import Page
from shapley_core.views.tree import Box

_EFFORTS = {
    "live": "As many as are quick",
    "light": "Up to 65,536",
    "more": "Up to a million",
    "most": "Up to 8 million",
}
_INPUT_KEYS = ("pair", "beta", "input", "x", "y", "group", *why.KEYS)
_FUNCTION_KEYS = ("d", "b", "marginal", "among", "rho", "above", *_INPUT_KEYS)
#: Those that make up a setting.
KEYS = ("f", "d", "b", "marginal", "copula", "df", "among", "pair", "rho", "effort", "seed")
USUAL_VIEW = "rho"
_FOLDED = ("marginal", "among", "pair", "effort", "seed", "compare")


def show(page: Page) -> tuple[Setting, Box]:
    """The setting, and a row for buttons that act on it."""
    titles = {key: entry.title for key, entry in CATALOGUE.items()}
    with page.box("function"):
        setting = Setting.initial(page.choice("Test function", "f", titles, "linear", resets=_FUNCTION_KEYS))
    entry = setting.entry
    if entry.drawing:
        page.drawing(entry.drawing, "A drawing of the model", entry.stake, "model")
    # The sliders come first on the page, but what they can be depends on the menus below them.
    formula, rho, beta, dependence = map(page.box, ("formula", "rho", "beta", "dependence"))
    actions = page.row("actions")
    # A link that sets something in the fold shows it.
    with page.fold("More settings", "more", is_open=any(key in page.values for key in _FOLDED)) as more:
        setting = _model(page, setting)
    with dependence:
        setting = _dependence(page, setting, more)
    with rho:
        setting = _correlation(page, setting)
    with beta:
        size = setting.size
        chosen = page.coefficients(entry.default_beta(size), *entry.beta_range, entry.beta_reaches(size))
        setting = replace(setting, beta=chosen)
    with more:
        if setting.copula != "independent":
            page.remark(f"{setting.dependence_in_words()} {setting.rho_range()[2]}".strip())
            model_views.independent_switch(page)
        setting = _accuracy(page, setting)
    own = setting.study_to_edit()
    carried = as_address(own) | _view_in(page, setting)
    with formula:
        retyped = {key: value for key, value in carried.items() if key != "title"}
        page.latex(entry.equation_at(chosen), (own.formula, address_of("own-model", retyped)))
    with more, page.box("about"):
        page.markdown(f"{entry.about} Source: {entry.source}.")
        page.link("Edit it as your own model", "own-model", carried)
    return setting, actions


def _view_in(page: Page, setting: Setting) -> dict[str, str]:
    """As Own model's address states it."""
    view = {"view": USUAL_VIEW}
    if page.get("view") == "why":
        view["known"] = str(setting.learnt_pair[1] + 1)
    view |= {key: value for key, value in page.values.items() if is_among(key, ("view", *study_views.KEYS))}
    return view | ({"arrival": page.get("order")} if "order" in page.values else {})


def _model(page: Page, setting: Setting) -> Setting:
    entry, size, marginal = setting.entry, setting.size, setting.marginal
    with page.row("pair"):
        if entry.sizes:
            sizes = {str(count): str(count) for count in range(entry.sizes[0], entry.sizes[1] + 1)}
            size = int(page.choice("Inputs", "d", sizes, str(size), resets=_INPUT_KEYS))
        if entry.laws is None:
            laws = {law: law.capitalize() for law in entry.shared_laws}
            marginal = page.choice("Marginals", "marginal", laws, marginal, resets=("above", "at"))
    pair = setting.pair if setting.pair[1] < size else (0, 1)
    return replace(setting, size=size, marginal=marginal, pair=pair)


def _dependence(page: Page, setting: Setting, more: Box) -> Setting:
    meaning = f"{IN_BRIEF['Copula']}."
    setting = replace(setting, copula=page.choice("Copula", "copula", COPULAS, "gaussian", help=meaning))
    with more, page.row("pair"):
        setting, misfit = _structure(page, setting)
        if setting.structure == "pair" and setting.size > 2 and setting.copula != "independent":
            pairs = {pair_id(pair): pair for pair in combinations(range(setting.size), 2)}
            labels = {id_: listing([setting.names[at] for at in pair]) for id_, pair in pairs.items()}
            setting = replace(setting, pair=pairs[page.choice("Pair", "pair", labels, pair_id(setting.pair))])
    if setting.family.has_df:
        df = page.slider("Degrees of freedom", "df", *DF_RANGE, setting.df, 0.5, reach=(1, 21))
        setting = replace(setting, df=df)
    if misfit:
        page.warning(misfit)
    return setting


def _structure(page: Page, setting: Setting) -> tuple[Setting, str]:
    """The choice is kept even if this copula cannot take it, so that another copula brings it back."""
    offered = replace(setting, copula="gaussian").structures()
    if len(offered) == 1 or setting.copula == "independent":
        return setting, ""
    asked = page.choice(
        "Dependent inputs", "among", {key: STRUCTURES[key] for key in offered}, setting.structure
    )
    if asked in setting.structures():
        return replace(setting, structure=asked), ""
    reason = "joins only two inputs" if setting.family.is_for_pairs_only else "treats all its inputs alike"
    misfit = f"The {COPULAS[setting.copula]} copula {reason}, so “{STRUCTURES[asked]}” is shown as a pair."
    return replace(setting, structure="pair"), misfit


def _correlation(page: Page, setting: Setting) -> Setting:
    if setting.copula == "independent":
        page.remark("Independent inputs have no ρ. Choose a copula to make them dependent.")
        return replace(setting, rho=0.0)
    low, high, limit = setting.rho_range()
    asked = page.read_number("rho", setting.rho, -1, 1)
    rho = setting.nearest_rho(asked)
    page.slider("Correlation ρ", "rho", low, high, setting.rho, value=rho)
    setting = replace(setting, rho=rho)
    if rho != asked:
        page.warning(f"{limit} Showing ρ = {signed(rho)}, not {signed(asked)}.")
    return setting


def _accuracy(page: Page, setting: Setting) -> Setting:
    most = page.host.limits.runs
    allowed = {effort: title for effort, title in _EFFORTS.items() if (EFFORTS[effort] or 0) <= most}
    return replace(setting, effort=page.choice("Model runs", "effort", allowed), seed=page.seed())
