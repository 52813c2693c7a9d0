"""Messages. Streamlit reads most strings as Markdown, so a user's words must go through here."""

from html import escape

from shapley_core import Indices
from shapley_core.reporting.provenance import Provenance, provenance

from . import caption
from .scene import st


def _paragraph(kind: str, sentence: object, role: str = "note") -> None:
    st.html(f'<p class="se-{kind}" role="{role}">{escape(str(sentence))}</p>')


def error(message: object) -> None:
    _paragraph("error", message, "alert")


def warning(message: object) -> None:
    _paragraph("warning", message, "status")


def remark(message: object) -> None:
    _paragraph("remark", message)


def sentence(message: str, badge: Provenance | None = None) -> None:
    """The line under a figure that says what to see."""
    mark = f'<span class="se-badge se-{badge.precision}">{escape(str(badge))}</span> ' if badge else ""
    st.html(f'<p class="se-sentence">{mark}{escape(message)}</p>')


def verdict(message: str, result: Indices) -> None:
    """The sentence under a result's figure, with how it was obtained and any reason to doubt it."""
    sentence(message, provenance(result))
    for doubt in result.warnings:
        warning(doubt)
        caption.add(f"Warning: {doubt}")  # The views that follow are drawn from the same result.
    for note in result.notes:
        remark(note)
