"""The support and specificity tests, on which every claim about a link rests.

Both look at the two messages into a link's factor, from the parent and from the regulation node,
under the curated starting tables. Nothing in them is fitted to the cohort.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.statistics import benjamini_hochberg, two_sided_p
from grn_dash.data.covariates import residuals
from grn_dash.paradigm.declarations import FEWEST_SAMPLES, null_cohorts
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.specificity import Reference, random_gene_reference
from grn_dash.paradigm.states import STATE_LEVELS, reordered, shuffled

SMALLEST_DEVIATION = 0.001
_TINY = 1e-12
_LINKS_AT_ONCE = 128


class Moments(NamedTuple):
    """Per link: the mean and variance of the centred messages' product, and their deviations."""

    mean: np.ndarray
    variance: np.ndarray
    parent_deviation: np.ndarray
    node_deviation: np.ndarray

    @property
    def correlation(self) -> np.ndarray:
        """Pearson's r of the two messages."""
        return self.mean / np.maximum(self.parent_deviation * self.node_deviation, _TINY)


class LinkTests:
    """The nulls of one cohort's links, against which that cohort, or a variant of it, is tested.

    `design` is samples × covariate terms, and `spent` counts further terms that were already
    regressed out of the evidence. `links` are the testable rows of the graph's links, and
    `observed` their messages. `deviations` is 2 × all links: how much each message varies.
    """

    def __init__(
        self,
        engine: Engine,
        states: np.ndarray,
        design: np.ndarray,
        rng: np.random.Generator,
        context: Context,
        *,
        spent: int = 0,
        fewest_relabellings: int = 0,
    ) -> None:
        self.engine, self.design = engine, design
        freedom = len(design) - np.linalg.matrix_rank(design)
        self.has_samples = freedom + 1 >= FEWEST_SAMPLES
        self._freedom = max(freedom - spent, 1)
        self._cohorts = count = null_cohorts(len(design))

        self.links = np.flatnonzero(engine.informed_links & self.has_samples)
        observed = self.messages(states, context.part(0, 0.02))
        data = self._moments(observed)
        shuffling = context.part(0.02, 0.1)
        nulls = [
            self._moments(
                self.messages(
                    null_cohort(states, design, rng), shuffling.part(n / count, (n + 1) / count)
                )
            )
            for n in range(count)
        ]
        null = np.mean(nulls, axis=0)
        self.deviations = np.zeros((2, len(engine.graph.links)))
        self.deviations[:, self.links] = np.minimum(data[2:], null[2:])
        varies = self.deviations[:, self.links].min(axis=0) >= SMALLEST_DEVIATION
        self.links, self._null = self.links[varies], Moments(*null[:, varies])
        self.observed = observed[:, varies]

        self.reference = Reference(np.zeros(0), np.zeros(0), 3, 0)
        if len(self.links):
            self.reference = random_gene_reference(
                self.messages, states, design, fewest_relabellings, rng, context.part(0.1, 1)
            )

    def messages(self, states: np.ndarray, context: Context) -> np.ndarray:
        """The two messages into each testable link, from this evidence: 2 × `links` × samples."""
        return self.engine.link_messages(states, self.links, context)

    def run(self, messages: np.ndarray) -> pd.DataFrame:
        """z, p and q of support and specificity per link of the graph; NaN where untestable.

        Support z is the messages' covariance less that of the shuffled cohorts, over its standard
        error. Specificity is `Reference.test`.
        """
        data, null = self._moments(messages), self._null
        error = np.sqrt((data.variance + null.variance / self._cohorts) / self._freedom)
        support_z = (data.mean - null.mean) / np.maximum(error, _TINY)
        specificity_z, specificity_p = self.reference.test(data.correlation)
        columns = {
            "specificity_z": specificity_z,
            "specificity_p": specificity_p,
            "specificity_q": benjamini_hochberg(specificity_p),
            "support_z": support_z,
            "support_p": two_sided_p(support_z),
            "support_q": benjamini_hochberg(two_sided_p(support_z)),
            "message_correlation": data.correlation,
            "shuffled_correlation": null.correlation,
        }
        return pd.DataFrame(columns, self.links).reindex(self.engine.graph.links.index)

    def _moments(self, messages: np.ndarray) -> Moments:
        moments = np.zeros((4, messages.shape[1]))
        for start in range(0, messages.shape[1], _LINKS_AT_ONCE):
            rows = slice(start, start + _LINKS_AT_ONCE)
            parent, node = (residuals(end[rows], self.design) for end in messages)
            product = parent * node
            squares = [np.vecdot(x, x) / len(self.design) for x in (product, parent, node)]
            mean = product.mean(axis=1, dtype=float)
            moments[:, rows] = mean, (squares[0] - mean**2).clip(0), *np.sqrt(squares[1:])
        return Moments(*moments)


def null_cohort(states: np.ndarray, design: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The evidence with each gene's samples shuffled, so that only loops correlate messages.

    With covariates, a gene is shuffled only among samples for which they predict a like state.
    """
    if design.shape[1] == 1:
        return shuffled(states, rng)
    samples = states.shape[2]
    levels = STATE_LEVELS[states].sum(axis=0)
    predictions = (levels - residuals(levels, design)).round(4)
    by_prediction = (predictions + 1e-5 * rng.random(levels.shape)).argsort(axis=1)
    bins = np.arange(samples) // max(math.isqrt(samples), 8)
    within_bins = (bins + rng.random(levels.shape)).argsort(axis=1)
    orders = np.empty_like(by_prediction)
    np.put_along_axis(orders, by_prediction, np.take_along_axis(by_prediction, within_bins, 1), 1)
    return reordered(states, orders)
