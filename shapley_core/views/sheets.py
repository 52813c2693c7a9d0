"""Homework as files: a sheet for each student, and the key."""

from base64 import b64encode
from dataclasses import replace
from html import escape
from pathlib import Path

from ..errors import InputError
from ..lessons.homework import Variant, as_html, key_text, require_homework
from ..lessons.lesson import Lesson
from ..reporting.notebook import html_table
from ..studies.files import study_text
from ..studies.study import RHO
from .assets import ASSETS

KEY = "key.csv"
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
_STYLE = """
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif }
h1 { margin-bottom: 0; line-height: 1.2 } h2 { margin: 1.2em 0 .3em; font-size: 1.15em }
table { border-collapse: collapse }
th, td { padding: .2rem .8rem .2rem 0; text-align: left; vertical-align: top }
td, th { border-bottom: 1px solid #d5d8de } td, pre, p { overflow-wrap: anywhere }
pre { padding: .6rem; background: #f1f2f4; white-space: pre-wrap }
.answer { width: 14em; height: 1.6em; margin-bottom: 1em; border-bottom: 1px solid }
"""
# As MathML a formula needs no fonts.
_TYPESET = """for (const math of document.querySelectorAll(".math")) {
  const options = { output: "mathml", throwOnError: false, strict: false, maxSize: 20 };
  module.exports.render(math.textContent, math, options);
}"""


def sheet(lesson: Lesson, variant: Variant) -> str:
    """It holds the student's study file, with none of the lesson's steps or answers."""
    homework, _ = require_homework(lesson)
    text, *questions = as_html(homework, variant.study)
    title, student = lesson.title or "Homework", f"Student {variant.student}"
    study = replace(variant.study, title=f"{title}, {student.lower()}")
    own = [f"{'ρ' if name == RHO else name} = {value:.12g}" for name, value in variant.numbers.items()]
    facts = [[label, fact] for label, fact in study.facts().items() if label != "Model"]
    file = f"data:application/toml;base64,{b64encode(study_text(study).encode()).decode()}"
    asked = "".join(f'<li>{question}<div class="answer"></div></li>' for question in questions)
    body = (
        f"<h1>{escape(title)}</h1><p>{student}</p>{text}"
        f"<h2>Your numbers</h2><p><b>{escape(', '.join(own))}</b></p>"
        f"<h2>Your model</h2><pre>{escape(study.formula)}</pre>"
        f"{f'<p>The output is {escape(study.output)}.</p>' if study.output else ''}"
        f"{html_table([['', 'With your numbers'], *facts])}"
        f'<p><a download="student-{variant.student:03}.toml" href="{file}">Save your study file</a>. '
        "In Shapley Explorer, go to Own model, choose Open, and give it that file.</p>"
        f"<h2>Questions</h2><p>Give shares to two decimals.</p><ol>{asked}</ol>"
    )
    if 'class="math' in text + asked:
        body += f'<script type="module">{ASSETS["katex.js"].read_text("utf-8")}{_TYPESET}</script>'
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(study.title)}</title><style>{_STYLE}</style></head><body>{body}</body></html>"
    )


def write(lesson: Lesson, every: list[Variant], folder: Path) -> None:
    """Sheets that are there already may have been handed out, so they and their key must stay as they are."""
    sheets = {folder / f"student-{variant.student:03}.html": sheet(lesson, variant) for variant in every}
    key = key_text(every)
    there = sorted(folder.glob("student-*.html"))
    lost = [path for path in there if sheets.get(path) != path.read_text("utf-8", errors="replace")]
    if (folder / KEY).exists() and not key.startswith((folder / KEY).read_text("utf-8", errors="replace")):
        lost.append(folder / KEY)
    if lost:
        raise InputError(f"{lost[0]} is of other homework, or of more students. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in (sheets | {folder / KEY: key}).items():
        path.write_text(text, encoding="utf-8", newline="\n")
