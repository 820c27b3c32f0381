import numpy as np
import pandas as pd
import pytest

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.model import Clinical
from grn_dash.outcomes.cox import cross_validation
from grn_dash.outcomes.cox.analysis import compute, validate
from grn_dash.outcomes.declarations import CoxOptions


@pytest.fixture
def cohort(reference):
    """Features, times, events and R's folds, sorted by time."""
    patients = reference("patients").sort_values("os_days", kind="stable")
    features = np.ascontiguousarray(reference("features").loc[patients.index].T, np.float32)
    time, event = patients["os_days"].to_numpy(float), patients["os_event"].to_numpy(bool)
    return features, time, event, patients.index.to_numpy()[None] % 5


@pytest.fixture
def whole_path(cohort, monkeypatch):
    monkeypatch.setattr(cross_validation, "FEWEST_SHOWN_STEPS", 28)
    return cross_validation.final_path(*cohort)


def steps_of(path, penalties):
    return np.abs(path.penalties - penalties.to_numpy()[:, None]).argmin(axis=1)


def test_the_path_equals_glmnet(whole_path, reference):
    penalties, nonzero = reference("lasso_deviance")["penalty"], reference("lasso")
    theirs = np.zeros((len(penalties), 120))
    theirs[nonzero["step"], nonzero["feature"]] = nonzero["coefficient"]
    ours = whole_path.coefficients[steps_of(whole_path, penalties)]
    assert np.count_nonzero(theirs[-1]) > 40
    assert np.array_equal(ours != 0, theirs != 0)
    assert np.abs(ours - theirs).max() < 2e-4


def test_cross_validation_chooses_the_penalty_of_cv_glmnet(whole_path, reference):
    theirs = reference("lasso_deviance")
    steps = steps_of(whole_path, theirs["penalty"])
    assert whole_path.best == steps[theirs["deviance"].idxmin()]
    # glmnet subtracts the likelihood of a saturated model, which is a constant.
    assert np.ptp(whole_path.deviances[steps, 0] - theirs["deviance"]) < 0.03


def test_a_patients_own_survival_cannot_change_their_score(cohort):
    features, time, event, folds = cohort
    held = folds[0] == 2
    changed = np.where(held, ~event, event)
    before, after = (
        cross_validation.held_out(features, time, e, folds).scores for e in (event, changed)
    )
    assert np.abs(before[0, held]).max() > 0.1
    np.testing.assert_allclose(after[0, held], before[0, held], atol=1e-6)
    assert np.abs(after - before)[0, ~held].max() > 0.1


def test_permuted_survival_gives_chance_and_real_survival_does_not(cohort):
    features, time, event, folds = cohort
    random = np.random.default_rng(0)
    null = [
        validate(features.take(random.permutation(len(time)), axis=1), time, event, folds)
        for _ in range(60)
    ]
    c_indices = [result.c_indices[0] for result in null]
    real = validate(features, time, event, folds)
    assert np.mean(c_indices) == pytest.approx(0.5, abs=0.02)
    assert real.c_indices[0] > np.quantile(c_indices, 0.95)
    assert real.separation > np.quantile([result.separation for result in null], 0.9)


def test_folds_share_the_events_evenly():
    event = np.arange(103) % 9 == 0
    folds = cross_validation.draw_folds(event, 4, np.random.default_rng(1))
    assert all(np.ptp(np.bincount(fold[event])) <= 1 for fold in folds)
    assert all(np.ptp(np.bincount(fold)) <= 1 for fold in folds)
    assert len({fold.tobytes() for fold in folds}) == 4


def cox(run, clinical, threads=1, **options):
    options = CoxOptions(**{"permutations": 39, "repeats": 1, "top_percent": 100} | options)
    return compute(options, Context(threads=threads), run=run, clinical=clinical)


def test_a_planted_predictor_is_found_whatever_the_threads(planted):
    result, threaded = cox(*planted), cox(*planted, threads=3)
    best = result.tables["coefficients"].iloc[0]
    assert (best["feature"], best["kind"], best["selected_share"]) == ("G00", "activity", 1)
    assert result.summary["c_index"] > 0.68
    assert result.summary["c_index_p"] == result.summary["logrank_p"] == 1 / 40
    assert result.tables["groups"].set_index("group")["median"].idxmin() == "High risk"
    assert ["either side of 0.05" in warning for warning in result.warnings] == [True]
    assert threaded.summary == result.summary


def test_with_permuted_survival_p_is_small_no_more_often_than_chance(planted):
    run, clinical = planted
    results = []
    for seed in range(20):
        table = clinical.table.sample(frac=1, random_state=seed).set_axis(clinical.table.index)
        results.append(cox(run, Clinical(table), seed=seed))
    summaries = pd.DataFrame([result.summary for result in results])
    assert summaries["c_index"].mean() == pytest.approx(0.5, abs=0.03)
    for p in ("c_index_p", "logrank_p"):
        assert (summaries[p] <= 0.05).sum() <= 3
        assert summaries[p].mean() == pytest.approx(0.51, abs=0.15)
    assert "no better than chance" in results[0].warnings[0]


def test_a_subset_and_a_kind_of_feature(planted):
    run, clinical = planted
    result = cox(run, clinical, within=["site=left"], features="links")
    assert result.summary["patients"] == (clinical.table["site"] == "left").sum()
    assert result.summary["offered"] == 19
    assert result.tables["coefficients"]["link"].str.startswith("id").all()


def test_too_few_events_are_refused(planted):
    with pytest.raises(InputError, match="at least 10 events"):
        cox(*planted, within=["subtype=C", "site=left"])
