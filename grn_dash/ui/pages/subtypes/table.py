"""The table of compared links (the paper's Table 2)."""

import numpy as np

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.figures.compare.common import MEASURES, group_name, groups_sentence
from grn_dash.paradigm.compare.filters import Question
from grn_dash.paradigm.compare.stored import by_group, group_column, group_sizes
from grn_dash.ui.components.controls import Toggle
from grn_dash.ui.components.layout import toolbar
from grn_dash.ui.components.link_lists import LINK_ENDS
from grn_dash.ui.components.replication import (
    replicated_table,
)
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.subtypes import state
from grn_dash.ui.view import View

# Per group: each statistic's label, help and format.
STATISTICS = {
    "rank": ("Rank", "1 is the link with the highest G in the group.", ",.0f"),
    "parent_level": ("Parent’s level", "From −1, always off, to 1, always on.", "+.2f"),
    "g": ("G", "The fitted link's strength; it grows with the group's size.", ".1f"),
    "correlation": ("Correlation", "Of the fitted parent and child states.", ".2f"),
    "support_q": ("Support q", "Whether the two ends move together within the group.", ""),
    "coupling": ("Coupling", "How tightly the two ends move together within the group.", ".2f"),
    "g_q": ("G-test q", "The paper's test, which passes most links on shuffled data too.", ""),
}


@table_panel("subtypes-links")
def compared_links(view: View) -> Table:
    run = state.comparison(view)
    gathered = state.gathered_links(view)
    only = Toggle(view, "subtypes.only", f"Only the {len(gathered):,} selected")
    links = gathered if len(gathered) and only.value else state.shown_links(view)
    z = by_group(run, links, "support_z")
    is_everywhere = (by_group(run, links, "support_q") < SIGNIFICANCE).all(axis=1)
    is_everywhere &= z.min(axis=1) * z.max(axis=1) > 0
    tightest = links["coupled_most_in"] + np.where(is_everywhere, ", but in all", "")
    links = links.assign(
        rewired_in=tightest.where(links["rewiring_q"] < SIGNIFICANCE),
        moves_with=links["by_parent_level"].map({True: "parent’s level"}),
    )
    statistics = _statistics(view)
    per_group = [
        Column(group_column(name, group), f"{label}, {group_name(run, group)}", help, format)
        for name, (label, help, format) in STATISTICS.items()
        if statistics[name].value
        for group in group_sizes(run)
    ]
    columns = [*LINK_ENDS, *_test_columns(run, state.asked(view)), *per_group]
    switches = [switch.field() for switch in statistics.values()]
    controls = toolbar(*switches, only.field() if len(gathered) else None)
    caption = f"{groups_sentence(run)} Downloads hold every statistic of every group."
    table = Table("Links compared", links, columns, {"link": "link"}, caption, controls=controls)
    return replicated_table(view, run, state.validated_table(view), table, after=3)


def _statistics(view: View) -> dict[str, Toggle]:
    """A switch for each statistic; a pair of groups leaves room for several."""
    default = [MEASURES[state.asked(view)].statistic]
    if len(group_sizes(state.comparison(view))) == 2:
        default += ["parent_level", "support_q"]
    return {
        name: Toggle(view, f"subtypes.show-{name}", label, name in default)
        for name, (label, *_) in STATISTICS.items()
    }


def _test_columns(run: Run, question: Question) -> list[Column]:
    first, *others = (group_name(run, group) for group in group_sizes(run))
    if len(others) == 1:
        moved = Column("rank_difference", help=f"Places higher in {first}.", format="+,.0f")
    else:
        moved = Column("rank_difference", "Rank range", "Worst rank less best.", ",.0f")
    usage = [
        moved,
        Column("rank_q", "Usage q", "The paper's permutation test of the ranks."),
        Column("moves_with", "Moves only with", "It ranks worse where its parent is one-sided."),
    ]
    rewiring = [
        Column("rewiring_q", help="Whether the dependence itself differs between the groups."),
        Column(
            "rewired_in",
            "Tighter in",
            "For a rewired link, where its coupling is furthest from 0. "
            "“But in all”: it is supported in every group.",
        ),
    ]
    if not run.parameters["rewiring"]:
        return usage
    return usage + rewiring if question == "usage" else rewiring + usage
