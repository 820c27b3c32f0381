"""A network's card: the canvas, the tools to explore it, its legend and its exports."""

from collections.abc import Callable

import orjson
from dash import html

from grn_dash.core.text import counted, shortened
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.figures.diagrams.exchange import to_cx2, to_graphml, to_sif_archive
from grn_dash.figures.diagrams.exploring import STEP_NODES
from grn_dash.figures.diagrams.layouts import Positions
from grn_dash.figures.diagrams.vector import drawing_at
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import entity_name
from grn_dash.ui.components.controls import flag
from grn_dash.ui.components.figure import exportable, figure_card
from grn_dash.ui.components.layout import folded, note
from grn_dash.ui.components.network import places, scene  # noqa: F401 (places adds its routes)
from grn_dash.ui.components.network.component import COMPONENT
from grn_dash.ui.components.network.state import Explorer
from grn_dash.ui.components.search import Match, entity_matches, finder, search_box, set_matches
from grn_dash.ui.components.transfer import download, download_button, file_stem, is_simulated
from grn_dash.ui.panels import Content, Panel, panel, sets
from grn_dash.ui.view import Changes, View

Describe = Callable[[View], Diagram]

_EXPANSIONS = {
    "up": ("Upstream", "regulators"),
    "down": ("Downstream", "targets"),
    "open": ("Members", "members"),
    "join": ("Part of", "complexes and families"),
}
_VIEW_BUTTONS = {
    "in": ("+", "Zoom in; Ctrl and the wheel zoom too"),
    "out": ("−", "Zoom out"),
    "fit": ("Fit", "Bring every node into view"),
    "tidy": ("Tidy", "Lay out afresh; pinned nodes stay"),
}


def network_panel(
    name: str,
    controls: Callable[[View], Content] | None = None,
    *,
    layout: Callable[[View], str] | None = None,
    close_up: bool = False,
) -> Callable[[Describe], Panel]:
    """Declare a panel that explores a diagram; see `Explorer` for `layout` and `close_up`."""

    def declare(describe: Describe) -> Panel:
        def explorer(view: View) -> Explorer:
            return Explorer(view, describe(view), layout(view) if layout else name, close_up)

        _declare_exports(name, explorer)
        _declare_searches(name, explorer)
        return panel(name)(lambda view: _card(name, explorer(view), controls and controls(view)))

    return declare


def _declare_exports(name: str, explorer: Callable[[View], Explorer]) -> None:
    def positions(view: View) -> Positions:
        return view.extra.get("positions", {})

    def draw(view: View) -> Drawing:
        shown = explorer(view)
        names = shown.exploration.names
        in_sight = [node for node in view.extra.get("in_sight") or names if node in names]
        diagram = shown.exploration.showing(in_sight)
        arranged = any(step.startswith("drag:") for step in shown.steps)
        return drawing_at(diagram, positions(view), shown.arrangement.value, arranged=arranged)

    exportable(name, draw)

    @download(f"{name}-network")
    def exchange(view: View) -> tuple[str, bytes]:
        diagram = explorer(view).exploration.shown
        stem = file_stem(diagram.title, simulated=is_simulated(view))
        if view.get("format") == "cx2":
            return f"{stem}.cx2", to_cx2(diagram, positions(view))
        if view.get("format") == "sif":
            return f"{stem}_sif.zip", to_sif_archive(diagram, positions(view))
        return f"{stem}.graphml", to_graphml(diagram, positions(view))


def _declare_searches(name: str, explorer: Callable[[View], Explorer]) -> None:
    @finder(f"{name}-add")
    def add(view: View, text: str) -> list[Match]:
        shown = explorer(view)
        named = set_matches(shown.whole.sets, text, lambda found: shown.step(f"set:{found}"))
        return entity_matches(shown.whole.catalogue, text, shown.select) + named

    @finder(f"{name}-path")
    def path(view: View, text: str) -> list[Match]:
        shown, start = explorer(view), view.get("gene")
        catalogue = shown.whole.catalogue.drop(start, errors="ignore")
        return entity_matches(catalogue, text, lambda end: shown.step(f"path:{start}\t{end}"))


