import pytest

from shapley_core.models.catalogue import CATALOGUE
from shapley_core.models.formulas import parse_formula
from shapley_core.studies.starts import catalogue_study


@pytest.mark.parametrize("key", CATALOGUE)
def test_a_catalogue_study_has_the_entrys_function_and_correlations(key):
    entry = CATALOGUE[key]
    study = catalogue_study(entry)
    points = study.inputs().sample(20).to_numpy()
    assert study.model()(points) == pytest.approx(
        parse_formula(entry.formula(), list(entry.marginal_specs()))(points)
    )
    (block,) = study.dependence
    assert sorted(value for _, _, value in block.pairs) == (sorted(entry.published.values()) or [entry.rho])
