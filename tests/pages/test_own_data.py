import numpy as np
import plotly.data
import pytest

from shapley_core.hosting.host import Host
from shapley_core.hosting.uploads import Upload
from shapley_core.tables.examples import EXAMPLES
from tests.driving import (
    TAB,
    change,
    charts,
    control,
    messages,
    nodes,
    open_app,
)


def shares(app, kind="Shapley"):
    trace = next(trace for trace in charts(app)["shares"]["data"] if trace["name"] == kind)
    return dict(zip(trace["customdata"], trace["x"], strict=True))


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_shares_out_all_the_variance(example):
    app = open_app("own-data", table=example)
    assert set(shares(app)) == set(EXAMPLES[example].columns[1:])
    assert sum([*shares(app).values(), *shares(app, "Unexplained").values()]) == pytest.approx(1, abs=1e-4)
    assert any("was chosen" in remark for remark in messages(app, "remark"))


@pytest.mark.parametrize(
    ("view", "chart"), [("methods", "methods"), ("subsets", "gains"), ("pairs", "interactions")]
)
def test_views(view, chart):
    app = open_app("own-data", view=view)
    assert chart in charts(app)
    assert not messages(app, "error")


def test_the_address_sets_the_question():
    app = open_app("own-data", output=3, inputs=2, method="linear", view="numbers")
    iris = plotly.data.iris()
    r_squared = np.corrcoef(iris.sepal_length, iris.petal_length)[0, 1] ** 2
    assert shares(app) == {"petal_length": pytest.approx(r_squared, abs=1e-5)}
    assert f"explain {r_squared:.0%} of the variance of sepal_length" in messages(app, "sentence")[0]
    assert len(nodes(app, "download")) == 4


def test_weights_leave_the_inputs_and_a_group_is_one_player():
    app = open_app("own-data", table="tips", weights=3, group1="4,5")
    assert set(shares(app)) == {"total_bill", "day + time", "sex", "smoker"}


def test_a_new_output_makes_the_old_one_an_input():
    app = change(open_app("own-data", inputs=2), "output", "2")
    assert set(shares(app)) == {"petal_width", "sepal_length", "sepal_width", "species"}


def test_a_refusal_keeps_the_controls_and_the_preview():
    app = open_app("own-data", output=5)
    assert "holds text" in messages(app, "error")[0]
    assert control(app, "output")["value"] == "5"
    assert len(nodes(app, "table")) == 2


def test_a_link_made_with_an_upload_says_so():
    app = open_app("own-data", table="upload", output=3)
    assert "does not carry" in messages(app, "warning")[0]
    assert control(app, "output")["value"] == "1"


def test_only_its_own_tab_sees_an_upload():
    host, content = Host(), b"a,b,y\n0,0,0\n0,1,2\n1,0,1\n1,1,3"
    own, other = (host.uploads.add(Upload(f"{tab}.csv", content, "table", tab)) for tab in (TAB, "theirs"))
    assert shares(open_app("own-data", host, table=own)) == pytest.approx({"a": 0.2, "b": 0.8})
    app = open_app("own-data", host, table=other)
    assert "does not carry" in messages(app, "warning")[0] and "theirs.csv" not in str(app.tree)


def test_a_formula_of_columns_is_the_output():
    app = open_app("own-data", output="formula", formula="petal_width / petal_length")
    assert set(shares(app)) == {"sepal_length", "sepal_width", "species"}
    mistyped = open_app("own-data", output="formula", formula="petal_width /")
    assert "formula" in messages(mistyped, "error")[0]
    assert control(mistyped, "formula")["value"] == "petal_width /"


def test_several_outputs_are_compared_and_one_is_shown_closer():
    app = open_app("own-data", output="several", outputs="1,2", shown=2)
    (cells,) = charts(app)["outputs"]["data"]
    assert cells["z"][1] == pytest.approx([shares(app)[name] for name in EXAMPLES["iris"].columns[2:]])
    assert "variance of petal_length" in messages(app, "sentence")[0]


@pytest.mark.parametrize(("header", "outputs"), [("z,x,w,y", ["y", "z"]), ("p,q,r,s", ["s"])])
def test_chosen_outputs_go_to_the_next_upload_by_their_names(header, outputs):
    rows = "\n".join(",".join(map(str, row)) for row in np.random.default_rng(0).random((30, 4)))
    host = Host()
    first, second = (
        host.uploads.add(Upload("t.csv", f"{names}\n{rows}".encode(), "table", TAB))
        for names in ("w,y,z,x", header)
    )
    app = open_app("own-data", host, table=first, output="several", outputs="2,3")
    (upload,) = nodes(app, "upload")
    app = open_app("own-data", host, **app.values | upload["changes"] | {"table": second})
    assert f"Output: {', '.join(outputs)}." in nodes(app, "chart")[0]["caption"]


def test_a_search_opens_on_its_score():
    rows = "".join(f"{c},{c % 3},{0.5 + c / 100},{c / 999}\n" for c in range(30))
    content = f"param_C,param_degree,mean_test_score,std_test_score\n{rows}".encode()
    app = open_app(
        "own-data", host := Host(), table=host.uploads.add(Upload("cv.csv", content, "table", TAB))
    )
    assert set(shares(app)) == {"param_C", "param_degree"}
