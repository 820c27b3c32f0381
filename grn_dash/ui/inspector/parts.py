"""Pieces that every kind of inspector is made of."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from dash import html

from grn_dash.core.result import Run
from grn_dash.figures.diagrams.pathway import findings
from grn_dash.figures.link_names import ARROWS, entity_name
from grn_dash.paradigm.stored import SUPPORTED
from grn_dash.ui.panels import Content, sets
from grn_dash.ui.view import View

MOST_NEIGHBOURS = 8


def paradigm_run(view: View) -> Run:
    return view.require_run("paradigm")


def neighbour_list(
    title: str, rows: Sequence[Sequence[Any]], total: int = 0, more: Content = None
) -> Content:
    """Rows of (label, detail, changes): a click on the label makes the changes.

    The detail is text or a control of its own. `more` is offered if `total` is not all listed.
    """
    if not rows:
        return None
    total = total or len(rows)
    items = [
        html.Li([html.Button(label, className="link", title=label, **sets(changes)), detail])
        for label, detail, changes in rows
    ]
    head = html.H3([title, html.Small(f" {total:,}")])
    return html.Section(
        [head, html.Ul(items), more if total > len(rows) else None], className="neighbours"
    )


def link_rows(links: pd.DataFrame, end: str) -> list[tuple]:
    """For `neighbour_list`: the name leads to the entity at `end`, and the verdict to the link."""
    return [
        (entity_name(link[end]), _link_button(link, text), {"gene": link[end]})
        for link, text in zip(links.to_dict("records"), findings(links), strict=True)
    ]


def sign_class(link: Any) -> str:
    """The sign in the data, which colours a verdict."""
    if link["verdict"] not in SUPPORTED:
        return ""
    return "activates" if link["support_z"] > 0 else "inhibits"


def _link_button(link: dict[str, Any], text: str) -> Content:
    attributes = {"data-tip": "Inspect this link", **sets({"link": link["link"]})}
    return html.Button(
        f"{ARROWS[link['sign']]} {text}", className=f"badge {sign_class(link)}", **attributes
    )
