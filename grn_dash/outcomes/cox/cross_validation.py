"""Choosing the penalty, and scoring patients with models that have not seen them.

Patients are sorted by time throughout.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grn_dash.outcomes.cox.path import Paths
from grn_dash.outcomes.survival.concordance import concordant_pairs

FOLDS = 5
# Penalties are powers of this ratio, so that no held-out patient can influence even their grid.
RATIO = 0.9
MOST_STEPS = 60
# A search ends this many steps after its best penalty.
PATIENCE = 4
SEARCH_TOLERANCE, FINAL_TOLERANCE = 1e-2, 1e-4
FEWEST_SHOWN_STEPS = 12


class HeldOut(NamedTuple):
    """`percentiles`, repeats × patients, places each among the patients that trained its model."""

    percentiles: np.ndarray
    scores: np.ndarray
    selected: np.ndarray


class FinalPath(NamedTuple):
    """One row per penalty. `deviances` has a column per repeat, and is per event."""

    penalties: np.ndarray
    coefficients: np.ndarray
    deviances: np.ndarray
    best: int


def draw_folds(event: np.ndarray, repeats: int, random: np.random.Generator) -> np.ndarray:
    """Each patient's fold, as repeats × patients, with the events spread evenly."""
    keys = random.random((repeats, len(event))) + event
    return keys.argsort(axis=1).argsort(axis=1) % FOLDS


def held_out(
    features: np.ndarray, time: np.ndarray, event: np.ndarray, folds: np.ndarray
) -> HeldOut:
    """Nested cross-validation: each fold's penalty is chosen among the other folds alone.

    The inner folds are the other outer folds, so a fit without two folds serves both of them.
    """
    training = _training_sets(folds)
    same_repeat = [range(start, start + FOLDS) for start in range(0, len(training), FOLDS)]
    pairs = np.array([pair for outer in same_repeat for pair in itertools.combinations(outer, 2)])
    subsets = np.vstack([training, training[pairs].all(axis=1)])
    paths = Paths(features, time, event, subsets)
    outer, inner = pairs.ravel(), len(training) + np.arange(len(pairs)).repeat(2)

    best, waited = np.full(len(training), -np.inf), np.zeros(len(training), int)
    predictors, selected = np.zeros(training.shape), np.zeros((len(training), len(features)), bool)
    for penalty in _penalties(paths):
        searching = waited < PATIENCE
        if not searching.any():
            break
        owners, fits = outer[searching[outer]], inner[searching[outer]]
        paths.step(penalty, SEARCH_TOLERANCE, np.union1d(owners, fits))
        gains = _gains(paths, fits, subsets[fits], training[owners])
        merit = np.bincount(owners, gains, len(training))
        chosen = paths.coefficients[: len(training)] != 0
        eligible = searching & chosen.any(axis=1)
        better = np.flatnonzero(eligible & (merit > best))
        waited += eligible
        best[better], waited[better] = merit[better], 0
        predictors[better], selected[better] = paths.predictors[better], chosen[better]

    percentiles, scores = np.zeros(folds.shape), np.zeros(folds.shape)
    for fit, (predictor, seen) in enumerate(zip(predictors, training, strict=True)):
        scores[fit // FOLDS, ~seen] = predictor[~seen]
        percentiles[fit // FOLDS, ~seen] = _percentiles(predictor[~seen], predictor[seen])
    return HeldOut(percentiles, scores, selected)


def final_path(
    features: np.ndarray, time: np.ndarray, event: np.ndarray, folds: np.ndarray
) -> FinalPath:
    """The path on all patients, and its model of least cross-validated deviance but the empty."""
    training = _training_sets(folds)
    everyone = np.ones_like(training)
    paths = Paths(features, time, event, np.vstack([training, everyone[:1]]))
    fits = np.arange(len(training))
    penalties, coefficients, deviances, best = [], [], [], None
    for step, penalty in enumerate(_penalties(paths)):
        paths.step(penalty, SEARCH_TOLERANCE, fits)
        paths.step(penalty, FINAL_TOLERANCE, np.array([len(training)]))
        gains = _gains(paths, fits, training, everyone).reshape(-1, FOLDS).sum(axis=1)
        penalties.append(penalty)
        coefficients.append(paths.coefficients[-1].copy())
        deviances.append(-2 * gains / event.sum())
        if coefficients[-1].any() and (best is None or deviances[-1].sum() < deviances[best].sum()):
            best = step
        if best is not None and step >= max(best + PATIENCE, FEWEST_SHOWN_STEPS):
            break
    return FinalPath(np.array(penalties), np.array(coefficients), np.array(deviances), best or 0)


def c_indices(
    time: np.ndarray, event: np.ndarray, scores: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Harrell's C of the held-out scores in each repeat.

    Only patients of one fold are compared, since only they share a model.
    """
    pairs = np.zeros((2, len(folds)))
    for repeat, fold in itertools.product(range(len(folds)), range(FOLDS)):
        held = folds[repeat] == fold
        pairs[:, repeat] += concordant_pairs(time[held], event[held], scores[repeat, held])
    concordant, comparable = pairs
    return np.where(comparable > 0, concordant / np.maximum(comparable, 1), 0.5)


def _training_sets(folds: np.ndarray) -> np.ndarray:
    return (folds[:, None] != np.arange(FOLDS)[:, None]).reshape(-1, folds.shape[1])


def _penalties(paths: Paths) -> Iterator[float]:
    """From the last power at which every fit is empty."""
    first = int(np.floor(np.log(max(paths.largest_penalty(), 1e-6)) / np.log(RATIO)))
    return (RATIO**power for power in range(first, first + MOST_STEPS))


def _gains(paths: Paths, fits: np.ndarray, seen: np.ndarray, all_of: np.ndarray) -> np.ndarray:
    """What unseen patients add to the partial likelihood (Verweij and van Houwelingen 1993)."""
    return paths.log_likelihoods(fits, all_of) - paths.log_likelihoods(fits, seen)


def _percentiles(scores: np.ndarray, among: np.ndarray) -> np.ndarray:
    ordered = np.sort(among)
    below, up_to = np.searchsorted(ordered, scores), np.searchsorted(ordered, scores, "right")
    return (below + up_to) / (2 * len(ordered))
