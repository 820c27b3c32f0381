"""A figure on a page, with the buttons that take it to a paper."""

from collections.abc import Callable

from dash import MATCH, Dash, Input, Output, State, dcc, html

from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_points import CROWDED, LINK_POINTS
from grn_dash.ui.components.layout import card, note
from grn_dash.ui.components.transfer import download, download_button, is_simulated, table_file
from grn_dash.ui.panels import Content, Panel, panel
from grn_dash.ui.view import View
from grn_dash.workspace.files import digest

Draw = Callable[[View], Drawing]

DRAWINGS: dict[str, Draw] = {}


def figure_panel(
    name: str, controls: Callable[[View], Content] | None = None
) -> Callable[[Draw], Panel]:
    """Declare a panel that shows a drawing, under its `controls` if it has any."""

    def declare(draw: Draw) -> Panel:
        exportable(name, draw)

        def show(view: View) -> Content:
            drawing = draw(view)
            above = controls(view) if controls else None
            return figure_card(
                view, name, drawing.title, drawing.caption, above, _graph(view, drawing)
            )

        return panel(name)(show)

    return declare


def exportable(name: str, draw: Draw) -> None:
    """Have the export dialog, the board and the Data button of card `name` use this drawing."""
    DRAWINGS[name] = draw

    @download(name)
    def source_data(view: View) -> tuple[str, bytes]:
        drawing = draw(view)
        return table_file(view, drawing.title, drawing.data)


def figure_card(view: View, name: str, title: str, caption: str, *content: Content) -> Content:
    tools = [
        download_button("Data", name, "Download the plotted numbers as TSV"),
        html.Button(
            "Pin", className="quiet", **{"data-pin": name, "data-tip": "Add to the figure board"}
        ),
        html.Button(
            "Export",
            className="quiet",
            **{"data-export": name, "data-tip": "SVG, PDF, PNG or TIFF"},
        ),
    ]
    return card(title, *content, note(caption), tools=tools, simulated=is_simulated(view))


def _graph(view: View, drawing: Drawing) -> Content:
    figure = drawing.figure.to_dict()
    layout = figure["layout"]
    layout["template"] = theme.template(dark=view.dark)
    # A zoom outlives a change of selection, but not a change of what is plotted.
    axes = [layout.get(axis, {}).get("title") for axis in ("xaxis", "yaxis")]
    layout["uirevision"] = digest([drawing.title, axes, list(view.used_runs)])
    if layout.get("meta") == LINK_POINTS and len(drawing.data) > CROWDED and view.get("~webgl"):
        # Thousands of SVG points slow the whole page. Export draws the figure anew, as vectors.
        for trace in figure["data"]:
            if trace["mode"] == "markers":
                trace["type"] = "scattergl"
    selecting = ["lasso2d", "select2d"] if drawing.selects else []
    return html.Div(
        dcc.Graph(
            id={"type": "graph", "name": view.panel, "selects": drawing.selects or ""},
            figure=figure,
            config=theme.GRAPH_CONFIG | {"modeBarButtons": [[*selecting, *theme.ZOOM_BUTTONS]]},
            responsive=True,
        ),
        className="graph",
        style={"--aspect": drawing.aspect},
    )


def register(app: Dash) -> None:
    graph = {"type": "graph", "name": MATCH, "selects": MATCH}
    # The event is cleared so that the same point can be clicked twice.
    app.clientside_callback(
        "(event, id) => { grn.pointClicked(id.selects, event); return null; }",
        Output(graph, "clickData"),
        Input(graph, "clickData"),
        State(graph, "id"),
    )
    app.clientside_callback(
        "(event, id) => { grn.pointsSelected(id.selects, event); return grn.unchanged(); }",
        Output(graph, "className"),
        Input(graph, "selectedData"),
        State(graph, "id"),
    )
