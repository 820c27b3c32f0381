"""The factor graph of a run in libDAI's `.fg` format."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.core.text import examples
from grn_dash.paradigm.graph import MAXIMUM, TABLE, Factor, FactorGraph
from grn_dash.paradigm.states import COPY_NUMBER, LAYERS, MISSING
from grn_dash.paradigm.stored import view_of
from grn_dash.paradigm.tables import evidence_likelihoods, noisy, parent_levels


def factor_graph_text(run: Run, sample: str | None = None) -> str:
    """The learned model of a PARADIGM run as a libDAI `.fg` file, with one sample's evidence.

    Without a sample there is no evidence. Comments at the top name each variable.
    """
    view = view_of(run)
    states = np.full((len(LAYERS), len(view.graph.genes)), MISSING)
    if sample is not None:
        if sample not in view.samples:
            raise InputError(f"The run has no sample {sample!r}. It has {examples(view.samples)}.")
        rows = view.graph.genes.get_indexer(view.genes)
        states[:, rows] = view.inferred_from[:, :, view.samples.get_loc(sample)]
    notice = "# Learned from simulated data.\n" if run.simulated else ""
    return notice + fg_text(view.graph, view.parameters, states)


def fg_text(graph: FactorGraph, parameters: np.ndarray, states: np.ndarray) -> str:
    """The graph as libDAI `.fg` text, with one sample's evidence (layers × the graph's genes)."""
    blocks = [_block(*factor) for factor in dense_factors(graph, parameters, states)]
    names = [
        f"# {label}\t{role}\t{' '.join(entity.split())}\n"
        for label, (entity, role) in enumerate(graph.variables)
    ]
    heading = "# The states 0, 1 and 2 are down, normal and up. The variables are:\n"
    return "".join([heading, *names, f"{len(blocks)}\n", *blocks])


def dense_factors(
    graph: FactorGraph, parameters: np.ndarray, states: np.ndarray
) -> Iterator[tuple[Sequence[int], np.ndarray]]:
    """Each factor's variables and its flat table, the last variable varying fastest.

    The evidence comes first, each observation as a factor of one variable.
    """
    likelihoods = evidence_likelihoods(parameters)
    for (layer, gene), state in np.ndenumerate(states):
        if state != MISSING or layer == COPY_NUMBER:
            yield [graph.observed.item(layer, gene)], likelihoods[layer, state]
    for factor in graph.factors:
        yield [*factor.parents, factor.child], _table(factor, parameters)


def _table(factor: Factor, parameters: np.ndarray) -> np.ndarray:
    if factor.kind == TABLE:
        return parameters[factor.table : factor.table + 3 ** (len(factor.parents) + 1)]
    return _extreme_table(factor.kind, len(factor.parents))


@functools.cache
def _extreme_table(kind: int, parents: int) -> np.ndarray:
    extreme = np.max if kind == MAXIMUM else np.min
    return noisy(extreme(parent_levels(parents), axis=-1)).ravel()


def _block(variables: Sequence[int], table: np.ndarray) -> str:
    # In this format it is the first variable that varies fastest.
    labels = " ".join(map(str, variables[::-1]))
    entries = "".join(f"{index} {value:.7g}\n" for index, value in enumerate(table.tolist()))
    return (
        f"\n{len(variables)}\n{labels}\n{' '.join('3' * len(variables))}\n{len(table)}\n{entries}"
    )
