"""The pathway network, and the ways to colour it."""

import functools
from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted, shortened
from grn_dash.data.doubts import doubts_of
from grn_dash.data.model import GeneSets, Pathway
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.figures.diagrams.pathway import pathway_diagram, with_activity, with_inferred
from grn_dash.paradigm.stored import ASSOCIATED, NO_EVIDENCE, SPECIFIC, UNTESTABLE, view_of
from grn_dash.regulators.paradigm_activity import regulating_entities
from grn_dash.regulators.stored import REGULATORS, activity_of, kinds_of
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.groups import grouping, groups_of
from grn_dash.ui.components.layout import toolbar
from grn_dash.ui.components.network import network_panel
from grn_dash.ui.components.network.state import SELECTIONS, asked_for
from grn_dash.ui.components.replication import (
    replicated_network,
)
from grn_dash.ui.pages.inference.controls import diagram_of
from grn_dash.ui.pages.regulators.state import scored_run
from grn_dash.ui.panels import Content
from grn_dash.ui.view import Changes, View

_NAME = "links-network"
_WEAKEST = {
    UNTESTABLE: "All",
    NO_EVIDENCE: "Testable",
    ASSOCIATED: "Supported",
    SPECIFIC: "Specific",
}


def show_pathway(name: str) -> Changes:
    return {"page": "links", f"{_NAME}.steps": [f"set:{name}"], **dict.fromkeys(SELECTIONS)}


def named_pathways(view: View, run: Run) -> dict[str, list[str]]:
    """The pathways that the dataset's pathway was merged from, and its gene sets."""
    return _named(view.part("pathway"), view.part("gene_sets"), run)


@functools.lru_cache(maxsize=4)
def _named(pathway: Pathway | None, gene_sets: GeneSets | None, run: Run) -> dict[str, list[str]]:
    tables = [gene_sets.members[["gene_set", "gene"]]] if gene_sets else []
    tables += [pathway.members[["pathway", "entity"]]] if pathway else []
    named: dict[str, list[str]] = {}
    for table in tables:
        name, member = table.columns
        analysed = table[table[member].isin(view_of(run).entities)]
        named |= analysed.groupby(name)[member].agg(list).to_dict()
    return named


def _links(view: View) -> Select:
    help = "Which links are drawn, and followed when expanding or finding paths."
    return Select(view, f"{_NAME}.links", "Links", _WEAKEST, help=help)


def _colouring(view: View, run: Run) -> Select:
    modes = {"": "Nothing"}
    if grouping(view, run).options:
        modes |= {"group": "Group", "difference": "Difference"}
    help = "Inferred activity: a group's mean, the difference of two, or one patient's."
    return Select(
        view, f"{_NAME}.colour", "Colour nodes by", modes | {"patient": "Patient"}, help=help
    )


def _measure(view: View) -> Select:
    options = {"ipl": "IPL"}
    if (scored := scored_run(view)) and REGULATORS in kinds_of(scored):
        options["score"] = "Score"
    help = "PARADIGM's activities, or the scores of the run on the Regulators page."
    return Select(view, f"{_NAME}.measure", "Activity", options, help=help)


def _compared(view: View, run: Run) -> tuple[Select, Select]:
    labels, looks = groups_of(view, run)
    sizes = labels.value_counts()
    names = {n: f"{looks.name(n)} ({sizes[n]:,})" for n in looks.colours if n in sizes}
    group = Select(view, f"{_NAME}.group", "Group", names)
    others = {name: text for name, text in names.items() if name != group.value}
    return group, Select(view, f"{_NAME}.against", "Against", {"": "The rest", **others})


def _patient(view: View, run: Run) -> Select:
    return Select(view, f"{_NAME}.patient", "Patient", list(view_of(run).samples))


def _overlay(view: View) -> Select:
    inferred = {name: name.upper() for name in ("cca", "dbn") if view.runs(name)}
    help = "Lay the edges that the Network inference page shows over the curated ones."
    return Select(view, f"{_NAME}.overlay", "Inferred", {"": "None", **inferred}, help=help)


def _controls(view: View) -> Content:
    run = view.require_run("paradigm")
    controls = [_links(view), _colouring(view, run)]
    mode = controls[-1].value
    if mode == "patient":
        controls.append(_patient(view, run))
    elif mode:
        controls += [grouping(view, run), *_compared(view, run)[: 1 if mode == "group" else 2]]
    if mode and len(_measure(view).options) > 1:
        controls.append(_measure(view))
    if len(_overlay(view).options) > 1:
        controls.append(_overlay(view))
    return toolbar(*(control.field() for control in controls))


@functools.lru_cache(maxsize=16)
def _mean_activity(run: Run, samples: tuple[str, ...]) -> pd.Series:
    stored = view_of(run)
    total = stored.ipl @ stored.samples.isin(samples).astype(stored.ipl.dtype)
    return pd.Series(total, stored.entities, float) / len(samples)


def _mean_score(run: Run, scored: Run, samples: tuple[str, ...]) -> pd.Series:
    """A regulator's score colours its gene, and the entity through which it regulates."""
    means = activity_of(scored, REGULATORS).reindex(columns=samples).mean(axis=1)
    through = regulating_entities(run)
    return means.combine_first(means.reindex(through.index).groupby(through).mean())


def _coloured(view: View, run: Run, diagram: Diagram) -> Diagram:
    if not _colouring(view, run).value:
        return diagram
    if _measure(view).value == "ipl":
        mean = functools.partial(_mean_activity, run)
        return with_activity(diagram, *_colours(view, run, mean, "IPL", "activity"), doubts_of(run))
    mean = functools.partial(_mean_score, run, view.require_run("regulators"))
    values, label, meaning = _colours(view, run, mean, "score", "regulator score")
    return with_activity(diagram, values, label, meaning, {})


def _colours(
    view: View, run: Run, mean: Callable[[tuple[str, ...]], pd.Series], unit: str, what: str
) -> tuple[pd.Series, str, str]:
    """Each node's value, the legend's label, and the meaning for the caption."""
    mode = _colouring(view, run).value
    if mode == "patient":
        patient = _patient(view, run).value
        return mean((patient,)), f"{unit}, {shortened(patient)}", f"{what} in {patient}"
    labels, looks = groups_of(view, run)
    labels = labels.dropna()
    group, against = (control.value for control in _compared(view, run))
    members = tuple(labels.index[labels == group])
    values, label = mean(members), f"Mean {unit}, {shortened(looks.name(group), 18)}"
    meaning = f"mean {what} in {looks.name(group)} ({counted(len(members), 'sample')})"
    if mode == "difference":
        others = tuple(labels.index[labels == against if against else labels != group])
        values = values - mean(others)
        other = looks.name(against) if against else "the rest"
        label += f" − {shortened(other, 18)}"
        meaning += f" less that in {other} ({len(others):,})"
    return values, label, meaning


@network_panel(_NAME, _controls, close_up=True)
def network(view: View) -> Diagram:
    run = view.require_run("paradigm")
    weakest = _links(view).value
    also = asked_for(view, _NAME, "link") if weakest != UNTESTABLE else ()
    diagram = replicated_network(view, run, "links", pathway_diagram(run, weakest, also))
    diagram = replace(diagram, sets=named_pathways(view, run))
    if method := _overlay(view).value:
        edges = diagram_of(view, view.require_run(method)).edges
        diagram = with_inferred(diagram, edges[edges["passes"]], method.upper())
    return _coloured(view, run, diagram)
