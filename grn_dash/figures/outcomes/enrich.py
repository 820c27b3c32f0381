"""Gene sets behind links, beside those behind plain co-expression."""

import numpy as np

from grn_dash.core.result import Result
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.rows import ABOVE, row_axis, rows_aspect, vertical_line
from grn_dash.outcomes.enrich import LINKS, PAIRS
from grn_dash.outcomes.methods_text import CHOSEN


def enrichment_dots(result: Result, most: int = 15) -> Drawing:
    """The sets that are most enriched by either source, so that neither is favoured."""
    table, summary = result.tables["enrichment"], result.summary
    best = table.sort_values("p", kind="stable")["gene_set"].unique()[:most]
    shown = table[table["gene_set"].isin(best)]
    order = list(shown["gene_set"][shown["source"] == LINKS])
    markers = {
        LINKS: {"color": theme.HIGHLIGHT, "size": 7},
        PAIRS: {"color": theme.NEUTRAL, "size": 7, "symbol": "diamond-open"},
    }
    traces = []
    for source, marker in markers.items():
        rows = shown[shown["source"] == source].set_index("gene_set").loc[order]
        hover = [
            f"{theme.label(name, 90)}<br>{row.overlap} of {row.size} genes, q = {row.q:.2g}"
            f"<br>{theme.label(row.genes, 90)}"
            for name, row in zip(order, rows.itertuples(), strict=True)
        ]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": source.capitalize(),
                "x": -np.log10(rows["q"].clip(lower=1e-300).to_numpy()),
                "y": np.arange(len(order)),
                "marker": marker,
                "hovertext": hover,
                "hoverinfo": "text",
                "cliponaxis": False,
            }
        )
    layout = {
        "xaxis": {"title": {"text": "−log₁₀ q"}, "rangemode": "tozero"},
        "yaxis": row_axis([name.removeprefix("HALLMARK_") for name in order], 34),
        "shapes": [vertical_line(-np.log10(SIGNIFICANCE))],
        "legend": ABOVE,
    }
    caption = (
        f"Enrichment among the {counted(summary['link_genes'], 'gene')} of the "
        f"{summary['links']:,} {CHOSEN[summary['chosen_by']]} links "
        f"({counted(summary['link_sets'], 'set')} at q < 0.05, the dotted line) and the "
        f"{counted(summary['pair_genes'], 'gene')} of the {summary['pairs']:,} most correlated "
        f"linked pairs ({counted(summary['pair_sets'], 'set')}), with complexes and families split "
        f"into genes. Hypergeometric test against the pathway's {summary['background']:,} genes; "
        f"Benjamini–Hochberg over {counted(summary['tested_sets'], 'set')}."
    )
    figure, caption = Figure(traces, layout), " ".join([caption, *result.warnings])
    return Drawing("Gene-set enrichment", figure, shown, caption, rows_aspect(len(order)))
