import numpy as np
import pandas as pd
import pytest
from scipy import stats

import grn_dash
from grn_dash.cli import main
from grn_dash.core.errors import InputError
from grn_dash.data.model import GeneSets, TimeSeries
from grn_dash.data.simulate import experiment
from grn_dash.regulators.stored import REGULATORS, members_of, sharers_of
from tests.real_data import REAL_DATA, SAMPLE_DATA, needs_real_data
from tests.regulators.small import analysed, clinical, cohort, experiment_run
from tests.sample_runs import paradigm_run


def by_name(result, table="regulators"):
    return result.tables[table].set_index(result.tables[table].columns[0])


def halves(expression):
    return clinical(expression.columns, side=np.resize(["a", "b"], expression.shape[1]))


def test_the_planted_regulators_and_gene_set_of_the_experiment_stand_out():
    run = experiment_run()
    table = by_name(run)
    assert run.simulated and run.summary["groups"] == ["drug", "control"]
    assert list(table.index[:2]) == list(experiment.EFFECTS)
    assert list(np.sign(table["z"][:2])) == [1, -1] and (table["verdict"][:2] == "stands out").all()
    assert table.at[experiment.RESTLESS, "q"] > 0.05
    assert by_name(run, "gene_sets").query("verdict == 'stands out'").index == ["Drug response"]
    sharers = sharers_of(run, REGULATORS, experiment.BYSTANDER, "drug vs control")
    assert sharers["name"][0] == "TF07" and sharers["share"][0] > 0.5
    stored = run.tables["targets"].query("regulator == 'TF07'").set_index("target")["share"]
    shown = members_of(run, REGULATORS, "TF07", "drug vs control").set_index("gene")["share"]
    np.testing.assert_allclose(shown, stored[shown.index], atol=1e-4)
    assert stored.clip(lower=0).sum() == pytest.approx(1)


def test_the_generator_reproduces_the_committed_experiment(tmp_path):
    experiment.write_experiment(tmp_path)
    for file in grn_dash.SAMPLE_EXPERIMENT.glob("*.tsv"):
        assert (tmp_path / file.name).read_text() == file.read_text()


def test_a_score_is_the_weighted_sum_of_scaled_expression():
    expression, _, _ = cohort(8)
    expression.iloc[3, 2] = np.nan
    weights = pd.Series([2.0, -1, 0.5, 1, 3], expression.index[:5])
    members = pd.DataFrame({"gene_set": "S", "gene": weights.index, "weight": weights.to_numpy()})
    result = analysed(expression=expression, gene_sets=GeneSets(members))
    variance = expression.var(axis=1, ddof=0)
    scaled = (expression.T - expression.mean(axis=1)) / np.sqrt(variance + variance.median())
    scaled = scaled.fillna(0).sub(scaled.fillna(0).mean(axis=1), axis=0)
    expected = scaled[weights.index] @ weights / np.linalg.norm(weights)
    np.testing.assert_allclose(by_name(result, "set_activity").loc["S"], expected, atol=1e-5)


def test_a_cohort_teaches_which_targets_follow():
    expression, regulons, truth = cohort(200)
    learned, curated = (
        analysed({"targets": way}, expression=expression, gold=regulons)
        for way in ("auto", "curated")
    )
    weights = learned.tables["targets"]["weight"].to_numpy().reshape(-1, 2, 10).mean(axis=(0, 2))
    assert weights[0] > 0.5 and weights[1] < 0.05
    fits = [by_name(r, "activity").corrwith(truth, axis=1).mean() for r in (learned, curated)]
    assert fits[0] > fits[1] + 0.03 and fits[0] > 0.85


@pytest.mark.parametrize("sizes", [(3, 3), (5, 55)])
def test_random_labels_find_nothing_although_targets_move_together(sizes):
    p, any_hit, gene_wise = [], [], []
    for seed in range(25):
        expression, regulons, _ = cohort(sum(sizes), seed, genes=800)
        labels = clinical(expression.columns, side=np.repeat(["a", "b"], sizes))
        result = analysed({"column": "side"}, expression=expression, clinical=labels, gold=regulons)
        table = result.tables["regulators"]
        p.append(table["p"])
        any_hit.append((table["q"] < 0.05).any())
        gene_wise.append(table["specificity_p"])
    assert 0.02 < np.mean(np.array(p) < 0.05) < 0.08 and sum(any_hit) <= 4
    assert np.mean(np.array(gene_wise) < 0.05) > 0.08


