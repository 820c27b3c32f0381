"""A cohort's genes without cell mixture, sample level and batches, for the tests of edges."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from grn_dash.data.correlation import unit_rows
from grn_dash.data.covariates import covariate_design
from grn_dash.data.mixture import Mixture, mixture_of
from grn_dash.data.model import Clinical
from grn_dash.data.traits import first_of_each_patient
from grn_dash.networks.cca.layers import USUAL_EFFECT, pearson
from grn_dash.networks.cca.preparation import batch_labels
from grn_dash.networks.declarations import CcaOptions

# Beyond this, a few samples could make a correlation on their own.
_LARGEST_Z = 3
_LAYER_WEIGHT = 0.25
_FLAT = 1e-7


class AdjustedCohort:
    """Rows are genes and columns one sample per patient; NaN is missing."""

    def __init__(
        self, cohort: Mapping[str, pd.DataFrame], clinical: Clinical | None, options: CcaOptions
    ) -> None:
        samples = cohort["expression"].dropna(axis=1, how="all").columns.sort_values()
        if options.batch:
            batches = batch_labels(clinical, options.batch, samples)
            samples = samples[samples.isin(batches.index)]
        samples = samples[first_of_each_patient(clinical, samples)]
        self.layers = {name: layer.reindex(columns=samples) for name, layer in cohort.items()}
        self._design = covariate_design(None, (), samples)
        if options.batch:
            self._design = pd.get_dummies(batches[samples]).to_numpy(float)
        self.mixture = Mixture(pd.DataFrame(index=samples), {})
        if options.adjust:
            self.mixture = mixture_of(self.layers["expression"])
        self._mixtures = {
            name: self.mixture if name == "expression" else self.mixture.with_level_of(layer)
            for name, layer in self.layers.items()
        }
        self._terms = self._design.shape[1] - 1 + self.mixture.scores.shape[1]

    def rows(self, layer: str, genes: Sequence[str]) -> np.ndarray:
        """Each gene's residuals as z-scores, with outliers drawn in."""
        frame = self.layers[layer].reindex(genes)
        values = frame.to_numpy(float)
        left = self._mixtures[layer].removed_from(values, frame.index, self._design)
        z = unit_rows(left) * np.sqrt(np.isfinite(values).sum(axis=1, keepdims=True))
        is_known = np.isfinite(values) & (np.nan_to_num(left).std(axis=1, keepdims=True) > _FLAT)
        return np.where(is_known, z.clip(-_LARGEST_Z, _LARGEST_Z), np.nan)

    def targets(self, genes: Sequence[str]) -> np.ndarray:
        """Expression less each gene's own copy number, which its neighbours would stand in for."""
        expression = self.rows("expression", genes)
        if "copy_number" not in self.layers:
            return expression
        copies = unit_rows(self.rows("copy_number", genes))
        return expression - copies * np.nansum(expression * copies, axis=1, keepdims=True)

    def correlation(
        self, layer: str, regulators: Sequence[str], targets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Pearson's r of the regulators' layer with rows of `targets`, and its p."""
        return pearson(self.rows(layer, regulators), targets, spent=self._terms)

    def evidence(self, genes: Sequence[str], layers: Sequence[str]) -> np.ndarray:
        """One unit row per regulator: its expression, plus a quarter of each layer, signed as that.

        Expression shows best how active a regulator is, and the layers tell it from its target.
        """
        expression = unit_rows(self.rows("expression", genes))
        total = expression.copy()
        for layer in (name for name in layers if name != "expression"):
            values = unit_rows(self.rows(layer, genes))
            r = np.vecdot(values, expression)
            total += _LAYER_WEIGHT * values * np.where(r, np.sign(r), USUAL_EFFECT[layer])[:, None]
        return unit_rows(total)
