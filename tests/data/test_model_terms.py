"""One rule decides whether a clinical column is one slope or a term per value."""

import numpy as np
import pandas as pd
import pytest

from grn_dash.data.covariates import covariate_design
from grn_dash.data.model import Clinical
from grn_dash.outcomes.survival.comparison import compare_survival

SIZE = 240
RNG = np.random.default_rng(0)
SAMPLES = [f"s{n}" for n in range(SIZE)]
COLUMNS = {
    "batch": (np.arange(SIZE) % 12 + 1.0, 11),
    "stage": (np.arange(SIZE) % 4 + 1.0, 3),
    "nodes": (np.arange(SIZE) % 12 + 1.0, 1),
    "dose": (np.arange(SIZE) % 4 / 2, 1),
}
SURVIVAL = {"patient": SAMPLES, "os_days": RNG.exponential(900, SIZE), "os_event": 1.0}


@pytest.mark.parametrize("column", COLUMNS)
def test_links_and_survival_give_a_column_the_same_terms(column):
    values, terms = COLUMNS[column]
    clinical = Clinical(pd.DataFrame(SURVIVAL | {column: values}, SAMPLES))
    arms = pd.Series(RNG.choice(["a", "b"], SIZE), SAMPLES)
    ratios = compare_survival(arms, clinical, "arm", covariates=[column]).tables["hazard_ratios"]
    assert (ratios["kind"] == "covariate").sum() == terms
    assert np.linalg.matrix_rank(covariate_design(clinical, [column], SAMPLES)) == 1 + terms


def test_the_ages_of_a_small_experiment_are_no_codes():
    assert Clinical(pd.DataFrame({"age": [31.0, 45, 52, 58, 60, 71]})).is_measurement("age")
