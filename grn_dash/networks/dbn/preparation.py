"""From a time series and a choice of genes to a problem, and its baselines."""

from dataclasses import replace

import numpy as np

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.correlation import unit_rows
from grn_dash.data.model import TimeSeries
from grn_dash.networks.dbn.dynamics import describe_dynamics
from grn_dash.networks.dbn.model import Problem
from grn_dash.networks.dbn.transitions import transitions_of
from grn_dash.networks.declarations import ModelOptions
from grn_dash.networks.evaluate.accuracy import Method
from grn_dash.networks.pairs import Pairs, usable_rows
from grn_dash.networks.selection import Choice, lacking

_BYTES_PER_PAIR = 200
FEW_TRANSITIONS = 30
MOST_REGULATORS_PER_TRANSITION = 5


def series_problem(
    series: TimeSeries, choice: Choice, options: ModelOptions
) -> tuple[Problem, list[str]]:
    """The chosen genes that the series can speak of, and warnings about the rest."""
    values = series.values[[gene for gene in choice.genes if gene in series.values]]
    values = values.dropna(how="all")
    usable = set(values.columns[usable_rows(values.T)])
    pairs = Pairs(
        *([g for g in side if g in usable] for side in (choice.regulators, choice.targets))
    )
    if not (pairs.regulators and pairs.targets and len(pairs.genes) > 1):
        raise InputError(
            "The DBN needs a regulator and another gene as its target, both varying over time. "
            f"Of the chosen genes ({examples(choice.genes)}), the series has {len(usable)} that do."
        )
    pairs.require_memory(_BYTES_PER_PAIR)
    transitions = transitions_of(values[pairs.genes], interpolate=options.interpolate)
    problem = Problem(transitions, pairs, options)
    warnings = lacking(choice.genes, values.columns, "There is no time series")
    warnings += lacking(values.columns, usable, "A constant or mostly missing series was left out")
    if gaps := int((~transitions.seen).sum()):
        warnings.append(
            f"Missing values ({gaps:,}) were interpolated for regulators and skipped for targets."
        )
    if len(transitions.before) * transitions.worth < FEW_TRANSITIONS:
        warnings.append("The time series is short, so few edges can reach a high probability.")
    if problem.possible > MOST_REGULATORS_PER_TRANSITION * len(transitions.before):
        warnings.append(
            f"{len(transitions.before):,} transitions can hardly tell {problem.possible:,} "
            "regulators apart: a likely edge may stand for any gene with a similar course. Name "
            "the regulators, or add a prior."
        )
    if not transitions.is_even:
        warnings.append("Time steps are uneven, and were treated as equal.")
    if problem.is_screened:
        warnings.append(
            f"Screening kept {problem.candidates} of {problem.possible:,} possible regulators per "
            "gene. Sets of those are summed exactly; the others' probabilities are approximate."
        )
    return problem, warnings


def problem_facts(problem: Problem) -> dict[str, object]:
    """The sizes, screening and dynamics of a DBN problem, for the run's summary."""
    transitions = problem.transitions
    return {
        "n_regulators": len(problem.pairs.regulators),
        "n_targets": len(problem.pairs.targets),
        "n_series": int(transitions.series[-1]) + 1,
        "n_transitions": round(len(transitions.before) * transitions.worth),
        "candidates": problem.candidates,
        "screened": problem.is_screened,
        "dynamics": describe_dynamics(problem.dynamics, problem.bde_share) * problem.is_adaptive,
    }


def series_baselines(problem: Problem, context: Context) -> dict[Method, np.ndarray]:
    """Plain correlation across one step, and the DBN on series whose genes were each shuffled."""
    transitions, pairs = problem.transitions, problem.pairs
    regulators = transitions.values[problem.regulators]
    targets = transitions.values[problem.targets]
    lagged = (
        unit_rows(regulators[:, transitions.before]) @ unit_rows(targets[:, transitions.after]).T
    )
    order = np.random.default_rng(problem.options.seed).random(transitions.values.shape).argsort()
    shuffled = replace(
        transitions,
        values=np.take_along_axis(transitions.values, order, axis=1),
        seen=np.take_along_axis(transitions.seen, order, axis=1),
    )
    null = Problem(shuffled, pairs, problem.options).fit([], context)
    return {
        Method("DBN", "correlation"): np.abs(lagged),
        Method("DBN", "shuffled"): problem.by_pair(null.probability),
    }
