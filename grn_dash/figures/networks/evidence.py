"""The measurements behind one edge."""

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.networks.wording import setting_colour, setting_label
from grn_dash.figures.rows import ABOVE
from grn_dash.networks.measurements import cohort_values, steps_beyond_own_past, time_courses


def cohort_scatter(run: Run, layer: str, regulator: str, target: str) -> Drawing:
    table = cohort_values(run, layer, regulator, target)
    x = f"{theme.label(regulator, 16)} {setting_label(layer).lower()}"
    marks = {"color": setting_colour(layer), "size": 4, "opacity": 0.6}
    trace = {"x": table["regulator"], "y": table["target"], "marker": marks}
    caption = counted(len(table), "sample")
    if table["regulator"].nunique() <= 5:
        trace |= {"type": "box", "line": {"width": 1}, "boxpoints": "outliers"}
        caption += ", as median and quartiles"
    else:
        names = table["sample"].map(theme.label)
        trace |= {"type": "scatter", "mode": "markers", "hovertext": names, "hoverinfo": "text"}
    layout = {
        "xaxis": {"title": {"text": x}},
        "yaxis": {"title": {"text": f"{theme.label(target, 16)} expression"}},
    }
    caption += ", after batch correction." if run.parameters["batch"] else "."
    return Drawing("In the cohort", Figure([trace], layout), table, caption, 0.8)


def time_course(run: Run, regulator: str, target: str, series: str) -> Drawing:
    table = time_courses(run, regulator, target)
    ends = table[["regulator", "target"]]
    table[["regulator_z", "target_z"]] = (ends - ends.mean()) / ends.std()
    table = table[table["series"] == series]
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": theme.label(gene, 14),
            "x": table["time"],
            "y": table[f"{end}_z"],
            "line": {"color": colour, "width": 1.5},
            "marker": {"size": 4},
        }
        for end, gene, colour in (
            ("regulator", regulator, theme.HIGHLIGHT),
            ("target", target, theme.NEUTRAL),
        )
    ]
    layout = {
        "xaxis": {"title": {"text": "Time"}},
        "yaxis": {"title": {"text": "Expression (z)"}},
        "legend": ABOVE,
    }
    caption = f"Series {series}; each gene is standardised over all series."
    return Drawing("Over time", Figure(traces, layout), table, caption, 0.8)


def next_step(run: Run, regulator: str, target: str) -> Drawing:
    table = steps_beyond_own_past(run, regulator, target)
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": table["regulator"],
        "y": table["target_next"],
        "marker": {"color": theme.NEUTRAL, "size": 4, "opacity": 0.7},
        "hovertext": [
            theme.label(f"{row.series}, time {row.time:g}", 60) for row in table.itertuples()
        ],
        "hoverinfo": "text",
    }
    layout = {
        "xaxis": {"title": {"text": f"{theme.label(regulator, 16)} now"}},
        "yaxis": {"title": {"text": f"{theme.label(target, 16)} next"}},
    }
    caption = (
        f"{counted(len(table), 'transition')}. Both axes show what is left after regression on "
        f"{target}'s present level; its other regulators are not allowed for."
    )
    return Drawing("One step later", Figure([points], layout), table, caption, 0.8)
