"""The regression that the Gaussian score makes of each gene, and how its form is learned.

The plain form regresses a gene on its own last value and its regulators'. Real series depart from
it in ways that pose as edges, so each departure in `Dynamics` is adopted if, summed over genes, the
evidence prefers it.
"""

import functools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grn_dash.networks.dbn.gaussian import Regressions, Selection
from grn_dash.networks.dbn.transitions import Transitions
from grn_dash.networks.pairs import unit_rows

# The log evidence that a departure from the plain form must gain.
MARGIN = 5.0
MEMORIES = (0.3, 0.5)
STEP_POWERS = (0.5, 1.0)
EFFECT_SIZES = (1.0, 0.5, 0.25, 0.12)
# A series that needs a stimulus or a memory is only approximated by any of these forms. Tempering
# its likelihood by this further factor keeps probabilities near the truth on kinetic simulations.
MISFIT = 1.4
# Before the data, a stimulus acts on about one gene in five in each series...
STIMULUS_LOG_ODDS = -1.5
# ...and nudges the others by a shift whose variance is this share of the noise's.
NUDGE_VARIANCE = 0.1
_MOST_STIMULUS_ENDS = 24
_MOST_STIMULATED_SERIES = 100
_SELECTION_STEPS = 6
_JUDGED_TARGETS = 100
# Square roots are taken of the value plus this share of the gene's largest.
_ROOT_OFFSET = 0.02


@dataclass(frozen=True)
class Dynamics:
    """The defaults are the plain form.

    square_root: work on square roots, as noise grows with abundance and regulation saturates.
    stimulus_end: until this time, something unmeasured drives a few genes in each series.
    baselines: each series has its own level of every gene, as cell lines and batches do.
    memory: regulators act through a moving average, with this weight on the past, as proteins do.
    step_power: regulation acts in proportion to this power of the time step.
    effect_size: the variance that a regulator usually explains, over that of the noise.
    inflation: divides n, where chance associations are larger than the model expects.
    """

    square_root: bool = False
    stimulus_end: float | None = None
    baselines: bool = False
    memory: float = 0.0
    step_power: float = 0.0
    effect_size: float = 1.0
    inflation: float = 1.0


