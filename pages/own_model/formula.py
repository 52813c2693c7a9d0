"""The formula box, and the inputs that it brings in."""

from shapley_core import InputError
from shapley_core.inputs.joint import MAX_INPUTS
from shapley_core.models.formulas import FormulaError, inputs_in, parse_formula
from shapley_core.models.formulas.operations import FUNCTIONS
from shapley_core.models.formulas.parameters import parameter_lines
from shapley_core.models.formulas.tokens import is_name, names_in
from shapley_core.studies.document import MAX_NAME_LENGTH, require_input_names
from shapley_core.views.study_views import equation
from shapley_core.views.tree import Box

from . import rows
from .draft import Draft

PART = "Formula"
_HELP = (
    "Every new name is an input, and a line such as `k = 2` gets a slider. "
    "Use `+ - * / ^`, brackets, `pi`, the comparisons `< <= > >= == !=`, "
    f"`and`, `or`, `not`, and `if(test, a, b)`.\n\nFunctions: {', '.join(FUNCTIONS)}."
)
_CONTEXT = 28


def show(draft: Draft, typeset: Box) -> tuple[str, list[str]]:
    """The text, and the inputs that it uses."""
    example = f"For example: {rows.example_formula(draft) or 'x1 + 2*x2*sin(x3)'}"
    typed = draft.box("Formula", "formula", lines=4, help=_HELP, placeholder=example, resets=("set",))
    if not typed.strip():
        draft.faults[PART] = InputError("Type a formula. Each name in it becomes an input.")
        draft.is_unfinished = True
        return typed, []
    with typeset, draft.page.box("typeset"), draft.checking(PART):
        try:
            return typed, _typeset(draft, typed)
        except FormulaError as error:
            _point_at(draft, typed, error.position)
            raise
    return typed, _likely_inputs(draft, typed)


def _likely_inputs(draft: Draft, typed: str) -> list[str]:
    """While the formula is faulty, no row goes: every name stays that is in it or has been given a law."""
    with_laws = [key.partition(".")[0] for key in draft.fields() if "." in key]
    names = dict.fromkeys([*with_laws, *names_in(typed)])
    for parameter in parameter_lines(typed, ()):
        names.pop(parameter, None)
    return [name for name in names if is_name(name) and len(name) <= MAX_NAME_LENGTH][:MAX_INPUTS]


def _typeset(draft: Draft, typed: str) -> list[str]:
    declared = [*draft.names("order"), *draft.names("unused")]
    names = list(inputs_in(typed, declared))
    place = draft.page.box()
    if "e" in names and "e" not in declared:
        meanings = {"input": "e is an input", "constant": "e is 2.718…"}
        meaning = draft.menu("Meaning of e", "e", meanings, "input", style="buttons", hides_label=True)
        names = [name for name in names if name != "e" or meaning == "input"]
    if not names:
        raise InputError("This formula has no inputs, so its output does not vary. Use a name, such as x1.")
    require_input_names(names)
    with place:
        constants = [name for name in names if draft.is_constant(name)]
        draft.page.latex(equation(parse_formula(typed, names), [*parameter_lines(typed, names), *constants]))
    return names


def _point_at(draft: Draft, typed: str, position: int) -> None:
    before, after = typed[max(position - _CONTEXT, 0) : position], typed[position + 1 : position + _CONTEXT]
    place = typed[position : position + 1].strip() or "\N{NO-BREAK SPACE}"
    draft.page.add("place", before=before, text=place, after=after)
