import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_points import CROWDED, LINK_POINTS
from grn_dash.ui.application import build_app
from grn_dash.ui.components.figure import _graph
from grn_dash.ui.view import View
from grn_dash.workspace.store import Workspace


@pytest.mark.parametrize(
    ("points", "query", "kind"),
    [
        (CROWDED + 1, "~webgl=1", "scattergl"),
        (CROWDED + 1, "", "scatter"),
        (CROWDED, "~webgl=1", "scatter"),
    ],
)
def test_a_crowd_of_links_uses_webgl_on_screen_only(points, query, kind, tmp_path):
    data = pd.DataFrame({"x": np.arange(points)})
    traces = [go.Scatter(x=data["x"], mode=mode) for mode in ("lines", "markers")]
    drawing = Drawing("Links", go.Figure(traces, {"meta": LINK_POINTS}), data, "")
    with build_app(Workspace(tmp_path)).server.test_request_context():
        shown = _graph(View(query, "links"), drawing).children.figure
    assert [trace["type"] for trace in shown["data"]] == ["scatter", kind]
    assert [trace.type for trace in drawing.figure.data] == ["scatter", "scatter"]
