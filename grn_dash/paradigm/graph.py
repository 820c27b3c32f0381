"""A pathway as a directed factor graph of three-state variables.

A gene is the chain genome → mRNA → protein → active. A complex is the noisy minimum of its
components and a family the noisy maximum of its members. A regulation node joins the step that
it controls, and a parent always acts through its active variable.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.data.entities import GENE, SIGNS, has_both_signs
from grn_dash.data.model import Pathway

TABLE, MINIMUM, MAXIMUM = range(3)
MOST_PARENTS = 5

# The tables that all genes share, and the variables that index each. The last is the child.
SHARED_TABLES = {
    "copy_number": ("genome", "observed copy number"),
    "expression": ("mRNA", "observed expression"),
    "protein": ("protein", "observed protein"),
    "genome": ("genome",),
    "unregulated transcription": ("genome", "mRNA"),
    "transcription": ("genome", "transcription regulation", "mRNA"),
    "translation": ("mRNA", "translation regulation", "protein"),
    "activation": ("protein", "activity regulation", "active"),
}
_STOPS = np.cumsum([3 ** len(axes) for axes in SHARED_TABLES.values()]).tolist()
SHARED_AT = dict(zip(SHARED_TABLES, [0, *_STOPS], strict=False))
# In the parameters, the table of each regulation node follows the shared ones.
TABLE_STARTS = SHARED_AT | {"regulation": _STOPS[-1]}

_STEP_OF = {"t": "transcription", "r": "translation", "a": "activation"}


class Factor(NamedTuple):
    """P(child | parents). A `TABLE` starts at `table` in the parameters, its child varying fastest.

    A minimum of one parent is a noisy copy.
    """

    kind: int
    parents: tuple[int, ...]
    child: int
    table: int = -1


class Regulations(NamedTuple):
    """The regulation factors that have k parents; `signs` and `links` are factors × k.

    `links` is −1 where the parent is an intermediate node.
    """

    factors: np.ndarray
    tables: np.ndarray
    signs: np.ndarray
    links: np.ndarray

    def cells(self, chosen: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Where each chosen table lies in the parameters: factors × 3 × … × 3."""
        shape = (3,) * (self.signs.shape[1] + 1)
        return (self.tables[chosen, None] + np.arange(math.prod(shape))).reshape(-1, *shape)


@dataclass(frozen=True, eq=False)
class FactorGraph:
    """`observed` has, for each of `genes`, the variables that the three layers measure."""

    variables: list[tuple[str, str]]
    factors: list[Factor]
    active: np.ndarray
    genes: pd.Index
    observed: np.ndarray
    links: pd.DataFrame
    regulations: list[Regulations]
    parameter_count: int


def regulatory_links(pathway: Pathway) -> pd.DataFrame:
    """The edges that regulate, with their curated `sign`.

    A pair that is listed with both signs is one link of sign 0, written like "-t?".
    """
    links = pathway.edges[pathway.edges["interaction"].str.startswith("-")]
    links = links[["parent", "child", "interaction"]]
    written = links["interaction"].mask(has_both_signs(links), links["interaction"].str[:2] + "?")
    links = links.assign(interaction=written).drop_duplicates(ignore_index=True)
    return links.assign(sign=links["interaction"].str[-1].map(SIGNS).astype(int))


def build_graph(pathway: Pathway) -> FactorGraph:
    """The pathway's factor graph (Vaske et al. 2010; Sedgewick et al. 2013).

    Its first variables are the entities' active ones, in the pathway's order.
    """
    builder = _Builder(pathway)
    genes = [name for name in builder.active if name in builder.genes]
    chains = {name: builder.add_entity(name) for name in builder.active}
    return FactorGraph(
        variables=builder.variables,
        factors=builder.factors,
        active=np.arange(len(builder.active)),
        genes=pd.Index(genes),
        observed=np.array([chains[gene] for gene in genes], int).reshape(-1, 3).T,
        links=builder.links,
        regulations=[
            Regulations(*map(np.array, zip(*rows, strict=True)))
            for _, rows in sorted(builder.regulations.items())
        ],
        parameter_count=builder.parameter_count,
    )


def regulation_tables(graph: FactorGraph) -> pd.DataFrame:
    """Each regulation table's `start` and `size` in the parameters, and a `name` that lasts.

    The name is the node's and its parents', in the order of the axes, and a count of namesakes.
    """
    own = [factor for factor in graph.factors if factor.table >= TABLE_STARTS["regulation"]]
    labels = [" ".join(variable) for variable in graph.variables]
    names = pd.Series(["\t".join(labels[v] for v in (*f.parents, f.child)) for f in own], dtype=str)
    return pd.DataFrame(
        {
            "name": names + "\t" + names.groupby(names).cumcount().astype(str),
            "start": np.array([factor.table for factor in own], int),
            "size": np.array([3 ** (len(factor.parents) + 1) for factor in own], int),
        }
    )


