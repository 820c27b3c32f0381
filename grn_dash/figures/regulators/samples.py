"""One gene, regulator or gene set in each sample: by group, against a trait or against time."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import p_text, shortened
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.regulators import wording
from grn_dash.regulators.comparison import GROUPS, TIME, TRAIT
from grn_dash.regulators.stored import Kind, activity_of, expression_of, genes_of, ranking

# Fewer samples than this have no quartiles worth drawing.
FEWEST_FOR_BOX = 10
MOST_PAIR_LINES = 40


def activity_plot(run: Run, kind: Kind, name: str) -> Drawing:
    row = ranking(run, kind).loc[name]
    test = f"Moderated test: z = {wording.signed(row['z'])}, {p_text(row['q'], 'q')}."
    title = f"Activity of {shortened(wording.set_name(name), 40)}"
    values = activity_of(run, kind).loc[name]
    return _by_design(run, values, title, "Activity score", test, row["q"])


def expression_plot(run: Run, gene: str) -> Drawing:
    row = genes_of(run).loc[gene]
    change = wording.signed(row["log2_fold_change"], ".3g")
    when = f" ({row['contrast']})" if "contrast" in row else ""
    test = f"Log2 fold change {change}{when}; moderated test: {p_text(row['q'], 'q')}."
    values, title = expression_of(run, [gene]).iloc[0], f"{shortened(gene, 40)} mRNA"
    test = "Too many values are missing for a test." if pd.isna(row["q"]) else test
    return _by_design(run, values, title, "Expression (log<sub>2</sub>)", test, row["q"])


def has_copy_number(run: Run, name: str) -> bool:
    return "copy_number" in run.tables and name in run.tables["copy_number"]["regulator"].array


def copy_number_plot(run: Run, name: str) -> Drawing:
    values = run.tables["copy_number"].set_index("regulator").loc[name]
    q = run.tables["regulators"].set_index("regulator").at[name, "copy_number_q"]
    title, test = f"{shortened(name, 40)} copy number", f"Linear model: {p_text(q, 'q')}."
    return _by_design(run, values, title, "Copy number", test, q)


def _by_design(
    run: Run, values: pd.Series, title: str, measure: str, test: str, q: float
) -> Drawing:
    samples = run.tables["samples"]
    data = samples.assign(measured=values[samples["sample"]].to_numpy(float))
    data = data.dropna(subset="measured")
    draw = {GROUPS: _by_group, TRAIT: _by_trait, TIME: _by_time}[run.summary["question"]]
    traces, x_axis, marks = draw(run, data)
    adjusted = wording.adjustment(run)
    verdict = theme.label(", ".join(filter(None, [p_text(q, "q"), adjusted])), 46)
    above = {"x": 0.5, "y": 1, "xref": "paper", "yref": "paper", "yanchor": "bottom"}
    layout = {
        "xaxis": x_axis,
        "yaxis": {"title": {"text": measure + ", unadjusted" * bool(adjusted)}},
        "annotations": [above | {"text": verdict, "showarrow": False}],
        "showlegend": False,
    }
    marks += " Values are drawn unadjusted; the test is adjusted." * bool(adjusted)
    caption = f"{marks} {test} {wording.design(run)}"
    data = data.rename(columns={"measured": theme.plain(measure).lower()})
    return Drawing(title, Figure(traces, layout), data, caption, aspect=0.7)


def _by_group(run: Run, data: pd.DataFrame) -> tuple[list[dict], dict, str]:
    colours, traces, marks = wording.group_colours(run), [], "Points are samples"
    places = data["group"].map({name: place for place, name in enumerate(colours)})
    sizes = data["group"].value_counts().reindex(list(colours), fill_value=0)
    has_boxes = sizes.min() >= FEWEST_FOR_BOX
    # The golden ratio spreads points evenly, and the same way every time.
    spread = (data.groupby("group").cumcount() * 0.618 + 0.5) % 1 - 0.5
    data = data.assign(x=places + spread * (0.5 if has_boxes else 0.2))
    if "pair" in data and data["pair"].nunique() <= MOST_PAIR_LINES:
        means = data.groupby(["pair", "group"])[["x", "measured"]].mean()
        traces += [_line(pair, theme.NO_EVIDENCE, 0.8) for _, pair in means.groupby("pair")]
        marks += ", and lines join pairs"
    for place, (name, colour) in enumerate(colours.items()):
        rows = data[data["group"] == name]
        traces.append(_points(rows, colour, data))
        if has_boxes:
            box = {"type": "box", "y": rows["measured"].to_numpy(), "x0": place, "width": 0.6}
            look = {"line": {"color": theme.NEUTRAL, "width": 1.2}, "fillcolor": "rgba(0,0,0,0)"}
            traces.append(box | look | {"boxpoints": False, "boxmean": True, "hoverinfo": "skip"})
    axis = {
        "tickvals": [0, 1],
        "ticktext": wording.group_ticks(run, sizes),
        "tickangle": 0,
        "range": [-0.5, 1.5],
        "title": {"text": theme.label(wording.telling_column(run))},
    }
    return (
        traces,
        axis,
        marks + ("; boxes show quartiles, the range and the mean (dashed)." if has_boxes else "."),
    )


def _by_trait(run: Run, data: pd.DataFrame) -> tuple[list[dict], dict, str]:
    points = _points(data.assign(x=data["value"]), theme.NEUTRAL, data)
    return [points], {"title": {"text": theme.label(run.summary["column"])}}, "Points are samples."


def _by_time(_run: Run, data: pd.DataFrame) -> tuple[list[dict], dict, str]:
    data = data.assign(x=data["time"])
    mean = _line(data.groupby("x", as_index=False)["measured"].mean(), theme.HIGHLIGHT, 2)
    marks = "Points are samples, and the line is their mean."
    return [_points(data, theme.NEUTRAL, data), mean], {"title": {"text": "Time"}}, marks


def _points(rows: pd.DataFrame, colour: str, everything: pd.DataFrame) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": rows["x"].to_numpy(np.float32),
        "y": rows["measured"].to_numpy(np.float32),
        "text": [theme.label(sample, 40) for sample in rows["sample"]],
        "marker": {"color": colour, "opacity": 0.8, "size": 7 if len(everything) < 100 else 3},
        "hovertemplate": "%{text}: %{y:.2f}<extra></extra>",
    }


def _line(rows: pd.DataFrame, colour: str, width: float) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": rows["x"].to_numpy(float),
        "y": rows["measured"].to_numpy(float),
        "line": {"color": colour, "width": width},
        "hoverinfo": "skip",
    }
