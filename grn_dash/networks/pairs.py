"""Regulator × target matrices, and the edge tables made from them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grn_dash.core.memory import require_memory
from grn_dash.data.model import Network
from grn_dash.networks.curated import edge_matrix, known_edges


@dataclass(frozen=True)
class Pairs:
    """The labels of the rows and columns of every matrix of an analysis."""

    regulators: list[str]
    targets: list[str]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.regulators), len(self.targets)

    @property
    def genes(self) -> list[str]:
        return sorted({*self.regulators, *self.targets})

    def require_memory(self, bytes_per_pair: int) -> None:
        regulators, targets = self.shape
        what = f"{regulators:,} regulators × {targets:,} targets"
        require_memory(regulators * targets * bytes_per_pair, what, "Analyse fewer genes.")

    def distinct(self) -> np.ndarray:
        """False where a regulator meets itself."""
        return np.array(self.regulators)[:, None] != np.array(self.targets)

    def known(self, gold: Network) -> np.ndarray:
        return ~np.isnan(edge_matrix(known_edges(gold), "score", self.regulators, self.targets))

    def known_in_reverse(self, gold: Network) -> np.ndarray:
        return Pairs(self.targets, self.regulators).known(gold).T

    def reverse(self, matrix: np.ndarray) -> np.ndarray:
        """At each pair, the value of target → regulator; NaN if that is no pair."""
        flipped = pd.DataFrame(matrix.T, self.targets, self.regulators)
        return flipped.reindex(index=self.regulators, columns=self.targets).to_numpy()

    def table(
        self, listed: np.ndarray, columns: Mapping[str, np.ndarray], gold: Network | None
    ) -> pd.DataFrame:
        """The `listed` pairs by falling `score`, marked known, reversed or new against `gold`."""
        rows, cols = np.nonzero(listed)
        order = np.argsort(-columns["score"][rows, cols], kind="stable")
        rows, cols = rows[order], cols[order]
        table = {
            "regulator": np.array(self.regulators, object)[rows],
            "target": np.array(self.targets, object)[cols],
            **{name: matrix[rows, cols] for name, matrix in columns.items()},
        }
        if gold is not None:
            status = np.where(self.known(gold), 2, self.known_in_reverse(gold))[rows, cols]
            table["status"] = np.array(["new", "reversed", "known"], object)[status]
        return pd.DataFrame(table, copy=False)


def usable_rows(values: pd.DataFrame) -> np.ndarray:
    """The rows that vary and have at least half of their values."""
    array = values.to_numpy(float)
    low, high = np.fmin.reduce(array, axis=1), np.fmax.reduce(array, axis=1)
    varies = high - low > 1e-9 * np.maximum(np.abs(low), np.abs(high))
    return varies & (np.isnan(array).mean(axis=1) <= 0.5)


def mean_of(matrices: list[np.ndarray]) -> np.ndarray:
    """The mean over the matrices that have a value."""
    return np.ma.masked_invalid(matrices).mean(axis=0).filled(np.nan)
