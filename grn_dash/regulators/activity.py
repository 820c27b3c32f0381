"""The activity of regulators and gene sets in each sample, and the sources that it is made of."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import normal_scores
from grn_dash.data.programmes import z_scores
from grn_dash.regulators.paradigm_activity import paradigm_activities
from grn_dash.regulators.scores import Scale, set_scores, with_own_mrna
from grn_dash.regulators.sets import Sets
from grn_dash.regulators.target_weights import Residuals, learned, residual_profiles


@dataclass(frozen=True)
class Activity:
    """`values` is sets × samples, and `sets` has the weights that gave them.

    `sources` are the parts of a combined activity. Weights that were learned come with the
    `curated` ones and the `residuals` that they were learned from.
    """

    sets: Sets
    values: np.ndarray
    sources: dict[str, np.ndarray] = field(default_factory=dict)
    curated: Sets | None = None
    residuals: Residuals | None = None


def score_sets(
    samples: pd.Index,
    scale: Scale,
    sets: Sets,
    *,
    is_cohort: bool,
    learn: bool = False,
    were_learned: bool = False,
    paradigm: Run | None = None,
) -> Activity:
    """Each set's activity per sample: the weighted sum of its genes' scaled expression.

    In a cohort the result is in normal scores, so that no outlier decides a small group's test.

    Only learned weights bring in a regulator's own mRNA. In a short experiment it is as likely to
    show feedback as activity.
    """
    values = scale.filled
    residuals = residual_profiles(values, sets) if learn else None
    weighted = learned(sets, residuals) if residuals else sets
    activity = of_targets = set_scores(scale, weighted)
    sources = {}
    if learn or were_learned:
        activity = with_own_mrna(of_targets, values, weighted)
        sources["targets"] = of_targets
    if paradigm is not None:
        ipl = paradigm_activities(paradigm, sets.names, samples)
        sources = {"targets": of_targets, "paradigm": ipl}
        activity = z_scores(z_scores(activity) + np.nan_to_num(normal_scores(ipl)))
    if is_cohort:
        activity = normal_scores(activity)
    return Activity(weighted, activity, sources, sets if learn else None, residuals)
