"""The compared links as a network: in one group, or as the difference between two."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.data.doubts import doubts_of
from grn_dash.figures import theme
from grn_dash.figures.compare import common
from grn_dash.figures.compare.common import group_sizes
from grn_dash.figures.diagrams.diagram import Diagram, Scale, Stroke
from grn_dash.paradigm.compare.filters import Q_VALUE, Question
from grn_dash.paradigm.compare.stored import group_column

STRENGTHS = {"usage": "Rank percentile", "rewiring": "Size of coupling"}
SUPPORT = {
    "Move together": Stroke(theme.ACTIVATES),
    "Move oppositely": Stroke(theme.INHIBITS),
    "No evidence": Stroke(theme.NO_EVIDENCE, "dashed"),
}


def group_network(run: Run, links: pd.DataFrame, question: Question, group: str) -> Diagram:
    """Every group's network has the same edges and scales, so that they can share a layout."""
    z, q = (links[group_column(name, group)] for name in ("support_z", "support_q"))
    is_supported = q < SIGNIFICANCE
    kind = np.select([is_supported & (z > 0), is_supported, ~is_supported], list(SUPPORT), "")
    name = common.group_name(run, group)
    activity = run.tables["activity"]
    limit = _limit(activity[[group_column("ipl", group) for group in group_sizes(run)]])
    caption = (
        f"Links in {name}. Width is the {STRENGTHS[question].lower()} in the group; colour says "
        "whether the link's two ends move together within it (support test, Benjamini–Hochberg "
        f"q < 0.05). Nodes show the mean pathway activity. {common.groups_sentence(run)}"
    )
    return replace(
        _diagram(run, links, kind, _strength(run, links, question, group), _activity(run, group)),
        title=f"{name} (n = {group_sizes(run)[group]:,})",
        caption=caption,
        strokes=SUPPORT,
        strength=STRENGTHS[question],
        scale=Scale("Mean activity", limit),
    )


def difference_network(
    run: Run, links: pd.DataFrame, question: Question, pair: Sequence[str]
) -> Diagram:
    first, second = (_strength(run, links, question, group) for group in pair)
    names = [common.group_name(run, group) for group in pair]
    leading = [f"{common.MEASURES[question].finding} {name}" for name in names]
    kinds = [common.BY_LEVEL, *leading, "Not significant"]
    differs = links[Q_VALUE[question]] < SIGNIFICANCE
    by_level = links["by_parent_level"] & (question == "usage")
    cases = [by_level, differs & (first > second), differs & (first < second)]
    kind = np.select(cases, kinds[:3], kinds[3])
    coloured = [Stroke(common.colours(run)[group]) for group in pair]
    strokes = [Stroke(theme.NEUTRAL, "dotted"), *coloured, SUPPORT["No evidence"]]
    activity = _activity(run, pair[0]) - _activity(run, pair[1])
    statistic = common.MEASURES[question].statistic
    if question == "rewiring":
        first, second = (links[group_column(statistic, group)] for group in pair)
    caption = (
        f"{names[0]} against {names[1]}. Width is the difference in {statistic}, and colour marks "
        "q < 0.05. Nodes show the difference in mean pathway activity. "
        f"{common.groups_sentence(run)} {common.test_sentence(run, question)}"
    )
    return replace(
        _diagram(run, links, kind, (first - second).abs(), activity),
        title=f"{names[0]} against {names[1]}",
        caption=caption,
        strokes=dict(zip(kinds, strokes, strict=True)),
        strength=f"Difference in {'rank percentile' if question == 'usage' else 'coupling'}",
        scale=Scale(f"Activity, {names[0]} − {names[1]}", _limit(activity)),
    )


def _diagram(
    run: Run, links: pd.DataFrame, kind: np.ndarray, strength: pd.Series, activity: pd.Series
) -> Diagram:
    edges = links[["parent", "child", "sign", "link", "rank_difference", "rank_q", "rewiring_q"]]
    edges = edges.rename(columns={"parent": "source", "child": "target"})
    nodes = run.tables["activity"].set_index("entity")[["type"]]
    nodes = nodes.assign(value=activity, doubt=pd.Series(doubts_of(run), dtype=object))
    return Diagram(
        "", "", edges.assign(kind=kind, strength=strength.fillna(0)), nodes, scope=run.id
    )


def _strength(run: Run, links: pd.DataFrame, question: Question, group: str) -> pd.Series:
    if question == "usage":
        return 1 - (links[group_column("rank", group)] - 1) / run.summary["ranked_links"]
    return links[group_column("coupling", group)].abs()


def _activity(run: Run, group: str) -> pd.Series:
    return run.tables["activity"].set_index("entity")[group_column("ipl", group)]


def _limit(values: pd.DataFrame | pd.Series) -> float:
    """Wide enough for all but the most extreme entities."""
    return max(round(float(np.quantile(np.abs(values), 0.99)), 1), 0.1)