class _Regulator(NamedTuple):
    variable: int
    sign: int = 1
    link: int = -1


class _Builder:
    def __init__(self, pathway: Pathway) -> None:
        names = pathway.entities["name"]
        self.genes = set(names[pathway.entities["type"] == GENE])
        self.active = {name: variable for variable, name in enumerate(names)}
        self.variables = [(name, "active") for name in names]
        self.factors: list[Factor] = []
        self.regulations: dict[int, list[tuple]] = defaultdict(list)
        self.parameter_count = _STOPS[-1]
        self.links = regulatory_links(pathway)

        self.parts: dict[tuple[str, str], list[int]] = defaultdict(list)
        edges = pathway.edges
        for parent, child, interaction in edges[["parent", "child", "interaction"]].to_numpy():
            self.parts[child, interaction].append(self.active[parent])
        self.regulators: dict[tuple[str, str], list[_Regulator]] = defaultdict(list)
        for link, (parent, child, interaction, sign) in enumerate(self.links.to_numpy()):
            step = _STEP_OF[interaction[1]] if child in self.genes else "activation"
            self.regulators[child, step].append(_Regulator(self.active[parent], sign, link))

    def add_entity(self, name: str) -> tuple[int, ...]:
        """Add all that leads to the entity's active variable; give its chain if it is a gene."""
        chain = self.gene_chain(name) if name in self.genes else ()
        body = list(chain[-1:])
        for kind, interaction in ((MAXIMUM, "member>"), (MINIMUM, "component>")):
            if parts := self.parts.get((name, interaction)):
                body = [self.extreme(name, kind, body + parts)]
        if body:
            self.step(name, "activation", body[0], self.active[name])
        elif regulators := self.regulators.get((name, "activation")):
            # A process or a chemical has no amount of its own: it follows its regulators.
            node = self.regulation(name, "activation", regulators)
            self.factors.append(Factor(MINIMUM, (node,), self.active[name]))
        return chain

    def gene_chain(self, name: str) -> tuple[int, int, int]:
        genome, mrna, protein = (self.variable(name, x) for x in ("genome", "mRNA", "protein"))
        self.step(name, "transcription", genome, mrna)
        self.step(name, "translation", mrna, protein)
        return genome, mrna, protein

    def step(self, name: str, step: str, source: int, target: int) -> None:
        if regulators := self.regulators.get((name, step)):
            node = self.regulation(name, step, regulators)
            factor = Factor(TABLE, (source, node), target, SHARED_AT[step])
        elif step == "transcription":
            factor = Factor(TABLE, (source,), target, SHARED_AT["unregulated transcription"])
        else:
            factor = Factor(MINIMUM, (source,), target)
        self.factors.append(factor)

    def extreme(self, name: str, kind: int, parts: Sequence[int]) -> int:
        if len(parts) > MOST_PARENTS:
            return self.extreme(name, kind, [self.extreme(name, kind, x) for x in _groups(parts)])
        child = self.variable(name, "minimum" if kind == MINIMUM else "maximum")
        self.factors.append(Factor(kind, tuple(parts), child))
        return child

    def regulation(self, name: str, step: str, regulators: Sequence[_Regulator]) -> int:
        if len(regulators) > MOST_PARENTS:
            nodes = [_Regulator(self.regulation(name, step, x)) for x in _groups(regulators)]
            return self.regulation(name, step, nodes)
        variables, signs, links = zip(*regulators, strict=True)
        # A factor cannot hold one variable twice, as two links into a complex can need.
        parents = tuple(
            self.extreme(name, MINIMUM, [variable]) if variable in variables[:i] else variable
            for i, variable in enumerate(variables)
        )
        node = self.variable(name, f"{step} regulation")
        table = self.parameter_count
        self.parameter_count += 3 ** (len(parents) + 1)
        self.regulations[len(parents)].append((len(self.factors), table, signs, links))
        self.factors.append(Factor(TABLE, parents, node, table))
        return node

    def variable(self, name: str, role: str) -> int:
        self.variables.append((name, role))
        return len(self.variables) - 1


def _groups(items: Sequence) -> Iterator[Sequence]:
    """The fewest groups that fit a factor, as even as can be."""
    count = math.ceil(len(items) / MOST_PARENTS)
    return (items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count))