def test_in_a_cohort_the_effect_and_its_interval_are_those_of_the_scores():
    expression, regulons, truth = cohort(300)
    labels = clinical(expression.columns, side=np.where(truth.loc["R03"] > 0.5, "high", "low"))
    copies = expression[:0].reindex(["R03", "R04"], fill_value=0.0)
    copies.loc["R03"] = -truth.loc["R03"]
    parts = {"expression": expression, "clinical": labels, "gold": regulons, "copy_number": copies}
    result = analysed({"column": "side", "groups": ["high"]}, **parts)
    first, scores = by_name(result).iloc[0], by_name(result, "activity").loc["R03"].astype(float)
    test = stats.ttest_ind(*(scores[labels.table["side"] == side] for side in ("high", "low")))
    assert (first.name, first["verdict"]) == ("R03", "stands out")
    assert [first["low"], first["high"]] == pytest.approx(test.confidence_interval(), abs=0.01)
    assert first["disagrees"] == "copy number" and np.isnan(by_name(result)["copy_number_q"]["R04"])


def test_swapping_the_groups_and_shuffling_the_rows_only_turns_the_signs():
    expression, regulons, _ = cohort(10)
    ways = {("a", "b"): expression, ("b", "a"): expression.sample(frac=1, random_state=0)}
    parts = {"clinical": halves(expression), "gold": regulons}
    one, other = (
        by_name(analysed({"column": "side", "groups": groups}, expression=matrix, **parts))
        for groups, matrix in ways.items()
    )
    assert list(one.index) == list(other.index)
    signed = ["effect", "z", "specificity_z"]
    np.testing.assert_allclose(one[signed], -other[signed], atol=1e-8)


def test_a_patient_counts_once_unless_on_both_sides():
    expression, regulons, _ = cohort(12)

    def result(patients):
        labels = clinical(expression.columns, side=list("ab" * 6), patient=list(patients))
        return analysed({"column": "side"}, expression=expression, clinical=labels, gold=regulons)

    repeats = result("pqpqrsrstutu")
    assert repeats.summary["group_sizes"] == [3, 3] and repeats.summary["pairs"] is None
    assert "6 samples of a patient already in" in repeats.warnings[0]
    paired = result("ppqqrrsspptu")
    assert paired.summary["group_sizes"] == [4, 4] and paired.summary["pairs"] == "patient"
    assert "2 samples without a partner" in paired.warnings[1]
    with pytest.raises(InputError, match=r"has 1 sample.*patient already in"):
        result("pq" * 6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"column": "nothing"}, "no column 'nothing'"),
        ({"column": "three"}, "Name two groups of three"),
        ({"column": "side", "groups": ["c"]}, "No sample has 'c'"),
        ({"column": "side", "covariates": ["copy"]}, "cannot be told from that of copy"),
        ({"column": "side", "pairs": "copy"}, "without a partner"),
        ({"column": "side", "covariates": ["most"]}, "nothing is left to measure the noise"),
        ({"groups": ["a"]}, "need a column"),
        ({"targets": "learned"}, "at least 10 samples"),
        ({"min_targets": 21}, "No regulator has 21 measured targets"),
    ],
)
def test_what_cannot_be_tested_is_refused_with_the_reason(options, message):
    expression, regulons, _ = cohort(6)
    columns = {"side": "ababab", "copy": "xyxyxy", "three": "aabbcc", "most": "ppqrst"}
    labels = clinical(expression.columns, **{name: list(text) for name, text in columns.items()})
    with pytest.raises(InputError, match=message):
        analysed(options, expression=expression, clinical=labels, gold=regulons)


@pytest.mark.parametrize("replicates", [1, 3])
def test_a_time_course_gives_each_response_its_shape_and_its_peak(replicates):
    times = np.arange(13.0)
    points = pd.MultiIndex.from_product([list("abc"[:replicates]), times], names=["series", "time"])
    expression, regulons, _ = cohort(len(points))
    values = np.random.default_rng(0).normal(8, 0.3, expression.shape)
    values[:20] += np.tile(3 * np.exp(-((times - 3) ** 2) / 8), replicates)
    values[20:40] -= np.tile(times / 4, replicates)
    series = TimeSeries(pd.DataFrame(values.T, points, expression.index))
    result = analysed({"shapes": 2}, series=series, gold=regulons)
    table = by_name(result)[:2].sort_index()
    assert dict(table["contrast"]) == {"R00": "time 3 vs 0", "R01": "time 12 vs 0"}
    assert list(np.sign(table["z"])) == [1, -1] and (table["verdict"] == "stands out").all()
    shapes = by_name(result, "genes")["shape"].sort_index()
    assert {*shapes[:20]} | {*shapes[20:40]} == {1, 2} and shapes[:20].nunique() == 1
    assert (shapes[40:] > 0).sum() < 10 and bool(result.warnings) == (replicates == 1)


