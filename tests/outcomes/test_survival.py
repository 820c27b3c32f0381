import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from lifelines.statistics import multivariate_logrank_test

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.model import Clinical
from grn_dash.outcomes.declarations import SurvivalOptions
from grn_dash.outcomes.survival import estimates
from grn_dash.outcomes.survival.analysis import compute
from grn_dash.outcomes.survival.comparison import compare_survival
from grn_dash.outcomes.survival.patients import split_values
from grn_dash.outcomes.survival.regression import fit_cox


def survival(planted, **options):
    run, clinical = planted
    return compute(SurvivalOptions(**options), Context(), run=run, clinical=clinical)


def by_group(table, **options):
    return compare_survival(table["group"], Clinical(table), "group", **options)


@pytest.mark.parametrize("seed", range(5))
def test_random_cohorts_with_heavy_ties_equal_lifelines(seed):
    random = np.random.default_rng(seed)
    design, group = random.normal(size=(50, 3)), random.integers(3, size=50)
    time = np.ceil(random.exponential(4 / np.exp(design[:, 0])))
    event = random.random(50) < 0.7
    ours = estimates.log_rank(*estimates.risk_sets(time, event, group))
    assert ours.p == pytest.approx(multivariate_logrank_test(time, group, event).p_value)
    theirs = CoxPHFitter().fit(pd.DataFrame(design).assign(t=time, e=event), "t", "e")
    fit = fit_cox(time, event, design)
    np.testing.assert_allclose(fit.coefficients, theirs.params_, atol=1e-3)
    np.testing.assert_allclose(fit.errors, theirs.standard_errors_, atol=1e-3)


def test_permuted_groups_are_significant_as_often_as_chance(patients):
    table, random = patients.table, np.random.default_rng(0)
    time, event = table["os_days"].to_numpy(), table["os_event"].to_numpy() == 1
    groups = [random.permutation(len(time)) % 3 for _ in range(1000)]
    p = [estimates.log_rank(*estimates.risk_sets(time, event, group)).p for group in groups]
    assert 0.03 < np.mean(np.less(p, 0.05)) < 0.07


def test_a_median_on_a_step_of_exactly_one_half_is_its_middle():
    curve = estimates.kaplan_meier(np.array([1.0, 2, 5, 7]), np.ones(4, bool))
    assert estimates.median_time(curve.time, curve.survival) == 3.5


def test_the_order_of_samples_does_not_matter(patients):
    first, second = (
        by_group(t) for t in (patients.table, patients.table.sample(frac=1, random_state=0))
    )
    for name, table in first.tables.items():
        pd.testing.assert_frame_equal(table, second.tables[name])


def test_time_units_scale_times_alone(patients):
    days, months = (by_group(patients.table, time_unit=unit) for unit in ("days", "months"))
    assert months.tables["groups"]["median"][0] == pytest.approx(1080 / 30.4375)
    assert months.summary["logrank_p"] == days.summary["logrank_p"]
    assert set(months.tables["at_risk"]["time"] % 12) == {0}


def test_each_patient_counts_once_and_unknown_times_are_left_out(patients):
    table = patients.table.copy()
    table.loc["S002", "patient"] = "S001"
    table.loc[["S003", "S004"], "os_days"] = np.nan, -3
    table.loc["S006", "patient"] = "S003"
    result = by_group(table)
    assert set(table.index) - set(result.tables["patients"]["sample"]) == {"S002", "S003", "S004"}
    assert "2 samples without" in result.warnings[0]
    assert "1 sample of a patient" in result.warnings[1]


def test_a_group_without_events_has_no_ratio_and_is_not_the_reference(patients):
    table = patients.table.assign(os_event=lambda t: t["os_event"].mask(t["group"] == "A", 0))
    result = by_group(table)
    ratios = result.tables["hazard_ratios"].set_index("level")
    assert list(ratios["hazard_ratio"].isna()) == [True, False, False]
    assert set(ratios["reference"]) == {"B"}
    assert any("No hazard ratio can be estimated for group A" in w for w in result.warnings)


