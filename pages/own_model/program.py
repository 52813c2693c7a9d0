"""A model that is a program: its design goes out as a file, and its results come back as an emulator."""

from contextlib import suppress
from functools import partial
from io import BytesIO
from secrets import token_urlsafe
from threading import Lock

from cachetools import TTLCache

from shapley_core import InputError
from shapley_core.models.formulas import inputs_in
from shapley_core.plots.fit import held_out_figure
from shapley_core.reporting.provenance import ESTIMATED
from shapley_core.routes.emulator.integration import least_runs
from shapley_core.simulators.designs import MAX_RUNS
from shapley_core.simulators.files import NeedsDesignError, design_text, finished_among, read_runs
from shapley_core.studies import variations
from shapley_core.studies.outputs import Program
from shapley_core.studies.study import Study, require_input_names

from ..parts import address, chart, jobs, limits, link, live, server, text, views
from ..parts.scene import st
from .draft import Draft

PART = "Program"
#: The key in the address that names an upload. It is too long to guess.
UPLOAD = "results"
_UPLOADERS = "own-model.result-uploaders"
# Not in the session, as a slider's frames and a reload come with the address alone.
_held: TTLCache[str, Program] = TTLCache(200 * 2**20, 12 * 3600, getsizeof=lambda found: found.footprint)
_lock = Lock()


def input_names(draft: Draft) -> list[str]:
    """At first they are those of the formula that the program replaces."""
    usual = draft.names("order")
    with suppress(InputError):
        usual = list(inputs_in(draft.get("formula"), usual))
    default = ", ".join(dict.fromkeys([*usual, *draft.names("unused")]))
    typed = draft.box("Its inputs", "inputs", default, placeholder="Names, such as r0, ill_days")
    names = list(dict.fromkeys(typed.replace(",", " ").split()))
    with draft.checking(PART):
        if not names:
            raise InputError("Name the program's inputs, with commas between them.")
        require_input_names(names)
        return names
    return []


def exchange(draft: Draft, study: Study) -> Program | None:
    """The controls for the design and the results, and the emulator of those if they are in."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="fields-design"):
        least = least_runs(len(study.laws))
        runs = link.integer("Runs to make", "runs", least, MAX_RUNS, max(200, 2 * least))
        st.download_button(
            "Download the design",
            "" if draft.faults else partial(design_text, study.inputs(), runs, study.seed),
            "design.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
            disabled=bool(draft.faults),
        )
    with _lock:
        if found := _held.get(token := address.get(UPLOAD)):
            _held[token] = found  # Its twelve hours start again.
    if found:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.remark(f"The results of {found.emulated.runs:,} runs are in.")
            st.button("Remove", icon=":material/close:", type="tertiary", on_click=_remove, args=(token,))
    else:
        _take_upload(draft, study)
    return found


def _remove(token: str) -> None:
    with _lock:
        _held.pop(token, None)
    address.update({UPLOAD: None}, resets=("output", "rho"))


def _take_upload(draft: Draft, study: Study) -> None:
    if address.get(UPLOAD):
        text.warning("The server no longer holds this link's results. Upload them again.")
    files = st.file_uploader(
        "The results, and the design that they were made from",
        accept_multiple_files=True,
        key=f"{_UPLOADERS}{st.session_state.get(_UPLOADERS, 0)}",
        max_upload_size=limits.current().upload_mb,
    )
    if not files or draft.faults:
        return
    # Refused files stay in the uploader, so that one can be added or a name mended.
    try:
        with jobs.turn("Fitting the emulator") as progress:
            finished = finished_among([read_runs(BytesIO(file.getvalue())) for file in files], study.inputs())
            found = Program.fitted(finished, study.inputs(), progress)
        if found.footprint > _held.maxsize / 2:
            raise InputError("These results are too large to hold. Use the command shapley-explorer results.")
    except InputError as error:
        text.error(f"{error}{' Add it to the upload.' * isinstance(error, NeedsDesignError)}")
        return
    with _lock:
        _held[token := token_urlsafe(16)] = found
    for file in files:
        server.discard(file)
    st.session_state[_UPLOADERS] = st.session_state.get(_UPLOADERS, 0) + 1
    address.update({UPLOAD: token})
    st.rerun()


def with_dragged_rho(study: Study) -> Study:
    if len(study.laws) < 2:
        return study
    typed = variations.correlation(study)
    rho = live.slider(typed.title, "rho", -1, 1, typed.value)
    return study if rho == typed.value else typed.vary(rho)


def fit(study: Study) -> None:
    assert study.emulated
    figure = held_out_figure(*study.emulated.held_out(), height=views.HEIGHT + 30)
    chart.show(figure, "fit", "Each run's result against its prediction from the other runs")
    text.sentence(
        "Each dot is a run that the emulator has not seen. A perfect fit puts all on the line.", ESTIMATED
    )
