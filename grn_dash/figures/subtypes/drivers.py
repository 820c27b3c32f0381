"""The regulators that are most and least active in one group."""

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted, shortened
from grn_dash.data.doubts import doubt_sentence, doubts_of, marked, with_doubts
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_names import entity_name
from grn_dash.figures.rows import row_axis, rows_aspect
from grn_dash.figures.subtypes.common import group_name, groups_sentence

AT_EACH_END = 8


def regulators_of(run: Run, group: str, fewest_links: int) -> pd.DataFrame:
    table = run.tables["regulators"]
    rows = table[(table["group"] == group) & (table["supported_links"] >= fewest_links)]
    return with_doubts(rows, "regulator", doubts_of(run))


def driver_bars(run: Run, group: str, fewest_links: int = 1) -> Drawing:
    ranked = regulators_of(run, group, fewest_links)
    rows = pd.concat([ranked.head(AT_EACH_END), ranked.tail(AT_EACH_END)]).drop_duplicates()
    names = [
        marked(shortened(entity_name(row.regulator), 24), row.regulator, doubts_of(run))
        + f" ({row.supported_links})"
        for row in rows.itertuples()
    ]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": rows["auc"] - 0.5,
        "base": 0.5,
        "marker": {"color": np.where(rows["auc"] > 0.5, theme.ACTIVATES, theme.INHIBITS)},
        "customdata": rows[["regulator"]].to_numpy(str),
        "hovertemplate": "AUC %{x:.2f}<extra></extra>",
    }
    name = group_name(run, group)
    layout = {
        "xaxis": {"title": {"text": f"AUC, {theme.label(name, 14)} vs others"}, "range": [0, 1]},
        "yaxis": row_axis(names, 32),
    }
    caption = (
        f"The most and least active in {name} of {counted(len(ranked), 'regulator')} with at "
        f"least {counted(fewest_links, 'supported link')}; their number is in brackets. AUC is the "
        f"chance that the inferred activity is higher in a sample of {name} than in one of the "
        f"other groups. It is no test, and does not show cause. {groups_sentence(run)}"
        f"{doubt_sentence(rows['regulator'], doubts_of(run))}"
    )
    figure, aspect = Figure([bars], layout), rows_aspect(len(rows))
    return Drawing(f"Regulators of {name}", figure, rows, caption, aspect, selects="gene")
