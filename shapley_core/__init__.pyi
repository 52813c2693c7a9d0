from .analysis import analyze
from .errors import InputError
from .games import shapley_values
from .inputs.archimedean import ClaytonCopula, FrankCopula, GumbelCopula
from .inputs.elliptical import GaussianCopula, StudentCopula
from .inputs.fgm import FGMCopula
from .inputs.joint import Inputs
from .results import Indices
from .routes.closed_forms import exponential_gaussian, linear_gaussian
from .tables.analysis import analyze_table
from .tables.reading.files import read_table

__version__: str

__all__ = [
    "ClaytonCopula",
    "FGMCopula",
    "FrankCopula",
    "GaussianCopula",
    "GumbelCopula",
    "Indices",
    "InputError",
    "Inputs",
    "StudentCopula",
    "__version__",
    "analyze",
    "analyze_table",
    "exponential_gaussian",
    "linear_gaussian",
    "read_table",
    "shapley_values",
]
