"""Frequency matching: groups that hold the same mix of a trait, such as subtype.

A covariate removes each subtype's means, but not a link that works in one subtype alone. Such a
link would look rewired in any group that is rich in that subtype.
"""

import numpy as np

# From groups of equal size to groups in their original proportions.
_EXPONENTS = np.linspace(0, 1, 41)


def balanced_samples(groups: np.ndarray, strata: np.ndarray, seed: int) -> np.ndarray:
    """Which samples to keep, from their codes of group and stratum; −1 is unknown.

    Every stratum gives to the groups in one whole-number ratio, such as 1 : 3. Of those tried, the
    ratio that leaves the most precise comparison is taken.
    """
    is_known = (groups >= 0) & (strata >= 0)
    counts = np.zeros((groups.max() + 1, max(strata.max(), 0) + 1), int)
    np.add.at(counts, (groups[is_known], strata[is_known]), 1)
    sizes = counts.sum(axis=1, keepdims=True).clip(1)
    ratios = (np.round((sizes / sizes.min()) ** power).astype(int) for power in _EXPONENTS)
    plans = (ratio * (counts // ratio).min(axis=0) for ratio in ratios)
    quotas = min(plans, key=lambda plan: np.sum(1 / plan.sum(axis=1).clip(1e-9)))
    kept = np.zeros(len(groups), bool)
    for sample in np.random.default_rng(seed).permutation(np.flatnonzero(is_known)):
        cell = groups[sample], strata[sample]
        kept[sample] = quotas[cell] > 0
        quotas[cell] -= 1
    return kept
