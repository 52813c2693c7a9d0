"""The Explorer's controls, which between them make a `Setting`."""

from base64 import b64encode
from dataclasses import replace
from html import escape
from itertools import combinations

from shapley_core.models.catalogue import CATALOGUE
from shapley_core.models.catalogue.entry import Entry
from shapley_core.notation import listing, signed
from shapley_core.teaching.explorer.presets import PRESETS
from shapley_core.teaching.explorer.setting import COPULAS, DF_RANGE, EFFORTS, STRUCTURES, Setting, pair_id

from ..parts import address, frame, limits, link, live, pin, scene, text, views, why
from ..parts.scene import st
from ..parts.study_fields import as_address

_EFFORTS = {
    "light": "Few",
    "live": "As many as are quick",
    "more": "Up to a million",
    "most": "Up to 8 million",
}
_INPUT_KEYS = ("pair", "beta", "input", "x", "y", "group", *why.KEYS)
_FUNCTION_KEYS = ("d", "b", "marginal", "among", "rho", "above", *_INPUT_KEYS)


def _open(setting: Setting) -> None:
    address.update({**setting.address(), pin.KEY: address.get(pin.KEY) or None}, clear=True)
    st.session_state["presets"] = False


def show() -> Setting:
    titles = {key: entry.title for key, entry in CATALOGUE.items()}
    with st.container(key="function"):
        setting = Setting.initial(link.choice("Test function", "f", titles, "linear", resets=_FUNCTION_KEYS))
    _picture(setting.entry)
    # The sliders come first on the page, but what they can be depends on the menus below them.
    formula, rho, beta = (st.container(key=key) for key in ("formula", "rho", "beta"))
    dependence, model = st.container(), st.container()
    with model:
        setting = _model(setting)
    with dependence:
        setting = _dependence(setting)
    with rho:
        setting = _correlation(setting)
    with beta:
        entry, size = setting.entry, setting.size
        chosen = live.coefficients(entry.default_beta(size), *entry.beta_range, entry.beta_reaches(size))
        setting = replace(setting, beta=chosen)
    with formula:
        st.latex(entry.equation_at(chosen))
    actions = st.container(horizontal=True, vertical_alignment="center")
    with st.expander("About, and accuracy", key="about"):
        st.markdown(f"{setting.entry.about} Source: {setting.entry.source}.")
        setting = _accuracy(setting)
        if not scene.current():
            frame.page_link("own-model", "Edit it as your own model", as_address(setting.study(to_edit=True)))
    with actions:
        with st.popover("Show me", icon=":material/lightbulb:", key="presets", on_change="rerun") as menu:
            for title, preset in PRESETS.items() if menu.open else ():
                st.button(title, type="tertiary", on_click=_open, args=(preset,))
        pin.button(setting.to_text())
        if not frame.is_presenting():
            frame.page_link("reference", "Glossary", {"part": "glossary"})
    return setting


def _picture(entry: Entry) -> None:
    if entry.drawing:
        source = f"data:image/svg+xml;base64,{b64encode(entry.drawing.encode()).decode()}"
        picture = f'<img alt="A drawing of the model" src="{source}">'
        st.html(f'<figure class="se-model">{picture}<figcaption>{escape(entry.stake)}</figcaption></figure>')


def _model(setting: Setting) -> Setting:
    entry, size, marginal = setting.entry, setting.size, setting.marginal
    with st.container(horizontal=True, key="pair-of-controls-model"):
        if entry.sizes:
            sizes = {str(count): str(count) for count in range(entry.sizes[0], entry.sizes[1] + 1)}
            size = int(link.choice("Inputs", "d", sizes, str(size), resets=_INPUT_KEYS))
        if entry.laws is None:
            laws = {law: law.capitalize() for law in entry.shared_laws}
            marginal = link.choice("Marginals", "marginal", laws, marginal, resets=("above", "at"))
    pair = setting.pair if setting.pair[1] < size else (0, 1)
    return replace(setting, size=size, marginal=marginal, pair=pair)


def _dependence(setting: Setting) -> Setting:
    with st.container(horizontal=True, key="pair-of-controls-copula"):
        setting = replace(setting, copula=link.choice("Copula", "copula", COPULAS, "gaussian"))
        setting, misfit = _structure(setting)
        if setting.structure == "pair" and setting.size > 2 and setting.copula != "independent":
            pairs = {pair_id(pair): pair for pair in combinations(range(setting.size), 2)}
            labels = {id_: listing([setting.names[at] for at in pair]) for id_, pair in pairs.items()}
            setting = replace(setting, pair=pairs[link.choice("Pair", "pair", labels, pair_id(setting.pair))])
    live.look_ahead("Copula", "copula", COPULAS, setting.copula)
    if setting.family.has_df:
        df = live.slider("Degrees of freedom", "df", *DF_RANGE, setting.df, 0.5, reach=(1, 21))
        setting = replace(setting, df=df)
    views.terms("Copula")
    if misfit:
        text.warning(misfit)
    return setting


def _structure(setting: Setting) -> tuple[Setting, str]:
    """The choice is kept even if this copula cannot take it, so that another copula brings it back."""
    offered = replace(setting, copula="gaussian").structures()
    if len(offered) == 1 or setting.copula == "independent":
        return setting, ""
    asked = link.choice(
        "Dependent inputs", "among", {key: STRUCTURES[key] for key in offered}, setting.structure
    )
    if asked in setting.structures():
        return replace(setting, structure=asked), ""
    reason = "joins only two inputs" if setting.family.is_for_pairs_only else "treats all its inputs alike"
    misfit = f"The {COPULAS[setting.copula]} copula {reason}, so “{STRUCTURES[asked]}” is shown as a pair."
    return replace(setting, structure="pair"), misfit


def _correlation(setting: Setting) -> Setting:
    if setting.copula == "independent":
        text.remark("Independent inputs have no ρ. Choose a copula to make them dependent.")
        return replace(setting, rho=0.0)
    low, high, limit = setting.rho_range()
    asked = link.read_number("rho", setting.rho, -1, 1)
    rho = setting.nearest_rho(asked)
    live.slider("Correlation ρ", "rho", low, high, setting.rho, value=rho)
    setting = replace(setting, rho=rho)
    text.remark(f"{setting.dependence_in_words()} {limit * (rho == asked)}")
    if rho != asked:
        text.warning(f"{limit} Showing ρ = {signed(rho)}, not {signed(asked)}.")
    return setting


def _accuracy(setting: Setting) -> Setting:
    allowed = {
        effort: title for effort, title in _EFFORTS.items() if (EFFORTS[effort] or 0) <= limits.current().runs
    }
    effort = link.choice("Model runs", "effort", allowed, "light" if limits.is_workshop() else "live")
    return replace(setting, effort=effort, seed=link.seed())
