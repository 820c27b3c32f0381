"""The prior over networks (Werhli and Husmeier 2007).

P(G | β) ∝ exp(−Σ_k β_k Σ_ij |B_k[i,j] − G[i,j]|) multiplies the weight of each edge that is present
by exp(Σ_k β_k (2 B_k[i,j] − 1)). Matrices here are targets × regulators.
"""

import functools
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class EdgePrior:
    """`base` is each edge's weight at β = 0, and 0 where no edge may be; `leanings` is 2B − 1.

    With `keeps_density`, weights are rescaled to the same sum at every β. β then says only *which*
    edges the series favours, and cannot rise merely because it wants more or fewer of them.
    """

    base: np.ndarray
    leanings: np.ndarray
    keeps_density: bool

    def weights(self, targets: slice, betas: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Targets × regulators × nodes, for `betas` of nodes × priors and their `offsets`."""
        return self.base[targets, :, None] * np.exp(self.leanings[targets] @ betas.T - offsets)

    def offsets(self, betas: np.ndarray) -> np.ndarray:
        if not self.keeps_density:
            return np.zeros(len(betas))
        leanings, shares = self._leaning_pairs
        return np.log([shares @ np.exp(leanings @ beta) for beta in betas])

    @functools.cached_property
    def _leaning_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs that a prior speaks of, then all the others as one."""
        leans = self.leanings.any(axis=2)
        leanings = np.vstack([self.leanings[leans], np.zeros((1, self.leanings.shape[2]))])
        return leanings, np.append(self.base[leans], self.base[~leans].sum()) / self.base.sum()
