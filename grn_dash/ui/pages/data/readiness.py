"""What the open dataset is ready for: "Ready" means that a run will work."""

from dash import html

from grn_dash.api.readiness import needs, role_name
from grn_dash.regulators.comparison import testable_groupings, testable_traits
from grn_dash.ui.components.layout import link, note
from grn_dash.ui.panels import Content
from grn_dash.ui.view import View

# The analyses to show, with the page that runs each and the roles that would add to it.
_QUESTIONS = {
    "regulators": ("Regulators", "regulators", ("gene_sets",)),
    "paradigm": ("Pathway links", "links", ("copy_number",)),
    "compare": ("Subtypes", "subtypes", ()),
    "cluster": ("Patient clusters", "patients", ()),
    "survival": ("Survival", "patients", ()),
    "cca": ("Network from the cohort", "inference", ("methylation", "copy_number")),
    "dbn": ("Network from time series", "inference", ()),
    "evaluate": ("Evaluation", "evaluation", ()),
}
_SHELF_OF = dict.fromkeys([role_name("pathway"), role_name("gold"), "regulons"], "pathways")


def readiness(view: View) -> Content:
    return html.Ul([_item(view, analysis) for analysis in _QUESTIONS], className="readiness")


def _item(view: View, analysis: str) -> Content:
    title, page, helpful = _QUESTIONS[analysis]
    if lacking := list(needs(view.dataset, analysis)):
        shelf = next((_SHELF_OF[need] for need in lacking if need in _SHELF_OF), None)
        offer = link("Get one", {"data.from": "public", "data.shelf": shelf}) if shelf else None
        return html.Li([html.Span(title), note([f"Needs {', '.join(lacking)}. ", offer])])
    extra = [role_name(role) for role in helpful if role not in view.dataset.hashes]
    remark = f"Ready; {' or '.join(extra)} would add to it." if extra else "Ready."
    if analysis == "regulators" and not _has_comparison(view):
        remark = "Ready to score; a table of the samples' groups would give a test."
    return html.Li([link(title, {"page": page}), note(remark)], className="ready")


def _has_comparison(view: View) -> bool:
    clinical = view.clinical
    by_column = clinical and (testable_groupings(clinical) or testable_traits(clinical))
    return bool(by_column or view.dataset.hashes.keys() & {"series", "signature"})
