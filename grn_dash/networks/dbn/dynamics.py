"""The regression that the Gaussian score makes of each gene, and how its form is learned.

The plain form regresses a gene on its own last value and its regulators'. Real series depart from
it in ways that pose as edges, so each departure in `Dynamics` is adopted if, summed over genes, the
evidence prefers it.
"""

import functools
import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logsumexp

from grn_dash.data.correlation import unit_rows
from grn_dash.networks.dbn.averaging import Averaged
from grn_dash.networks.dbn.gaussian import Regressions, Selection
from grn_dash.networks.dbn.parent_sets import Score
from grn_dash.networks.dbn.transitions import Transitions

# The log evidence that a departure from the plain form must gain.
MARGIN = 5.0
MEMORIES = (0.3, 0.5)
# The forms that a gene averages over.
TARGET_POWERS, THRESHOLDS, VARIED_MEMORIES = (0.15, 0.75), (-0.8, 0.8), (0.0, 0.5)
_STEEPNESS = 0.7
# The best of many forms flatters its regulators, so their usual effect is not learned from it.
VARIED_EFFECT_SIZE = 0.15
EFFECT_SIZES = (1.0, 0.5, 0.25, 0.12)
# A series with a stimulus, a memory or uneven steps is only approximated by any of these forms.
# Tempering it by this further factor keeps probabilities near the truth on kinetic simulations.
MISFIT = 1.7
# Before the data, a stimulus acts on about one gene in five in each series...
STIMULUS_LOG_ODDS = -1.5
# ...and nudges the others by a shift whose variance is this share of the noise's.
NUDGE_VARIANCE = 0.1
_MOST_STIMULUS_ENDS = 24
_MOST_STIMULATED_SERIES = 100
_SELECTION_STEPS = 6
_JUDGED_TARGETS = 100
# Roots are taken of the value plus this share of the gene's largest.
_ROOT_OFFSET = 0.02


class Form(NamedTuple):
    """The powers at which a target and its regulators enter, and how it responds to them.

    With a `threshold`, the response is a sigmoid that is centred on that z-score.
    """

    target_power: float
    regulator_power: float
    threshold: float | None
    memory: float


@dataclass(frozen=True)
class Dynamics:
    """The defaults are the plain form.

    square_root: work on square roots, as noise grows with abundance and regulation saturates.
    stimulus_end: until this time, something unmeasured drives a few genes in each series.
    baselines: each series has its own level of every gene, as cell lines and batches do.
    memory: regulators act through a moving average, with this weight on the past, as proteins do.
    varied: each gene averages over several `Form`s, by its own evidence.
    effect_size: the variance that a regulator usually explains, over that of the noise.
    inflation: divides n, where chance associations are larger than the model expects.
    """

    square_root: bool = False
    stimulus_end: float | None = None
    baselines: bool = False
    memory: float = 0.0
    varied: bool = False
    effect_size: float = 1.0
    inflation: float = 1.0

    @property
    def is_kinetic(self) -> bool:
        return bool(self.memory) or self.stimulus_end is not None

    @property
    def form(self) -> Form:
        power = 0.5 if self.square_root else 1.0
        return Form(power, power, None, self.memory)

    @property
    def forms(self) -> list[Form]:
        if not self.varied:
            return [self.form]
        powers = TARGET_POWERS if self.square_root else (1.0,)
        responses = [(1.0, None), *((self.form.regulator_power, at) for at in THRESHOLDS)]
        return [
            Form(power, *response, memory)
            for power in powers
            for response in responses
            for memory in VARIED_MEMORIES
        ]


