"""The colour, pattern and dash that each input and each kind of index keeps everywhere."""

# After Okabe and Ito's and Tol's palettes for colour-blind readers.
INPUT_COLOURS = (
    "#2B8CD6",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#D55E00",
    "#56B4E9",
    "#999933",
    "#B8506B",
    "#44AA99",
    "#AA7755",
)
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
#: Purple means Shapley, and nothing else has it.
KIND_COLOURS = {"shapley": "#7B5CE0", "first_order": "#3FB8AF", "total_order": "#EE8866"}
KIND_PATTERNS = {"shapley": "", "first_order": "/", "total_order": "."}
NEUTRAL = "#868B96"
#: For draws, runs and whatever else is no index and belongs to no one input.
SLATE = "#56799A"
#: The colour of the page's text, and of the page itself. The app swaps both for its dark theme.
INK = "#1F2430"
PAPER = "#FFFFFE"
GRID = "rgba(134,139,150,0.22)"


def input_colour(position: int) -> str:
    return INPUT_COLOURS[position % len(INPUT_COLOURS)]


def input_line(position: int, width: float = 3) -> dict[str, object]:
    return {"color": input_colour(position), "dash": _DASHES[position % len(_DASHES)], "width": width}


def translucent(colour: str, opacity: float) -> str:
    return f"rgba({','.join(str(channel) for channel in bytes.fromhex(colour[1:]))},{opacity})"
