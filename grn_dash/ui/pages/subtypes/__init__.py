"""The Subtypes page: which links differ between groups of samples?"""

from dash import html

from grn_dash.core.result import Run
from grn_dash.core.text import of_tested
from grn_dash.figures.compare.common import colours, group_name, group_sizes
from grn_dash.regulators.comparison import GROUPS
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.layout import columns, facts, heading, link, stack, toolbar
from grn_dash.ui.components.link_lists import clear_selection, unfolded_twins
from grn_dash.ui.components.replication import validation_link
from grn_dash.ui.pages.subtypes import charts, state
from grn_dash.ui.pages.subtypes.form import form, picker
from grn_dash.ui.pages.subtypes.networks import networks
from grn_dash.ui.pages.subtypes.table import compared_links
from grn_dash.ui.panels import Content, Page, panel
from grn_dash.ui.view import Changes, View

TABS = {
    "ranks": "Link by link",
    "groups": "Links × groups",
    "network": "Network",
}
HELP = {
    "Differ in rank": "Testable links whose rank differs at q < 0.05. A shift in the parent's "
    "level is enough for that, so it can be most links.",
    "By the parent’s level": "These rank worse only where their parent is mostly on, or mostly "
    "off, and so hardly varies. That does not mean that they are used less there.",
    "Rewired": "Links whose two ends move together more tightly in one group, at q < 0.05.",
}


def _findings(run: Run) -> Content:
    summary = run.summary
    groups = [
        html.Span(
            [
                html.I(style={"background": colour}),
                f"{group_name(run, group)} ",
                html.Small(f"n = {size:,}"),
            ]
        )
        for (group, size), colour in zip(
            group_sizes(run).items(), colours(run).values(), strict=True
        )
    ]
    used = of_tested(summary["testable_differ_in_usage"], summary["testable_links"])
    values: dict[str, Content] = {f"Groups by {summary['source']}": groups}
    if run.parameters["rewiring"]:
        rewired = of_tested(summary["rewired"], summary["tested_for_rewiring"])
        listing = {"subtypes.question": "rewiring", "subtypes.scope": "significant"}
        values["Rewired"] = link(rewired, listing) if summary["rewired"] else rewired
    values["Differ in rank"] = used
    if "testable_by_parent_level" in summary and summary["testable_links"]:
        values["By the parent’s level"] = f"{summary['testable_by_parent_level']:,} of those"
    return facts(values, HELP)


def _to_regulators(run: Run) -> Changes:
    """Opens that form on the same column and groups."""
    first, *others = group_sizes(run)
    return {
        "page": "regulators",
        "regulators.open": "1",
        "regulators.question": GROUPS,
        "regulators.groups-by": run.summary["source"],
        "regulators.first": first,
        "regulators.second": others[0] if len(others) == 1 else None,
    }


@panel("subtypes-filters")
def _filters(view: View) -> Content:
    return toolbar(
        state.question(view).buttons(),
        state.scope(view).field(),
        state.best_per_parent(view).field(),
        unfolded_twins(view).field() if view.require_run("paradigm").summary.get("twins") else None,
        clear_selection(view),
        link("Which regulators differ?", _to_regulators(state.comparison(view))),
        validation_link(state.comparison(view)),
    )


@panel("subtypes-tab")
def _tab(view: View) -> Content:
    tabs = Select(view, "subtypes.tab", "View", TABS)
    if tabs.value == "groups":
        content = columns(charts.links_by_groups(view), charts.regulator(view))
    elif tabs.value == "network":
        content = networks(view)
    else:
        content = columns(charts.scatter(view), charts.slopes(view))
    return stack(tabs.buttons("tabs"), content)


@panel("subtypes-results")
def _results(view: View) -> Content:
    run = view.run("compare", view.require_run("paradigm"))
    if run is None:
        return None
    coupling = [charts.coupling(view)] if run.parameters["rewiring"] else []
    return stack(
        html.Div([_findings(run), _filters(view)], className="card findings"),
        _tab(view),
        columns(charts.maps(view), *coupling),
        compared_links(view),
    )


def _layout(view: View) -> Content:
    title = heading("Subtypes", "Which links are used differently, or rewired, between groups?")
    if view.run("paradigm") is None:
        return [title, form(view)]
    return [title, form(view), picker(view), _results(view)]


PAGE = Page("subtypes", "Subtypes", _layout)
