"""The specificity test: each link's correlation against its null under permuted gene names.

Each relabelled cohort gives one correlation per link. A few hundred would leave the verdicts to the
seed, so each link's parent message is also set against its node message in the other cohorts of a
batch. Those crossed pairs are fifteen times as many, and lack only what leaks round loops.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import orth
from scipy.special import stdtr

from grn_dash.core.context import Context
from grn_dash.core.statistics import garrote
from grn_dash.paradigm.joint_statistics import fisher
from grn_dash.paradigm.states import measured, relabelling

# From evidence to messages: 2 × links × samples.
Messages = Callable[[np.ndarray, Context], np.ndarray]

BATCH = 16
# Which genes are drawn matters more than which samples, so each batch takes only this many.
_DRAWN_SAMPLES = 128
# A small cohort's links lie nearer to the threshold, and the rest of its run takes less time.
_SMALL_COHORT, _RELABELLINGS_IF_SMALL, _RELABELLINGS = 256, 384, 224
# A link keeps its own mean, or variance, beyond this many standard errors from the crossed pairs'.
_OWN_MEAN_FROM, _OWN_VARIANCE_FROM = 2, 3
# In a crossed pair, one gene can stand at both ends.
_LARGEST_CROSSED = 0.9
_LARGEST_Z, _LEAST_KURTOSIS, _LEAST_VARIANCE = 5, 0.01, 1e-6
_LINKS_AT_ONCE = 64


class Reference(NamedTuple):
    """Per link, the mean and deviation of atanh r under relabelling; the tail is Student's t."""

    mean: np.ndarray
    deviation: np.ndarray
    degrees: float
    relabellings: int

    def test(self, correlation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """z = (atanh r − mean) / deviation, and its two-sided p from t scaled to unit variance."""
        z = (fisher(correlation) - self.mean) / self.deviation
        t = np.abs(z) * math.sqrt(self.degrees / (self.degrees - 2))
        return z, 2 * stdtr(self.degrees, -t)


def random_gene_reference(
    messages: Messages,
    states: np.ndarray,
    design: np.ndarray,
    fewest: int,
    rng: np.random.Generator,
    context: Context,
) -> Reference:
    """Each link's null distribution of atanh r, from at least `fewest` permutations of gene names.

    `design` is samples × covariate terms, which are regressed out of the messages.
    """
    size, terms = len(design), np.linalg.matrix_rank(design)
    part_size = min(size, _DRAWN_SAMPLES + 2 * (terms - 1))
    wanted = max(fewest, _RELABELLINGS_IF_SMALL if size < _SMALL_COHORT else _RELABELLINGS)
    batches, is_measured = math.ceil(wanted / BATCH), measured(states)
    # Dealt in turn, so that every sample is used about equally often.
    order = np.resize(rng.permutation(size), (batches, part_size))
    own, crossed = [], []
    for number, drawn in enumerate(order):
        some = states.take(drawn, axis=2)
        cohorts = [some.take(relabelling(is_measured, rng), axis=1) for _ in range(BATCH)]
        step = context.part(number / batches, (number + 1) / batches)
        found = messages(np.concatenate(cohorts, axis=2), step.part(0, 0.9))
        pairs = _every_pair(found, design[drawn], step.part(0.9, 1))
        own.append(fisher(pairs.diagonal(axis1=1, axis2=2).astype(float)))
        others = pairs.reshape(len(pairs), -1).compress(~np.eye(BATCH, dtype=bool).ravel(), axis=1)
        others = np.arctanh(others.clip(-_LARGEST_CROSSED, _LARGEST_CROSSED))
        crossed.append([x.mean(axis=1, dtype=float) for x in (others, others**2)])
    mean, square = np.mean(crossed, axis=0)
    share = (part_size - terms) / (size - terms)
    return fitted_reference(np.hstack(own), mean, square - mean**2, part_size - terms, share)


def fitted_reference(
    own: np.ndarray,
    crossed_mean: np.ndarray,
    crossed_variance: np.ndarray,
    freedom: int,
    share_of_cohort: float,
) -> Reference:
    """Shrink each link's null mean and variance to the crossed pairs', and fit t by kurtosis.

    `own` is links × relabellings of atanh r, each on this share of the cohort's samples. The
    shrinkage is the non-negative garrote, and t has 4 + 6 / excess kurtosis degrees of freedom.
    """
    count = own.shape[1]
    own_variance = own.var(axis=1, ddof=1).clip(_LEAST_VARIANCE)
    leak = own.mean(axis=1) - crossed_mean
    mean = crossed_mean + garrote(leak, _OWN_MEAN_FROM**2 * own_variance / count)
    ratio = np.log(own_variance / crossed_variance.clip(_LEAST_VARIANCE))
    unusual = ratio - np.median(ratio)
    variance = own_variance * np.exp(garrote(unusual, _OWN_VARIANCE_FROM**2 * 2 / count) - unusual)
    z = ((own - mean[:, None]) / np.sqrt(variance)[:, None]).clip(-_LARGEST_Z, _LARGEST_Z)
    kurtosis = np.mean(z**4) / max(np.mean(z**2) ** 2, _LEAST_VARIANCE) - 3
    # The whole cohort has less sampling noise, which is normal, and so has heavier tails.
    whole = np.maximum(variance - (1 - share_of_cohort) / freedom, variance * share_of_cohort)
    kurtosis *= np.median(variance / whole) ** 2
    return Reference(mean, np.sqrt(whole), 4 + 6 / max(kurtosis, _LEAST_KURTOSIS), count)


def _every_pair(messages: np.ndarray, design: np.ndarray, context: Context) -> np.ndarray:
    """Links × cohort of the parent message × cohort of the node message, of correlations."""
    basis = orth(design).astype(np.float32)

    def centred(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Links × cohorts × samples of residuals, and their lengths."""
        rows = rows.reshape(-1, len(design))
        # For a single term, `dot` is five times faster than `@`.
        rows = (rows - np.dot(rows @ basis, basis.T)).reshape(-1, BATCH, len(design))
        return rows, np.sqrt(np.vecdot(rows, rows)).clip(1e-12)

    def correlate(start: int) -> np.ndarray:
        (parent, parent_length), (node, node_length) = map(
            centred, messages[:, start : start + _LINKS_AT_ONCE]
        )
        return parent @ node.swapaxes(1, 2) / (parent_length[:, :, None] * node_length[:, None])

    return np.concatenate(context.map(correlate, range(0, messages.shape[1], _LINKS_AT_ONCE)))
