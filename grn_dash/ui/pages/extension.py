"""The New links page: which inferred edges deserve a place in the pathway?"""

from grn_dash.api.loading import extend_dataset
from grn_dash.core.result import Run
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import entity_name
from grn_dash.figures.validation import extend
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.components.layout import badge, button, card, columns, facts, heading, note, stack
from grn_dash.ui.components.link_lists import LINK_ENDS
from grn_dash.ui.components.network import network_panel
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.components.transfer import download, download_button, file_stem
from grn_dash.ui.panels import Content, Page, Reply, action, panel
from grn_dash.ui.view import View
from grn_dash.validation.extend.declarations import NEW, VERDICTS
from grn_dash.validation.extend.stored import pathway_text

_HELPS = {
    "New link": "It passed both of PARADIGM's tests in samples that did not suggest it.",
    "Indirect": "It passed, but other regulators explain most of it.",
    "Not testable": "The cohort gives no evidence on one of its ends.",
}


def _method(view: View) -> Select:
    options = {name: f"Edges of {name.upper()}" for name in ("cca", "dbn") if view.runs(name)}
    return Select(view, "extend.from", "Edges from", options or {"cca": "Edges of CCA"})


def _inferred(view: View) -> Run:
    return view.require_run(_method(view).value)


def _shown(view: View) -> Run:
    return view.require_run("extend", _inferred(view))


def _setup(view: View) -> Setup:
    """Edges that were gathered on the Network inference page are offered."""
    return Setup(defaults={"edges": view.many("edges")}, fixed={"use": list(view.dataset.hashes)})


form = RunForm("extend", _setup, verb="Test", parent=_inferred)


@download("extended-pathway")
def _file(view: View) -> tuple[str, bytes]:
    run = _shown(view)
    stem = file_stem("extended pathway", simulated=run.simulated)
    return f"{stem}.tab", pathway_text(run).encode()


@action("use-extended-pathway")
def _use(view: View) -> Reply:
    call = {"dataset_id": view.dataset.id, "run_id": _shown(view).id}
    return Reply(job=view.workspace.jobs.submit("Extending the pathway", extend_dataset, **call))


@panel("extension-results")
def _results(view: View) -> Content:
    if not view.runs(_method(view).value) or not (run := view.run("extend", _inferred(view))):
        return None
    counts = run.summary["verdicts"]
    values = {name.capitalize(): f"{counts[name]:,}" for name in VERDICTS}
    tools = [
        download_button("Save the pathway", _file, "With its new links, in PARADIGM's format"),
        button("Use it in a copy of this dataset", _use, style="quiet"),
    ]
    said = note(extend.outcome_sentence(run))
    summary = card("Summary", facts(values, _HELPS), said, tools=tools if counts[NEW] else None)
    pictures = columns(_network(view), _evidence(view), widths="3 2") if counts[NEW] else None
    return stack(summary, _evidence(view) if pictures is None else pictures, _table(view))


@network_panel("extension-network")
def _network(view: View) -> Diagram:
    return extend.new_link_diagram(_shown(view))


@figure_panel("extension-evidence")
def _evidence(view: View) -> Drawing:
    return extend.evidence_scatter(_shown(view))


@table_panel("extension-candidates")
def _table(view: View) -> Table:
    run = _shown(view)
    shown = [
        LINK_ENDS[0],
        Column("sign", "Sign", "As inferred.", LINK_ENDS[1].format),
        LINK_ENDS[2],
        Column("verdict", format=lambda name: badge(name, "holds" if name == NEW else "")),
        Column("score", extend.score_name(run), "Where it was suggested.", ".2f"),
        Column("message_correlation", "PARADIGM's r", "In the other samples.", "+.2f"),
        Column("q", "q", "Of the support and the specificity test, over the candidates."),
        Column("kept", "Kept", "The share of r left beside other regulators.", ".0%"),
        Column("rival", "Explained by", format=entity_name),
    ]
    return Table("Candidates", extend.candidates_of(run), shown, {"edge": "edge"})


def _layout(view: View) -> Content:
    title = heading("New links", "Which inferred edges deserve a place in the pathway?")
    methods = _method(view).buttons("tabs") if len(_method(view).options) > 1 else None
    return [title, methods, form(view), _results(view)]


PAGE = Page("extension", "New links", _layout)
