"""The real cohorts, ready for the PARADIGM benchmarks."""

import functools
from collections.abc import Mapping

import numpy as np
import pandas as pd

from benchmarks.common import REAL_DATA
from grn_dash.core.context import Context
from grn_dash.data.detection import typical_level
from grn_dash.data.study import Source, load_study
from grn_dash.paradigm.evidence import Evidence, discretise
from grn_dash.paradigm.graph import FactorGraph, build_graph
from grn_dash.paradigm.states import LAYERS, MISSING

SUPERPATHWAY = REAL_DATA / "pathways" / "superpathway.tab"


def files_of(cohort: str) -> dict:
    folder = REAL_DATA / "cohorts" / cohort
    files = {"pathway": SUPERPATHWAY, "expression": folder / "expression.tsv.gz"}
    copies = min(folder.glob("copy_number*"), default=None)
    return files | {"copy_number": copies} if copies else files


@functools.cache
def parts_of(cohort: str) -> Mapping:
    sources = [Source(path, role) for role, path in files_of(cohort).items()]
    return load_study(sources, Context()).parts


def default_evidence(cohort: str, samples: int | None = None) -> tuple[FactorGraph, dict, Evidence]:
    """The graph, and the layers and evidence of the first samples."""
    layers = dict(parts_of(cohort))
    graph = build_graph(layers.pop("pathway"))
    layers["expression"] = expression = layers["expression"].iloc[:, :samples]
    typical = typical_level(expression.to_numpy())
    return (
        graph,
        layers,
        discretise(layers, graph.genes, expression.columns, pd.Index([]), 0.3, typical),
    )


def graph_and_states(cohort: str, samples: int | None = None) -> tuple[FactorGraph, np.ndarray]:
    """The first samples' evidence, with a row for each of the graph's genes."""
    graph, _, evidence = default_evidence(cohort, samples)
    states = np.full((len(LAYERS), len(graph.genes), len(evidence.samples)), MISSING, np.int8)
    states[:, graph.genes.get_indexer(evidence.genes)] = evidence.states
    return graph, states
