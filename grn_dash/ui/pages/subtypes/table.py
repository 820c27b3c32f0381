"""The table of compared links (the paper's Table 2)."""

from grn_dash.core.result import Run
from grn_dash.figures.link_names import ARROWS, entity_name
from grn_dash.figures.subtypes.common import group_name, groups_sentence
from grn_dash.paradigm.groups.stored import group_column, group_sizes
from grn_dash.ui.components.controls import Select, Toggle
from grn_dash.ui.components.layout import toolbar
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.subtypes import state
from grn_dash.ui.view import View

# Per group: each statistic's label, help and format.
STATISTICS = {
    "rank": ("Rank", "1 is the link with the highest G in the group.", ",.0f"),
    "g": ("G", "The fitted link's strength; it grows with the group's size.", ".1f"),
    "correlation": ("Correlation", "Of the fitted parent and child states.", ".2f"),
    "support_q": ("Support q", "Whether the two ends move together within the group.", ""),
    "coupling": ("Coupling", "How tightly the two ends move together within the group.", ".2f"),
    "g_q": ("G-test q", "The paper's test, which passes most links on shuffled data too.", ""),
}


@table_panel("subtypes-links")
def compared_links(view: View) -> Table:
    run = state.comparison(view)
    labels = {name: label for name, (label, *_) in STATISTICS.items()}
    default = "rank" if state.asked(view) == "usage" else "coupling"
    statistic = Select(view, "subtypes.statistic", "Per group", labels, default)
    gathered = state.gathered_links(view)
    only = Toggle(view, "subtypes.only", f"Only the {len(gathered):,} selected")
    links = gathered if len(gathered) and only.value else state.shown_links(view)
    label, help, format = STATISTICS[statistic.value]
    columns = [
        Column("parent", format=entity_name),
        Column("sign", "Curated", "→ activates, ┤ inhibits.", ARROWS.get),
        Column("child", format=entity_name),
        *(
            Column(
                group_column(statistic.value, group),
                group_name(run, group),
                f"{label}. {help}",
                format,
            )
            for group in group_sizes(run)
        ),
        *_test_columns(run),
    ]
    controls = toolbar(statistic.buttons(), only.field() if len(gathered) else None)
    caption = f"{groups_sentence(run)} Downloads hold every statistic of every group."
    return Table("Links compared", links, columns, {"link": "link"}, caption, controls=controls)


def _test_columns(run: Run) -> list[Column]:
    first, *others = (group_name(run, group) for group in group_sizes(run))
    if len(others) == 1:
        moved = Column("rank_difference", help=f"Places higher in {first}.", format="+,.0f")
    else:
        moved = Column("rank_difference", "Rank range", "Worst rank less best.", ",.0f")
    usage = [moved, Column("rank_q", "Usage q", "The paper's permutation test of the ranks.")]
    rewiring = [
        Column("rewiring_q", help="Whether the dependence itself differs between the groups."),
        Column("coupled_most_in", "Tightest in", "The group whose coupling is furthest from 0."),
    ]
    return usage + rewiring if run.parameters["rewiring"] else usage
