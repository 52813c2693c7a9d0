"""What the server does beside running pages: it serves the browser's scripts, and holds uploads."""

import gzip
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import plotly
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shapley_core.tables.limits import MAX_BYTES

BROWSER_FILES = Path(__file__).parent / "browser"
_OWN_SCRIPTS = {path.name: path for path in sorted(BROWSER_FILES.glob("*.js"))}
STREAMLIT_FILES = Path(str(files("streamlit"))) / "static" / "static"
SCRIPTS = _OWN_SCRIPTS | {
    "plotly.js": Path(str(files("plotly"))) / "package_data" / "plotly.min.js",
    # Streamlit ships it, and has its style and fonts on the page already.
    "katex.js": next(STREAMLIT_FILES.glob("js/katex.*.js")),
}
_VERSIONS = f"{plotly.__version__} {SCRIPTS['katex.js'].name}"
_CONTENT = b"".join([_VERSIONS.encode(), *(path.read_bytes() for path in _OWN_SCRIPTS.values())])
# The folder's name changes with its content, so browsers may keep the files for good.
SCRIPT_FOLDER = f"scripts-{sha256(_CONTENT).hexdigest()[:10]}"

# Starlette would pass any upload above 1 MB through a temporary file. Streamlit caps the size itself.
MultiPartParser.spool_max_size = 2 * MAX_BYTES


@cache
def compressed(name: str) -> bytes:
    """Left to the server, plotly.js would be compressed afresh for every visitor."""
    return gzip.compress(SCRIPTS[name].read_bytes(), 6, mtime=0)


def _route(name: str) -> Route:
    def send(request: Request) -> Response:
        headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return FileResponse(SCRIPTS[name], media_type="text/javascript", headers=headers)
        return Response(compressed(name), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")

    # Any prefix matches, so the app can stand under a sub-path.
    return Route(f"/{{prefix:path}}{SCRIPT_FOLDER}/{name}", send)


ROUTES = [_route(name) for name in SCRIPTS]


def discard(file: UploadedFile) -> None:
    """Streamlit would keep the bytes of a file that has been read until its tab is closed."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
