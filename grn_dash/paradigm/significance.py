"""The support and specificity tests, on which every claim about a link rests.

Both look at the two messages into a link's factor, from the parent and from the regulation node,
under the curated starting tables. Nothing in them is fitted to the cohort.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg, two_sided_p
from grn_dash.data.covariates import residuals
from grn_dash.paradigm.declarations import ParadigmOptions
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.joint_statistics import fisher
from grn_dash.paradigm.states import MISSING, NORMAL, relabelled, shuffled
from grn_dash.paradigm.stored import (
    AS_CURATED,
    ASSOCIATED,
    NO_EVIDENCE,
    OPPOSITE,
    SPECIFIC,
    UNTESTABLE,
)
from grn_dash.paradigm.tables import starting_parameters

FEWEST_SAMPLES = 10
SMALLEST_DEVIATION = 0.001
# More relabellings make the verdicts depend less on the seed. A small cohort can afford them,
# and a small pathway needs them, since its pooled null would otherwise be too coarse.
_RELABELLED_SAMPLES, _POOLED_NULL, _MOST_UNASKED = 6_000, 8_000, 64
# From this size on, each relabelling takes a random half of the samples. Which genes are drawn
# then matters far more than which samples, so twice as many relabellings are the better buy.
_HALVED_FROM = 600
# The median link's variance counts as this many relabellings of each link.
_SHRINKAGE = 4
_LINKS_AT_ONCE = 128


class Coupling(NamedTuple):
    """Per link: the mean and variance of the centred messages' product, and their correlation."""

    mean: np.ndarray
    variance: np.ndarray
    correlation: np.ndarray
    varies: np.ndarray


