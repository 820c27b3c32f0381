"""Scores, signs and p-values from one layer of regulators."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import betainc

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.data.correlation import unit_rows
from grn_dash.networks.cca.preparation import Prepared, layer_label, same_segment
from grn_dash.networks.cca.resampling import Resampler, Variables
from grn_dash.networks.declarations import ResamplingOptions
from grn_dash.networks.pairs import Pairs

# What more of a layer does to its own gene's expression, where the cohort does not show it.
USUAL_EFFECT = {"methylation": -1, "copy_number": 1, "expression": 1}


class LayerScorer:
    """Matrices are laid out as `pairs`, with NaN for genes that the layer lacks."""

    def __init__(
        self, layer: str, prepared: Prepared, pairs: Pairs, options: ResamplingOptions
    ) -> None:
        self.layer, self.prepared, self.pairs = layer, prepared, pairs
        self._variables, self._seed = _variables(prepared), options.seed
        self._plan = self._variables.plan(
            options.subset_size, options.kept_share, options.resamples
        )
        samples = prepared.targets.shape[1]
        if samples < self._plan.regulators + self._plan.targets + 2:
            raise InputError(
                f"Subsets of {options.subset_size} need more than the {samples} samples that "
                f"{layer_label(layer)} has. Lower the subset size."
            )

    def resampler(self, *, shuffled: bool = False) -> Resampler:
        """With `shuffled`, the layer's samples no longer match those of the targets."""
        variables = self._variables
        if shuffled:
            order = np.random.default_rng(self._seed).permutation(variables.targets.shape[1])
            variables = replace(variables, regulators=variables.regulators[:, order])
        return Resampler(variables, self._plan, self._seed)

    def scores(self, context: Context, *, shuffled: bool = False) -> np.ndarray:
        return self.spread(self.resampler(shuffled=shuffled).scores(context).values)

    def correlation(self) -> tuple[np.ndarray, np.ndarray]:
        """Pearson's r between the regulator's layer and the target's expression, with its p."""
        regulators, targets = self.prepared.regulators, self.prepared.targets
        r, p = pearson(regulators.to_numpy(), targets.to_numpy())
        return self.spread(r), self.spread(p)

    def own_effects(self) -> np.ndarray:
        """Per regulator, +1 if more of the layer means more of its own expression, else −1."""
        prepared = self.prepared
        r, p = pearson(prepared.regulators.to_numpy(), prepared.own_expression.to_numpy())
        usual = USUAL_EFFECT[self.layer]
        effects = np.where(np.diag(p) < SIGNIFICANCE, np.sign(np.diag(r)), usual)
        by_gene = pd.Series(effects, prepared.regulators.index)
        return by_gene.reindex(self.pairs.regulators, fill_value=usual).to_numpy()

    def spread(self, matrix: np.ndarray) -> np.ndarray:
        labelled = pd.DataFrame(matrix, self.prepared.regulators.index, self.prepared.targets.index)
        return labelled.reindex(index=self.pairs.regulators, columns=self.pairs.targets).to_numpy()


def segment_mask(cohort: Mapping[str, pd.DataFrame], pairs: Pairs) -> np.ndarray:
    """Regulators × targets: whether both genes lie in one copy-number segment."""
    if "copy_number" not in cohort:
        return np.zeros(pairs.shape, bool)
    copy_number = cohort["copy_number"].reindex(pairs.genes).sort_index(axis=1)
    sides = (copy_number.loc[genes].to_numpy() for genes in (pairs.regulators, pairs.targets))
    return same_segment(*sides)


def smallest_p(p_values: np.ndarray) -> np.ndarray:
    """Over the first axis, Bonferroni-corrected for the tests that were made; 1 if none was."""
    return np.fmin(np.fmin.reduce(p_values) * np.count_nonzero(~np.isnan(p_values), axis=0), 1)


def _variables(prepared: Prepared) -> Variables:
    genes = prepared.regulators.index.union(prepared.targets.index)
    return Variables(
        unit_rows(prepared.regulators.to_numpy()),
        unit_rows(prepared.targets.to_numpy()),
        genes.get_indexer(prepared.regulators.index),
        genes.get_indexer(prepared.targets.index),
    )


def pearson(left: np.ndarray, right: np.ndarray, spent: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """r and its two-sided p for every pair of rows, over the samples that both have.

    `spent` counts the terms that were regressed out of both.
    """
    seen_left, seen_right = (~np.isnan(left)).astype(float), (~np.isnan(right)).astype(float)
    x, y = unit_rows(left), unit_rows(right)
    n = np.maximum(seen_left @ seen_right.T, 1)
    sum_x, sum_y = x @ seen_right.T, seen_left @ y.T
    scale = (x**2 @ seen_right.T - sum_x**2 / n) * (seen_left @ y.T**2 - sum_y**2 / n)
    defined = (scale > 1e-12) & (n > 2)
    r = np.where(defined, x @ y.T - sum_x * sum_y / n, 0) / np.sqrt(np.where(defined, scale, 1))
    r = np.clip(r, -1, 1)
    freedom = n - 2 - spent
    return r, np.where(freedom > 0, betainc(np.maximum(freedom, 1) / 2, 0.5, 1 - r**2), 1)
