"""The order of work on a factor graph, as arrays for the kernels.

The fast plan reaches a fixed point of the whole graph while sending far fewer messages:

- A run of noisy copies is folded into the factor before it.
- A factor with no evidence downstream tells its parents nothing, so it only works forwards.
- Trees that hang off the loops, such as unregulated genes, are swept once in and once out.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from grn_dash.paradigm.graph import MAXIMUM, TABLE, Factor, FactorGraph
from grn_dash.paradigm.states import COPY_NUMBER
from grn_dash.paradigm.tables import LOSER

# The share of a message that one noisy copy passes on unchanged.
_FIDELITY = 1 - 3 * LOSER
# A further kind of factor, whose `table` has a bit for each inhibitor; see `curated.py`.
CURATED = MAXIMUM + 1


class Lists(NamedTuple):
    """List i is `items[first[i] : first[i + 1]]`."""

    first: np.ndarray
    items: np.ndarray


class Wiring(NamedTuple):
    """Factors in the order of work; those before `two_way` also send messages to their parents.

    Those factors and the evidence touch the first `informed` variables.

    A factor's edges are its parents', then its child's. After all those comes an edge for each
    observation, which reads `layer` and `gene` of the evidence. Each variable has the `incoming`
    edges that bring it messages, and the `listeners`: the factors to wake when it moves.
    """

    two_way: int
    informed: int
    kind: np.ndarray
    table: np.ndarray
    noise: np.ndarray
    first_edge: np.ndarray
    variable: np.ndarray
    incoming: Lists
    listeners: Lists
    layer: np.ndarray
    gene: np.ndarray


@dataclass(frozen=True, eq=False)
class Plan:
    """The first `trees` factors hang off the loops; `runs` bounds the cycles of the onward ones.

    `roots` counts the informed variables that have neither a factor nor a prior of their own.
    `factor_at` and `variable_at` give the plan's number for each of the graph's, or −1 for one
    that was folded away.
    """

    wiring: Wiring
    trees: int
    runs: np.ndarray
    roots: int
    factor_at: np.ndarray
    variable_at: np.ndarray


def fast_plan(graph: FactorGraph, rows: np.ndarray, measured: np.ndarray) -> Plan:
    """Fold the graph's copies, and order its factors as trees, loops and onward factors.

    `rows` is each gene's row in the evidence; `measured` is layers × the graph's genes.
    """
    evident = graph.observed[measured].tolist()
    factors, copies = _fold_copies(graph, {*evident, *graph.active.tolist()})
    producer = {factor.child: number for number, factor in factors.items()}
    informed = _upstream_first(factors, producer, evident)
    trees = _hanging_trees(factors, informed)
    hanging, two_way = set(trees), set(informed)
    loops = [number for number in informed if number not in hanging]
    onward = [n for n in _upstream_first(factors, producer, producer) if n not in two_way]
    return wire(graph, rows, measured, factors, copies, trees, loops, _cycles(factors, onward))


def _fold_copies(graph: FactorGraph, needed: set[int]) -> tuple[dict[int, Factor], Counter]:
    """The factors that remain, and how many copies follow each."""
    factors = dict(enumerate(graph.factors))
    producer = {factor.child: number for number, factor in factors.items()}
    copies: Counter = Counter()
    for number, factor in enumerate(graph.factors):
        source = factor.parents[0]
        # Only active variables, which are needed, feed more than one factor.
        if factor.kind == TABLE or len(factor.parents) > 1 or source in needed:
            continue
        earlier = producer[source]
        if factor.child not in factors[earlier].parents:
            factors[earlier] = factors[earlier]._replace(child=factor.child)
            producer[factor.child] = earlier
            copies[earlier] += 1
            del factors[number]
    return factors, copies


def _upstream_first(
    factors: dict[int, Factor], producer: dict[int, int], variables: Iterable[int]
) -> list[int]:
    """The factors upstream of these variables, each after its parents' wherever loops allow."""
    order, seen = [], set()
    stack = [(variable, False) for variable in variables][::-1]
    while stack:
        variable, finished = stack.pop()
        if finished:
            order.append(producer[variable])
        elif variable in producer and variable not in seen:
            seen.add(variable)
            stack.append((variable, True))
            stack.extend((parent, False) for parent in factors[producer[variable]].parents)
    return order


def _cycles(factors: dict[int, Factor], order: list[int]) -> list[list[int]]:
    """Split an upstream-first order into runs that never feed an earlier run."""
    position = {factors[number].child: at for at, number in enumerate(order)}
    feeds = [
        (position[parent], at)
        for at, number in enumerate(order)
        for parent in factors[number].parents
        if parent in position
    ]
    if not feeds:
        return [order]
    matrix = coo_array((np.ones(len(feeds)), np.transpose(feeds)), shape=(len(order),) * 2)
    runs = defaultdict(list)
    for number, component in zip(
        order, connected_components(matrix, connection="strong")[1], strict=True
    ):
        runs[component].append(number)
    return sorted(runs.values(), key=lambda run: position[factors[run[-1]].child])


