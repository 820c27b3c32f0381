"""The regression that the Gaussian score makes of each gene."""

from dataclasses import dataclass

import numpy as np

from grn_dash.networks.dbn.gaussian import Regressions
from grn_dash.networks.dbn.transitions import Transitions
from grn_dash.networks.pairs import unit_rows


@dataclass(frozen=True)
class Design:
    transitions: Transitions
    regulators: np.ndarray

    def regressions(self, genes: np.ndarray) -> Regressions:
        t = self.transitions
        values = unit_rows(t.values)
        rows = t.usable[genes][:, None]
        own = np.stack([np.ones_like(values[genes]), values[genes]], 1)[..., t.before] * rows
        inverse = np.linalg.pinv(own)

        def residual(columns: np.ndarray) -> np.ndarray:
            left = columns * rows - (columns * rows) @ inverse @ own
            norm = np.linalg.norm(left, axis=-1, keepdims=True)
            return left / np.where(norm > 1e-8, norm, np.inf)

        n = rows.sum(axis=(1, 2)) * t.worth
        return Regressions(
            residual(values[genes][:, None, t.after])[:, 0],
            residual(values[self.regulators][:, t.before]),
            np.maximum(n - 2, 0),
            np.maximum(n, 1),
        )
