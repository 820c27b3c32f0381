"""Genes that are too weakly expressed for their differences to mean anything."""

import numpy as np

_UNDETECTED_SHARE = 0.1
# On a log scale: for a typical gene at 128 counts, this is a median under about 3.
_LOW_SHARE_OF_TYPICAL = 0.25
_CLEARLY_ON_SHARE = 0.1


def typical_level(expression: np.ndarray) -> float:
    """The median level of the genes that are detected in most samples; 0 if there are none."""
    medians = _medians(expression)
    return float(np.median(medians[medians > 0])) if (medians > 0).any() else 0.0


def barely_expressed(expression: np.ndarray, typical: float) -> np.ndarray:
    """Which rows of log2(value + 1) are often zero, low in most samples, and seldom clearly on.

    Arrays and centred values have no zeros, so none of their genes is.
    """
    known = np.count_nonzero(~np.isnan(expression), axis=1)
    is_often_zero = (expression == 0).sum(axis=1) >= _UNDETECTED_SHARE * known.clip(1)
    is_low = (expression < _LOW_SHARE_OF_TYPICAL * typical).sum(axis=1) > known / 2
    is_seldom_on = (expression >= typical).sum(axis=1) < _CLEARLY_ON_SHARE * known
    return is_often_zero & is_low & is_seldom_on


def _medians(values: np.ndarray) -> np.ndarray:
    """Of each row's known values, many times faster than `np.nanmedian`."""
    known = np.count_nonzero(~np.isnan(values), axis=1)
    return np.take_along_axis(np.sort(values, axis=1), known[:, None] // 2, axis=1)[:, 0]
