"""Averaged scores against one regression, or one table, per parent set."""

import itertools

import numpy as np
import pandas as pd
import pytest

from benchmarks.dbn import PAPER, irma, matrix, mean_aupr, run
from benchmarks.simulated_series import kinetic
from grn_dash.networks.dbn import model
from grn_dash.networks.dbn.dynamics import Dynamics
from tests.networks.test_dbn_exactness import bde_score, gaussian_score, lagged
from tests.real_data import needs_real_data

SERIES = kinetic(0, 4, 1, np.arange(21) * 25, hubs=False, stimulus_ends=0).series
VALUES = SERIES.values.to_numpy()


def powered(power):
    return VALUES if power == 1 else (VALUES + 0.02 * VALUES.max(axis=0)) ** power


def regression_evidence(form, target, parents):
    """The log evidence for the measurements themselves."""
    x, y = powered(form.regulator_power), powered(form.target_power)[:, target]
    if form.threshold is not None:
        x = np.tanh(0.7 * ((x - x.mean(axis=0)) / x.std(axis=0) - form.threshold))
    x = pd.DataFrame(x).ewm(alpha=1 - form.memory, adjust=False).mean().to_numpy().copy()
    x[:, target] = y
    factor = gaussian_score(x[:-1], x[1:], target, parents)
    own = np.linalg.lstsq(np.c_[np.ones(20), y[:-1]], y[1:])[1][0]
    jacobian = np.log(form.target_power * y / powered(0.5)[:, target] ** 2)[1:].mean()
    return factor + 18 * (jacobian - np.log(own) / 2)


def test_a_small_study_averages_twelve_regressions_and_the_papers_score(monkeypatch):
    dynamics = Dynamics(square_root=True, varied=True)
    monkeypatch.setattr(model, "learn_dynamics", lambda *_: dynamics)
    levels = lagged(type(SERIES)((SERIES.values.rank().astype(int) - 1) // 7))
    gaussian, bde = np.zeros((2, 4, 4))
    for target in range(4):
        totals = np.zeros(2)
        for size in range(4):
            for parents in map(list, itertools.combinations(range(4), size)):
                weight = np.exp(bde_score(*levels, target, parents)) / 2**size
                bde[parents, target] += weight
                totals[1] += weight
                for form in dynamics.forms * (target not in parents):
                    weight = np.exp(regression_evidence(form, target, parents)) / 2**size
                    gaussian[parents, target] += weight
                    totals[0] += weight
        gaussian[:, target] /= totals[0]
        bde[:, target] /= totals[1]
    share, pairs = 160 / (160 + 20 * 3**2), ~np.eye(4, dtype=bool)
    found = matrix(run(SERIES, sparsity="fixed"), SERIES)
    assert len(dynamics.forms) == 12
    assert found[pairs] == pytest.approx(((1 - share) * gaussian + share * bde)[pairs], abs=1e-6)


@needs_real_data
@pytest.mark.parametrize("switches", [["on"], ["off"], ["on", "off"]])
def test_irma_is_recovered_no_worse_than_by_the_papers_score(switches):
    assert mean_aupr(irma(*switches)) >= mean_aupr(irma(*switches), **PAPER)
