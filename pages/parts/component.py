"""The Python side of the one browser component, whose code is in browser/."""

from collections.abc import Callable
from functools import cache
from typing import Any

from streamlit.runtime import Runtime

from . import address, scene
from .scene import st
from .server import SCRIPT_FOLDER

# Streamlit sends a component's code with every instance, so this only fetches the real module, once.
_LOADER = f"""
export default function (component) {{
  window.shapleyExplorer ??= import(new URL("{SCRIPT_FOLDER}/component.js", document.baseURI));
  window.shapleyExplorer.then((module) => module.default(component));
}}
"""


@cache
def _renderer(runtime: object) -> Any:
    """Registered once for each runtime; tests make a new runtime for every run."""
    return st.components.v2.component("shapley_explorer", js=_LOADER, isolate_styles=False)


def mount(
    role: str,
    key: str,
    data: dict[str, Any],
    *,
    height: int | None = None,
    on_commit: Callable[[Any], None] | None = None,
) -> None:
    """``on_commit`` receives what the browser sends back, which is not to be trusted."""
    if rehearsal := scene.current():
        return rehearsal.add(role, name=key, **data)
    widget = f"{role}-{address.page()}-{key}"
    callbacks = {}
    if on_commit is not None:
        callbacks["on_commit_change"] = lambda: on_commit((address.held(widget) or {}).get("commit"))
    payload = {"role": role, "name": key, "page": address.page(), "edition": address.edition(), **data}
    _renderer(Runtime.instance())(key=widget, data=payload, height=height or "content", **callbacks)
    return None


def mount_on_every_page(role: str, data: dict[str, Any]) -> Any:
    """An instance that outlives the pages. Returns the state that the browser last gave it."""
    return _renderer(Runtime.instance())(key=role, data={"role": role, "name": role, **data}).get("state")
