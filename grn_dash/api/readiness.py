"""What a dataset lacks for each analysis. If it lacks nothing, a run will work."""

from collections.abc import Iterator, Mapping
from typing import Any

from grn_dash.api.catalogue import ANALYSES
from grn_dash.data.matching import genes_of
from grn_dash.data.model import Clinical
from grn_dash.data.roles import LAYERS, ROLES
from grn_dash.networks.cca import preparation
from grn_dash.networks.dbn.transitions import FEWEST_TRANSITIONS
from grn_dash.outcomes.declarations import SAMPLES_PER_CLUSTER, ClusterOptions
from grn_dash.paradigm.compare.grouping import SMALLEST_GROUP
from grn_dash.paradigm.declarations import FEWEST_SAMPLES
from grn_dash.quality import analysis as quality
from grn_dash.regulators.analysis import can_score
from grn_dash.workspace.datasets import Dataset

_FEWEST_SAMPLES = {
    "quality": quality.FEWEST_SAMPLES,
    "paradigm": FEWEST_SAMPLES,
    "compare": 2 * SMALLEST_GROUP,
    "cluster": 2 * SAMPLES_PER_CLUSTER,
    "survival": FEWEST_SAMPLES,
    "cca": preparation.FEWEST_SAMPLES,
    "evaluate": preparation.FEWEST_SAMPLES,
}


def needs(dataset: Dataset, analysis: str) -> Iterator[str]:
    """With the usual settings. Each as it would follow the word "needs"."""
    yield from (role_name(role) for role in _required(analysis) if role not in dataset.hashes)
    clinical: Any = dataset.study.parts.get("clinical")
    for_clusters = ClusterOptions.clusters * SAMPLES_PER_CLUSTER
    if analysis == "cluster" and 0 < dataset.overview.expression_samples < for_clusters:
        yield f"{for_clusters} samples"
    elif lacking := list(shortfalls(dataset, analysis)):
        yield from lacking
    elif analysis == "compare" and not (clinical and large_groupings(clinical)):
        yield f"two groups of {SMALLEST_GROUP} in a clinical table"


def shortfalls(dataset: Dataset, analysis: str) -> Iterator[str]:
    """The needs of what the dataset has, which no setting can meet."""
    parts: Mapping[str, Any] = dataset.study.parts
    roles, clinical = parts.keys(), parts.get("clinical")
    if 0 < dataset.overview.expression_samples < (fewest := _FEWEST_SAMPLES.get(analysis, 0)):
        yield f"{fewest} samples"
    if analysis == "survival" and clinical:
        events = [f"{name}_event" for name in clinical.endpoints]
        if not (clinical.table[events] == 1).any(axis=None):
            yield "survival times with events"
    if analysis in ("dbn", "evaluate") and (series := parts.get("series")):
        points = series.values.index
        if len(points) - len(points.unique("series")) < FEWEST_TRANSITIONS:
            yield f"{FEWEST_TRANSITIONS} steps in time"
    if analysis == "evaluate" and not roles & {"expression", "series"}:
        yield "measurements"
    if analysis == "regulators":
        yield from _regulators_needs(dataset)


def large_groupings(clinical: Clinical) -> list[str]:
    """The columns whose largest group, and the rest, are enough to compare links."""
    sizes = {name: clinical.table[name].value_counts() for name in clinical.groupings}
    return [
        name
        for name, size in sizes.items()
        if SMALLEST_GROUP <= size.iat[0] <= size.sum() - SMALLEST_GROUP
    ]


def role_name(role: str) -> str:
    return ("" if role in (*LAYERS, "gene_sets") else "a ") + ROLES[role].label.lower()


def _regulators_needs(dataset: Dataset) -> Iterator[str]:
    parts = dataset.study.parts
    measured = next((r for r in ("expression", "signature", "series") if r in parts), None)
    curated: dict[str, Any] = {role: parts.get(role) for role in ("gold", "gene_sets", "pathway")}
    if measured is None:
        yield "expression"
    if not any(curated.values()):
        yield "regulons"
    elif measured and not can_score(tuple(genes_of(parts[measured])), **curated):
        yield "regulons with more measured targets"


def _required(analysis: str) -> list[str]:
    """The roles that an analysis needs, with those of the run that it builds on."""
    needed = [wanted for wanted in ANALYSES[analysis].inputs if wanted.required]
    return [role for w in needed for role in (_required(w.runs[0]) if w.runs else [w.name])]
