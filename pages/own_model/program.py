"""A model that is a program: its design goes out as a file, and its results come back as an emulator."""

from contextlib import suppress
from functools import partial
from io import BytesIO

from shapley_core import InputError
from shapley_core.hosting.uploads import MAX_BYTES, Upload
from shapley_core.models.formulas import inputs_in
from shapley_core.plots.fit import held_out_figure
from shapley_core.reporting.provenance import ESTIMATED
from shapley_core.runs.designs import MAX_RUNS
from shapley_core.runs.files import NeedsDesignError, design_text, finished_among, read_runs
from shapley_core.studies import variations
from shapley_core.studies.outputs import Program
from shapley_core.studies.study import Study, require_input_names
from shapley_core.surrogates.emulator.emulator import least_runs
from shapley_core.views.page import Page
from shapley_core.views.result_views import HEIGHT

from .draft import Draft

PART = "Program"
#: The key in the address that has the ids of the uploaded files.
UPLOAD = "results"
_GONE = "gone"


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
    page = draft.page
    with page.row("design"):
        least = least_runs(len(study.laws))
        runs = page.integer("Runs to make", "runs", least, MAX_RUNS, max(200, 2 * least))
        if not draft.faults:
            page.download(
                "Download the design", "design.csv", partial(design_text, study.inputs(), runs, study.seed)
            )
    ids = [id_ for id_ in dict.fromkeys(page.get(UPLOAD).split(",")) if id_]
    uploads = {id_: upload for id_ in ids if (upload := page.uploaded(id_)) and upload.key == UPLOAD}
    found: Program | None = next((upload.reading for upload in uploads.values() if upload.reading), None)
    if not found:
        found = _take_uploads(draft, study, uploads, is_whole=len(uploads) == len(ids))
    if found:
        with page.row():
            page.remark(f"The results of {found.emulated.runs:,} runs are in.")
            page.button("Remove", {UPLOAD: None}, style="quiet", resets=("output", "rho"), forgets=ids)
    return found


def _take_uploads(
    draft: Draft, study: Study, uploads: dict[str, Upload], *, is_whole: bool
) -> Program | None:
    """Refused files stay, so that one can be added or a name mended."""
    page = draft.page
    with page.box() as controls:
        page.upload(
            "The results, and the design that they were made from", UPLOAD, several=True, resets=(_GONE,)
        )
        for id_, upload in uploads.items():
            others = ",".join(other for other in uploads if other != id_)
            with page.row():
                page.remark(upload.name)
                page.button(f"Remove {upload.name}", {UPLOAD: others or None}, style="remove", forgets=[id_])
    if not is_whole:
        # The files that are left would be taken for all the results.
        page.amend({UPLOAD: None, _GONE: "1"})
        controls.nodes[1:] = []
    if page.get(_GONE) and not page.get(UPLOAD):
        page.warning("The server no longer holds this link's results. Upload them again.")
    if not uploads or not is_whole or draft.faults:
        return None
    try:
        found = _fitted(page, study, list(uploads.values()))
    except InputError as error:
        page.error(f"{error} Add it to the upload." if isinstance(error, NeedsDesignError) else error)
        return None
    controls.nodes.clear()
    return found


def _fitted(page: Page, study: Study, uploads: list[Upload]) -> Program:
    with page.working("Fitting the emulator") as progress:
        finished = finished_among([read_runs(BytesIO(upload.content)) for upload in uploads], study.inputs())
        found = Program.fitted(finished, study.inputs(), progress)
    if found.footprint > MAX_BYTES / 3:
        raise InputError("These results are too large to hold. Use the command shapley-explorer results.")
    # The emulator takes the files' place, and serves anyone who has the link.
    for upload in uploads:
        upload.reading, upload.reading_bytes = found, found.footprint // len(uploads)
        upload.content, upload.tab = b"", None
    return found


def with_dragged_rho(page: Page, study: Study) -> Study:
    if len(study.laws) < 2:
        return study
    typed = variations.correlation(study)
    rho = page.slider(typed.title, "rho", -1, 1, typed.value)
    return study if rho == typed.value else typed.vary(rho)


def fit(page: Page, study: Study) -> None:
    assert study.emulated
    figure = held_out_figure(*study.emulated.held_out(study.inputs()), height=HEIGHT + 30)
    page.chart("fit", figure, "Each run's result against its prediction from the other runs")
    page.sentence(
        "Each dot is a run that the emulator has not seen. A perfect fit puts all on the line.", ESTIMATED
    )
