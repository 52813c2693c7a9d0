"""A program's designs and results as they are uploaded, how they are to be read, and their emulator."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from io import BytesIO

from shapley_core import InputError
from shapley_core.files.run_files import RunFile, read_run_file
from shapley_core.hosting.uploads import MAX_BYTES, Upload
from shapley_core.runs.batch import Batch
from shapley_core.runs.pairing import NeedsDesignError, UnclearDesignError
from shapley_core.runs.result_columns import NO_FLAG
from shapley_core.studies.fields import column_id, columns_in
from shapley_core.studies.outputs import Program
from shapley_core.studies.study import Study
from shapley_core.views.page import Page

from . import marginals
from .draft import Draft

#: The key in the address that has the ids of the uploaded files.
UPLOAD = "results"
#: With a file's id after it, the key that has the id of its design.
MADE_FROM = "from-"
_GONE = "gone"
_ADVICE: dict[type, str] = {
    NeedsDesignError: "Add it to the upload.",
    UnclearDesignError: "Add any results that are missing, or choose its design below.",
}


@dataclass
class _Held:
    """A file, once read. The last file also keeps the latest batch and emulator of them all."""

    file: RunFile
    batch: dict[object, Batch] = field(default_factory=dict)
    program: dict[object, Program] = field(default_factory=dict)


def _ids_in(page: Page) -> list[str]:
    return [id_ for id_ in dict.fromkeys(page.get(UPLOAD).split(",")) if id_]


def designs_in(page: Page, study: Study) -> list[RunFile]:
    """Those that have been read, whether or not their results have come."""
    uploads = (page.uploaded(id_) for id_ in _ids_in(page))
    files = [one.reading.file for one in uploads if one and one.key == UPLOAD and one.reading]
    return [design for design in Batch.of_any(files, list(study.laws)).designs if design.key]


def show(draft: Draft, study: Study) -> Program | None:
    """Refused files stay, so that one can be added or a name mended."""
    page, ids = draft.page, _ids_in(draft.page)
    uploads = {id_: upload for id_ in ids if (upload := page.uploaded(id_)) and upload.key == UPLOAD}
    if len(uploads) < len(ids):  # The files that are left would be taken for all the results.
        page.amend({UPLOAD: None, _GONE: "1"})
        uploads = {}
    label = (
        "More results, or another design"
        if uploads
        else "The results, and the design that they were made from"
    )
    page.upload(label, UPLOAD, several=True, resets=(_GONE,))
    if page.get(_GONE) and not uploads:
        page.warning("The server no longer holds this link's results. Upload them again.")
    if not uploads:
        return None
    status, details = page.box(), page.box()
    with details:
        _files(page, uploads)
        try:
            found = (
                _fitted(draft, study, uploads) if study.laws and marginals.PART not in draft.faults else None
            )
        except InputError as error:
            with status:
                page.error(f"{error} {_ADVICE.get(type(error), '')}".strip())
            return None
    if found:
        with status, page.row():
            page.remark(f"The results of {found.emulated.runs:,} runs are in.")
            page.button("Remove", {UPLOAD: None}, style="quiet", resets=("from",), forgets=ids)
        with status, page.fold("Files, outputs and failed runs") as folded:
            folded.nodes += details.nodes
            details.nodes.clear()
    return found


def _files(page: Page, uploads: Mapping[str, Upload]) -> None:
    with page.row():
        for id_, upload in uploads.items():
            changes = {UPLOAD: ",".join(other for other in uploads if other != id_) or None}
            with page.row():
                page.remark(_name_of(upload, uploads))
                page.button(f"Remove {upload.name}", changes, style="remove", resets=("from",), forgets=[id_])


def _name_of(upload: Upload, uploads: Mapping[str, Upload]) -> str:
    """A second design is often called design.csv too."""
    namesakes = [other for other in uploads.values() if other.name == upload.name]
    return f"{upload.name} (no. {namesakes.index(upload) + 1})" if namesakes[1:] else upload.name


def _fitted(draft: Draft, study: Study, uploads: Mapping[str, Upload]) -> Program | None:
    """A faulty form keeps the emulator that there is, and makes no new one."""
    page, last = draft.page, list(uploads.values())[-1]
    key: tuple[object, ...] = (*uploads, frozenset(study.laws))
    files = [replace(_read(id_, upload), name=_name_of(upload, uploads)) for id_, upload in uploads.items()]
    held: _Held = last.reading
    if (batch := held.batch.get(key)) is None:
        batch = Batch.of_any(files, list(study.laws))
        held.batch = {key: batch}
    outputs, flag, made_from = _outputs(draft, batch), _flag(draft, batch), _designs(page, batch)
    key += (*outputs, flag, *made_from.items())
    if (found := held.program.get(key)) is None:
        if draft.faults:
            return None
        with page.working("Fitting the emulator") as progress:
            finished = batch.finished(study.inputs(), outputs, flag, made_from)
            found = Program.fitted(finished, study.inputs(), progress)
        if found.footprint > MAX_BYTES / 3:
            raise InputError("These results are too large to hold. Use the command shapley-explorer results.")
        held.program, last.reading_bytes = {key: found}, _bytes_of(held.file) + found.footprint
    for upload in uploads.values():
        upload.tab = None  # They now serve anyone who has the link.
    return found


def _read(id_: str, upload: Upload) -> RunFile:
    if upload.reading is None:
        try:
            file = read_run_file(BytesIO(upload.content), id_, upload.name)
        except InputError as error:
            raise InputError(f"{upload.name}: {error}") from None
        if _bytes_of(file) > MAX_BYTES / 3:
            raise InputError(f"{upload.name} is too large to hold. Use the command shapley-explorer results.")
        upload.reading, upload.reading_bytes = _Held(file), _bytes_of(file)
    held: _Held = upload.reading
    return held.file


def _bytes_of(file: RunFile) -> int:
    return 3 * int(file.table.memory_usage().sum())  # Its batch holds copies.


def _outputs(draft: Draft, batch: Batch) -> list[str]:
    """The choice is by name, so it holds for the next upload too."""
    columns = batch.columns
    options = {column_id(name): name for name in [*columns.numeric, *columns_in(draft.get("outputs"))]}
    usual = [column_id(name) for name in columns.usual_outputs]
    ids = draft.page.choices("Outputs", "outputs", options, usual, placeholder="The usual ones")
    chosen = [options[id_] for id_ in ids]
    if absent := [name for name in chosen if name not in columns.names]:
        draft.page.remark(f"These results have no column {absent[0]}.")
    return [name for name in chosen if name in columns.names]


def _flag(draft: Draft, batch: Batch) -> str:
    found = ", ".join(batch.columns.flags) or "none found"
    options = {"": f"By its name: {found}", NO_FLAG: "No column"}
    options |= {name: name for name in [*batch.columns.names, draft.get("failed")] if name not in options}
    help = "A run has failed where this column holds anything but 0, nothing, or a word such as OK."
    return draft.menu("Column that flags failed runs", "failed", options, "", help=help)


def _designs(page: Page, batch: Batch) -> dict[str, str]:
    made_from = {}
    for file, designs in batch.pairing.candidates.items():
        if len(designs) > 1:
            options = {"": "Tell by the runs' numbers"} | {design.id: design.name for design in designs}
            made_from[file.id] = page.choice(f"Design of {file.name}", MADE_FROM + file.id, options)
    return made_from
