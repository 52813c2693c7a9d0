"""Streamlit keeps every widget's callbacks and options until the tab closes, and a page replaces its controls
often. That would add up over a class."""

from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx

# The latest are kept even if gone, as the browser may yet speak of them.
_KEPT = 100


def forget() -> None:
    """Streamlit then takes such a widget for one of an earlier connection, and ignores it."""
    run: Any = get_script_run_ctx()
    state = run.session_state._state
    widgets, keys = state._new_widget_state, state._key_id_mapper
    for widget in list(widgets.widget_metadata)[:-_KEPT]:
        if widget not in widgets.states and widget not in state._old_state:
            del widgets.widget_metadata[widget]
            key = keys.id_key_mapping.get(widget)
            if key and keys.get_id_from_key(key) == widget:
                keys.delete(key)
            keys.id_key_mapping.pop(widget, None)