class Design:
    """The terms of every gene's regression; `regulators` and `genes` index the transitions."""

    def __init__(
        self, transitions: Transitions, regulators: np.ndarray, dynamics: Dynamics
    ) -> None:
        self.transitions, self.dynamics = transitions, dynamics
        values = transitions.values
        if dynamics.square_root:
            values = np.sqrt(values + _ROOT_OFFSET * values.max(axis=1, keepdims=True))
        self._values = values
        self._pace = (transitions.steps / np.median(transitions.steps)) ** dynamics.step_power
        remembered = _remembered(unit_rows(values[regulators]), transitions, dynamics.memory)
        self._predictors = remembered[:, transitions.before] * self._pace
        self._stimuli = _stimuli(transitions, dynamics.stimulus_end)
        one_level = np.ones((1, len(transitions.before)))
        self._levels = _stimuli(transitions, math.inf) if dynamics.baselines else one_level

    def regressions(self, genes: np.ndarray, log_weights: np.ndarray) -> Regressions:
        """Stimuli that beat the regulators in forward selection become a gene's own terms."""
        responses, own, rows = self._terms(genes)
        scales = self.transitions.worth / self.dynamics.inflation, self.dynamics.effect_size
        if not len(self._stimuli):
            return Regressions(responses, own, self._predictors, rows, *scales)
        stimulated = self._select(genes, log_weights)[1].chosen[:, len(self._predictors) :]
        first = np.argsort(~stimulated, axis=1, kind="stable")[:, :_SELECTION_STEPS]
        shifts = self._stimuli[first] * np.take_along_axis(stimulated, first, axis=1)[..., None]
        terms = (responses, np.concatenate([own, shifts], axis=1), self._predictors)
        responses, own, predictors = map(self._without_nudges, terms)
        return Regressions(responses, own, predictors, rows, *scales)

    def log_evidence(self, genes: np.ndarray, log_weights: np.ndarray) -> float:
        """Of the selected sets and those one larger, on the scale of the measurements."""
        regressions, selection = self._select(genes, log_weights)
        rows, worth = regressions.rows, self.transitions.worth
        n = np.maximum(rows.sum(axis=1) * worth, 1)
        spread = np.maximum(regressions.residual_norm[:, 0], 1e-6 * self._values[genes].std(axis=1))
        evidence = selection.log_odds - n * np.log(spread) - regressions.own_terms / 2 * np.log(n)
        if self.dynamics.square_root:
            evidence -= worth * (
                rows * np.log(2 * self._values[genes][:, self.transitions.after])
            ).sum(1)
        odds = np.minimum(selection.log_factor + self._with_stimuli(log_weights), 0)
        evidence += np.log1p((np.exp(odds) * ~selection.chosen).sum(axis=1))
        return float(
            (evidence - len(self._stimuli) * math.log1p(math.exp(STIMULUS_LOG_ODDS))).sum()
        )

    def inflation(self, genes: np.ndarray, log_weights: np.ndarray) -> float:
        """Genomic control: the mean t² of unselected regulators, less two standard errors."""
        regressions, selection = self._select(genes, log_weights)
        degrees = regressions.degrees - selection.chosen.sum(axis=1)
        regulators = slice(len(self._predictors))
        left = np.isfinite(log_weights) & ~selection.chosen[:, regulators]
        squares = (selection.partial_r2[:, regulators] * degrees[:, None])[left]
        if not left.any():
            return 1.0
        return max(1.0, float(squares.mean()) - 2 * math.sqrt(2 / len(squares)))

    def changes(self, genes: np.ndarray) -> np.ndarray:
        """What each gene's own past leaves unexplained, as unit rows."""
        responses, own, rows = self._terms(genes)
        return Regressions(responses, own, self._predictors[:1], rows).responses[:, 0]

    def _terms(self, genes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        transitions = self.transitions
        values = self._values[genes] - self._values[genes].mean(axis=1, keepdims=True)
        last = values[:, transitions.before]
        levels = np.broadcast_to(self._levels, (len(genes), *self._levels.shape))
        own = np.concatenate([levels, last[:, None]], axis=1)
        if self.dynamics.step_power:
            own = np.concatenate([own, own * self._pace], axis=1)
        return values[:, transitions.after], own, transitions.usable[genes].astype(float)

    def _select(self, genes: np.ndarray, log_weights: np.ndarray) -> tuple[Regressions, Selection]:
        responses, own, rows = self._terms(genes)
        predictors = np.vstack([self._predictors, self._stimuli])
        scales = self.transitions.worth, self.dynamics.effect_size
        regressions = Regressions(responses, own, predictors, rows, *scales)
        return regressions, regressions.select(self._with_stimuli(log_weights), _SELECTION_STEPS)

    def _with_stimuli(self, log_weights: np.ndarray) -> np.ndarray:
        extra = np.full((len(log_weights), len(self._stimuli)), STIMULUS_LOG_ODDS)
        return np.hstack([log_weights, extra])

    def _without_nudges(self, terms: np.ndarray) -> np.ndarray:
        """Generalised least squares for a random shift per series: remove part of its mean."""
        lengths = self._stimuli.sum(axis=1)
        removed = (1 - 1 / np.sqrt(1 + NUDGE_VARIANCE * lengths)) / lengths
        return terms - (terms @ self._stimuli.T * removed) @ self._stimuli


def learn_dynamics(
    transitions: Transitions, regulators: np.ndarray, targets: np.ndarray, log_weights: np.ndarray
) -> Dynamics:
    """Try the departures one after another, on an even spread of the targets."""
    judged = np.unique(np.linspace(0, len(targets) - 1, _JUDGED_TARGETS).astype(int))
    sample = targets[judged], log_weights[judged]

    @functools.cache
    def evidence(dynamics: Dynamics) -> float:
        return Design(transitions, regulators, dynamics).log_evidence(*sample)

    best = Dynamics()
    for rivals in _departures(transitions):
        rival = max((replace(best, **change) for change in rivals), key=evidence, default=best)
        if evidence(rival) > evidence(best) + MARGIN:
            best = rival
    best = max((replace(best, effect_size=size) for size in EFFECT_SIZES), key=evidence)
    misfit = MISFIT if best.memory or best.stimulus_end is not None else 1
    inflation = Design(transitions, regulators, best).inflation(*sample)
    return replace(best, inflation=misfit * inflation)


def describe_dynamics(dynamics: Dynamics) -> str:
    end = dynamics.stimulus_end
    until = "throughout" if end == math.inf else f"until time {end or 0:g}"
    adopted = {
        "square-root values": dynamics.square_root,
        f"an unmeasured stimulus on some genes in each series {until}": end is not None,
        "a baseline of its own for each series": dynamics.baselines,
        f"regulators acting through a moving average (memory {dynamics.memory:g})": dynamics.memory,
        f"effects growing with the time step (power {dynamics.step_power:g})": dynamics.step_power,
    }
    form = "; ".join(words for words, used in adopted.items() if used) or "a plain linear model"
    tempered = f" To allow for misfit, the likelihood was tempered {dynamics.inflation:.2f}-fold."
    return f"The evidence favoured {form}." + tempered * (dynamics.inflation >= 1.005)


def _departures(transitions: Transitions) -> list[list[dict[str, Any]]]:
    """Groups of rival changes to `Dynamics`; at most one of each group is adopted."""
    per_series: list[dict[str, Any]] = []
    if transitions.series[-1] < _MOST_STIMULATED_SERIES:
        # A stimulus lasts at least three steps; a shorter one would only excuse outliers.
        times = np.unique(transitions.times)[3:-1]
        ends = [*times[:: math.ceil(len(times) / _MOST_STIMULUS_ENDS) or 1].tolist(), math.inf]
        per_series = [*({"stimulus_end": end} for end in ends), {"baselines": True}]
    return [
        [{"square_root": True}] if transitions.values.min() >= 0 else [],
        [] if transitions.is_even else [{"step_power": power} for power in STEP_POWERS],
        per_series,
        [{"memory": memory} for memory in MEMORIES],
    ]


def _stimuli(transitions: Transitions, end: float | None) -> np.ndarray:
    """One row per series that has begun by `end`: 1 at its transitions until then."""
    series, times = transitions.series[transitions.before], transitions.times[transitions.before]
    acting = times < (-math.inf if end is None else end)
    return ((series == np.unique(series[acting])[:, None]) & acting).astype(float)


def _remembered(values: np.ndarray, transitions: Transitions, memory: float) -> np.ndarray:
    if not memory:
        return values
    by_point = values.T.copy()
    kept = memory ** (transitions.steps / np.median(transitions.steps))
    for point, share in zip(transitions.before, kept, strict=True):
        by_point[point + 1] += share * (by_point[point] - by_point[point + 1])
    return by_point.T
