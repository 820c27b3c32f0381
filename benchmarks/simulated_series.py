"""Simulated time series with known networks, for judging the DBN away from DREAM4.

`kinetic` follows the published description of GeneNetWeaver (Marbach et al. 2010): mRNA and protein
obey Langevin equations with Hill-type regulation, and measurements carry microarray-like noise.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.data.model import Network, TimeSeries


class Simulated(NamedTuple):
    """`signs` is regulators × targets: 1, −1, or 0 for no edge."""

    series: TimeSeries
    signs: np.ndarray


def random_network(rng: np.random.Generator, genes: int, *, hubs: bool, most: int) -> np.ndarray:
    """About 1.8 regulators per gene; with `hubs`, a few regulators hold most of the edges."""
    pull = np.ones(genes)
    if hubs:
        pull = rng.permutation(np.arange(1, genes + 1) ** -0.9)
        pull[pull < np.quantile(pull, 0.55 if genes > 20 else 0.2)] = 0
    signs = np.zeros((genes, genes))
    for target in range(genes):
        weights = np.where(np.arange(genes) == target, 0, pull)
        count = min(rng.poisson(1.2) + (rng.random() < 0.7), most, np.count_nonzero(weights))
        parents = rng.choice(genes, count, replace=False, p=weights / weights.sum())
        signs[parents, target] = rng.choice([-1, 1], count)
    return signs


def as_series(values: np.ndarray, times: np.ndarray) -> TimeSeries:
    """From an array of series × times × genes."""
    names = [f"S{i:02}" for i in range(len(values))]
    index = pd.MultiIndex.from_product([names, times.astype(float)], names=["series", "time"])
    genes = [f"G{i:04}" for i in range(values.shape[2])]
    return TimeSeries(pd.DataFrame(values.reshape(len(index), -1), index, genes))


def as_network(scores: np.ndarray, series: TimeSeries) -> Network:
    """From an array of regulators × targets."""
    genes = series.values.columns
    pairs = pd.MultiIndex.from_product([genes, genes], names=["regulator", "target"])
    return Network(pd.DataFrame({"sign": 0, "score": scores.ravel()}, pairs).reset_index())


def linear(
    seed: int, genes: int, series: int, times: int, *, effect: float = 0.35, offsets: float = 0
) -> Simulated:
    """A first-order linear model with normal coefficients and noise, as the plain score assumes.

    Each gene is shifted in each series with the standard deviation `offsets`, as by a cell line.
    """
    rng = np.random.default_rng(seed)
    edges = np.abs(random_network(rng, genes, hubs=False, most=3))
    matrix = edges * rng.normal(0, effect, edges.shape) + np.diag(rng.uniform(0.1, 0.6, genes))
    matrix /= max(1, np.abs(np.linalg.eigvals(matrix)).max() / 0.95)
    values = rng.normal(size=(series, times, genes))
    for time in range(1, times):
        values[:, time] += values[:, time - 1] @ matrix
    values += rng.normal(0, offsets, (series, 1, genes))
    return Simulated(as_series(values, np.arange(times)), edges * np.sign(matrix))


def unconnected(seed: int, genes: int, series: int, times: int) -> Simulated:
    """No edges, but two disturbances that each sample's genes share, as its quality might be."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(series, times, 2)) @ rng.normal(0, 0.6, (2, genes))
    values = rng.normal(size=shared.shape) + shared
    return Simulated(as_series(values, np.arange(times)), np.zeros((genes, genes)))


def kinetic(
    seed: int,
    genes: int,
    series: int,
    times: np.ndarray,
    *,
    hubs: bool = True,
    stimulus_ends: float = 500,
    noise: float = 1.0,
) -> Simulated:
    """A stimulus shifts the basal activity of a third of the genes until `stimulus_ends`.

    If that is 0, each series instead relaxes from a disturbed start. Half-lives are 15–50.
    """
    rng = np.random.default_rng(seed)
    signs = random_network(rng, genes, hubs=hubs, most=6)
    regulator, target = np.nonzero(signs)
    onto = np.eye(genes)[target]
    threshold, steepness = rng.uniform(0.1, 0.9, len(target)), rng.uniform(1, 4, len(target))
    effect = signs[regulator, target] * rng.uniform(2.5, 6, len(target))
    basal = rng.normal(0.3, 0.6, genes) - effect @ onto / 2
    decay = np.log(2) / rng.uniform(15, 50, (2, 1, genes))
    state = np.full((2, series, genes), 0.5)
    shifts = (rng.random((series, genes)) < 1 / 3) * rng.normal(0, 0.35, (series, genes))
    step = 2.5

    def advance(shift: np.ndarray | float) -> None:
        bound = (state[1][:, regulator] / threshold) ** steepness
        activity = 1 / (1 + np.exp(-basal - (effect * bound / (1 + bound)) @ onto))
        made, lost = decay * [np.clip(activity + shift, 0, 1), state[0]], decay * state
        jitter = 0.05 * np.sqrt((made + lost) * step) * rng.normal(size=state.shape)
        state[:] = np.maximum(state + (made - lost) * step + jitter, 0)

    for _ in range(300):
        advance(0)
    if not stimulus_ends:
        state[:] = np.clip(state + rng.normal(0, 0.3, (series, genes)), 0.01, 1.2)
    values, now = [], 0.0
    for time in times:
        while now < time:
            advance(shifts * (now < stimulus_ends))
            now += step
        values.append(state[0].copy())
    clean = np.stack(values, axis=1)
    # Faint spots are measured with the larger relative error.
    relative = noise * (0.07 + 0.4 / (1 + clean / 0.02))
    measured = clean * np.exp(relative * rng.normal(size=clean.shape))
    return Simulated(as_series(measured / measured.max(), times), signs)
