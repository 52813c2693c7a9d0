from .analysis import analyze as analyze
from .errors import InputError as InputError
from .files.tables import read_table as read_table
from .freezing import freezing_cost as freezing_cost
from .games import shapley_values as shapley_values
from .gaussian import exponential_gaussian as exponential_gaussian
from .gaussian import linear_gaussian as linear_gaussian
from .inputs.archimedean import ClaytonCopula as ClaytonCopula
from .inputs.archimedean import FrankCopula as FrankCopula
from .inputs.archimedean import GumbelCopula as GumbelCopula
from .inputs.elliptical import GaussianCopula as GaussianCopula
from .inputs.elliptical import StudentCopula as StudentCopula
from .inputs.fgm import FGMCopula as FGMCopula
from .inputs.joint import Inputs as Inputs
from .results.indices import Indices as Indices
from .results.outputs import OutputIndices as OutputIndices
from .results.sweeps import sweep as sweep
from .runs.analysis import analyze_runs as analyze_runs
from .runs.designs import design as design
from .studies.loading import load_study as load_study
from .tables.analysis import analyze_table as analyze_table
from .views.notebook import explore as explore

__version__: str
