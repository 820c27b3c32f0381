"""Each group's evidence for the rewiring test, made alike in all but how genes move together.

Missing values and noise weaken every correlation in a group. So the better groups are degraded to
match the worst: each gene is thinned to the same share of values and given the same share of noise.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grn_dash.core.context import Context
from grn_dash.data.covariates import residuals
from grn_dash.data.detection import barely_expressed
from grn_dash.data.programmes import z_scores
from grn_dash.paradigm.compare.noise import signal_to_keep
from grn_dash.paradigm.states import COPY_NUMBER, EXPRESSION, LAYERS, MISSING, grades
from grn_dash.paradigm.stored import ParadigmView

# Degrading is random, so a group that loses much is degraded several times, and these are pooled.
COPIES, _COPIED_BELOW = 3, 0.9


class Group(NamedTuple):
    """`members` are rows of the run's samples, and `design` is members × terms to remove."""

    members: np.ndarray
    design: np.ndarray
    random: np.random.Generator


class Comparable(NamedTuple):
    """`copies` of layers × genes × members, and the shares of signal and values that they keep."""

    copies: list[np.ndarray]
    signal_kept: float
    values_kept: float


def comparable_evidence(
    view: ParadigmView, groups: Sequence[Group], context: Context
) -> list[Comparable]:
    """Each group's graded evidence, thinned and given noise to match the poorest group's.

    Genes are graded within each group, so that a shift in level cannot pose as rewiring.
    """
    states, values = zip(*context.map(lambda group: _observed(view, group), groups), strict=True)
    known = np.array([(own != MISSING).mean(axis=2) for own in states])
    terms = [np.linalg.matrix_rank(group.design) for group in groups]
    signal = {
        layer: signal_to_keep(
            [own[layer] for own in values], terms, known[:, layer].min(axis=0) > 0
        )
        for layer in values[0]
    }

    def degraded(number: int) -> Comparable:
        random, has = groups[number].random, known[number] > 0
        kept = known.min(axis=0) / known[number].clip(1e-9)
        thinned = np.nonzero(has & (kept < 1))
        signal_kept = np.average(signal[EXPRESSION][number], weights=has[EXPRESSION] + 1e-12)
        values_kept = np.average(kept, weights=known[number] + 1e-12)
        copies = []
        for _ in range(COPIES if min(signal_kept, values_kept) < _COPIED_BELOW else 1):
            copy = states[number].copy()
            is_dropped = random.random(copy[thinned].shape) >= kept[thinned][:, None]
            copy[thinned] = np.where(is_dropped, MISSING, copy[thinned])
            for layer, own in values[number].items():
                share, z = signal[layer][number], z_scores(own)
                noisy = np.flatnonzero(share < 1)
                z[noisy] += np.sqrt(1 / share[noisy, None] - 1) * random.normal(size=z[noisy].shape)
                seen = np.flatnonzero(has[layer])
                copy[layer, seen] = grades(np.where(copy[layer, seen] == MISSING, np.nan, z[seen]))
            copies.append(copy)
        return Comparable(copies, float(signal_kept), float(values_kept))

    return context.map(degraded, range(len(groups)))


def _observed(view: ParadigmView, group: Group) -> tuple[np.ndarray, dict[int, np.ndarray]]:
    """The run's states without the genes that are off or flat in the group, and its residuals."""
    states, values = view.states.take(group.members, axis=2), {}
    for layer in ("expression", "protein"):
        if layer in view.run.arrays:
            given = view.values(layer).take(group.members, axis=1)
            is_flat = np.fmax.reduce(given, axis=1) == np.fmin.reduce(given, axis=1)
            states[LAYERS.index(layer), is_flat] = MISSING
            if layer == "expression" and (typical := view.run.summary.get("typical_expression")):
                states[[[COPY_NUMBER], [EXPRESSION]], barely_expressed(given, typical)] = MISSING
            adjusted = view.adjusted_values(layer).take(group.members, axis=1)
            values[LAYERS.index(layer)] = residuals(adjusted, group.design)
    return states, values
