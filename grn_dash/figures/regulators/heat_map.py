"""Genes × samples, ordered by group, trait or time."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted, shortened
from grn_dash.data.programmes import z_scores
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.regulators import wording
from grn_dash.figures.rows import row_axis
from grn_dash.regulators.comparison import GROUPS, TRAIT
from grn_dash.regulators.stored import Kind, expression_of, genes_of, members_of, ranking

ROWS = 24
MOST_COLUMNS = 1000
LIMIT = 2
_MARKS = {1: "+", -1: "−", 0: "?"}


def gene_heat_map(run: Run) -> Drawing:
    top = genes_of(run).dropna(subset="p").head(ROWS)
    top = top.sort_values([*top.filter(["shape"]), "t"], ascending=False)
    what = f"The {counted(len(top), 'gene')} with the smallest p."
    return _heat_map(run, "Genes that differ most", top.index, list(top.index), what)


def member_heat_map(run: Run, kind: Kind, name: str) -> Drawing:
    members = members_of(run, kind, name, ranking(run, kind).at[name, "contrast"])
    top = members.loc[members["share"].abs().nlargest(ROWS).index]
    top = top[top["weight"] != 0].sort_values(["sign", "statistic"], ascending=False)
    is_signed = (members["sign"] != 1).any()
    labels = top["gene"].map(lambda gene: shortened(gene, 14))
    labels += top["sign"].map(lambda sign: f" ({_MARKS[sign]})" * int(is_signed))
    what = (
        f"The {len(top)} of {counted(len(members), kind.member)} of {name} that weigh most, for "
        f"the call or against it{', with their curated signs' if is_signed else ''}."
    )
    title = f"{kind.member.capitalize()}s of {shortened(wording.set_name(name), 40)}"
    return _heat_map(run, title, pd.Index(top["gene"]), list(labels), what)


def _heat_map(run: Run, title: str, genes: pd.Index, labels: list[str], what: str) -> Drawing:
    samples, axis, borders = _ordered(run)
    values = expression_of(run, genes)
    block = next((name for name in ("pair", "series") if name in samples), None)
    if block:
        values -= values.T.groupby(samples.set_index("sample")[block]).transform("mean").T
    values = values.where(values.isna(), z_scores(values.to_numpy()))[samples["sample"]]
    step = -(-len(samples) // MOST_COLUMNS)
    cells = {
        "type": "heatmap",
        "z": np.ascontiguousarray(values.to_numpy(np.float32)[:, ::step]),
        "dx": step,
        "zmin": -LIMIT,
        "zmax": LIMIT,
        "colorscale": theme.DIVERGING,
        "colorbar": {"title": {"text": "z"}, "y": 0, "yanchor": "bottom", "dtick": 2}
        | {"lenmode": "pixels", "len": 7.5 * theme.FONT_PX},
        "hovertemplate": "%{y}: z = %{z:.2f}<extra></extra>",
    }
    line = {"color": theme.NEUTRAL, "width": 1}
    layout = {
        "xaxis": axis | {"range": [-0.5, len(samples) - 0.5], "showline": False, "tickangle": 0},
        "yaxis": row_axis(labels, 20) | {"range": [len(genes) - 0.5, -0.5], "showgrid": False},
        "shapes": [
            {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}
            for x in borders
        ],
    }
    caption = (
        f"{what} Expression is standardised by gene"
        f"{f', after removing the mean of each {block}' if block else ''}"
        f"{f'; one sample in {step} is drawn' if step > 1 else ''}. {wording.design(run)}"
    )
    data = values.rename_axis(index="gene", columns=None).reset_index(allow_duplicates=True)
    return Drawing(
        title, Figure([cells], layout), data, caption, max(0.22 + 0.034 * len(genes), 0.4)
    )


def _ordered(run: Run) -> tuple[pd.DataFrame, dict[str, Any], list[float]]:
    """The samples from left to right, their axis, and the borders between groups."""
    samples = run.tables["samples"]
    if run.summary["question"] == GROUPS:
        left = next(iter(wording.group_colours(run)))
        samples = samples.sort_values([*samples.filter(["pair"]), "sample"])
        samples = samples.sort_values("group", key=lambda group: group != left, kind="stable")
        sizes = samples.groupby("group", sort=False).size()
        axis = {
            "tickvals": (sizes.cumsum() - sizes / 2 - 0.5).to_numpy(),
            "ticktext": wording.group_ticks(run, sizes),
            "ticks": "",
            "title": {"text": theme.label(wording.telling_column(run))},
        }
        return samples, axis, [float(sizes.iat[0]) - 0.5]
    is_trait = run.summary["question"] == TRAIT
    column, name = ("value", run.summary["column"]) if is_trait else ("time", "time")
    samples = samples.sort_values([column, "sample"], ignore_index=True)
    middles = samples.index.to_series().groupby(samples[column]).mean()
    nearest = np.abs(middles.to_numpy() - np.linspace(0, len(samples), 5)[:, None]).argmin(axis=1)
    ticks = middles.iloc[np.unique(nearest)]
    axis = {
        "tickvals": ticks.to_numpy(),
        "ticktext": [f"{value:.4g}" for value in ticks.index],
        "title": {"text": f"Samples by {theme.label(name)}"},
    }
    return samples, axis, []
