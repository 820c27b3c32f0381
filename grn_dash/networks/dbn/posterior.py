"""Edge probabilities, with every β integrated out by quadrature."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Legendre
from numpy.polynomial.legendre import legvander

from grn_dash.core.context import Context
from grn_dash.networks.dbn.network_prior import EdgePrior
from grn_dash.networks.dbn.parent_sets import Families

LARGEST_BETA = 30.0
# Nodes on each axis, by the number of priors.
NODES = {1: 33, 2: 19, 3: 11, 4: 8}
# The grid closes in on where the log posterior is within this of its peak.
NEGLIGIBLE = 10.0
_NODES_AT_ONCE = 32
_ZOOMS = 8
_CURVE_POINTS = 200
_REFINEMENT = 3


@dataclass(frozen=True)
class BetaPosterior:
    """`masses` sums to 1 over `nodes` (nodes × priors); `curves` holds each β and its density.

    `peak_over_zero` is the likelihood of the best node over that of every β being 0.
    """

    nodes: np.ndarray
    masses: np.ndarray
    curves: tuple[tuple[np.ndarray, np.ndarray], ...] = ()
    peak_over_zero: float = 1.0

    @classmethod
    def fixed(cls, beta: float, priors: int) -> BetaPosterior:
        return cls(np.full((1, priors), beta), np.ones(1))


@dataclass(frozen=True)
class Model:
    """The likelihood, in blocks of targets, with the prior."""

    blocks: list[Families]
    prior: EdgePrior

    def log_evidence(self, betas: np.ndarray, context: Context) -> np.ndarray:
        chunks = self._chunks(betas)

        def of_block(block: Families) -> np.ndarray:
            weights = (self.prior.weights(block.targets, *chunk) for chunk in chunks)
            return np.concatenate([block.log_evidence(chunk) for chunk in weights])

        return np.sum(context.map(of_block, self.blocks), axis=0)

    def probabilities(
        self, beta: BetaPosterior, context: Context, *, activating: bool = False
    ) -> np.ndarray:
        """Targets × regulators."""
        matters = beta.masses > 1e-9
        masses = beta.masses[matters] / beta.masses[matters].sum()
        chunks = self._chunks(beta.nodes[matters])

        def of_block(block: Families) -> np.ndarray:
            total = 0
            for i, chunk in enumerate(chunks):
                weights = self.prior.weights(block.targets, *chunk)
                at_nodes = block.probabilities(weights, activating=activating)
                total += at_nodes @ masses[i * _NODES_AT_ONCE : (i + 1) * _NODES_AT_ONCE]
            return np.clip(total, 0, 1)

        return np.vstack(context.map(of_block, self.blocks))

    def beta_posterior(self, context: Context) -> BetaPosterior:
        def log_evidence(betas: np.ndarray, zoom: int) -> np.ndarray:
            return self.log_evidence(betas, context.part(1 - 0.6**zoom, 1 - 0.6 ** (zoom + 1)))

        return integrate(log_evidence, priors=self.prior.leanings.shape[2])

    def _chunks(self, betas: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        parts = np.split(betas, range(_NODES_AT_ONCE, len(betas), _NODES_AT_ONCE))
        return [(part, self.prior.offsets(part)) for part in parts]


def integrate(log_evidence: Callable[[np.ndarray, int], np.ndarray], priors: int) -> BetaPosterior:
    """Gauss–Lobatto quadrature in u = ln(1 + β), on a box that closes in on the posterior.

    The posterior of β is a plateau for a small network and a needle for a large one.
    """
    unit, unit_weights = _lobatto(NODES[priors])
    box = np.array([[0, math.log1p(LARGEST_BETA)]] * priors)
    for zoom in range(_ZOOMS):
        axes = box[:, :1] + unit * np.diff(box)
        grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
        nodes = np.expm1(grid.reshape(-1, priors))
        evidence = log_evidence(nodes, zoom)
        if not zoom:
            at_zero = evidence[0]
        log_density = evidence.reshape(grid.shape[:-1]) + grid.sum(axis=-1)
        inside = np.argwhere(log_density > log_density.max() - NEGLIGIBLE)
        ends = np.clip([inside.min(axis=0) - 1, inside.max(axis=0) + 1], 0, len(unit) - 1).T
        tighter = np.take_along_axis(axes, ends, axis=1)
        if (np.diff(tighter) > 0.6 * np.diff(box)).all():
            break
        box = tighter
    masses = np.exp(log_density - log_density.max())
    masses *= functools.reduce(np.multiply.outer, [unit_weights] * priors)
    masses /= masses.sum()
    curves = tuple(_curve(axis, np.moveaxis(log_density, k, 0)) for k, axis in enumerate(axes))
    return BetaPosterior(
        nodes, masses.ravel(), curves, math.exp(min(evidence.max() - at_zero, 700))
    )


@functools.cache
def _lobatto(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Nodes on [0, 1], both ends among them, and their relative weights."""
    legendre = Legendre.basis(count - 1)
    nodes = np.array([-1, *legendre.deriv().roots().real, 1])
    return (nodes + 1) / 2, 1 / legendre(nodes) ** 2


def _curve(axis: np.ndarray, log_density: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first β's marginal density, from the log density in u at the nodes.

    Similar priors trade off along a ridge that passes between the nodes, so sums over nodes would
    ripple. The log density is smooth, and is summed on a finer grid through its polynomial.
    """
    unit = _lobatto(len(axis))[0]
    fine, fine_weights = _lobatto(_REFINEMENT * len(axis))
    points = np.linspace(0, 1, _CURVE_POINTS)
    to_legendre = np.linalg.inv(legvander(2 * unit - 1, len(unit) - 1))
    for k in range(log_density.ndim):
        at = 2 * (fine if k else points) - 1
        log_density = np.tensordot(log_density, legvander(at, len(unit) - 1) @ to_legendre, (0, 1))
    density = np.exp(np.maximum(log_density - log_density.max(), -700))
    while density.ndim > 1:
        density = density @ fine_weights
    beta = np.expm1(axis[0] + points * (axis[-1] - axis[0]))
    density /= 1 + beta
    return beta, density / np.trapezoid(density, beta)
