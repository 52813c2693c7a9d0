import pytest

from shapley_core.models.formulas import inputs_in
from shapley_core.studies.study import Study


def warnings(formula):
    laws = {name: {"law": "normal", "mean": 0.0, "sd": 1.0} for name in inputs_in(formula)}
    return list(Study(formula, laws).run().warnings)


@pytest.mark.parametrize(
    ("formula", "warning"),
    [
        ("income = a + b\nnet = Income - c", "Income is a new input. Did you mean the line income?"),
        ("income = a + b\nnet = incmoe - c", "incmoe is a new input. Did you mean the line income?"),
        ("2*sales + cost - sale", "sale is a new input. Did you mean the input sales?"),
        ("unit_cost + 3*unitcost", "unitcost is a new input. Did you mean the input unit_cost?"),
    ],
)
def test_a_slip_is_pointed_out(formula, warning):
    assert warnings(formula) == [warning]


@pytest.mark.parametrize(
    "formula", ["beta1 + beta2 + beta", "cost_a + cost_b", "tmax - tmin", "rate + date", "costs = 2*cost + x"]
)
def test_siblings_are_no_slips(formula):
    assert warnings(formula) == []
