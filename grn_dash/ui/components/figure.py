"""A figure on a page, with the buttons that take it to a paper."""

import json
from collections.abc import Callable

from dash import html

from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.margins import with_guessed_margins
from grn_dash.ui.components.layout import caption, card
from grn_dash.ui.components.transfer import download, download_button, is_simulated, table_file
from grn_dash.ui.panels import Content, Panel, panel
from grn_dash.ui.styles import styling
from grn_dash.ui.view import View
from grn_dash.workspace.files import digest

Draw = Callable[[View], Drawing]

DRAWINGS: dict[str, Draw] = {}
_USUAL_WIDTH = 580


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

    def styled(view: View) -> Drawing:
        view.is_export = True
        with styling(view):
            return draw(view)

    DRAWINGS[name] = styled

    @download(name)
    def source_data(view: View) -> tuple[str, bytes]:
        drawing = styled(view)
        return table_file(view, drawing.title, drawing.data)


def figure_card(view: View, name: str, title: str, about: str, *content: Content) -> Content:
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
    return card(title, *content, caption(about), tools=tools, simulated=is_simulated(view))


def _graph(view: View, drawing: Drawing) -> Content:
    """`assets/04-figures.js` draws it."""
    traces, layout = drawing.figure
    # A zoom outlives a change of selection, but not a change of what is plotted.
    axes = [layout.get(axis, {}).get("title") for axis in ("xaxis", "yaxis")]
    revision = digest([drawing.title, axes, list(view.used_runs)])
    on_screen = with_guessed_margins(drawing.figure, _USUAL_WIDTH)
    on_screen |= {"template": theme.template(dark=view.dark), "uirevision": revision}
    selecting = ["lasso2d", "select2d"] if drawing.selects else []
    config = theme.GRAPH_CONFIG | {"modeBarButtons": [[*selecting, *theme.ZOOM_BUTTONS]]}
    data = {
        "data-name": view.panel,
        "data-figure": Figure(traces, on_screen).to_json(),
        "data-config": json.dumps(config),
        "data-selects": drawing.selects,
    }
    return html.Div(className="graph", style={"--aspect": drawing.aspect}, key="graph", **data)
