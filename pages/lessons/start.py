"""Start here: from variance and correlation to the Explorer's puzzle."""

from ..parts import frame


def show() -> None:
    frame.title("Why is my commute so unpredictable?")
    frame.page_link("", "Open the Explorer")
