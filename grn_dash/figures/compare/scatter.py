"""One group's ranks, or couplings, against another's."""

from collections.abc import Sequence

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.figures import theme
from grn_dash.figures.compare import common
from grn_dash.figures.compare.common import group_sizes
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_points import dot, point_figure, point_trace
from grn_dash.paradigm.compare.filters import LEADING_GROUP, Q_VALUE, Question, top_movers
from grn_dash.paradigm.compare.stored import group_column

LABELLED = 4


def group_scatter(
    run: Run,
    links: pd.DataFrame,
    question: Question = "usage",
    pair: Sequence[str] = (),
    selected: Sequence[str] = (),
) -> Drawing:
    """`pair` names the groups on y and x; by default the first two."""
    measure = common.MEASURES[question]
    pair = pair or list(group_sizes(run))[:2]
    y, x = (group_column(measure.statistic, group) for group in pair)
    links = links.dropna(subset=[x, y])
    points = links.assign(x=links[x], y=links[y])
    if question == "usage":
        span = (run.summary["ranked_links"] * 1.02, run.summary["ranked_links"] * -0.02)
    else:
        values = points[["x", "y"]].to_numpy()
        span = (values.min(initial=0) - 0.06, values.max(initial=0) + 0.06)
    names = [theme.label(common.group_name(run, group)) for group in pair]
    hover = f"<br>{names[0]}: %{{y:{measure.format}}}<br>{names[1]}: %{{x:{measure.format}}}"
    layers = _layers(run, points, question)
    traces = [point_trace(run, *layer, hover) for layer in layers if len(layer[1])]
    axis = {"range": span} | common.measure_axis(run, question)
    diagonal = dict(zip(("x0", "x1", "y0", "y1"), span * 2, strict=True))
    layout = {
        "yaxis": axis
        | {"title": {"text": f"{measure.name} in {common.sized_label(run, pair[0])}"}},
        "xaxis": axis
        | {"title": {"text": f"{measure.name} in {common.sized_label(run, pair[1])}"}},
        "shapes": [{"type": "line", "line": {"color": theme.NEUTRAL, "width": 0.7}, **diagonal}],
    }
    differing = points[points[Q_VALUE[question]] < SIGNIFICANCE]
    named = top_movers(differing, question, LABELLED)["link"].tolist()
    caption = (
        f"{measure.name} of {len(links):,} links in two groups; colour marks q < 0.05. "
        f"{common.groups_sentence(run)} {common.test_sentence(run, question)}"
    )
    if question == "usage" and points["by_parent_level"].any():
        caption += " Open circles rank worse only where their parent is mostly on, or mostly off."
    if question == "usage" and run.parameters["rewiring"]:
        caption += " Diamonds are the links that the separate rewiring test finds at q < 0.05."
    return Drawing(
        "Rank against rank" if question == "usage" else "Coupling against coupling",
        point_figure(traces, layout, points, selected, named),
        common.plotted(run, links, measure.statistic),
        caption,
        aspect=0.98,
        selects="link",
    )


def _layers(
    run: Run, points: pd.DataFrame, question: Question
) -> list[tuple[str, pd.DataFrame, dict]]:
    """Each link once, the least notable at the back."""
    plain = dot(points)
    outline = {"color": "#fff", "width": 0.4}
    diamond = {"symbol": "diamond", "size": plain["size"] + 2.5, "line": outline}
    differs = points[Q_VALUE[question]] < SIGNIFICANCE
    is_apart = (points["rewiring_q"] < SIGNIFICANCE) & (question == "usage")
    by_level = points["by_parent_level"] & ~is_apart & (question == "usage")
    layers = [
        ("Not significant", points[~differs & ~is_apart], plain | {"color": theme.NO_EVIDENCE}),
        (
            common.BY_LEVEL,
            points[by_level],
            plain | {"color": theme.NEUTRAL, "symbol": "circle-open"},
        ),
    ]
    for group, colour in common.colours(run).items():
        name = f"{common.MEASURES[question].finding} {theme.label(common.group_name(run, group))}"
        part = points[differs & ~is_apart & ~by_level & (points[LEADING_GROUP[question]] == group)]
        layers.append((name, part, (plain if question == "usage" else diamond) | {"color": colour}))
    return [*layers, ("Rewired", points[is_apart], diamond | {"color": theme.NEUTRAL})]
