"""The measurements behind the inspected link."""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import shortened
from grn_dash.data.doubts import activity_name, doubts_of
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import entity_name
from grn_dash.figures.paradigm.samples import measure_scatter
from grn_dash.paradigm.methods_text import adjustment_text
from grn_dash.paradigm.states import LAYERS, MISSING
from grn_dash.paradigm.stored import view_of
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.groups import groups_of
from grn_dash.ui.components.layout import toolbar
from grn_dash.ui.inspector.parts import paradigm_run
from grn_dash.ui.view import View

_ACTIVITY, _ADJUSTED = "activity", "adjusted"
_MOST_GENES = 40


def measured(run: Run, entity: str) -> dict[str, list[str]]:
    """By layer, expression first, the genes of an entity that it measures."""
    stored, members = view_of(run), run.tables["entity_genes"]
    rows = stored.genes.get_indexer(members["gene"][members["entity"].to_numpy() == entity])
    rows = rows[rows >= 0]
    seen = dict(zip(LAYERS, (stored.states[:, rows] != MISSING).any(axis=-1), strict=True))
    layers = sorted(seen, key=lambda layer: layer != "expression")
    return {layer: list(stored.genes[rows[seen[layer]]]) for layer in layers if seen[layer].any()}


def _axis(view: View, end: str) -> Select:
    run = paradigm_run(view)
    entity = view_of(run).links.at[view.get("link"), end]
    options = {
        f"{layer}:{gene}": f"{gene} {layer.replace('_', ' ')}"
        for layer, genes in measured(run, entity).items()
        for gene in genes[:_MOST_GENES]
    }
    if "adjusted_expression" in run.arrays:
        genes = measured(run, entity).get("expression", [])[:_MOST_GENES]
        options = {
            f"{_ADJUSTED}:{gene}": f"{gene} expression, adjusted" for gene in genes
        } | options
    inferred = activity_name(shortened(entity_name(entity), 16), entity, doubts_of(run))
    options[f"{_ACTIVITY}:{entity}"] = f"{inferred} (inferred)"
    return Select(view, f"inspector.{end}", end.capitalize(), options)


def _values(run: Run, axis: Select) -> pd.Series:
    layer, _, name = axis.value.partition(":")
    stored = view_of(run)
    if layer == _ADJUSTED:
        values = stored.adjusted_measurement("expression", name)
    else:
        values = stored.activity(name) if layer == _ACTIVITY else stored.measurements(name)[layer]
    return values.rename(dict(axis.options)[axis.value])  # type: ignore[arg-type]


@figure_panel(
    "inspector-measurements",
    lambda view: toolbar(_axis(view, "parent").field(), _axis(view, "child").field()),
)
def measurements(view: View) -> Drawing:
    run, axes = paradigm_run(view), [_axis(view, end) for end in ("parent", "child")]
    remarks = {
        _ACTIVITY: "Activity is inferred through this very link, so agreement here is not evidence "
        "for it.",
        _ADJUSTED: f"Expression is {adjustment_text(run)}, as in the tests.",
    }
    shown = {axis.value.partition(":")[0] for axis in axes}
    remark = " ".join(text for kind, text in remarks.items() if kind in shown)
    x, y = (_values(run, axis) for axis in axes)
    return measure_scatter(x, y, *groups_of(view, run), remark)