@dataclass(frozen=True)
class LinkTests:
    """The tests of one graph's links, adjusted for a design of samples × terms."""

    engine: Engine
    design: np.ndarray
    fewest_relabellings: int = ParadigmOptions.relabellings

    @cached_property
    def curated(self) -> np.ndarray:
        return starting_parameters(self.engine.graph)

    @cached_property
    def degrees_of_freedom(self) -> int:
        return len(self.design) - np.linalg.matrix_rank(self.design)

    @property
    def links(self) -> np.ndarray:
        """The links that can be tested at all."""
        has_samples = self.degrees_of_freedom + 1 >= FEWEST_SAMPLES
        return np.flatnonzero(self.engine.informed_links & has_samples)

    @property
    def relabellings(self) -> int:
        wanted = max(_RELABELLED_SAMPLES / len(self.design), _POOLED_NULL / max(len(self.links), 1))
        return max(self.fewest_relabellings, min(math.ceil(wanted), _MOST_UNASKED))

    def coupling(
        self, states: np.ndarray, context: Context, design: np.ndarray | None = None
    ) -> Coupling:
        """`design` is that of the samples in `states`, if they are not the whole cohort."""
        links, design = self.links, self.design if design is None else design
        moments = np.zeros((4, len(links)))

        def measure(start: int) -> None:
            rows = slice(start, start + _LINKS_AT_ONCE)
            parent, node = (residuals(m[rows].astype(float), design) for m in messages)
            product = parent * node
            moments[:, rows] = product.mean(1), product.var(1, ddof=1), parent.std(1), node.std(1)

        if len(links):
            messages = self.engine.link_messages(self.curated, states, links, context.part(0, 0.9))
            context.part(0.9, 1).map(measure, range(0, len(links), _LINKS_AT_ONCE))
        mean, variance, parent_sd, node_sd = moments
        correlation = mean / np.maximum(parent_sd * node_sd, SMALLEST_DEVIATION**4)
        return Coupling(mean, variance, correlation, moments[2:].min(axis=0) >= SMALLEST_DEVIATION)

    def reference(
        self, states: np.ndarray, rng: np.random.Generator, context: Context
    ) -> np.ndarray:
        """Relabellings × links of Fisher-transformed correlations: what random genes reach."""
        count, size, correlations = self.relabellings, len(self.design), []
        for number in range(count):
            drawn = rng.permutation(size)[: size // 2 if size >= _HALVED_FROM else size]
            part = context.part(number / count, (number + 1) / count)
            cohort = relabelled(states, rng).take(drawn, axis=2)
            correlations.append(self.coupling(cohort, part, self.design[drawn]).correlation)
        return fisher(np.array(correlations))

    def run(
        self, states: np.ndarray, reference: np.ndarray, rng: np.random.Generator, context: Context
    ) -> pd.DataFrame:
        """Both tests and the verdict, one row per link of the graph."""
        data = self.coupling(states, context.part(0, 0.5))
        null = self.coupling(null_cohort(states, self.design, rng), context.part(0.5, 1))
        testable = data.varies & null.varies
        error = np.sqrt((data.variance + null.variance)[testable] / max(self.degrees_of_freedom, 1))
        support_z = (data.mean - null.mean)[testable] / np.maximum(error, SMALLEST_DEVIATION**4)
        correlation = data.correlation[testable]
        specificity_z, specificity_p = specificity(fisher(correlation), reference[:, testable])
        columns = {
            "specificity_z": specificity_z,
            "specificity_p": specificity_p,
            "specificity_q": benjamini_hochberg(specificity_p),
            "support_z": support_z,
            "support_p": two_sided_p(support_z),
            "support_q": benjamini_hochberg(two_sided_p(support_z)),
            "message_correlation": correlation,
        }
        links = self.engine.graph.links
        tests = pd.DataFrame(columns, self.links[testable]).reindex(links.index)
        return pd.concat([verdicts(tests, links["sign"]), tests], axis=1)


def null_cohort(states: np.ndarray, design: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Genes made independent given the covariates, to show what merely leaks round the loops.

    With covariates, a gene is shuffled only among samples for which they predict a like state.
    """
    if design.shape[1] == 1:
        return shuffled(states, rng)
    samples = states.shape[2]
    levels = np.where(states == MISSING, NORMAL, states).sum(axis=0, dtype=np.float32)
    predictions = (levels - residuals(levels, design)).round(4)
    bins = np.arange(samples) // max(math.isqrt(samples), 8)
    null = np.empty_like(states)
    for gene, predicted in enumerate(predictions):
        order = np.lexsort([rng.random(samples), predicted])
        within_bins = np.argsort(bins + rng.random(samples))
        null[:, gene, order] = states[:, gene].take(order[within_bins], axis=1)
    return null


def specificity(observed: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each link's z against its own relabellings, and p from all links' leave-one-out z."""
    if not len(observed):
        return observed, observed
    left_out = [_standardised(row, np.delete(reference, n, 0)) for n, row in enumerate(reference)]
    null = np.sort(np.abs(left_out), axis=None)
    z = _standardised(observed, reference)
    return z, (1 + len(null) - np.searchsorted(null, np.abs(z))) / (1 + len(null))


def _standardised(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    count, variance = len(reference), reference.var(axis=0, ddof=1)
    shrunk = ((count - 1) * variance + _SHRINKAGE * np.median(variance)) / (count - 1 + _SHRINKAGE)
    error = np.sqrt(shrunk * (1 + 1 / count))
    return (values - reference.mean(axis=0)) / np.maximum(error, SMALLEST_DEVIATION)


def verdicts(tests: pd.DataFrame, curated_sign: pd.Series) -> pd.DataFrame:
    is_supported = tests["support_q"] < SIGNIFICANCE
    # A link that moves less than random genes do is unusual too, but that is not specificity.
    stands_out = (tests["specificity_q"] < SIGNIFICANCE) & (
        tests["specificity_z"] * tests["support_z"] > 0
    )
    verdict = np.select(
        [is_supported & stands_out, is_supported, tests["support_q"].notna()],
        [SPECIFIC, ASSOCIATED, NO_EVIDENCE],
        UNTESTABLE,
    )
    direction = np.where(tests["support_z"] * curated_sign > 0, AS_CURATED, OPPOSITE)
    return pd.DataFrame({"verdict": verdict, "direction": np.where(is_supported, direction, "")})
