from pages.parts import old_widgets
from tests.driving import charts, control, open_app, rerun


def test_a_tab_holds_no_more_after_many_changes_than_after_a_few(monkeypatch):
    monkeypatch.setattr(old_widgets, "_KEPT", 5)
    app, held, drawn = open_app(view="cloud"), [], []
    for _ in range(6):
        for function in ("sobol-g", "linear"):
            app = rerun(control(app, "selectbox", ".f").set_value(function))
            assert app.query_params.get("f", "linear") in (function, [function])
        state = app.session_state._state._state
        held.append((len(state._new_widget_state.widget_metadata), len(state._key_id_mapper.id_key_mapping)))
        drawn.append(charts(app)["shares"])
    assert held[-1] == held[1]
    assert drawn[-1] == drawn[0]
