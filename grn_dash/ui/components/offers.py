"""A form that lacks a pathway, regulons or gene sets offers the usual ones in one click."""

from dash import html

from grn_dash.api.public_data import add_public_data, is_downloaded
from grn_dash.core.analysis import Analysis
from grn_dash.data.public.catalogue import USUAL, Entry, find_entry
from grn_dash.data.roles import MEASURED
from grn_dash.ui.components.layout import button, link, note, toolbar
from grn_dash.ui.panels import Content, Reply, action
from grn_dash.ui.view import View

_CALLED = {"pathway": "a pathway", "gold": "regulons", "gene_sets": "gene sets"}


def offer_needed(view: View, analysis: Analysis) -> Content:
    """In place of a form that cannot run without one; None if it can, or has nothing to run on."""
    held = view.dataset.hashes.keys()
    lacking = [i.name for i in analysis.inputs if i.required and not i.runs and i.name not in held]
    if _scores_sets(analysis) and not held & USUAL.keys():
        lacking = ["gold", "gene_sets"]
    if not lacking or not set(lacking) <= USUAL.keys() or not held & set(MEASURED):
        return None
    entries = [find_entry(key) for role in lacking for key in USUAL[role]]
    rows = [_row(view, entry, "" if index else "primary") for index, entry in enumerate(entries)]
    called = _CALLED if _scores_sets(analysis) else _CALLED | {"gold": "a known network"}
    needs = " or ".join(called[role] for role in lacking)
    own = link("add a file of your own", {"page": "data"})
    return html.Div([html.P([f"This needs {needs}. Use one of these, or ", own, "."]), *rows])


def offer_more(view: View, analysis: Analysis) -> Content:
    """Under a form that can run, and would score regulons or gene sets too."""
    roles = [role for role in ("gold", "gene_sets") if role not in view.dataset.hashes]
    if not roles or not _scores_sets(analysis):
        return None
    buttons = [
        html.Span(button(f"Add {entry.title}", add, key=entry.key), title=_facts(view, entry))
        for role in roles
        for entry in map(find_entry, USUAL[role])
    ]
    return toolbar(note(f"To score {' and '.join(map(_CALLED.__getitem__, roles))} too:"), *buttons)


def _scores_sets(analysis: Analysis) -> bool:
    """Whether any one of a pathway, regulons and gene sets will do."""
    return USUAL.keys() <= {wanted.name for wanted in analysis.inputs if not wanted.required}


def _row(view: View, entry: Entry, style: str) -> Content:
    text = [html.H3(entry.title), html.P(entry.about), note(_facts(view, entry))]
    use = button(f"Use {entry.title}", add, style=style, key=entry.key)
    return html.Div([html.Div(text), use], className="offer")


def _facts(view: View, entry: Entry) -> str:
    is_kept = is_downloaded(entry, view.workspace.downloads)
    fetched = "Already downloaded." if is_kept else f"Downloads {entry.size}."
    return f"{fetched} Terms: {entry.terms} Cite: {entry.citation}"


@action("add-usual")
def add(view: View, key: str) -> Reply:
    title, jobs = find_entry(key).title, view.workspace.jobs
    return Reply(job=jobs.submit(title, add_public_data, keys=[key], dataset_id=view.dataset.id))
