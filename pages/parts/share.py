"""The link to this very view, and its QR code."""

from urllib.parse import urlencode, urljoin, urlsplit

import segno

from shapley_core.hosting.launch import is_local_only

from . import address, limits, room, text
from .scene import st
from .server import SCRIPT_FOLDER

# A denser code cannot be read from the back of a room.
_MAX_QR_CHARACTERS = 1200
_ROOM = "share.room"


def _page_for_others(opened_at: str) -> str:
    """In a workshop, the room's address stands in for one that works only on the lecturer's machine."""
    rooms = limits.room_addresses()
    if not rooms or not is_local_only(urlsplit(opened_at).hostname or ""):
        return opened_at
    chosen = st.session_state.get(_ROOM, rooms[0])
    if rooms[1:]:
        # No name tells for sure which adapter the room is on, so the lecturer can try each.
        chosen = st.session_state[_ROOM] = st.radio(
            "If phones cannot open it, try another address",
            rooms,
            rooms.index(chosen),
            lambda url: f"`{url}`",
            "share.choice",
        )
    return urljoin(chosen, address.page())


def url_of_view(opened_at: str) -> str:
    opened_at = _page_for_others(opened_at)
    # A phone is no projector, and its owner has yet to answer.
    own = (address.PRESENT, room.REVEAL, room.ANSWER)
    query = urlencode({key: value for key, value in address.params().items() if key not in own}, safe=",")
    return f"{opened_at}?{query}" if query else opened_at


def button() -> None:
    panel = st.popover("Share", icon=":material/qr_code_2:", type="tertiary", key="share", on_change="rerun")
    if not panel.open:
        return
    with panel:
        url = url_of_view(st.context.url or "http://localhost/")
        if is_local_only(urlsplit(url).hostname or ""):
            text.warning(
                "Only this machine can open this address. "
                "To let a room in, start the app with: shapley-explorer --workshop"
            )
        if len(url) <= _MAX_QR_CHARACTERS:
            code = segno.make_qr(url, error="l").png_data_uri(scale=8, border=4)
            st.html(f'<img class="se-qr" alt="QR code of the link below" src="{code}">')
        else:
            text.remark("This link is too long for a QR code. Copy it instead.")
        st.code(url, language=None, wrap_lines=True)
        if address.page() != "own-data":
            view = urlencode({"address": f"/{address.page()}?{urlencode(address.params())}"})
            st.html(
                f'<a class="se-save" href="{SCRIPT_FOLDER}/saved?{view}" download>Save this view</a> '
                "as one HTML file, whose sliders work with no server."
            )
        room.boxes()
