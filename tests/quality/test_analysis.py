import functools

import numpy as np
import pandas as pd
import pytest

import grn_dash
from grn_dash.core.errors import InputError
from grn_dash.figures.overviews import overview_of
from grn_dash.figures.quality.overview import figures_of
from grn_dash.quality.stored import sample_traits, suspect_samples
from tests.figures.checked import checked
from tests.quality import planted
from tests.real_data import REAL_DATA, needs_real_data

clean_study = functools.cache(planted.clean_study)


def found(run):
    return [tuple(row) for row in run.tables["findings"][["kind", "subject"]].to_numpy()]


def check(expression, clinical=None, **options):
    return grn_dash.run_quality(expression=expression, clinical=clinical, **options)


@functools.cache
def faulty_run():
    return check(*planted.faulty_study())


def three_against_three(seed):
    random = np.random.default_rng(seed)
    treated = np.outer(random.normal(0, 1, 400), [0, 0, 0, 1, 1, 1])
    values = random.normal(8, 2, (400, 1)) + treated + random.normal(0, 0.2, (400, 6))
    expression = pd.DataFrame(values, [f"gene{n}" for n in range(400)], [f"s{n}" for n in range(6)])
    clinical = pd.DataFrame({"treatment": np.repeat(["control", "drug"], 3)}, expression.columns)
    return expression, clinical.rename_axis("sample"), random


def test_the_clean_studies_have_no_finding_even_with_a_batch_column():
    expression, clinical = clean_study()
    batch = np.random.default_rng(0).choice(list("ABCDE"), len(clinical))
    run = check(expression, clinical.assign(batch=batch))
    assert (found(run), run.summary["batches"]) == ([], ["batch"])
    assert found(check(expression)) == []
    assert found(grn_dash.run_quality(study=grn_dash.SAMPLE_EXPERIMENT)) == []


def test_a_planted_outlier_duplicate_and_confounded_batch_are_named_and_nothing_else():
    run = faulty_run()
    assert found(run) == [
        ("outlier", planted.OUTLIER),
        ("duplicate", planted.ORIGINAL),
        ("confounded batch", "plate"),
    ]
    assert suspect_samples(run) == [planted.OUTLIER, planted.COPY]
    assert "subtype Basal" in run.tables["findings"]["text"].iat[2]


def test_a_batch_that_only_holds_a_subtype_is_not_blamed_for_its_biology():
    run = check(clean_study()[0], planted.faulty_study()[1])
    assert found(run) == [("confounded batch", "plate")]
    assert run.tables["batches"]["share"].iat[0] < 0.005


def test_a_batch_is_found_under_any_name_once_named_and_as_a_split_if_unrecorded():
    (expression, clinical), random = clean_study(), np.random.default_rng(1)
    is_late = random.random(len(clinical)) < 0.3
    shifted = planted.with_batch(expression, is_late, random, 1.5)
    named = check(shifted, clinical.assign(week=np.where(is_late, 2, 1)), batches=["week"])
    assert found(named) == [("batch", "week")]
    unrecorded = check(shifted, clinical)
    assert found(unrecorded) == [("unexplained split", "PC1 split")]
    assert ((sample_traits(unrecorded)["PC1 split"] == "smaller set") == is_late).all()


def test_two_samples_of_one_patient_are_duplicates_only_if_they_are_identical():
    expression, clinical = planted.faulty_study()
    clinical.loc[planted.COPY, "patient"] = clinical.at[planted.ORIGINAL, "patient"]
    assert check(expression, clinical).summary["duplicates"] == []
    expression[planted.COPY] = expression["SIM-300"] = expression[planted.ORIGINAL]
    copies = [planted.ORIGINAL, planted.COPY, "SIM-300"]
    assert check(expression, clinical).summary["duplicates"] == [copies]


def test_missing_values_make_no_duplicates_and_hide_none():
    expression, clinical = planted.faulty_study()
    gaps = np.random.default_rng(2).random(expression.shape) < np.linspace(0.4, 0, 300)
    assert found(check(expression.mask(gaps), clinical)) == found(faulty_run())


@pytest.mark.parametrize("seed", range(3))
def test_six_samples(seed):
    expression, clinical, random = three_against_three(seed)
    assert found(check(expression, clinical.assign(batch=list("ABCABC")))) == []
    assert found(check(planted.with_outlier(expression, "s4", random, 2))) == [("outlier", "s4")]
    copied = planted.with_duplicate(expression, "s0", "s1", random, 0.05)
    assert found(check(copied, clinical)) == [("duplicate", "s0")]
    nested = clinical.assign(lane=[1, 1, 1, 2, 2, 3])
    assert found(check(expression, nested)) == [("inseparable batch", "lane")]


def test_reads_are_the_totals_of_a_file_of_counts():
    random = np.random.default_rng(0)
    expression = three_against_three(0)[0]
    counts = expression.rpow(2).mul([1, 2, 3, 1, 5, 1]).apply(random.poisson)
    assert check(counts).tables["samples"]["reads"].tolist() == counts.sum().tolist()
    assert "reads" not in check(expression).tables["samples"]


def test_what_cannot_be_checked_is_refused_with_its_cause():
    expression, clinical, _ = three_against_three(0)
    with pytest.raises(InputError, match="needs 4 samples"):
        check(expression.iloc[:, :3])
    with pytest.raises(InputError, match="no column 'lane'"):
        check(expression, clinical, batches=["lane"])


def test_every_figure_is_valid_under_every_kind_of_trait_and_holds_its_numbers():
    run = faulty_run()
    assert len(overview_of(run)) == 6
    for draw in figures_of(run):
        for trait in ("", "age", "plate"):
            checked(drawing := draw(run, trait))
            assert len(drawing.data) in (300, 10 * sample_traits(run).shape[1])
    expression = planted.faulty_study()[0]
    r = overview_of(run)[2].data.set_index("sample")
    np.testing.assert_allclose(r, expression.corr().loc[r.index, r.columns], atol=1e-5)
    assert len([checked(d) for d in overview_of(check(three_against_three(0)[0]))]) == 5


@needs_real_data
def test_real_studies():
    airway = grn_dash.run_quality(study=REAL_DATA / "experiments" / "airway")
    strongest = airway.tables["associations"].query("component == 'PC1'").sort_values("p")
    assert (found(airway), strongest["trait"].iat[0]) == ([], "dex")
    duke = grn_dash.run_quality(study=REAL_DATA / "cohorts" / "duke_gse3143")
    assert duke.summary["duplicates"] == [["T00-0622", "T01-0052"]]
