"""Evidence less cell mixture and covariates for the tests, and less programmes for learning."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.data.covariates import residuals
from grn_dash.data.detection import barely_expressed
from grn_dash.data.mixture import Mixture
from grn_dash.data.programmes import broad_programmes, without_programmes
from grn_dash.paradigm.evidence import Evidence
from grn_dash.paradigm.states import redrawn


class Adjusted(NamedTuple):
    """One sample per patient, but for `values`: each adjusted layer, as genes × all samples.

    `unadjusted_states` lack only the covariates of `design`, and `states` the `scores` too.
    """

    states: np.ndarray
    unadjusted_states: np.ndarray
    design: np.ndarray
    scores: pd.DataFrame
    values: Mapping[str, np.ndarray]


def adjust(
    evidence: Evidence,
    layers: Mapping[str, pd.DataFrame],
    design: np.ndarray,
    mixture: Mixture,
    is_counted: np.ndarray,
) -> Adjusted:
    """The tests' evidence: tertiles of each gene's residuals on the covariates and mixture scores.

    Residuals come first, since a strong confounder would survive in tertiles.
    """
    values, given = {}, {}
    for layer, numbers in evidence.abundances.items():
        if not mixture.scores.empty:
            own = mixture if layer == "expression" else mixture.with_level_of(layers[layer])
            values[layer] = own.removed_from(numbers, evidence.genes, design)
        given[layer] = residuals(numbers, design) if design.shape[1] > 1 else numbers

    def counted_states(of: Mapping[str, np.ndarray]) -> np.ndarray:
        some = {layer: numbers.compress(is_counted, axis=1) for layer, numbers in of.items()}
        return redrawn(evidence.states.compress(is_counted, axis=2), some)

    unadjusted = counted_states(given)
    states = counted_states(values) if values else unadjusted
    return Adjusted(states, unadjusted, design[is_counted], mixture.scores[is_counted], values)


def without_broad_programmes(
    evidence: Evidence, expression: np.ndarray, typical: float
) -> tuple[np.ndarray, int]:
    """The states to learn from, and how many components of all genes' `expression` they lack.

    Left in, the broad programmes draw each hub to whichever of them holds most of its targets.
    """
    programmes = broad_programmes(expression[~barely_expressed(expression, typical)])
    if not programmes.size:
        return evidence.states, 0
    narrow = {name: without_programmes(x, programmes) for name, x in evidence.abundances.items()}
    return redrawn(evidence.states, narrow), programmes.shape[1]