def test_a_covariate_that_repeats_the_groups_gives_no_ratio(patients):
    result = by_group(patients.table, covariates=["group"])
    assert result.tables["hazard_ratios"]["hazard_ratio"].isna().all()
    assert np.isnan(result.tables["tests"]["cox_p"][0])


def test_the_reference_can_be_chosen(patients):
    usual, turned = (by_group(patients.table, reference=r).tables["hazard_ratios"] for r in "AB")
    assert turned["hazard_ratio"][0] == pytest.approx(1 / usual["hazard_ratio"][0])


@pytest.mark.parametrize(
    ("values", "split", "groups"),
    [
        ([1, 2, 3, 4], "median", "LLHH"),
        ([0, 0, 0, 5], "median", "LLLH"),
        ([-5, 0, 0, 0], "median", "LHHH"),
        ([1, 2, 3, 4, 5, 6], "tertiles", "LLMMHH"),
        ([1, 2, 3, 4, 5, 6, 7, 8], "quartiles", "LL----HH"),
        ([-0.1, 0, 2], "sign", "NZP"),
    ],
)
def test_splits_keep_equal_values_together(values, split, groups):
    found = split_values(pd.Series(values, dtype=float), split)
    assert "".join(found.astype(object).fillna("-").str[0]) == groups


def test_several_groupings_are_stacked_and_corrected(planted):
    result = survival(planted, column=["subtype", "age"], entity=["G00"], link=["G02 -> G22"])
    tests = result.tables["tests"].set_index("grouping")
    assert list(tests.index) == ["subtype", "age", "G00 activity", "G02 -t> G22 score"]
    assert tests.at["G00 activity", "logrank_p"] < 1e-5
    assert tests["logrank_q"].min() == pytest.approx(4 * tests["logrank_p"].min())
    assert result.summary["levels"]["age"] == ["Low", "High"]


@pytest.mark.parametrize("link", ["id2", "G02 -t> G22", "G02→G22"])
def test_a_link_is_read_from_its_own_row(planted, link):
    values = survival(planted, link=[link]).tables["patients"]["value"]
    np.testing.assert_array_equal(values, planted[0].arrays["link_scores"][1])


def test_the_restricted_mean_is_the_area_under_the_curve(planted):
    tables = survival(planted, column=["subtype"]).tables
    group = tables["groups"].iloc[0]
    curve = tables["curves"].query("group == 'A' and time < @group.restricted_to")
    widths = np.diff([0, *curve["time"], group["restricted_to"]])
    assert group["restricted_mean"] == pytest.approx(widths @ [1, *curve["survival"]])


def test_a_subset_joins_values_of_a_column_and_intersects_columns(planted):
    result = survival(planted, entity=["G00"], within=["subtype=A", "subtype=C", "site=left"])
    expected = planted[1].table.query("subtype != 'B' and site == 'left'").index
    assert list(result.tables["patients"]["sample"]) == list(expected)
    assert np.ptp(result.tables["groups"]["patients"]) <= 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what to compare"),
        ({"column": ["grade"]}, "no column .grade"),
        ({"column": ["patient"]}, "120 groups"),
        ({"entity": ["g00"]}, "Similar names are G00"),
        ({"entity": ["constant"]}, "in one group"),
        ({"link": ["G00 -t| G20"]}, "no link"),
        ({"link": ["id1"]}, "keeps no scores"),
        ({"column": ["site"], "within": ["subtype"]}, "COLUMN=VALUE"),
        ({"column": ["site"], "within": ["subtype=Z"]}, "It has A, B, C"),
        ({"column": ["site"], "reference": "top"}, "It has left, right"),
        ({"column": ["site"], "covariates": ["patient"]}, "too many for a covariate"),
        ({"column": ["site"], "covariates": ["subtype"], "within": ["subtype=A"]}, "does not vary"),
    ],
)
def test_refusals(planted, options, message):
    with pytest.raises(InputError, match=message):
        survival(planted, **options)
