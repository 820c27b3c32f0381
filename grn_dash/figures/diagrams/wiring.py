"""A table of edges as arrays, so that a step through a 50,000-edge pathway takes no time."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd
import scipy


class Wiring:
    """`names` are the nodes that have an edge, in the order in which the edges name them."""

    def __init__(self, edges: pd.DataFrame) -> None:
        self.edges = edges
        codes, names = pd.factorize(edges[["source", "target"]].to_numpy(object).ravel())
        self.names = pd.Index(names, dtype=object)
        self._source, self._target = codes.reshape(-1, 2).T.astype(np.int32, order="C")
        self._is_part = np.asarray(edges.get("member", np.zeros(len(edges)))) == 1
        self._rows: dict[str, dict[str, int]] = {}

    def rows_among(self, names: Iterable[str]) -> np.ndarray:
        # The extra place takes the −1 of names that have no edge.
        chosen = np.zeros(len(self.names) + 1, bool)
        chosen[self.names.get_indexer(list(names))] = True
        return np.flatnonzero(chosen[self._source] & chosen[self._target])

    def ends_of(self, rows: np.ndarray | list[int]) -> list[str]:
        return list(self.names[np.c_[self._source[rows], self._target[rows]].ravel()])

    def first_row(self, column: str, value: str) -> list[int]:
        """One row, or none."""
        if column not in self._rows:
            keys = list(self.edges.get(column, []))
            self._rows[column] = dict(zip(keys[::-1], range(len(keys))[::-1], strict=True))
        return [self._rows[column][value]] if value in self._rows[column] else []

    def neighbours(self, name: str, *, inward: bool, parts: bool) -> list[str]:
        """Along either regulating edges, or those from a part to its whole."""
        if name not in self.names:
            return []
        here, there = (self._target, self._source) if inward else (self._source, self._target)
        found = there[(here == self.names.get_loc(name)) & (self._is_part == parts)]
        return list(self.names[pd.unique(found)])

    def shortest_paths(self, start: str, end: str, most: int) -> tuple[list[list[str]], int]:
        """Some shortest directed paths, taking earlier edges first, and how many there are."""
        import networkx as nx

        first, last = self.names.get_indexer([start, end])
        if first == last or min(first, last) < 0:
            return [], 0
        source, target = self._source, self._target
        graph = scipy.sparse.csr_array(
            (np.ones(len(source)), (source, target)), shape=(len(self.names),) * 2
        )
        gone = scipy.sparse.csgraph.dijkstra(graph, indices=first, unweighted=True)
        if np.isinf(gone[last]):
            return [], 0
        to_go = scipy.sparse.csgraph.dijkstra(graph.T, indices=last, unweighted=True)
        on_path = gone[source] + 1 + to_go[target] == gone[last]
        routes = nx.DiGraph(np.c_[source, target][on_path].tolist())
        ways = {first: 1}
        for node in list(nx.topological_sort(routes))[1:]:
            ways[node] = sum(ways[before] for before in routes.predecessors(node))
        paths = islice(nx.all_simple_paths(routes, first, last), most)
        return [list(self.names[path]) for path in paths], ways[last]
