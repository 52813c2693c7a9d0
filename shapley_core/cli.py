"""The `shapley-explorer` command: open the app, teach a lesson, or analyse a study, a table or some runs."""

import argparse
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from . import __version__
from .arrays import Progress
from .errors import InputError
from .files.run_files import read_run_file
from .files.tables import read_table
from .hosting.launch import launch, run_pages
from .lessons.files import read_lesson
from .lessons.homework import MAX_STUDENTS, variants
from .reporting.exports import FORMATS, one_line, remarks, table_text
from .reporting.report import html_report, outputs_report
from .results.indices import Indices
from .results.outputs import OutputIndices
from .runs.batch import Batch
from .runs.design_file import design_text
from .runs.pairing import NeedsDesignError, UnclearDesignError
from .studies import checks
from .studies.document import MAX_BUDGET, MAX_SEED
from .studies.files import bytes_of, read_study
from .studies.outputs import Program, each_line
from .studies.study import Study
from .tables.analysis import analyze_table
from .tables.methods.choice import METHODS
from .views import sheets

PROGRAM = "shapley-explorer"
REFUSED, INTERRUPTED = 2, 130
_FORMAT_OF_ENDING = {".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex"}


@dataclass(frozen=True)
class _Answer:
    result: Indices | OutputIndices
    title: str
    facts: dict[str, str]
    seed: int
    study: Study | None = None

    def report(self) -> str:
        if isinstance(self.result, OutputIndices):
            return outputs_report(self.result, title=self.title, facts=self.facts, seed=self.seed)
        return html_report(self.result, title=self.title, facts=self.facts, seed=self.seed, study=self.study)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A file or a pipe on Windows would lack ± and ρ.
    try:
        if not words or (words[0].startswith("-") and not {"-h", "--help", "--version"} & set(words)):
            return launch([word for word in words if word != "--workshop"], workshop="--workshop" in words)
        if words[0] == "teach":
            options, flags = _parser().parse_known_args(words)
            return run_pages("check", options.file) or launch(
                flags, workshop=options.workshop, lesson=options.file
            )
        options = _parser().parse_args(words)
        if "addresses" in options:
            return _export(options)
        options.act(options)
    except InputError as error:
        print(f"{PROGRAM}: {one_line(str(error))}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _parser() -> _Parser:
    parser = _Parser(
        prog=PROGRAM,
        usage=f"{PROGRAM} [--workshop] [STREAMLIT FLAGS]\n       {PROGRAM} COMMAND ...",
        description="Shapley effects and Sobol' indices for dependent inputs. With no command it opens the "
        "app, and passes other flags, such as --server.port 8600, on to Streamlit.",
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    parser.add_argument("--workshop", action="store_true", help="serve the app to a room, on this network")
    commands = parser.add_subparsers(title="commands", prog=PROGRAM, required=True)

    run = commands.add_parser("run", help="analyse the model in a study file")
    run.set_defaults(analyse=_run_study)
    run.add_argument("file", type=Path, metavar="STUDY.toml")
    run.add_argument("--budget", type=int, metavar="RUNS", help="the most model runs (default: the study's)")
    run.add_argument(
        "--output", nargs="+", metavar="NAME", help="lines of the formula (default: its outputs)"
    )

    table = commands.add_parser("table", help="analyse the rows of a text file, a workbook or Parquet")
    table.set_defaults(analyse=_run_table)
    table.add_argument("file", type=Path, metavar="FILE")
    table.add_argument(
        "--output", required=True, metavar="COLUMN", help="the column to explain, or a formula of columns"
    )
    table.add_argument(
        "--inputs", nargs="+", metavar="COLUMN", help="(default: all others but ids and bookkeeping)"
    )
    table.add_argument("--weights", metavar="COLUMN", help="a column of row weights")
    table.add_argument(
        "--group",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME", "COLUMN"),
        help="treat these columns as one input; may be repeated",
    )
    table.add_argument("--method", choices=METHODS, default="auto", help="(default: auto)")
    table.add_argument("--seed", type=int, default=0, help="(default: 0)")

    teach = commands.add_parser("teach", help="open the app with a lesson file; other flags go to Streamlit")
    teach.add_argument("file", type=Path, metavar="LESSON.toml")
    teach.add_argument("--workshop", action="store_true", help="serve it to a room, on this network")

    views = commands.add_parser(
        "export", help="write a lesson or views of the app so that they need no server"
    )
    views.add_argument(
        "addresses",
        nargs="*",
        metavar="LESSON.toml | ADDRESS",
        help='such as "/?f=flood" (default: the lecture as a file, or the whole app as a site)',
    )
    target = views.add_mutually_exclusive_group(required=True)
    target.add_argument("--to", type=Path, metavar="FILE.html", help="as one file")
    target.add_argument("--site", type=Path, metavar="FOLDER", help="as a static site")

    homework = commands.add_parser("homework", help="write a sheet for each student, and the key")
    homework.set_defaults(act=_write_homework)
    homework.add_argument("file", type=Path, metavar="LESSON.toml")
    homework.add_argument("--students", type=int, required=True, metavar="N")
    homework.add_argument("--to", type=Path, required=True, metavar="FOLDER")
    homework.add_argument("--seed", type=int, default=0, help="of the students' numbers (default: 0)")

    design = commands.add_parser("design", help="write the runs for a program to make, as CSV")
    design.set_defaults(act=_write_design)
    design.add_argument("file", type=Path, metavar="STUDY.toml")
    design.add_argument(
        "--runs", type=int, help="a larger design begins with the smaller one (default: the study's)"
    )

    results = commands.add_parser("results", help="analyse the runs that a program has made")
    results.set_defaults(analyse=_run_results)
    results.add_argument("file", type=Path, metavar="STUDY.toml")
    results.add_argument(
        "results", type=Path, nargs="+", metavar="FILE", help="one row a run, or a run and time"
    )
    results.add_argument(
        "--design",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="needed unless the results have the inputs too; may be repeated",
    )
    results.add_argument(
        "--failed", metavar="COLUMN", help="flags failed runs; or none (default: by its name)"
    )
    results.add_argument(
        "--output", nargs="+", metavar="COLUMN", help="(default: all others but bookkeeping)"
    )

    for command in (run, design, results):
        command.add_argument("--seed", type=int, help="(default: the study's)")
    for command in (table, results):
        command.add_argument("--sheet", metavar="NAME", help="of a workbook (default: the first with data)")
        command.add_argument(
            "--decimal", choices=[".", ","], metavar="MARK", help="how to read 1,603: . or ,"
        )
    for command in (run, table, results):
        command.set_defaults(act=_answer)
        command.add_argument("--format", choices=FORMATS, help="(default: by the ending of --to, or text)")
        command.add_argument("--report", type=Path, metavar="FILE.html", help="also write a report")
    for command in (run, table, design, results):
        command.add_argument(
            "--to", type=Path, metavar="FILE", help="write the result to this file, in UTF-8"
        )
    return parser


def _export(options: argparse.Namespace) -> int:
    if options.site:
        return run_pages("site", options.site, *options.addresses)
    _require_report_path(options.to)
    return run_pages("deck", options.to, *options.addresses)


def _write_homework(options: argparse.Namespace) -> None:
    lesson = read_lesson(bytes_of(options.file))
    students = checks.whole_number("The number of students", options.students, 1, MAX_STUDENTS)
    with progress_line() as progress:
        every = variants(
            lesson, students, checks.whole_number("The seed", options.seed, 0, MAX_SEED), progress
        )
    with _refusing_failure("write", options.to):
        sheets.write(lesson, every, options.to)
    print(f"The sheets are in {options.to}. So is {sheets.KEY}, with the answers: keep that one to yourself.")


def _answer(options: argparse.Namespace) -> None:
    if options.report is not None:
        _require_report_path(options.report)
    _require_own_path(options)
    form = options.format or _FORMAT_OF_ENDING.get(options.to and options.to.suffix.lower(), "text")
    with progress_line() as progress:
        answer: _Answer = options.analyse(options, progress)
    if options.report is not None:
        _write(answer.report(), options.report)
    _write(table_text(answer.result, form), options.to)
    if form == "csv" or options.to:  # Words in a column or in a file are easily overlooked.
        for remark in remarks(answer.result)[1:]:
            print(one_line(remark), file=sys.stderr)


def _write(text: str, path: Path | None) -> None:
    if path is None:
        sys.stdout.write(text)
        return
    with _refusing_failure("write", path):
        path.write_text(text, encoding="utf-8", errors="replace", newline="\n")


def _study(options: argparse.Namespace) -> Study:
    study = read_study(bytes_of(options.file))
    if options.seed is not None:
        study = replace(study, seed=checks.whole_number("The seed", options.seed, 0, MAX_SEED))
    return study


def _run_study(options: argparse.Namespace, progress: Progress | None) -> _Answer:
    study = _study(options)
    if options.budget is not None:
        study = replace(study, budget=checks.whole_number("The budget", options.budget, 1, MAX_BUDGET))
    outputs = options.output or ([study.output] if study.output else study.parsed().outputs)
    title = study.title or options.file.stem
    if len(outputs) > 1:
        study = replace(study, output="")
        return _Answer(each_line(study, outputs, progress), title, study.facts(), study.seed)
    study = replace(study, output=outputs[0]) if options.output else study
    return _Answer(study.run(progress), title, study.facts(), study.seed, study)


def _write_design(options: argparse.Namespace) -> None:
    study = _study(options)
    if (runs := study.program.runs if options.runs is None else options.runs) is None:
        raise InputError("Say how many runs to make, as in --runs 300.")
    _require_own_path(options)
    text = design_text(study.inputs(), runs, study.seed)
    if options.to and options.to.is_file():
        with _refusing_failure("read", options.to):
            earlier = options.to.read_text("utf-8", errors="replace")
        if not text.startswith(earlier):
            raise InputError(
                f"{options.to} holds other runs, and any results of theirs need it. Choose another name."
            )
    _write(text, options.to)


def _run_results(options: argparse.Namespace, progress: Progress | None) -> _Answer:
    # The runs are those of a program, whatever formula the study may have.
    study = _study(options)
    outputs = options.output or (
        [study.output] if study.output and not study.formula else study.program.outputs
    )
    study = replace(study, formula="", output="", budget=None)
    results = [
        read_run_file(path, str(path), path.name, sheet=options.sheet, decimal=options.decimal)
        for path in options.results
    ]
    designs = [read_run_file(path, str(path), path.name, decimal=options.decimal) for path in options.design]
    try:
        batch = Batch(designs, results, list(study.laws))
        made_from = _in_their_order(batch) if len(designs) == len(results) else {}
        finished = batch.finished(study.inputs(), outputs, options.failed or study.program.failed, made_from)
    except NeedsDesignError as error:
        raise InputError(f"{error} Give the design with --design.") from None
    except UnclearDesignError as error:
        raise InputError(f"{error} Give one --design for each file of results, in their order.") from None
    program, title = Program.fitted(finished, study.inputs(), progress), study.title or options.file.stem
    source = {"Results": ", ".join(file.name for file in results)}
    if len(program.outputs) > 1:
        return _Answer(program.each_output(study, progress), title, study.facts() | source, study.seed)
    study = program.standing_in(study, program.outputs[0])
    return _Answer(study.run(progress), title, study.facts() | source, study.seed, study)


def _in_their_order(batch: Batch) -> dict[str, str]:
    """Only if the runs' numbers do not tell each file's design."""
    try:
        batch.pairing.settled({})
    except UnclearDesignError:
        return {file.id: design.id for file, design in zip(batch.results, batch.designs, strict=True)}
    return {}


def _run_table(options: argparse.Namespace, progress: Progress | None) -> _Answer:
    groups = {name: columns for name, *columns in options.group}
    if len(groups) < len(options.group):
        raise InputError("Two groups have the same name. Rename one.")
    with _refusing_failure("read", options.file):
        frame = read_table(options.file, sheet=options.sheet, decimal=options.decimal)
    result = analyze_table(
        frame,
        options.output,
        inputs=options.inputs,
        weights=options.weights,
        groups=groups,
        method=options.method,
        rng=options.seed,
        progress=progress,
    )
    facts = {"Table": options.file.name, "Output": options.output, "Inputs": ", ".join(result.names)}
    facts |= {"Sheet": options.sheet} if options.sheet else {}
    facts |= {"Weights": options.weights} if options.weights else {}
    facts |= {f"Group {name}": ", ".join(columns) for name, columns in groups.items()}
    return _Answer(result, f"{options.output} in {options.file.name}", facts, options.seed)


def _require_report_path(path: Path) -> None:
    """Before the work, so that a slip costs no waiting, and never a study or a table."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The file is a web page: give it a name that ends in .html, not {path}.")
    _require_folder(path)


def _require_own_path(options: argparse.Namespace) -> None:
    """--to never replaces a file that the command reads, or its report."""
    if options.to is None:
        return
    _require_folder(options.to)
    given = vars(options)
    for path in (options.file, given.get("report"), *given.get("results", ()), *given.get("design", ())):
        if path and path.resolve() == options.to.resolve():
            raise InputError(f"The command also uses {options.to}, which would be lost. Choose another name.")


def _require_folder(path: Path) -> None:
    with _refusing_failure("write", path):
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")


@contextmanager
def _refusing_failure(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {verb} {path}: {error.strerror or error}.") from None


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    """A percentage that is wiped when the work ends, and nothing at all for a log or a pipe."""
    if not sys.stderr.isatty():
        yield None
        return
    try:
        yield lambda fraction: print(f"\rWorking {fraction:4.0%}", end="", file=sys.stderr, flush=True)
    finally:
        print(f"\r{' ' * len('Working 100%')}\r", end="", file=sys.stderr, flush=True)
