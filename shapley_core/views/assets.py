"""The renderer's files, by the names under which they ask for each other."""

import gzip
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import plotly

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_OWN = {
    path.name: path
    for path in sorted((Path(__file__).parent / "browser").rglob("*"))
    if path.suffix in MEDIA_TYPES
}
ASSETS = _OWN | {"plotly.js": Path(str(files("plotly"))) / "package_data" / "plotly.min.js"}

_CONTENT = b"".join([plotly.__version__.encode(), *(path.read_bytes() for path in _OWN.values())])
#: Its name changes with its content, so browsers may keep the files for good.
FOLDER = f"scripts-{sha256(_CONTENT).hexdigest()[:10]}"


@cache
def compressed(name: str) -> bytes:
    """Left to the server, plotly.js would be compressed afresh for every visitor."""
    return gzip.compress(ASSETS[name].read_bytes(), 6, mtime=0)
