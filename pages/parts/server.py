"""What the server does beside running pages: it serves two scripts, and prepares itself."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from threading import Thread

import plotly
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
from threadpoolctl import threadpool_limits

from shapley_core.explorer.presets import warm_caches
from shapley_core.tables.limits import MAX_BYTES

from . import limits

_COMPONENT = Path(__file__).parent / "browser" / "component.js"
# Each name changes with its content, so browsers may keep the file for good.
SCRIPT = f"explorer-{sha256(_COMPONENT.read_bytes()).hexdigest()[:10]}.js"
PLOTLY_SCRIPT = f"plotly-{plotly.__version__}.js"

# Starlette would pass any upload above 1 MB through a temporary file. Streamlit caps the size itself.
MultiPartParser.spool_max_size = 2 * MAX_BYTES


def _route(name: str, path: object) -> Route:
    async def send(request: Request) -> FileResponse:
        headers = {"Cache-Control": "public, max-age=31536000, immutable"}
        return FileResponse(str(path), media_type="text/javascript", headers=headers)

    # Any prefix matches, so the app can stand under a sub-path.
    return Route("/{prefix:path}" + name, send)


ROUTES = [
    _route(SCRIPT, _COMPONENT),
    _route(PLOTLY_SCRIPT, files("plotly") / "package_data" / "plotly.min.js"),
]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # The matrices are small, and each visitor has a thread already: more threads only get in the way.
    with threadpool_limits(1, user_api="blas"):
        if limits.is_workshop():
            Thread(target=warm_caches, daemon=True).start()
        yield