class Design:
    """The terms of every gene's regression; `regulators` and `genes` index the transitions."""

    def __init__(
        self, transitions: Transitions, regulators: np.ndarray, dynamics: Dynamics
    ) -> None:
        self.transitions, self.dynamics, self._regulators = transitions, dynamics, regulators
        self._predictors_in = functools.cache(self._regulator_terms)
        self._predictors = self._predictors_in(*dynamics.form[1:])
        self._stimuli = _stimuli(transitions, dynamics.stimulus_end)
        one_level = np.ones((1, len(transitions.before)))
        self._levels = _stimuli(transitions, math.inf) if dynamics.baselines else one_level

    def score(self, genes: np.ndarray, log_weights: np.ndarray) -> Score:
        """Stimuli that beat the regulators in forward selection become a gene's own terms."""
        shifts = np.zeros((len(genes), 0, len(self.transitions.before)))
        if len(self._stimuli):
            stimulated = self._select(genes, log_weights)[1].chosen[:, len(self._predictors) :]
            first = np.argsort(~stimulated, axis=1, kind="stable")[:, :_SELECTION_STEPS]
            shifts = self._stimuli[first] * np.take_along_axis(stimulated, first, axis=1)[..., None]
        scales = self.transitions.worth / self.dynamics.inflation, self.dynamics.effect_size
        scores, log_shares = [], []
        for form in self.dynamics.forms:
            responses, own, rows = self._terms(genes, form.target_power)
            terms = responses, np.concatenate([own, shifts], axis=1), self._predictors_in(*form[1:])
            responses, own, predictors = map(self._without_nudges, terms)
            scores.append(score := Regressions(responses, own, predictors, rows, *scales))
            log_shares.append(-score.degrees * self._log_spread(score, genes, form.target_power))
        return Averaged(scores, np.array(log_shares)) if len(scores) > 1 else scores[0]

    def log_evidence(self, genes: np.ndarray, log_weights: np.ndarray) -> float:
        """Of the selected sets and those one larger, on the scale of the measurements."""
        by_form = []
        for form in self.dynamics.forms:
            regressions, selection = self._select(genes, log_weights, form)
            n = np.maximum(regressions.rows.sum(axis=1) * self.transitions.worth, 1)
            spread = self._log_spread(regressions, genes, form.target_power)
            evidence = selection.log_odds - n * spread - regressions.own_terms / 2 * np.log(n)
            odds = np.minimum(selection.log_factor + self._with_stimuli(log_weights), 0)
            by_form.append(evidence + np.log1p((np.exp(odds) * ~selection.chosen).sum(axis=1)))
        evidence = logsumexp(by_form, axis=0) - math.log(len(by_form))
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
        responses, own, rows = self._terms(genes, self.dynamics.form.target_power)
        return Regressions(responses, own, self._predictors[:1], rows).responses[:, 0]

    def _regulator_terms(self, power: float, threshold: float | None, memory: float) -> np.ndarray:
        values = unit_rows(_powered(self.transitions.values[self._regulators], power))
        if threshold is not None:
            z = values * math.sqrt(values.shape[1])
            values = unit_rows(np.tanh(_STEEPNESS * (z - threshold)))
        return _remembered(values, self.transitions, memory)[:, self.transitions.before]

    def _terms(self, genes: np.ndarray, power: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        transitions = self.transitions
        values = _powered(transitions.values[genes], power)
        values = values - values.mean(axis=1, keepdims=True)
        levels = np.broadcast_to(self._levels, (len(genes), *self._levels.shape))
        own = np.concatenate([levels, values[:, None, transitions.before]], axis=1)
        return values[:, transitions.after], own, transitions.usable[genes].astype(float)

    def _log_spread(self, regressions: Regressions, genes: np.ndarray, power: float) -> np.ndarray:
        """ln of the length that own terms leave unexplained, in the units of the measurements."""
        values, rows = _powered(self.transitions.values[genes], power), regressions.rows
        spread = np.log(np.maximum(regressions.residual_norm[:, 0], 1e-6 * values.std(axis=1)))
        if power == 1:
            return spread
        log_slopes = math.log(power) + (1 - 1 / power) * np.log(values[:, self.transitions.after])
        return spread - (rows * log_slopes).sum(axis=1) / np.maximum(rows.sum(axis=1), 1)

    def _select(
        self, genes: np.ndarray, log_weights: np.ndarray, form: Form | None = None
    ) -> tuple[Regressions, Selection]:
        form = form or self.dynamics.form
        responses, own, rows = self._terms(genes, form.target_power)
        predictors = np.vstack([self._predictors_in(*form[1:]), self._stimuli])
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
    # Once a series is known not to be linear, it is a single form that must earn its place.
    is_linear = not (best.square_root or best.is_kinetic)
    if evidence(replace(best, varied=True)) > evidence(best) + (MARGIN if is_linear else -MARGIN):
        best = replace(best, varied=True, effect_size=VARIED_EFFECT_SIZE)
    misfit = MISFIT if best.is_kinetic or not transitions.is_even else 1
    inflation = Design(transitions, regulators, best).inflation(*sample)
    return replace(best, inflation=misfit * inflation)


def describe_dynamics(dynamics: Dynamics, bde_share: float) -> str:
    """The sentences of the methods paragraph that say which dynamics were adopted."""
    end = dynamics.stimulus_end
    until = "throughout" if end == math.inf else f"until time {end or 0:g}"
    memory = 0 if dynamics.varied else dynamics.memory
    adopted = {
        "roots of the values": dynamics.square_root,
        f"an unmeasured stimulus on some genes in each series {until}": end is not None,
        "a baseline of its own for each series": dynamics.baselines,
        f"regulators acting through a moving average (memory {memory:g})": memory,
        "an average over prompt, delayed and saturating responses": dynamics.varied,
    }
    form = "; ".join(words for words, used in adopted.items() if used) or "a plain linear model"
    tempered = f" To allow for misfit, the likelihood was tempered {dynamics.inflation:.2f}-fold."
    blended = f" In so small a study, {bde_share:.0%} of the posterior is the BDe score's."
    return (
        f"The evidence favoured {form}."
        + tempered * (dynamics.inflation >= 1.005)
        + blended * (bde_share > 0)
    )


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
        per_series,
        [{"memory": memory} for memory in MEMORIES],
    ]


def _stimuli(transitions: Transitions, end: float | None) -> np.ndarray:
    """One row per series that has begun by `end`: 1 at its transitions until then."""
    series, times = transitions.series[transitions.before], transitions.times[transitions.before]
    acting = times < (-math.inf if end is None else end)
    return ((series == np.unique(series[acting])[:, None]) & acting).astype(float)


def _powered(values: np.ndarray, power: float) -> np.ndarray:
    if power == 1:
        return values
    return (values + _ROOT_OFFSET * values.max(axis=1, keepdims=True)) ** power


def _remembered(values: np.ndarray, transitions: Transitions, memory: float) -> np.ndarray:
    if not memory:
        return values
    by_point = values.T.copy()
    kept = memory ** (transitions.steps / np.median(transitions.steps))
    for point, share in zip(transitions.before, kept, strict=True):
        by_point[point + 1] += share * (by_point[point] - by_point[point + 1])
    return by_point.T
