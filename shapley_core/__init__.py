"""Shapley effects and Sobol' indices for models and tables whose inputs may be dependent."""

import lazy_loader

__version__ = "1.0.0"

# The public names are listed in __init__.pyi. Each is imported at its first use, so that the command is
# running, and can be stopped cleanly, before NumPy, SciPy and pandas have loaded.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.append("__version__")
