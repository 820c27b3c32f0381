import numpy as np
import pandas as pd
import pytest

from grn_dash.outcomes.survival.comparison import compare_survival
from grn_dash.outcomes.survival.concordance import concordant_pairs


def by_group(patients, **options):
    return compare_survival(patients.table["group"], patients, "group", time_unit="days", **options)


def assert_same(ours, theirs):
    pd.testing.assert_frame_equal(
        ours[theirs.columns], theirs.reset_index(drop=True), check_dtype=False, rtol=1e-7, atol=0
    )


@pytest.mark.parametrize("table", ["curves", "at_risk", "groups", "pairwise"])
def test_tables_equal_r(patients, reference, table):
    assert_same(by_group(patients).tables[table], reference(table))


@pytest.mark.parametrize(
    ("row", "model", "covariates"), [(0, "plain", ()), (1, "adjusted", ("age", "stage"))]
)
def test_hazard_ratios_and_tests_equal_r(patients, reference, row, model, covariates):
    tables = by_group(patients, covariates=covariates).tables
    ratios = reference("hazard_ratios")
    assert_same(tables["hazard_ratios"], ratios[ratios.pop("model") == model])
    assert_same(tables["tests"], reference("tests").drop(columns="c_index").iloc[[row]])


def test_the_ratio_per_standard_deviation_equals_r(patients, reference):
    ours = compare_survival(patients.table["marker"], patients, "marker").tables["hazard_ratios"]
    ratios = reference("hazard_ratios")
    assert list(ours["kind"]) == ["group", "trend"]
    assert_same(ours[1:].reset_index(), ratios[ratios.pop("model") == "trend"])


def test_concordance_equals_r(patients, reference):
    time, event, score = patients.table[["os_days", "os_event", "marker"]].to_numpy().T
    assert np.divide(*concordant_pairs(time, event == 1, score)) == pytest.approx(
        reference("tests")["c_index"][0]
    )
