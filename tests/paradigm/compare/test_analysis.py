from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.model import Clinical
from grn_dash.paradigm import states
from grn_dash.paradigm.compare.analysis import compute
from grn_dash.paradigm.compare.balancing import balanced_samples
from grn_dash.paradigm.compare.declarations import CompareOptions
from grn_dash.paradigm.compare.filters import filter_links, top_movers
from grn_dash.paradigm.compare.grouping import choose_groups
from grn_dash.paradigm.compare.methods_text import describe
from grn_dash.paradigm.compare.stored import group_wpmi
from grn_dash.paradigm.stored import view_of
from tests.sample_runs import comparison, paradigm_run, sample_table, with_truth

TABLE = sample_table("clinical.tsv").set_index("sample")
SUBTYPE = TABLE["subtype"]


def compare(labels=SUBTYPE, run=None, clusters=None, threads=2, **options):
    options = CompareOptions(**{"column": "group", "permutations": 200, **options})
    inputs = {"clinical": Clinical(TABLE.assign(group=labels)), "clusters": clusters}
    return compute(options, Context(threads=threads), run=run or paradigm_run(), **inputs)


def test_planted_links_lead_the_rewiring_list_of_a_pair():
    links = with_truth(comparison("Basal", "LumA").tables["links"])
    in_basal, in_luminal = (links["subtypes"].str.contains(s, na=False) for s in ("Basal", "LumA"))
    planted = links[in_basal != in_luminal]
    assert planted.index.tolist() == list(range(8))
    assert planted["rewiring_q"].max() < 0.01
    assert (links["rewiring_q"] < 0.05).sum() <= 9
    assert ((planted["rewiring_z"] > 0) == in_basal[:8]).all()
    assert ((planted["coupled_most_in"] == "Basal") == in_basal[:8]).all()
    assert ((planted["support_q (Basal)"] < 0.01) == in_basal[:8]).all()
    assert ((planted["rank_difference"] > 0) == in_basal[:8]).mean() > 0.8


def test_all_subtypes_at_once_find_the_planted_links_in_their_own_subtypes():
    top = with_truth(comparison().tables["links"]).head(10)
    planted = top[top["truth"] == "subtype-specific"]
    assert len(planted) >= 9
    assert all(link.coupled_most_in in link.subtypes for link in planted.itertuples())


def test_g_wpmi_and_activity_equal_plain_sums_over_the_group():
    run, view = comparison("Basal", "LumA"), view_of(paradigm_run())
    links, is_basal = run.tables["links"], (SUBTYPE == "Basal").to_numpy()
    for row in (0, 40, len(links) - 1):
        table = view.link_joints(links["link"][row])[is_basal].sum(axis=0, dtype=float)
        g, _, _, expected = chi2_contingency(table, lambda_="log-likelihood")
        assert links["g (Basal)"][row] == pytest.approx(g, rel=1e-5)
        wpmi = table / table.sum() * np.log(table / expected)
        assert group_wpmi(run, links.loc[[row]])[0, 0] == pytest.approx(wpmi, abs=1e-7)
    assert links["rank (Basal)"].tolist() == links["g (Basal)"].rank(ascending=False).tolist()
    activity = run.tables["activity"].set_index("entity")["ipl (Basal)"]
    assert activity["FOXM1"] == pytest.approx(view.activity("FOXM1")[is_basal].mean(), rel=1e-5)


def test_swapping_the_groups_or_the_thread_count_changes_only_the_signs():
    first = compare(groups=("Basal", "LumA"), threads=1).tables["links"].set_index("link")
    second = compare(groups=("LumA", "Basal"), threads=3).tables["links"].set_index("link")
    second[["rank_difference", "rewiring_z"]] *= -1
    pd.testing.assert_frame_equal(first, second, check_like=True)


def test_random_labels_find_next_to_nothing():
    labellings = [np.random.default_rng(seed).permutation(SUBTYPE) for seed in range(6)]
    links = pd.concat(compare(labels, groups=("Basal",)).tables["links"] for labels in labellings)
    assert (links["rank_q"] < 0.05).sum() + (links["rewiring_q"] < 0.05).sum() <= 3
    assert 0.02 < (links["rank_p"] < 0.05).mean() < 0.08
    assert 0.015 < (links["rewiring_p"] < 0.05).mean() < 0.08


def test_a_shift_in_level_is_not_rewiring():
    run, random = paradigm_run(), np.random.default_rng(0)
    labels = random.permutation(SUBTYPE)
    expression = run.arrays["adjusted_expression"].copy()
    expression[:, labels == "Basal"] += 2 * random.normal(size=(len(expression), 1))
    evidence = run.arrays["states"].copy()
    evidence[states.EXPRESSION] = states.tertiles(expression)
    arrays = {**run.arrays, "adjusted_expression": expression, "states": evidence}
    shifted = compare(labels, replace(run, id="shifted", arrays=arrays), groups=("Basal",))
    assert shifted.summary["rewired"] == 0
    assert shifted.summary["tested_for_rewiring"] > 120


def test_a_column_clusters_and_a_selection_agree_on_the_same_groups():
    is_her2 = SUBTYPE == "Her2"
    samples = pd.DataFrame({"sample": SUBTYPE.index, "cluster": np.where(is_her2, 10, 2)})
    clusters = replace(paradigm_run(), tables={"samples": samples})
    results = [
        compare(groups=("Her2",)),
        compare(column=None, clusters=clusters, groups=("10", "2")),
        compare(column=None, selected=SUBTYPE.index[is_her2]),
    ]
    assert results[0].summary["groups"] == {"Her2": 54, "not Her2": 246}
    assert [len(result.warnings) for result in results] == [0, 1, 1]
    first, *others = (r.tables["links"][["link", "rank_p", "rewiring_z"]] for r in results)
    assert all(first.equals(other) for other in others)


