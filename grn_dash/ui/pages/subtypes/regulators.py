"""Which regulators mark a group?"""

from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import entity_name
from grn_dash.figures.subtypes.common import group_name
from grn_dash.figures.subtypes.drivers import driver_bars, regulators_of
from grn_dash.paradigm.groups.stored import group_sizes
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import toolbar
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.subtypes import state
from grn_dash.ui.view import Missing, View

_COLUMNS = [
    Column("regulator", format=entity_name),
    Column("auc", "AUC", "Near 1: more active in this group. Near 0: less active.", ".2f"),
    Column("supported_links", "Supported", "Its links that the whole cohort supports."),
    Column("specific_links", "Specific", "Those that also beat random genes."),
    Column("tighter_links", "Tighter here", "Its rewired links that are tightest in this group."),
]


def _group(view: View) -> Select:
    run = state.comparison(view)
    names = {group: group_name(run, group) for group in group_sizes(run)}
    return Select(view, "subtypes.group", "Group", names)


def _fewest(view: View) -> Select:
    counts = state.comparison(view).tables["regulators"]["supported_links"]
    if counts.empty:
        raise Missing("No link is supported in this cohort, so no regulator can be ranked.")
    offered = [str(least) for least in (1, 3, 5, 10) if least <= counts.max()]
    help = "A regulator with many supported links rests on more evidence."
    return Select(view, "subtypes.fewest", "Supported links, at least", offered, "5", help=help)


@figure_panel(
    "subtypes-drivers", lambda view: toolbar(_group(view).field(), _fewest(view).buttons())
)
def bars(view: View) -> Drawing:
    return driver_bars(state.comparison(view), _group(view).value, int(_fewest(view).value))


@table_panel("subtypes-regulators")
def listing(view: View) -> Table:
    rows = regulators_of(state.comparison(view), _group(view).value, int(_fewest(view).value))
    caption = "Click a regulator for its activity per group, its targets and its survival curves."
    return Table("The most active first", rows, _COLUMNS, {"gene": "regulator"}, caption, rows=14)
