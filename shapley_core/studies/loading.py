"""`load_study`: a study file or a catalogue model, as the objects that the library takes."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from ..arrays import Model
from ..errors import InputError
from ..inputs.joint import Inputs
from ..models.catalogue import CATALOGUE
from ..models.event import Event
from . import checks
from .files import bytes_of, read_study
from .starts import catalogue_study
from .study import Study


@dataclass(frozen=True)
class LoadedStudy:
    """A program's ``model`` is None."""

    model: Model | None
    inputs: Inputs
    groups: Mapping[str, tuple[str, ...]]
    sliders: Mapping[str, tuple[float, float]]


def load_study(file_or_name: str | PathLike[str]) -> LoadedStudy:
    """The model and inputs of a study file, or of a test function in the Explorer's catalogue.

    Parameters
    ----------
    file_or_name : path or str
        A study file, or a key such as "ishigami" or "flood". A test function has the dependence on which the
        Explorer opens: the published one, if there is any.

    Returns
    -------
    LoadedStudy
        With ``model`` and ``inputs``, and the ``groups`` and ``sliders`` that `analyze` and `explore` take.
        If the study has an event, that is its model.

    Examples
    --------
    >>> study = load_study("linear")
    >>> analyze(study.model, study.inputs).shapley.round(3)
    array([0.544, 0.2  , 0.256])
    """
    study = _study(file_or_name)
    return LoadedStudy(_model(study), study.inputs(), study.groups, study.sliders)


def _study(file_or_name: str | PathLike[str]) -> Study:
    if not isinstance(file_or_name, str | PathLike):
        raise InputError(f"Give a study file's path or a model's key, not a {type(file_or_name).__name__}.")
    if isinstance(file_or_name, str) and file_or_name in CATALOGUE:
        return catalogue_study(CATALOGUE[file_or_name])
    path = Path(file_or_name).expanduser()
    if not path.is_file():
        hint = checks.hint(str(file_or_name), CATALOGUE)
        raise InputError(f"There is no file {str(path)!r}, and no test function has that key. {hint}")
    return read_study(bytes_of(path))


def _model(study: Study) -> Model | None:
    if study.is_program:
        return None
    formula = study.parsed()
    # Of several outputs, none is taken in silence.
    model = formula if study.output else formula.giving(formula.outputs)
    return model if study.threshold is None else Event(model, study.threshold)
