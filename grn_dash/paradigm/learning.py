"""Expectation–maximisation of the tables."""

from typing import NamedTuple

import numpy as np

from grn_dash.core.context import Context
from grn_dash.paradigm.declarations import ParadigmOptions
from grn_dash.paradigm.engine.cohort import Engine, Expectation
from grn_dash.paradigm.graph import SHARED_TABLES, Regulations
from grn_dash.paradigm.joint_statistics import LEVELS
from grn_dash.paradigm.tables import (
    margins,
    naive_bayes,
    shared_table,
    starting_links,
)

# Keeps every message, and its products, within the range of float32.
SMALLEST_PROBABILITY = 1e-6


class Fit(NamedTuple):
    """The learned parameters, and what the E-step found after 0, 1, … rounds."""

    parameters: np.ndarray
    rounds: list[Expectation]


def learn(
    engine: Engine,
    states: np.ndarray,
    start: np.ndarray,
    options: ParadigmOptions,
    context: Context,
) -> Fit:
    """Fit the tables to the evidence by `options.rounds` rounds of EM, from `start`."""
    parameters, steps = start, options.rounds + 1
    rounds: list[Expectation] = []
    for number in range(steps):
        if rounds:
            parameters = maximise(engine, rounds[-1].counts, parameters, start, options)
        part = context.part(number / steps, (number + 1) / steps)
        rounds.append(engine.expect(parameters, states, part, brief=not options.as_published))
    return Fit(parameters, rounds)


def maximise(
    engine: Engine,
    counts: np.ndarray,
    current: np.ndarray,
    start: np.ndarray,
    options: ParadigmOptions,
) -> np.ndarray:
    """The M-step. Each row of a table gains pseudo-counts in the proportions of its start."""
    parameters = current.copy()
    smoothed = counts + 3 * options.pseudo_count * start
    for name in SHARED_TABLES:
        table = _conditional(shared_table(smoothed, name), axis=-1)
        if keeps_meaning(table[None])[0]:
            shared_table(parameters, name)[:] = table
    for group in engine.graph.regulations if options.model != "original" else ():
        group = Regulations(*(column[engine.is_informed(group.factors)] for column in group))
        cells = group.cells()
        if options.model == "independent":
            tables = _independent_tables(counts[cells], group, options)
        else:
            tables = _conditional(smoothed[cells], axis=-1)
        # A link may reverse, which is a finding; an intermediate node above it may not.
        accepted = (group.links[:, 0] >= 0) | keeps_meaning(tables)
        parameters[cells[accepted]] = tables[accepted]
    return np.maximum(parameters, SMALLEST_PROBABILITY)


def keeps_meaning(tables: np.ndarray) -> np.ndarray:
    """Whether, in each table, the child rises on average with every step up of every parent.

    Nothing else ties a hidden state to its name: if two states swapped, so would every sign.
    """
    return (np.diff(margins(tables, 1) @ LEVELS) > 0).all(axis=(1, 2))


def _independent_tables(
    counts: np.ndarray, group: Regulations, options: ParadigmOptions
) -> np.ndarray:
    is_flat = (group.links >= 0) & (options.start == "flat")
    start = starting_links(np.where(is_flat, 0, group.signs))
    pairs = margins(counts, 1)
    links = _conditional(pairs + 3 * options.pseudo_count * start, axis=-2)
    return naive_bayes(
        _conditional(pairs[:, 0].sum(axis=1) + 3 * options.pseudo_count, axis=-1), links
    )


def _conditional(counts: np.ndarray, axis: int) -> np.ndarray:
    return counts / counts.sum(axis=axis, keepdims=True)
