"""Small pathways, random evidence, and exact answers by enumeration."""

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.data.model import Pathway
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.export import dense_factors
from grn_dash.paradigm.graph import SHARED_TABLES
from grn_dash.paradigm.states import measured
from grn_dash.paradigm.tables import shared_table

TYPES = {"c": "complex", "f": "family", "p": "abstract"}


def pathway_of(text):
    """Edges such as "A -t> B, B component> c1". Capitals are genes; c, f and p start the others."""
    rows = [edge.split() for edge in text.split(",")]
    edges = pd.DataFrame(rows, columns=["parent", "interaction", "child"]).drop_duplicates()
    names = sorted({*edges["parent"], *edges["child"]})
    entities = pd.DataFrame({"name": names, "type": [TYPES.get(n[0], "protein") for n in names]})
    columns = ["parent", "child", "interaction"]
    return Pathway(entities, edges[columns].sort_values(columns, ignore_index=True))


def random_pathway(rng, genes=12, extra_edges=0):
    """A tree of entities, with loops if there are extra edges."""
    names = [f"G{n}" for n in range(genes)] + ["c1", "c2", "f1", "p1"]
    names = list(rng.permutation(names))
    # Early entities are picked most, so that some get more parents than one factor holds.
    pairs = [(name, names[int(n * rng.random() ** 3)]) for n, name in enumerate(names) if n]
    pairs = [pair if rng.random() < 0.75 else pair[::-1] for pair in pairs]
    pairs += [rng.choice(names, 2) for _ in range(extra_edges)]
    pairs = [(a, b) for a, b in pairs if a != b or a.startswith("G")]
    choices = {
        "c": ["component>"] * 4 + ["-a|"],
        "f": ["member>"] * 4 + ["-t>"],
        "p": ["-a>", "-a|"],
    }
    for_genes = ["-t>", "-t>", "-t>", "-t|", "-a>", "-r|"]
    return pathway_of(
        ",".join(f"{a} {rng.choice(choices.get(b[0], for_genes))} {b}" for a, b in pairs)
    )


def random_states(rng, graph, samples):
    states = rng.integers(0, 4, (3, len(graph.genes), samples)).astype(np.int8)
    states[rng.random(states.shape[:2]) < [[0.3], [0.2], [0.7]]] = 3
    return states


def random_parameters(rng, graph):
    parameters = rng.dirichlet([2, 2, 2], graph.parameter_count // 3).ravel()
    assert all(np.allclose(shared_table(parameters, n).sum(axis=-1), 1) for n in SHARED_TABLES)
    return parameters


def settled_beliefs(graph, parameters, states, variables, threads=1):
    beliefs = np.empty((len(variables), 3, states.shape[2]), np.float32)

    def read(block, samples):
        beliefs[..., samples] = block.beliefs(variables)

    engine = Engine(graph, graph.genes, measured(states))
    found = engine.expect(parameters, states, Context(threads=threads), read, whole=True)
    return beliefs, found


def enumerated(graph, parameters, states):
    """One sample's weight of every joint state, with an axis per variable."""
    count = len(graph.variables)
    joint = np.ones((3,) * count)
    for variables, table in dense_factors(graph, parameters, states):
        shape = [3 if variable in variables else 1 for variable in range(count)]
        joint *= (
            table.reshape((3,) * len(variables)).transpose(np.argsort(variables)).reshape(shape)
        )
    return joint


def marginal(joint, *variables):
    return np.einsum(joint, range(joint.ndim), variables) / joint.sum()


def eliminated(graph, parameters, states, wanted):
    """One variable's exact marginal, by summing out the others one at a time."""
    factors = [
        (list(v), t.reshape((3,) * len(v))) for v, t in dense_factors(graph, parameters, states)
    ]

    def scope(variable):
        return sorted({v for variables, _ in factors if variable in variables for v in variables})

    remaining = set(range(len(graph.variables))) - {wanted}
    while remaining:
        variable = min(remaining, key=lambda v: len(scope(v)))
        remaining.remove(variable)
        axes = scope(variable)
        operands = [x for v, t in factors if variable in v for x in (t, [*map(axes.index, v)])]
        kept = [v for v in axes if v != variable]
        factors = [factor for factor in factors if variable not in factor[0]]
        factors.append((kept, np.einsum(*operands, [*map(axes.index, kept)])))
    belief = np.prod([table for variables, table in factors if variables], axis=0)
    return belief / belief.sum()