def _hanging_trees(factors: dict[int, Factor], numbers: list[int]) -> list[int]:
    """The factors that can be peeled off leaf by leaf, in that order."""
    scope = {number: (*factors[number].parents, factors[number].child) for number in numbers}
    attached = defaultdict(set)
    for number, variables in scope.items():
        for variable in variables:
            attached[variable].add(number)
    peeled, stack = [], numbers[::-1]
    while stack:
        number = stack.pop()
        if number in scope and sum(len(attached[v]) > 1 for v in scope[number]) <= 1:
            peeled.append(number)
            for variable in scope.pop(number):
                attached[variable].remove(number)
                if len(attached[variable]) == 1:
                    stack.extend(attached[variable])
    return peeled


def wire(
    graph: FactorGraph,
    rows: np.ndarray,
    measured: np.ndarray,
    factors: dict[int, Factor],
    copies: Counter,
    trees: list[int],
    loops: list[int],
    onward: list[list[int]],
) -> Plan:
    """A plan of these factors. `copies` counts the noisy copies that were folded into each."""
    order = trees + loops + [number for run in onward for number in run]
    listed = [factors[number] for number in order]
    kind = np.array([factor.kind for factor in listed], np.uint8)
    noisy_steps = np.array([copies[number] for number in order]) + (kind != TABLE)
    sizes = np.array([len(factor.parents) + 1 for factor in listed], int)
    # Every genome is entered, measured or not, since its prior travels with its evidence.
    layer, gene = np.nonzero(measured | (np.arange(len(measured)) == COPY_NUMBER)[:, None])
    ends = [variable for factor in listed for variable in (*factor.parents, factor.child)]
    ends += graph.observed[layer, gene].tolist()

    # Variables are numbered as they are first used, so that a sweep walks through memory.
    two_way = len(trees) + len(loops)
    informed = dict.fromkeys(ends[: sizes[:two_way].sum()] + ends[sizes.sum() :])
    used = list(informed | dict.fromkeys(ends + graph.active.tolist()))
    variable_at = _positions(used, len(graph.variables))
    variable = variable_at[np.array(ends, int)]
    first_edge = np.cumsum([0, *sizes])
    edges = np.arange(len(ends))
    factor = np.searchsorted(first_edge, edges, "right") - 1
    is_onward = (factor >= two_way) & (factor < len(order))
    speaks = ~is_onward | np.isin(edges + 1, first_edge)
    # The trees are swept regardless, and onward factors only after the loops have settled.
    listens = np.where(
        is_onward, variable >= len(informed), (len(trees) <= factor) & (factor < two_way)
    )
    wiring = Wiring(
        two_way=two_way,
        informed=len(informed),
        kind=kind,
        table=np.array([factor.table for factor in listed], np.int32),
        noise=(1 - _FIDELITY**noisy_steps).astype(np.float32),
        first_edge=first_edge.astype(np.uint32),
        variable=variable.astype(np.uint32),
        incoming=_lists(variable[speaks], edges[speaks], len(used)),
        listeners=_lists(variable[listens], factor[listens], len(used)),
        layer=layer.astype(np.uint8),
        gene=rows[gene].astype(np.uint32),
    )
    runs = np.cumsum([two_way, *map(len, onward)])
    roots = len(informed) - two_way - len(graph.genes)
    return Plan(wiring, len(trees), runs, roots, _positions(order, len(graph.factors)), variable_at)


def curated_wiring(plan: Plan, graph: FactorGraph) -> Wiring:
    """The plan's wiring, valid for the curated tables alone, in which they are `CURATED`."""
    kind, table = plan.wiring.kind.copy(), plan.wiring.table.copy()
    for group in graph.regulations:
        parents = group.signs.shape[1]
        # Counting saves nothing on two parents, and a link of both signs must not be counted.
        is_counted = group.signs.all(axis=1) & (parents > 2)
        factors = plan.factor_at[group.factors[is_counted]]
        kind[factors] = CURATED
        table[factors] = (group.signs[is_counted] < 0) @ 2 ** np.arange(parents)
    return plan.wiring._replace(kind=kind, table=table)


def _lists(owners: np.ndarray, items: np.ndarray, size: int) -> Lists:
    order = np.argsort(owners, kind="stable")
    first = np.searchsorted(owners[order], np.arange(size + 1))
    return Lists(first.astype(np.uint32), items[order].astype(np.uint32))


def _positions(items: list[int], size: int) -> np.ndarray:
    positions = np.full(size, -1)
    positions[items] = np.arange(len(items))
    return positions