def test_clinical_rows_are_found_by_any_form_of_a_barcode():
    patients = pd.Index([f"TCGA-AA-{number:04}" for number in range(300)])
    names = [patient + ["-01", "-01A", ""][i % 3] for i, patient in enumerate(patients)]
    clinical = Clinical(TABLE.assign(patient=patients).set_axis(names))
    grouping = choose_groups(CompareOptions(column="subtype"), patients + "-01", clinical, None)
    assert [grouping.names[code] for code in grouping.codes] == SUBTYPE.tolist()
    assert not grouping.warnings


def test_covariates_change_the_rewiring_test_alone():
    options = {"groups": ("Basal", "LumA")}
    plain = compare(**options).tables["links"].set_index("link")
    adjusted = compare(**options, covariates=("purity", "er_status")).tables["links"]
    adjusted = adjusted.set_index("link").loc[plain.index]
    assert adjusted["rank_p"].equals(plain["rank_p"])
    assert 0.85 < adjusted["rewiring_z"].corr(plain["rewiring_z"]) < 0.9999


def test_small_and_unlabelled_groups_are_left_out_and_counted():
    labels = SUBTYPE.replace({"Basal": "p", "LumA": "difference"})
    labels.iloc[:4], labels.iloc[4:7] = "rare", None
    result = compare(labels, rewiring=False)
    assert result.warnings == [
        "Left out 3 samples whose group is unknown.",
        "Left out groups under 10 samples: rare (4).",
    ]
    assert len(result.tables["samples"]) == 293
    assert result.tables["links"]["rank_p"].between(0, 1).all()
    assert result.summary["tested_for_rewiring"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"column": None}, "where the groups come from"),
        ({"selected": ("SIM-001",)}, "where the groups come from"),
        ({"column": "tissue"}, "no column 'tissue'"),
        ({"groups": ("Basal", "basal")}, "No analysed sample has 'basal'"),
        ({"column": None, "selected": ("SIM-001", "X")}, "no sample named X"),
        ({"column": None, "selected": SUBTYPE.index[:9]}, "has 9 samples"),
        ({"column": "patient"}, "patient gives 0"),
        ({"labels": "one"}, "group gives 1"),
        ({"labels": None}, "None of the run's samples"),
        ({"labels": np.arange(300) < 10, "covariates": ("age",)}, "too few for these covariates"),
    ],
)
def test_refusals_name_their_cause(options, message):
    if isinstance(options.get("labels"), np.ndarray):
        options = options | {"labels": options["labels"].astype(str)}
    with pytest.raises(InputError, match=message):
        compare(**options)


def test_filters_keep_the_best_link_of_each_parent():
    run = comparison("Basal", "LumA")
    supported = filter_links(run, "usage", "supported")
    assert supported[["support_q (Basal)", "support_q (LumA)"]].min(axis=1).max() < 0.05
    assert (with_truth(supported)["truth"] == "dead").sum() <= 2
    best = filter_links(run, "usage", "supported", best_per_parent=True).set_index("parent")
    largest = supported["rank_difference"].abs().groupby(supported["parent"]).max()
    assert best["rank_difference"].abs().to_dict() == largest.to_dict()
    first = top_movers(supported, "usage", 6)
    assert first["used_most_in"].value_counts().tolist() == [3, 3]
    assert not first["by_parent_level"].any() and supported["by_parent_level"].any()
    assert len(filter_links(run, "rewiring", "significant")) == run.summary["rewired"]


def test_the_methods_paragraph_has_the_real_sizes_and_test():
    assert "Basal (n = 81), LumA (n = 96)" in describe(comparison("Basal", "LumA"))
    assert "1,000 permutations" in describe(comparison())
    assert "Cochran" in describe(comparison())


def following_subtype(seed):
    chance = SUBTYPE.map({"Basal": 0.85, "Her2": 0.6, "LumA": 0.12, "LumB": 0.3})
    return np.where(np.random.default_rng(seed).random(len(chance)) < chance, "mutant", "wild type")


def test_groups_that_merely_follow_subtype_differ_in_nothing_once_balanced_for_it():
    adjusted = compare(following_subtype(0), covariates=("subtype",))
    assert adjusted.summary["rewired"] >= 3
    results = [compare(following_subtype(seed), balance="subtype") for seed in range(4)]
    assert [(r.summary["rewired"], r.summary["differ_in_usage"]) for r in results] == [(0, 0)] * 4
    links = pd.concat(result.tables["links"] for result in results)
    assert 0.02 < (links["rewiring_p"].dropna() < 0.05).mean() < 0.08


@pytest.mark.parametrize("seed", range(5))
def test_balanced_groups_have_exactly_the_same_mix(seed):
    random = np.random.default_rng(seed)
    strata = random.integers(-1, 4, 400)
    groups = np.where(random.random(400) < 0.05 + 0.08 * strata, 0, random.integers(-1, 3, 400))
    kept = balanced_samples(groups, strata, seed)
    mix = pd.crosstab(groups[kept], strata[kept], normalize="index")
    assert list(mix.index) == [0, 1, 2] and mix.columns.min() == 0
    np.testing.assert_allclose(mix, mix.iloc[[0, 0, 0]])


def test_balancing_keeps_a_rare_group_whole_and_refuses_one_that_is_a_subtype():
    groups, strata = np.repeat([0, 1], [20, 400]), np.arange(420) % 4
    assert balanced_samples(groups, strata, 0).all()
    with pytest.raises(InputError, match="goes too closely with subtype"):
        compare(np.where(SUBTYPE == "Basal", "a", "b"), balance="subtype")