def _card(name: str, explorer: Explorer, controls: Content) -> Content:
    diagram = explorer.exploration.shown
    history = [
        _tool("Undo", explorer.undo(), "Take back the last step"),
        _tool("Reset", explorer.reset(), "Back to the opening view"),
    ]
    chosen = [
        search_box(f"{name}-add", "Add a gene or pathway" if diagram.sets else "Add a gene"),
        controls,
        explorer.arrangement.field(),
        explorer.size.field(),
    ]
    files = [
        download_button("CX2", f"{name}-network", "For Cytoscape, as drawn here", format="cx2"),
        download_button("GraphML", f"{name}-network", "For other tools, with attributes"),
        download_button("SIF", f"{name}-network", "With tables of attributes", format="sif"),
    ]
    tools = [html.Div(_node_tools(name, explorer)), *history, _enlarger(name, explorer.view)]
    reading = f"How to read these {counted(len(diagram.nodes), 'node')} and their edges"
    content = [
        html.Div(chosen, className="toolbar network-controls"),
        html.Div(
            [html.Div(tools, className="network-tools"), *_canvas(name, explorer, diagram)],
            className="network",
        ),
        html.Div(scene.legend(diagram), className="network-legend"),
        html.Div([folded(reading, note(diagram.caption)), *files], className="network-foot"),
    ]
    return figure_card(explorer.view, name, diagram.title, "", *content)


def _canvas(name: str, explorer: Explorer, diagram: Diagram) -> list[Content]:
    """`assets/10-network.js` draws the scene."""
    described = {
        "layout": explorer.layout_key,
        "arrangement": explorer.arrangement.value,
        "nodes": scene.node_data(diagram),
        "edges": scene.edge_data(diagram),
        "pinned": list(explorer.exploration.pinned),
        "paths": explorer.exploration.paths,
        "steps": explorer.steps,
    }
    data = {
        "data-network": name,
        "data-component": COMPONENT,
        "data-scene": orjson.dumps(described).decode(),
        "data-held": orjson.dumps(explorer.held).decode(),
    }
    buttons = [
        html.Button(text, className="quiet", **{"data-camera": key, "data-tip": tip})
        for key, (text, tip) in _VIEW_BUTTONS.items()
    ]
    outcome = explorer.exploration.outcome if len(diagram.nodes) else "There is nothing to draw."
    return [
        html.Div(className="network-canvas", **data),
        html.Div(buttons, className="network-camera"),
        html.P(outcome, className="network-outcome", role="status"),
    ]


def _node_tools(name: str, explorer: Explorer) -> Content:
    node, exploration = explorer.view.get("gene"), explorer.exploration
    if node not in exploration.names:
        advice = (
            "Click a node to inspect, expand, pin or hide it. Double-click adds its neighbours."
        )
        return html.Span(advice, className="note")
    label = shortened(entity_name(node), 40)
    expansions = []
    for direction, (text, nouns) in _EXPANSIONS.items():
        left = len(exploration.unseen(direction, node))
        some = f"the next {STEP_NODES} of " if left > STEP_NODES else ""
        tip = f"Add {some}the {nouns} of {label} that are not shown ({left:,})"
        if left or direction in ("up", "down"):
            changes = explorer.step(f"{direction}:{node}") if left else None
            expansions.append(_tool([text, html.Small(f" {left:,}")], changes, tip))
    verb = "unpin" if node in exploration.pinned else "pin"
    return [
        *expansions,
        _tool(
            f"{verb.capitalize()} node",
            explorer.step(f"{verb}:{node}"),
            "A pinned node stays in every view",
        ),
        _tool("Hide", explorer.step(f"hide:{node}"), f"Take {label} out of this view"),
        search_box(f"{name}-path", "Paths to…"),
    ]


def _enlarger(name: str, view: View) -> Content:
    is_large = view.get(f"{name}.large") == "1"
    changes = sets({f"{name}.large": None if is_large else "1"})
    return html.Button(
        "Enlarge", className="quiet enlarge", **changes, **{"aria-pressed": flag(is_large)}
    )


def _tool(text: Content, changes: Changes | None, tip: str) -> Content:
    attributes = {"data-tip": tip, **sets(changes or {})}
    return html.Button(text, className="quiet", disabled=not changes, **attributes)
