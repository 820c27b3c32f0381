"""Activities of each cluster's markers, under tracks of clusters and clinical groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Result
from grn_dash.data.doubts import doubt_sentence, doubts_of, marked
from grn_dash.data.model import names_subtypes
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.groups import Grouping
from grn_dash.figures.outcomes.wording import by_silhouette, cluster_grouping, marked_name, measure
from grn_dash.figures.rows import row_axis
from grn_dash.figures.tracks import MOST_COLUMNS, cluster_axis, track
from grn_dash.outcomes.survival.analysis import grouping_name


def default_tracks(run: Result) -> list[str]:
    """The two columns most associated with the clusters, of those with few enough levels."""
    levels = run.summary.get("track_levels", {})
    ranked = run.tables["associations"]["column"] if levels else []
    return [column for column in ranked if len(levels[column]) <= 6][:2]


def activity_heat_map(run: Result, tracks: Sequence[str] | None = None) -> Drawing:
    tracks = default_tracks(run) if tracks is None else tracks
    groupings = _track_groupings(run, tracks)
    ordered = by_silhouette(run)
    step = -(-len(ordered) // MOST_COLUMNS)
    shown = ordered[::step]
    values = run.tables["heat_map"].set_index("entity")[shown["sample"]]
    labels = _track_labels(run, shown, tracks)
    rows, strips, clusters = len(values), len(groupings), shown["cluster"].nunique()
    top = rows / (rows + strips + 0.4)
    traces = [_cells(values, top, measure(run))]
    for row, (name, grouping) in enumerate(groupings.items()):
        traces += track(labels[name], grouping, row, in_legend=row > 0)
    layout = {
        **cluster_axis(shown["cluster"], cluster_grouping(run), len(ordered)),
        "yaxis": row_axis([marked_name(run, name, 20) for name in values.index])
        | {"domain": [0, top], "range": [rows - 0.5, -0.5], "showgrid": False},
        "yaxis2": row_axis(list(groupings), 20)
        | {"domain": [1 - strips / (rows + strips + 0.4), 1], "showgrid": False}
        | {"range": [strips - 0.5, -0.5], "anchor": "x"},
        "legend": {"y": 1, "yanchor": "top", "itemclick": False, "itemdoubleclick": False},
    }
    what = "Scores (" if run.summary.get("scores") else "Integrated pathway levels (IPL; "
    caption = (
        f"{what}red active, blue inactive) of the {rows} entities that "
        f"best distinguish the {clusters} clusters, omitting any that correlates above 0.9 with "
        f"one shown. The {len(ordered):,} samples are ordered by silhouette within each cluster"
        f"{f', and one in {step} is drawn' if step > 1 else ''}. Gaps in a track are unknown."
        f"{doubt_sentence(values.index, doubts_of(run))}"
    )
    named = values.T.rename(columns=lambda name: marked(name, name, doubts_of(run)))
    data = pd.concat([labels, named], axis=1).rename_axis("sample")
    return Drawing(
        "Scores by cluster" if run.summary.get("scores") else "Pathway activity by cluster",
        Figure(traces, layout),
        data.loc[:, ~data.columns.duplicated()].reset_index(),
        caption,
        aspect=max(0.8, 0.15 + 0.03 * (rows + strips)),
    )


def _track_labels(run: Result, shown: pd.DataFrame, tracks: Sequence[str]) -> pd.DataFrame:
    labels = {grouping_name(run): shown.set_index("sample")["cluster"].astype(str)}
    for column in tracks:
        known = run.tables["tracks"]
        labels[column] = known[known["column"] == column].set_index("sample")["level"]
    return pd.DataFrame(labels).loc[shown["sample"]]


def _track_groupings(run: Result, tracks: Sequence[str]) -> dict[str, Grouping]:
    """No colour is on two tracks. The clusters keep theirs, and then a subtype keeps its own."""
    groupings = {grouping_name(run): cluster_grouping(run)}
    for name in sorted(tracks, key=lambda name: not names_subtypes(name)):
        taken = {colour for own in groupings.values() for colour in own.colours.values()}
        groupings[name] = Grouping(name, run.summary["track_levels"][name], taken=taken)
    return {name: groupings[name] for name in [grouping_name(run), *tracks]}


def _cells(values: pd.DataFrame, top: float, name: str) -> dict[str, Any]:
    cells = values.to_numpy(np.float32)
    limit = float(np.quantile(np.abs(cells), 0.99)) or 1.0
    return {
        "type": "heatmap",
        "z": cells,
        "zmin": -limit,
        "zmax": limit,
        "colorscale": theme.DIVERGING,
        "colorbar": {"title": {"text": name}, "y": 0, "yanchor": "bottom", "len": 0.3 * top},
        "hovertemplate": f"%{{y}}: {name} %{{z:.2f}}<extra></extra>",
    }
