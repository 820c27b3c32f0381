"""What the open dataset is ready for: "Ready" means that a run will work."""

from collections.abc import Iterator
from typing import Any

from dash import html

from grn_dash.api.catalogue import ANALYSES
from grn_dash.data.matching import genes_of
from grn_dash.data.roles import LAYERS, ROLES
from grn_dash.networks.cca import preparation
from grn_dash.networks.dbn.transitions import FEWEST_TRANSITIONS
from grn_dash.outcomes.declarations import SAMPLES_PER_CLUSTER, ClusterOptions
from grn_dash.paradigm.declarations import FEWEST_SAMPLES
from grn_dash.paradigm.groups.grouping import SMALLEST_GROUP
from grn_dash.regulators.analysis import can_score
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
_SHELF_OF = {"a pathway": "pathways", "a known network": "pathways", "regulons": "pathways"}
_FEWEST_SAMPLES = {
    "paradigm": FEWEST_SAMPLES,
    "compare": 2 * SMALLEST_GROUP,
    "cluster": ClusterOptions.clusters * SAMPLES_PER_CLUSTER,
    "survival": FEWEST_SAMPLES,
    "cca": preparation.FEWEST_SAMPLES,
    "evaluate": preparation.FEWEST_SAMPLES,
}


def readiness(view: View) -> Content:
    return html.Ul([_item(view, analysis) for analysis in _QUESTIONS], className="readiness")


def _item(view: View, analysis: str) -> Content:
    title, page, helpful = _QUESTIONS[analysis]
    if needs := list(_needs(view, analysis)):
        shelf = next((_SHELF_OF[need] for need in needs if need in _SHELF_OF), None)
        offer = link("Get one", {"data.from": "public", "data.shelf": shelf}) if shelf else None
        return html.Li([html.Span(title), note([f"Needs {', '.join(needs)}. ", offer])])
    extra = [_named(role) for role in helpful if role not in view.dataset.hashes]
    remark = f"Ready; {' or '.join(extra)} would add to it." if extra else "Ready."
    if analysis == "regulators" and not _has_comparison(view):
        remark = "Ready to score; a table of the samples' groups would give a test."
    return html.Li([link(title, {"page": page}), note(remark)], className="ready")


def _needs(view: View, analysis: str) -> Iterator[str]:
    roles, clinical = view.dataset.hashes.keys(), view.clinical
    yield from (_named(role) for role in _required(analysis) if role not in roles)
    samples = view.dataset.overview.expression_samples
    if 0 < samples < (fewest := _FEWEST_SAMPLES.get(analysis, 0)):
        yield f"{fewest} samples"
    elif analysis == "compare" and not (clinical and _has_large_groups(view)):
        yield f"two groups of {SMALLEST_GROUP} in a clinical table"
    if analysis == "survival" and clinical:
        events = [f"{name}_event" for name in clinical.endpoints]
        if not (clinical.table[events] == 1).any(axis=None):
            yield "survival times with events"
    if analysis in ("dbn", "evaluate") and (series := view.part("series")):
        points = series.values.index
        if len(points) - len(points.unique("series")) < FEWEST_TRANSITIONS:
            yield f"{FEWEST_TRANSITIONS} steps in time"
    if analysis == "evaluate" and not roles & {"expression", "series"}:
        yield "measurements"
    if analysis == "regulators":
        yield from _regulators_needs(view)


def _regulators_needs(view: View) -> Iterator[str]:
    roles = view.dataset.hashes.keys()
    measured = next((r for r in ("expression", "signature", "series") if r in roles), None)
    curated: dict[str, Any] = {role: view.part(role) for role in ("gold", "gene_sets", "pathway")}
    if measured is None:
        yield "expression"
    if not any(curated.values()):
        yield "regulons"
    elif measured and not can_score(tuple(genes_of(view.part(measured))), **curated):
        yield "regulons with more measured targets"


def _has_large_groups(view: View) -> bool:
    clinical = view.require_part("clinical")
    sizes = (clinical.table[name].value_counts() for name in clinical.groupings)
    return any(SMALLEST_GROUP <= size.iat[0] <= size.sum() - SMALLEST_GROUP for size in sizes)


def _has_comparison(view: View) -> bool:
    clinical = view.clinical
    by_column = clinical and (testable_groupings(clinical) or testable_traits(clinical))
    return bool(by_column or view.dataset.hashes.keys() & {"series", "signature"})


def _required(analysis: str) -> list[str]:
    """The roles that an analysis needs, with those of the run that it builds on."""
    needed = [wanted for wanted in ANALYSES[analysis].inputs if wanted.required]
    return [role for w in needed for role in (_required(w.runs[0]) if w.runs else [w.name])]


def _named(role: str) -> str:
    return ("" if role in (*LAYERS, "gene_sets") else "a ") + ROLES[role].label.lower()
