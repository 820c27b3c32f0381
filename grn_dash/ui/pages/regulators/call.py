"""One call in words and numbers, and where it leads."""

import math

import pandas as pd
from dash import html

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import p_text, shortened
from grn_dash.figures.regulators import wording
from grn_dash.outcomes import parent
from grn_dash.regulators.evidence import SOURCES
from grn_dash.regulators.paradigm_activity import regulating_entities
from grn_dash.regulators.stored import REGULATORS, Kind
from grn_dash.regulators.testing import NO_EVIDENCE
from grn_dash.ui.components.layout import badge, card, facts, link, notices, toolbar
from grn_dash.ui.panels import Content
from grn_dash.ui.view import Changes, View

_FEWEST_PATIENTS = 12
_FEEDBACK = "That can be feedback, as when an active receptor represses its own gene."
_AGAINST_RANDOM = "Against random sets"


def call_summary(view: View, run: Run, kind: Kind, call: pd.Series) -> Content:
    is_up = call.get("z", call["specificity_z"]) > 0
    is_called = call["verdict"] != NO_EVIDENCE
    mark = badge(
        f"{call['verdict']}, {'more' if is_up else 'less'} active" if is_called else NO_EVIDENCE,
        ("activates" if is_up else "inhibits") if is_called else "",
    )
    title = html.Span([shortened(wording.set_name(call.name), 70), " ", mark])
    conflict = (
        [f"Sources disagree: {call['disagrees']} went the other way, at q < 0.05. {_FEEDBACK}"]
        if call.get("disagrees")
        else []
    )
    steps = next_steps(view, run, kind, call.name)
    return card(
        title, call_facts(call), notices(conflict), tools=toolbar(*steps) if steps else None
    )


def call_facts(call: pd.Series) -> Content:
    values: dict[str, Content] = {}
    if "effect" in call:
        # A slope per day or per year of age needs more digits than a difference of groups.
        width = call["high"] - call["low"]
        digits = f".{1 - math.floor(math.log10(width))}f" if 0 < width < 0.1 else ".2f"
        effect, low, high = (wording.signed(call[key], digits) for key in ("effect", "low", "high"))
        values[f"Activity, {call['contrast']}"] = _fact(f"{effect} ({low} to {high})", call["q"])
    values[_AGAINST_RANDOM] = _fact(
        f"z = {wording.signed(call['specificity_z'])}", call["specificity_q"]
    )
    for source, label in SOURCES.items():
        if not pd.isna(q := call.get(f"{source}_q")):
            direction = "up" if call[f"{source}_effect"] > 0 else "down"
            text = direction if q < SIGNIFICANCE else "no clear change"
            values[label[0].upper() + label[1:]] = _fact(text, q)
    return html.Div(facts(values), className="findings")


def next_steps(view: View, run: Run, kind: Kind, name: str = "") -> list[Content]:
    """Links to the other pages, for one regulator or gene set or else for all scores."""
    steps: dict[str, Changes] = {}
    paradigm = view.run("paradigm") if kind is REGULATORS else None
    if paradigm and (entity := regulating_entities(paradigm).get(name)):
        steps["Its links"] = {"page": "links", "gene": entity, "links.of": entity}
        by_group = {"subtypes.tab": "groups", "subtypes.regulator": entity, "gene": entity}
        steps["Its links by subtype"] = {"page": "subtypes", **by_group}
    if parent.has_patients(run) and run.summary["samples"] >= _FEWEST_PATIENTS:
        scores = {"page": "patients", "patients.from": "regulators"}
        if view.clinical and view.clinical.endpoints:
            label = name if kind is REGULATORS else parent.set_label(run, name)
            curves = {"patients.tab": "survival", "survival.by": "selection", "gene": label or None}
            steps["Survival curves"] = scores | curves
        if not name:
            steps["Cluster the patients"] = scores | {"patients.tab": "clusters"}
    return [link(text, changes, "") for text, changes in steps.items()]


def _fact(text: str, q: float) -> Content:
    return html.Span([text, " ", html.Small(p_text(q, "q"))])
