"""The table of links with its filters, and the wall of their heat maps."""

import functools

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import shortened
from grn_dash.figures.diagrams.pathway import findings, ranked_links
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import entity_name, step_marks
from grn_dash.figures.paradigm.maps import wall
from grn_dash.figures.paradigm.wording import EXPLAINED, STEPS
from grn_dash.paradigm.methods_text import adjustment_text
from grn_dash.paradigm.stored import AS_CURATED, EXPLAINED_AWAY, OPPOSITE, VERDICTS
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import link, toolbar
from grn_dash.ui.components.link_lists import LINK_ENDS, clear_selection, unfolded_twins
from grn_dash.ui.components.replication import (
    captioned,
    replicated_table,
    validation_link,
)
from grn_dash.ui.components.table import Column, Table, arranged, table_panel
from grn_dash.ui.panels import Content
from grn_dash.ui.view import Missing, View

_KINDS = {
    "": "Any",
    AS_CURATED: "Sign as curated",
    OPPOSITE: "Sign opposite",
    "activators": "Activators",
    "inhibitors": "Inhibitors",
    **{step: f"On {name}" for step, name in STEPS.items()},
}
_COLUMNS = [
    *LINK_ENDS,
    Column("finding", "Verdict", EXPLAINED["verdict"]),
    Column("specificity_z", "Specificity z", EXPLAINED["specificity"], ".1f"),
    Column("specificity_q", "Specificity q", EXPLAINED["q"]),
    Column("support_z", "Support z", EXPLAINED["support"], ".1f"),
    Column("support_q", "Support q", EXPLAINED["q"]),
    Column("g", "G", EXPLAINED["g"], ",.0f"),
]
_TWINS = Column("twins", help="Further links that join the same measured genes.", format="+.0f")
_STEP = Column("step", "Acts on", "Given where the pathway links this pair on several steps.")
# In sizes of the font, on a small laptop with the inspector open.
_CARD_WIDTH = 64
_UNFILTERED = dict.fromkeys(["links.verdict", "links.kind", "links.of", "links-table.search"])


@functools.lru_cache(maxsize=4)
def _listed(run: Run) -> pd.DataFrame:
    links = ranked_links(run)
    twins = links["link"].map(links["twin_of"].value_counts())
    return links.assign(finding=findings(links), twins=twins, step=step_marks(links))


def _verdict(view: View) -> Select:
    counts = view.require_run("paradigm").summary["verdicts"]
    offered = [name for name in VERDICTS if counts.get(name) or name not in EXPLAINED_AWAY]
    options = {name: f"{name.capitalize()} {counts.get(name, 0):,}" for name in offered}
    return Select(
        view, "links.verdict", "Verdict", {"": "All", **options}, help=EXPLAINED["verdict"]
    )


def _kind(view: View) -> Select:
    return Select(view, "links.kind", "Kind of link", _KINDS)


def _filtered(view: View) -> pd.DataFrame:
    links = _listed(view.require_run("paradigm"))
    if entity := view.get("links.of"):
        links = links[(links["parent"] == entity) | (links["child"] == entity)]
    elif not (unfolded_twins(view).value or view.get("links-table.search")):
        links = links[links["twin_of"] == ""]
    if verdict := _verdict(view).value:
        links = links[links["verdict"] == verdict]
    kind = _kind(view).value
    if kind in STEPS:
        return links[links["interaction"].str[1] == kind]
    if kind in ("activators", "inhibitors"):
        return links[links["sign"] == (1 if kind == "activators" else -1)]
    return links[links["direction"] == kind] if kind else links


def _table(view: View) -> Table:
    entity = shortened(entity_name(view.get("links.of")))
    only = link(f"Only those of {entity} ×", {"links.of": None}, "") if entity else None
    run = view.require_run("paradigm")
    has_twins = run.summary.get("twins")
    table = Table(
        "Links, the most specific first",
        _filtered(view),
        _COLUMNS + [_TWINS] * bool(has_twins) + [_STEP] * bool(_listed(run)["step"].any()),
        {"link": "link"},
        "Click a row to inspect it; Ctrl-click gathers rows for the wall of heat maps. The tests "
        f"are {adjustment_text(run)}, and neither shows causation.",
        rows=10,
        controls=toolbar(
            _verdict(view).buttons(),
            _kind(view).field(),
            unfolded_twins(view).field() if has_twins else None,
            only,
            validation_link(run),
        ),
    )
    return replicated_table(view, run, "links", table, after=4)


link_table = table_panel("links-table")(_table)


def _count(view: View) -> Select:
    return Select(view, "links.maps", "At most", ["8", "16", "32"])


def _wall_controls(view: View) -> Content:
    return toolbar(_count(view).buttons(), clear_selection(view))


@figure_panel("links-wall", _wall_controls)
def wall_of_maps(view: View) -> Drawing:
    run, most = view.require_run("paradigm"), int(_count(view).value)
    gathered = _listed(run)[_listed(run).index.isin(view.many("links"))]
    if len(gathered):
        return captioned(view, run, wall(run, gathered, "selected", most, _CARD_WIDTH))
    if (listed := arranged(view, "links-table", _table(view))).empty:
        raise Missing("No link passes the table's filters.", "Show all links", _UNFILTERED)
    which = "first listed" if view.get("links-table.sort") else "top"
    return captioned(view, run, wall(run, listed[:most], which, most, _CARD_WIDTH))
