import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.driving import (
    ROOT,
    charts,
    messages,
    open_app,
)

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDE_LINKS = sorted(
    set(re.findall(r"\((http://localhost:8501[^)]*)\)", (ROOT / "docs/teaching.md").read_text("utf-8")))
)


@pytest.mark.parametrize("link", GUIDE_LINKS)
def test_every_link_in_the_teacher_s_guide_opens_as_written(link):
    parts = urlsplit(link)
    app = open_app(parts.path.strip("/"), **dict(parse_qsl(parts.query)))
    assert charts(app) or parts.path == "/reference"
    assert not messages(app, "error")
    assert not any("cannot be used here" in remark for remark in messages(app, "remark"))


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_between_pages_lead_somewhere(doc):
    targets = re.findall(r"\]\((?!http)([^)#\s]+\.\w+)", doc.read_text("utf-8"))
    assert [target for target in targets if not (doc.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["README.md", "docs/library.md", "docs/methods.md"])
def test_the_python_examples_run(name):
    namespace = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.S):
        exec(example, namespace)
    assert namespace["result"].shapley.sum() == pytest.approx(1)
