"""The inspector of a pathway link."""

import pandas as pd
from dash import html

from grn_dash.core.result import Run
from grn_dash.core.text import p_text, shortened
from grn_dash.figures.diagrams.pathway import findings, ranked_links
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import ARROWS, entity_name, link_names
from grn_dash.figures.paradigm.maps import group_maps, link_map
from grn_dash.figures.paradigm.wording import EXPLAINED, curated_as, finding
from grn_dash.paradigm.stored import twin_groups, view_of
from grn_dash.ui.components.controls import Select, hint
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.groups import grouping, groups_of, to_comparison
from grn_dash.ui.components.layout import badge, facts, link, note, stack
from grn_dash.ui.components.replication import (
    candidate_lines,
    captioned,
    verdict_lines,
)
from grn_dash.ui.inspector import parts
from grn_dash.ui.inspector.measurements import measurements
from grn_dash.ui.inspector.survival import survival
from grn_dash.ui.panels import Content, empty, panel, sets
from grn_dash.ui.view import View

_TABS = {
    "summary": "Summary",
    "groups": "Groups",
    "data": "Data",
    "coregulators": "Co-regulators",
    "survival": "Survival",
}
_MOST_COREGULATORS = 20


def describe_link(view: View, link_id: str) -> Content:
    stored = view_of(parts.paradigm_run(view))
    if link_id not in stored.links.index:
        return [html.H2("Unknown link"), note("The run on display does not have this link.")]
    rows = stored.links.loc[[link_id]]
    row = rows.iloc[0]
    parent, child = (_end(row[end]) for end in ("parent", "child"))
    marks = [
        badge(findings(rows).iat[0], parts.sign_class(row)),
        hint(EXPLAINED["verdict"]),
        f" Curated: {curated_as(row['interaction'])}",
    ]
    return [
        html.H2([parent, f" {ARROWS[row['sign']]} ", child]),
        note(marks),
        html.P(finding(stored.run, row), className="finding"),
        *candidate_lines(view, "link", link_id),
        *verdict_lines(view, stored.run, link=link_id),
        *verdict_lines(view, view.run("compare", stored.run), link=link_id),
        _tab(view),
    ]


def _end(entity: str) -> Content:
    text = shortened(entity_name(entity), 60)
    return html.Button(text, className="link", title=entity, **sets({"gene": entity}))


@panel("inspector-link")
def _tab(view: View) -> Content:
    run, tabs = parts.paradigm_run(view), Select(view, "inspector.tab", "About this link", _TABS)
    row = view_of(run).links.loc[view.get("link")]
    if tabs.value == "summary":
        content = [_map(view), _statistics(row), _twins(run, row)]
    elif tabs.value == "coregulators":
        content = _coregulators(run, row)
    elif tabs.value == "data":
        content = [measurements(view)]
    elif not row["per_sample"]:
        content = [
            empty("In a cohort this large, per-sample values are kept for testable links only.")
        ]
    else:
        content = survival(view) if tabs.value == "survival" else _groups(view, run)
    return stack(tabs.buttons("tabs"), *content)


@figure_panel("inspector-wpmi")
def _map(view: View) -> Drawing:
    run, link_id = parts.paradigm_run(view), view.get("link")
    return captioned(view, run, link_map(run, link_id), "links", link=link_id)


@figure_panel("inspector-group-wpmi")
def _group_maps(view: View) -> Drawing:
    run = parts.paradigm_run(view)
    return group_maps(run, view.get("link"), *groups_of(view, run))


def _groups(view: View, run: Run) -> list[Content]:
    chooser = grouping(view, run)
    if not chooser.options:
        message = "Groups come from a clinical table, or from clustering the patients."
        return [empty(message, "Cluster the patients", {"page": "patients"})]
    return [
        chooser.field(),
        _group_maps(view),
        link("Test the difference", to_comparison(view, run), ""),
    ]


def _statistics(row: pd.Series) -> Content:
    def number(column: str, form: str = ".2f") -> str:
        return "–" if pd.isna(row[column]) else format(row[column], form).replace("-", "−")

    def test(name: str) -> str:
        if pd.isna(row[f"{name}_z"]):
            return "–"
        return f"z = {number(f'{name}_z', '.1f')}, {p_text(row[f'{name}_q'], 'q')}"

    listed = {
        "Specificity": (test("specificity"), "specificity"),
        "Support": (test("support"), "support"),
        "r": (number("message_correlation"), "r"),
        "r before adjustment": (number("unadjusted_correlation"), "unadjusted"),
        "Expression correlation": (number("expression_correlation"), "expression"),
        "G": (number("g", ",.1f"), "g"),
        "Fitted correlation": (number("correlation"), "correlation"),
    }
    values = {name: value for name, (value, _) in listed.items()}
    return facts(values, {name: EXPLAINED[key] for name, (_, key) in listed.items()})


def _twins(run: Run, row: pd.Series) -> Content:
    links = ranked_links(run)
    twins = links[twin_groups(links) == (row["twin_of"] or row["link"])].drop(row["link"])
    rows = [
        (name, None, {"link": key})
        for name, key in zip(link_names(twins, 50), twins["link"], strict=True)
    ]
    return parts.neighbour_list("Twins: the same measured genes, counted once", rows)


def _coregulators(run: Run, row: pd.Series) -> list[Content]:
    links, child = ranked_links(run), shortened(entity_name(row["child"]), 40)
    others = links[(links["child"] == row["child"]) & (links["link"] != row["link"])]
    if others.empty:
        return [note(f"The pathway has no other regulator of {child}.")]
    pairs = view_of(run).coregulators(row["link"])
    tested = [
        (
            entity_name(pair.other_parent),
            f"{p_text(pair.g_q, 'q')}, {'coherent' if pair.coherent else 'incoherent'}",
            {"link": pair.other_link},
        )
        for pair in pairs.itertuples()
    ]
    explanation = (
        f"The paper's G-test of whether two regulators depend on each other, given {child}. They "
        "are coherent if they move together as their effects on it would suggest."
    )
    everything = link("List them all", {"page": "links", "links.of": row["child"]})
    rows = parts.link_rows(others[:_MOST_COREGULATORS], "parent")
    return [
        parts.neighbour_list(f"Other regulators of {child}", rows, len(others), everything),
        parts.neighbour_list("Dependence on this link's parent", tested),
        note(explanation) if tested else None,
    ]
