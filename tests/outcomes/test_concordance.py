import numpy as np
import pytest

from grn_dash.outcomes.survival.concordance import concordance, concordant_pairs


@pytest.mark.parametrize("distinct", [2, 7, 1000])
def test_pairs_and_the_error_equal_those_from_trying_every_pair(distinct):
    random = np.random.default_rng(distinct)
    time, risk = random.integers(distinct, size=(2, 90)).astype(float)
    event = random.random(90) < 0.6
    outlived = event[:, None] & ((time > time[:, None]) | ((time == time[:, None]) & ~event))
    credit = outlived * (1 + np.sign(risk[:, None] - risk)) / 2
    assert concordant_pairs(time, event, risk).tolist() == [credit.sum(), outlived.sum()]
    c = credit.sum() / outlived.sum()
    excess = credit - c * outlived
    error = np.linalg.norm(excess.sum(axis=0) + excess.sum(axis=1)) / outlived.sum()
    assert concordance(time, event, risk) == pytest.approx((c, error))


def test_without_an_event_there_is_no_index():
    assert np.isnan(concordance(np.arange(3.0), np.zeros(3, bool), np.arange(3.0))).all()
