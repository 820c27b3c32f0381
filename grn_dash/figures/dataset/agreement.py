"""Copy number against expression, which shows whether the two are of the same samples."""

import numpy as np
import pandas as pd

from grn_dash.core.text import counted, examples
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure


def dosage(genes: pd.DataFrame) -> Drawing:
    """`genes` has each one's `r` and `shuffled_r`."""
    edges = np.linspace(-1, 1, 41)
    centres = (edges[:-1] + edges[1:]) / 2
    real, shuffled = (np.histogram(genes[name], edges)[0] for name in ("r", "shuffled_r"))
    traces = [
        {
            "type": "bar",
            "x": centres,
            "y": real,
            "name": "As matched",
            "marker": {"color": theme.NEUTRAL},
            "hoverinfo": "y",
        },
        {
            "type": "scatter",
            "x": centres,
            "y": shuffled,
            "name": "Samples shuffled",
            "mode": "lines",
            "line": {"shape": "hvh", "color": theme.HIGHLIGHT, "width": 1.5},
            "hoverinfo": "y",
        },
    ]
    layout = {
        "bargap": 0,
        "xaxis": {"title": {"text": "Correlation of copy number and mRNA"}},
        "yaxis": {"title": {"text": "Genes"}, "rangemode": "tozero"},
        "legend": theme.LEGEND,
    }
    return Drawing(
        "Copy number against own expression",
        Figure(traces, layout),
        genes,
        f"Pearson’s r for {counted(len(genes), 'gene')}: median {genes['r'].median():.2f}, against "
        f"{genes['shuffled_r'].median():z.2f} with samples shuffled. If the two look alike, the "
        "files may not be of the same samples.",
        aspect=0.55,
    )


def identity(samples: pd.DataFrame, suspects: pd.DataFrame) -> Drawing:
    """Both have each sample's `own` fit, and that of its `partner`, the `best_other`."""
    data = samples.assign(suspect=samples["sample"].isin(suspects["sample"]))
    low, high = data[["own", "best_other"]].min().min(), data[["own", "best_other"]].max().max()
    diagonal = {"type": "line", "x0": low, "y0": low, "x1": high, "y1": high}
    points = {
        "type": "scatter",
        "x": data["own"],
        "y": data["best_other"],
        "mode": "markers",
        "marker": {
            "color": np.where(data["suspect"], theme.HIGHLIGHT, theme.NEUTRAL).tolist(),
            "size": np.where(data["suspect"], 8, 4),
            "opacity": 0.8,
            "line": {"width": 0},
        },
        "text": [
            f"{theme.label(sample, 40)}<br>best other: {theme.label(partner, 40)}"
            for sample, partner in zip(data["sample"], data["partner"], strict=True)
        ],
        "hoverinfo": "text",
    }
    layout = {
        "xaxis": {"title": {"text": "Fit to the sample’s own copy number (r)"}},
        "yaxis": {"title": {"text": "Fit to the best other’s (r)"}},
        "shapes": [diagonal | {"line": {"color": theme.NO_EVIDENCE, "width": 1, "dash": "dot"}}],
    }
    verdict = "None looks swapped."
    if len(suspects):
        verdict = f"Perhaps mislabelled (yellow): {examples(suspects['sample'])}."
    return Drawing(
        "Are the samples matched?",
        Figure([points], layout),
        data,
        f"Expression fits its own copy number best in {(data['own'] > data['best_other']).sum():,} "
        f"of {counted(len(data), 'sample')}; tumours with few changes fit nothing well. {verdict}",
        aspect=0.55,
    )


def one_gene(gene: str, copy_number: pd.Series, expression: pd.Series, r: float) -> Drawing:
    data = pd.DataFrame({"copy_number": copy_number, "expression": expression}).dropna()
    are_calls = (data["copy_number"] % 1 == 0).all()
    spread = np.random.default_rng(0).uniform(-0.2, 0.2, len(data)) * are_calls
    points = {
        "type": "scatter",
        "x": data["copy_number"] + spread,
        "y": data["expression"],
        "mode": "markers",
        "marker": {"color": theme.NEUTRAL, "size": 4, "opacity": 0.7},
        "text": [theme.label(name, 40) for name in data.index],
        "hoverinfo": "text",
    }
    x_axis = (
        {"title": {"text": "Copy-number call"}, "dtick": 1}
        if are_calls
        else {"title": {"text": "Copy number"}}
    )
    return Drawing(
        f"{gene}: copy number and expression",
        Figure([points], {"xaxis": x_axis, "yaxis": {"title": {"text": "Expression"}}}),
        data.reset_index(names="sample"),
        f"Pearson’s r = {r:.2f} in {counted(len(data), 'sample')}."
        + " Points are spread sideways within each call." * int(are_calls),
        aspect=0.55,
    )
