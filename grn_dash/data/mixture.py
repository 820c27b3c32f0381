"""Each sample's overall level and its share of normal cells, scored from expression."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.data.covariates import residuals
from grn_dash.data.markers import MARKERS
from grn_dash.data.programmes import z_scores

LEVEL = "Sample level"
# The median of fewer genes is as likely to be biology as an offset.
FEWEST_GENES_FOR_LEVEL = 50
FEWEST_MARKERS = 4
# The mean correlation of a cell type's markers, below which the cohort lacks such cells.
LEAST_COHERENCE = 0.3
_SAMPLES_PER_SCORE = 5
_MOST_LEVEL_GENES = 4_000


class Mixture(NamedTuple):
    """`scores` is samples × scores. `marker_z` holds each cell type's markers × samples."""

    scores: pd.DataFrame
    marker_z: Mapping[str, pd.DataFrame]

    def scores_without(self, gene: str) -> pd.DataFrame:
        """The scores with one marker left out, so that it does not adjust itself away."""
        return self.scores.assign(
            **{name: z.drop(gene).mean() for name, z in self.marker_z.items() if gene in z.index}
        )

    def with_level_of(self, layer: pd.DataFrame) -> Mixture:
        """The same cell types, with another layer's own sample level."""
        if LEVEL not in self.scores:
            return self
        level = sample_level(layer.reindex(columns=self.scores.index))
        return self._replace(scores=self.scores.assign(**{LEVEL: level}))

    def removed_from(self, values: np.ndarray, genes: pd.Index, design: np.ndarray) -> np.ndarray:
        """The residuals of genes × samples on the scores and the terms of `design`."""
        result = residuals(values, np.column_stack([design, self.scores]))
        for markers in self.marker_z.values():
            for gene in genes.intersection(markers.index):
                row = [genes.get_loc(gene)]
                terms = np.column_stack([design, self.scores_without(gene)])
                result[row] = residuals(values[row], terms)
        return result


def mixture_of(expression: pd.DataFrame) -> Mixture:
    """Scores from log expression, genes × samples.

    A cell type's score is the mean z-score of its markers, less the sample's level. It is given
    only where the markers move together, and a small cohort keeps the most coherent.
    """
    level = sample_level(expression)
    scores = {LEVEL: level} if level.any() else {}
    marker_z, coherence = {}, {}
    for name, markers in MARKERS.items():
        values = expression.loc[expression.index.intersection(markers).sort_values()] - level
        z = pd.DataFrame(z_scores(np.ascontiguousarray(values)), values.index, values.columns)
        if len(z) >= FEWEST_MARKERS:
            marker_z[name], coherence[name] = z, _mean_correlation(z.to_numpy())
    coherent = [name for name in coherence if coherence[name] >= LEAST_COHERENCE]
    room = max(expression.shape[1] // _SAMPLES_PER_SCORE - len(scores), 0)
    best = sorted(coherent, key=coherence.__getitem__, reverse=True)[:room]
    marker_z = {name: z for name, z in marker_z.items() if name in best}
    scores |= {name: z.mean() for name, z in marker_z.items()}
    return Mixture(pd.DataFrame(scores, expression.columns, dtype=float), marker_z)


def sample_level(layer: pd.DataFrame) -> pd.Series:
    """Each sample's median difference from the genes' means; 0 if there are too few genes."""
    if len(layer) < FEWEST_GENES_FOR_LEVEL:
        return pd.Series(0.0, layer.columns)
    genes = layer.loc[layer.index.sort_values()[:: len(layer) // _MOST_LEVEL_GENES + 1]]
    # A sum of float32 depends on the memory layout, and so on the order of the input.
    genes = pd.DataFrame(np.ascontiguousarray(genes), genes.index, genes.columns)
    return genes.sub(genes.mean(axis=1), axis=0).median().fillna(0)


def _mean_correlation(z: np.ndarray) -> float:
    products = z @ z.T
    norms = np.sqrt(np.diag(products)).clip(1e-6)
    return float((products / norms / norms[:, None])[np.triu_indices(len(z), 1)].mean())
