"""The formula box, and the inputs that it brings in."""

from html import escape

from shapley_core import InputError
from shapley_core.models.formulas import FormulaError, inputs_in, parse_formula
from shapley_core.models.formulas.operations import FUNCTIONS
from shapley_core.studies.study import require_input_names

from ..parts import address
from ..parts.scene import st
from .draft import Draft

PART = "Formula"
_HELP = (
    "Every new name is an input. Use `+ - * / ^`, brackets, `pi`, the comparisons `< <= > >= == !=`, "
    f"`and`, `or`, `not`, and `if(test, a, b)`.\n\nFunctions: {', '.join(FUNCTIONS)}."
)
_LAST, _LAST_NAMES = "last", "own-model.names"
_CONTEXT = 28


def show(draft: Draft) -> tuple[str, list[str]]:
    """The text, and the inputs that it uses. While it is faulty, these are the last ones that it used."""
    typed = draft.box(
        "Formula", "formula", area=True, height=118, help=_HELP, placeholder="For example: x1 + 2*x2*sin(x3)"
    )
    if not typed.strip():
        draft.faults[PART] = InputError("Type a formula. Each name in it becomes an input.")
        draft.is_unfinished = True
        return typed, []
    with st.container(key="typeset"):
        try:
            names = st.session_state[_LAST_NAMES] = _typeset(draft, typed)
            address.amend({_LAST: None})
        except InputError as error:
            # In the address, so that a reload or a saved draft brings these inputs' rows back too.
            names = draft.names(_LAST) or st.session_state.get(_LAST_NAMES, [])
            address.amend({_LAST: ",".join(names) or None})
            if isinstance(error, FormulaError):
                _point_at(typed, error.position)
            with draft.checking(PART):
                raise
    return typed, names


def _typeset(draft: Draft, typed: str) -> list[str]:
    declared = [*draft.names("order"), *draft.names("unused")]
    names = list(inputs_in(typed, declared))
    equation = st.container()
    if "e" in names and "e" not in declared:
        meanings = {"input": "e is an input", "constant": "e is 2.718…"}
        meaning = draft.menu(
            "Meaning of e", "e", meanings, "input", style="buttons", label_visibility="collapsed"
        )
        names = [name for name in names if name != "e" or meaning == "input"]
    if not names:
        raise InputError("This formula has no inputs, so its output does not vary. Use a name, such as x1.")
    require_input_names(names)
    equation.latex(parse_formula(typed, names).equation())
    return names


def _point_at(typed: str, position: int) -> None:
    before, after = typed[max(position - _CONTEXT, 0) : position], typed[position + 1 : position + _CONTEXT]
    place = typed[position : position + 1].strip() or "\N{NO-BREAK SPACE}"
    st.html(f'<p class="se-place">{escape(before)}<mark>{escape(place)}</mark>{escape(after)}</p>')
