"""The Subtypes page's figures."""

from grn_dash.figures.compare.common import group_name, group_sizes
from grn_dash.figures.compare.one_link import link_coupling, link_maps
from grn_dash.figures.compare.regulator import regulator_boxes
from grn_dash.figures.compare.scatter import group_scatter
from grn_dash.figures.compare.slopes import MOVERS, slope_chart
from grn_dash.figures.compare.usage_map import MOST_NAMES, usage_map
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import entity_name
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import toolbar
from grn_dash.ui.components.link_lists import marked_link
from grn_dash.ui.components.replication import (
    captioned,
)
from grn_dash.ui.pages.subtypes import state
from grn_dash.ui.panels import Content
from grn_dash.ui.view import View

MOST_REGULATORS = 300


def pair(view: View) -> tuple[Select, Select]:
    """The two groups that a view of a pair shows."""
    run = state.comparison(view)
    names = {group: group_name(run, group) for group in group_sizes(run)}
    if len(names) == 2:
        names = dict(list(names.items())[:1])
    first = Select(view, "subtypes.first", "Group", names)
    others = {group: group_name(run, group) for group in group_sizes(run) if group != first.value}
    return first, Select(view, "subtypes.second", "Against", others)


def _validated(view: View, drawing: Drawing, **keys: str) -> Drawing:
    return captioned(view, state.comparison(view), drawing, state.validated_table(view), **keys)


def pair_fields(view: View) -> list[Content]:
    is_pair = len(group_sizes(state.comparison(view))) == 2
    return [] if is_pair else [control.field() for control in pair(view)]


@figure_panel(
    "subtypes-scatter", lambda view: toolbar(*pair_fields(view)) if pair_fields(view) else None
)
def scatter(view: View) -> Drawing:
    groups = [control.value for control in pair(view)]
    links = state.shown_links(view)
    run, selected = state.comparison(view), view.many("links")
    return _validated(view, group_scatter(run, links, state.asked(view), groups, selected))


def _movers(view: View) -> Select:
    return Select(view, "subtypes.movers", "Lines", ["8", str(MOVERS), "24", "40"], str(MOVERS))


@figure_panel("subtypes-slopes", lambda view: toolbar(_movers(view).buttons()))
def slopes(view: View) -> Drawing:
    links = state.featured_links(view, int(_movers(view).value))
    drawing = slope_chart(state.comparison(view), links, state.asked(view), marked_link(view))
    return _validated(view, drawing)


@figure_panel("subtypes-wpmi")
def maps(view: View) -> Drawing:
    link = state.current_link(view)["link"]
    return _validated(view, link_maps(state.comparison(view), link), link=link)


@figure_panel("subtypes-coupling")
def coupling(view: View) -> Drawing:
    run, link = state.comparison(view), state.current_link(view)["link"]
    return captioned(view, run, link_coupling(run, link), "links", link=link)


def _rows(view: View) -> Select:
    counts = [str(MOST_NAMES - 5), "100", "200"]
    return Select(view, "subtypes.rows", "Rows", counts, help="The links that differ most.")


@figure_panel("subtypes-map", lambda view: toolbar(_rows(view).buttons()))
def links_by_groups(view: View) -> Drawing:
    links = state.featured_links(view, int(_rows(view).value))
    return _validated(view, usage_map(state.comparison(view), links, marked_link(view)))


def _regulator(view: View) -> Select:
    counts = state.comparison(view).tables["links"]["parent"].value_counts()
    parents = sorted(counts.index[:MOST_REGULATORS], key=str.casefold)
    options = {"": "Follow the link"} | {name: entity_name(name) for name in parents}
    return Select(view, "subtypes.regulator", "Regulator", options)


@figure_panel("subtypes-regulator", lambda view: toolbar(_regulator(view).field()))
def regulator(view: View) -> Drawing:
    parent = _regulator(view).value or state.current_link(view)["parent"]
    return regulator_boxes(state.comparison(view), parent)