def test_a_paradigm_run_joins_the_scores_of_the_same_samples_only():
    options = {"study": SAMPLE_DATA, "column": "subtype", "groups": ["Basal", "LumA"]}
    alone, joined = (grn_dash.run_regulators(**options, paradigm=p) for p in (None, paradigm_run()))
    assert by_name(joined).at["FOXM1", "paradigm_z"] > 5 and by_name(joined).at["ESR1", "z"] < -5
    ipl = by_name(paradigm_run(), "ipl").loc["FOXM1"]
    fits = [by_name(run, "activity").loc["FOXM1"].corr(ipl, "spearman") for run in (alone, joined)]
    assert fits[1] > fits[0]
    expression, regulons, _ = cohort(6)
    with pytest.raises(InputError, match="lacks 6 samples"):
        analysed(expression=expression, gold=regulons, paradigm=paradigm_run())


def test_a_cell_mixture_score_is_a_trait_and_a_covariate():
    trait = grn_dash.run_regulators(study=SAMPLE_DATA, column="T cells score")
    assert "CD3D" in set(trait.tables["genes"]["gene"][:12])
    options = {"study": SAMPLE_DATA, "column": "T cells group", "groups": ["high", "low"]}
    plain, adjusted = (
        grn_dash.run_regulators(**options, covariates=names) for names in ([], ["T cells score"])
    )
    assert by_name(plain, "genes")["q"]["GZMB"] < 1e-4 < by_name(adjusted, "genes")["q"]["GZMB"]


def test_the_command_takes_our_own_gene_table_as_a_signature_and_remakes_its_run(tmp_path):
    genes, regulons = tmp_path / "drug.tsv", grn_dash.SAMPLE_EXPERIMENT / "regulons.tsv"
    experiment_run().tables["genes"].to_csv(genes, sep="\t", index=False)
    words = ["regulators", "--signature", genes, "--regulons", regulons, "--out", tmp_path / "a"]
    assert main(list(map(str, words))) == 0
    run = grn_dash.open_run(tmp_path / "a")
    expected = by_name(experiment_run())["specificity_z"].sort_index()
    np.testing.assert_allclose(by_name(run, "activity")["drug"], expected, atol=1e-4)
    assert "q" not in run.tables["regulators"] and "does not prove" in run.warnings[0]
    assert main([*run.command[1:-1], str(tmp_path / "b")]) == 0
    assert grn_dash.open_run(tmp_path / "b").id == run.id


@needs_real_data
@pytest.mark.parametrize(
    ("name", "aliases", "options", "known", "within"),
    [
        ("airway", "human_ids", {"column": "dex", "pairs": "celltype"}, ["NR3C1"], 3),
        ("mouse_ifng", "mouse_orthologs", {"column": "condition"}, ["STAT1", "IRF1"], 5),
    ],
)
def test_known_regulators_lead_real_experiments(name, aliases, options, known, within):
    run = grn_dash.run_regulators(
        study=REAL_DATA / "experiments" / name,
        aliases=REAL_DATA / "annotation" / f"{aliases}.tsv.gz",
        regulons=REAL_DATA / "gold/collectri.csv",
        **options,
    )
    assert set(known) <= set(by_name(run)[:within].query("z > 0 and q < 0.05").index)


def test_genes_that_only_other_samples_express_change_no_test():
    expression, regulons, _ = cohort(8)
    groups = clinical(expression.columns[:6], side=["a", "b"] * 3)
    elsewhere = pd.DataFrame(0.0, [f"X{n}" for n in range(200)], expression.columns)
    elsewhere.iloc[:, 6:] = 1.0
    without, beside = (
        by_name(analysed({"column": "side"}, expression=e, gold=regulons, clinical=groups), "genes")
        for e in (expression, pd.concat([expression, elsewhere]))
    )
    pd.testing.assert_series_equal(beside["q"].dropna(), without["q"])
