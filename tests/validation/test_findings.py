import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

import grn_dash
from grn_dash.api.report import report_html
from grn_dash.validation.findings import Findings
from grn_dash.validation.replication import rank_p, replication
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import comparison, paradigm_run, sample_table
from tests.validation.cohorts import DEAD_LINKS, DEAD_REWIRING, among, second_cohort, shuffled

REGULONS = SAMPLE_DATA / "known_network.tsv"


def regulators(*groups, **given):
    given = given or {name: SAMPLE_DATA / f"{name}.tsv" for name in ("expression", "clinical")}
    return grn_dash.run_regulators(**given, regulons=REGULONS, column="er_status", groups=groups)


@pytest.fixture(scope="module")
def by_er():
    return regulators("Positive", "Negative")


def test_shared_links_replicate_and_those_of_one_cohort_do_not():
    second, dead = second_cohort(), DEAD_LINKS + DEAD_REWIRING
    for layer in ("expression", "copy_number"):
        second[layer] = second[layer].drop("CENPA")
    run = grn_dash.run_validate(paradigm_run(), **second)
    hits = run.tables["links"].query("hit")
    assert run.summary["shared"] == 0
    unmeasured = hits[hits["child"] == "CENPA"]
    assert set(unmeasured["replication"]) == {"not testable"}
    assert unmeasured["replicated"].isna().all()
    assert hits["replicated"][among(hits, dead)].mean() <= 0.1
    assert hits["replicated"][~among(hits, dead)].mean() >= 0.9
    assert "could not be tested there" in report_html(run).decode()


def test_rewiring_is_retested_under_other_names_for_the_groups():
    second, dead = second_cohort(), DEAD_REWIRING
    names = {"Basal": "triple negative", "LumA": "luminal"}
    second["clinical"]["type"] = second["clinical"].pop("subtype").replace(names)
    given = {"run": comparison("Basal", "LumA"), **second}
    with pytest.raises(grn_dash.InputError, match=r"--column.*type"):
        grn_dash.run_validate(**given)
    with pytest.raises(grn_dash.InputError, match=r"triple negative.*--groups"):
        grn_dash.run_validate(**given, column="type")
    run = grn_dash.run_validate(**given, column="type", groups=list(names.values()))
    hits = run.tables["links"].query("hit")
    assert hits["replicated"][among(hits, dead)].tolist() == [False, False]
    assert hits["replicated"][~among(hits, dead)].mean() >= 0.8


def test_genes_replicate_with_their_own_effects_and_not_when_shuffled(by_er):
    second = second_cohort()
    del second["copy_number"]
    own = regulators("Negative", "Positive", **second)
    second["clinical"]["er_status"] = second["clinical"]["er_status"].str[:3].str.lower()
    run = grn_dash.run_validate(by_er, **second)
    assert run.summary["matched"]["groups"] == {"Positive": "pos", "Negative": "neg"}
    expected = -own.tables["genes"].set_index("gene")["log2_fold_change"]
    against = grn_dash.run_validate(by_er, against=own)
    for validation in (run, against):
        genes = validation.tables["genes"].set_index("gene")
        np.testing.assert_allclose(genes["effect_second"], expected[genes.index], atol=1e-6)
        assert validation.tables["regulators"].set_index("regulator").at["ESR1", "replicated"]
    second["expression"] = shuffled(second["expression"], np.random.default_rng(0))
    rates = grn_dash.run_validate(by_er, **second).tables["rates"]
    assert rates.query("set == 'hits'")["replicated"].sum() == 0


def test_patients_of_both_cohorts_are_left_out(by_er):
    second, first = second_cohort(), sample_table("expression.tsv").set_index("gene")
    again = first.iloc[:, :20].add(second["expression"].mean(axis=1) - first.mean(axis=1), axis=0)
    again += np.random.default_rng(0).normal(0, 0.2, again.shape)
    second["expression"].iloc[:, 50:70] = again.reindex(second["expression"].index).to_numpy()
    run = grn_dash.run_validate(by_er, **second)
    assert list(run.tables["shared"]["match"]) == list(again.columns)
    assert run.summary["samples"] == 280
    with pytest.raises(grn_dash.InputError, match="Every sample"):
        grn_dash.run_validate(by_er, study=SAMPLE_DATA)


def test_halves_read_the_runs_own_files_and_find_anew(by_er):
    run = grn_dash.run_validate(by_er)
    halves = run.tables["halves"].merge(sample_table("clinical.tsv"))
    sizes = pd.crosstab(halves["er_status"], halves["half"])
    assert (sizes[1] - sizes[2]).abs().max() <= 1 and sizes.sum().sum() == 300
    expression = sample_table("expression.tsv").set_index("gene")
    first = halves[halves["half"] == 1].groupby("er_status")["sample"]
    means = {group: expression[samples].mean(axis=1) for group, samples in first}
    genes = run.tables["genes"].set_index("gene")
    expected = (means["Positive"] - means["Negative"])[genes.index]
    np.testing.assert_allclose(genes["effect_first"], expected, atol=1e-4)


def test_a_run_of_the_same_patients_is_no_replication(by_er):
    run = grn_dash.run_validate(by_er, against=regulators("Negative", "Positive"))
    assert run.summary["shared"] == 300 and not run.summary["independent"]
    assert run.summary["replicated"] == run.summary["hits"] > 0
    assert ") held" in report_html(run).decode()


def test_the_correction_is_over_the_testable_hits_with_twins_once():
    rng = np.random.default_rng(0)
    first = pd.DataFrame({"link": list(map(str, range(200))), "twin_of": "", "effect": 1.0})
    first["hit"] = first.index < 40
    first.loc[30:39, "twin_of"] = "5"
    second = first[["link"]].assign(effect=rng.choice([1.0, 1, 1, -1], 200), p=rng.random(200) ** 8)
    result = replication({"links": Findings("", "", "", ["link"], first, second[5:])})
    table = result.tables["links"].set_index("link").loc[first["link"]]
    expected = false_discovery_control(second["p"].where(second["effect"] > 0, 1)[5:30])
    np.testing.assert_allclose(table["q"][5:30], expected)
    assert (table["q"][30:40] == expected[0]).all()
    assert set(table["replication"][:5]) == {"not testable"}
    assert table["replicated"][40:].isna().all()
    hits = result.tables["rates"].iloc[0]
    assert list(hits[["findings", "tested", "replicated"]]) == [30, 25, (expected < 0.05).sum()]


def test_a_rank_counts_the_other_pairs_that_are_as_strong():
    strength, is_hit = np.array([0.9, 0.3, 0.1, 0.3, 0.5, np.nan]), np.arange(6) < 2
    np.testing.assert_allclose(rank_p(strength, is_hit), np.array([1, 3, 3, 2, 1, np.nan]) / 4)
