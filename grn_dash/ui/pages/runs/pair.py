"""Two runs of one analysis, side by side."""

from dataclasses import replace

import pandas as pd
from dash import html

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.overviews import overview_of
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import card, columns, stack, toolbar
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.runs.state import as_text, chosen, labels
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.styles import kept_per_style
from grn_dash.ui.view import Missing, View

_OTHER, _FIGURE = "run.beside", "run.figure"


@panel("run-pair")
def side_by_side(view: View) -> Content:
    view.watch("runs")
    if not view.dataset.run_ids():
        return None
    run, named = chosen(view), labels(view)
    peers = {peer.id: named[peer.id] for peer in view.runs(run.analysis) if peer != run}
    other = Select(view, _OTHER, "With", {"": "No other run"} | peers)
    if not other.value:
        return card("Side by side", _chooser(other)) if peers else None
    figure = Select(view, _FIGURE, "Figure", list(_drawings(view, run)))
    return stack(
        card("Side by side", _chooser(other), toolbar(figure.field())),
        columns(first_figure(view), second_figure(view)),
        differences(view),
    )


def _chooser(other: Select) -> Content:
    return html.Div(other.field(), className="toolbar chooser")


@kept_per_style
def _drawings(run: Run) -> dict[str, Drawing]:
    return {drawing.title: drawing for drawing in overview_of(run)}


def _drawing(view: View, run: Run) -> Drawing:
    if not (drawings := _drawings(view, run)):
        raise Missing("This run has no figure.")
    drawing = drawings.get(view.get(_FIGURE)) or next(iter(drawings.values()))
    return replace(drawing, caption=f"{labels(view)[run.id]}. {drawing.caption}")


@figure_panel("run-first")
def first_figure(view: View) -> Drawing:
    return _drawing(view, chosen(view))


@figure_panel("run-second")
def second_figure(view: View) -> Drawing:
    return _drawing(view, chosen(view, _OTHER))


@table_panel("run-differences")
def differences(view: View) -> Table:
    first, second = _facts(chosen(view)), _facts(chosen(view, _OTHER))
    rows = [
        (name.replace("_", " "), as_text(first.get(name)), as_text(second.get(name)))
        for name in first | second
        if first.get(name) != second.get(name)
    ]
    frame = pd.DataFrame(rows, columns=["what", "left", "right"])
    return Table("Settings and results that differ", frame, [Column(name) for name in frame])


def _facts(run: Run) -> dict[str, object]:
    """The settings and the summary, with nested names joined."""
    nested = {"setting:": dict(run.parameters), **run.summary}
    return pd.json_normalize(nested, sep=" ").astype(object).iloc[0].to_dict()
