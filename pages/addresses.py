"""The app's pages, by path, and links to them as people copy them."""

from urllib.parse import urlsplit

from shapley_core import InputError
from shapley_core.notation import listing, nearest_word
from shapley_core.views.controls import Address, split_address

#: In the order of the talk. A lesson's module is named as its path, with _ for -, and has ``show(page)``.
LESSONS = {
    "anova": "The ANOVA",
    "sobol-indices": "Sobol' indices",
    "pick-freeze": "Pick and freeze",
    "shapley-value": "Splitting 15 million dollars",
    "independent-inputs": "Shapley effects, independent inputs",
    "what-breaks": "What dependence breaks",
    "dependent-inputs": "Shapley effects, dependent inputs",
    "linear-gaussian": "Linear Gaussian",
    "turtles": "Three kinds of turtle",
    "two-inputs": "Two inputs",
    "which-number": "Which number answers my question?",
    "draw": "Draw the dependence",
}
#: The Explorer's path is "".
MAIN_MENU = {"start": "Start here", "": "Explorer", "own-model": "Own model", "own-data": "Own data"}
LESSON_MENU = {path: f"{number}. {title}" for number, (path, title) in enumerate(LESSONS.items(), 1)}
LESSON_MENU["reference"] = "Reference"
#: A lesson file's contents and the steps on its own model, and the page on which one is written.
FROM_A_FILE, EDITOR = "lesson", "my-lesson"
TITLES = MAIN_MENU | LESSON_MENU | {FROM_A_FILE: "Open a lesson", EDITOR: "My lesson"}
#: No address of these brings back all that they showed.
UNSAVED = {
    "own-data": "Own data has nothing to drag, and no address holds its table. Save its report.",
    EDITOR: "My lesson is kept in your browser, and not in its address. Save its file.",
}


def parsed(address: str) -> Address:
    """The page and the values of a link from the app, with or without its host."""
    try:
        parts = urlsplit(address)
    except ValueError:
        raise InputError(f"{address[:80]!r} is not an address.") from None
    path = parts.path.rstrip("/").rpartition("/")[2]
    if path in UNSAVED:
        raise InputError(UNSAVED[path])
    # Behind a proxy the home page is at a path of the host's choosing, which is not a page's name misspelt.
    if (
        path not in TITLES
        and parts.netloc
        and (parts.path.endswith("/") or not nearest_word(path, TITLES, 0.8))
    ):
        path = ""
    if path not in TITLES:
        known = listing([f"/{path}" for path in TITLES if path not in UNSAVED])
        raise InputError(f"There is no page {path[:80]!r}. The pages are {known}.")
    return split_address(f"{path}?{parts.query}")
