import functools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import grn_dash
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.model import Clinical, Pathway
from grn_dash.data.study import Source, load_study
from grn_dash.paradigm import analysis
from grn_dash.paradigm.declarations import ParadigmOptions
from grn_dash.paradigm.export import factor_graph_text
from grn_dash.paradigm.joint_statistics import wpmi
from grn_dash.paradigm.methods_text import describe
from grn_dash.paradigm.sample_joints import link_scores
from grn_dash.paradigm.stored import view_of
from tests.paradigm.small_models import pathway_of
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import paradigm_run, with_truth

TESTS = [f"{test}_{part}" for test in ("support", "specificity") for part in "zpq"]


@functools.cache
def study():
    names = ["pathway.tab", "expression.tsv", "copy_number.tsv", "clinical.tsv"]
    return load_study([Source(SAMPLE_DATA / name) for name in names], Context()).parts


def first_samples(count):
    return list(study()["expression"].columns[:count])


def run(inputs=None, context=None, **options):
    """The sample study, with some of its inputs replaced."""
    parts = {**study(), **(inputs or {})}
    return analysis.compute(ParadigmOptions(**options), context or Context(), **parts)


def assert_no_stray_nan(result):
    for name, table in result.tables.items():
        optional = [
            *TESTS,
            *table.filter(like="_correlation"),
            "shuffled",
            "relabelled",
            "Sample level",
        ]
        numbers = table.drop(columns=optional, errors="ignore").select_dtypes("number")
        assert np.isfinite(numbers.to_numpy(float)).all(), name
    links = result.tables["links"]
    assert links[TESTS].isna().eq(links["verdict"] == "untestable", axis=0).all(axis=None)


def test_planted_links_are_recovered():
    links = with_truth(paradigm_run().tables["links"]).query("verdict != 'untestable'")
    by_truth = dict(list(links.groupby("truth")))
    assert (by_truth["active"]["direction"] == "as curated").mean() > 0.85
    assert (by_truth["active"]["verdict"] == "specific").mean() > 0.75
    assert (by_truth["reversed"]["direction"] == "opposite").all()
    assert not by_truth["reversed"]["sign_agrees"].any()
    assert (by_truth["dead"]["verdict"] != "specific").all()
    assert (by_truth["dead"]["verdict"] == "no evidence").mean() > 0.75


def test_the_controls_expose_the_g_test_and_clear_ours():
    counts = paradigm_run().summary["counts"]
    relearned = grn_dash.run_controls(paradigm_run()).tables["counts"].groupby("count").sum()
    assert relearned.at["G-test q < 0.05", "shuffled"] > 0.5 * counts["links"]["real"]
    assert counts["supported"]["real"] > 100 and counts["supported"]["shuffled"] <= 2
    assert counts["specific"]["real"] > 80 and counts["specific"]["relabelled"] <= 2


def test_the_view_is_consistent():
    view = view_of(paradigm_run())
    assert_no_stray_nan(view.run)
    assert_allclose(wpmi(view.joints.sum(axis=-1, dtype=float)), view.wpmi, atol=1e-5)
    assert_allclose(2 * view.link_scores.sum(axis=1), view.links["g"], rtol=1e-3, atol=1e-2)
    parent, node = view.link_messages(view.states, Context())
    correlations = [np.corrcoef(pair)[0, 1] for pair in zip(parent, node, strict=True)]
    assert_allclose(
        correlations, view.links.loc[view.testable, "unadjusted_correlation"], atol=1e-4
    )
    foxm1 = view.measurements("FOXM1")
    assert foxm1.groupby("expression_state")["expression"].mean().is_monotonic_increasing
    assert view.activity("FOXM1").corr(foxm1["expression"]) > 0.7
    partner = view.run.tables["coregulators"].iloc[0]
    turned = view.coregulators(partner["other_link"]).iloc[0]
    assert (turned["other_link"], turned["other_parent"]) == (partner["link"], partner["parent"])


def test_the_result_depends_on_neither_order_nor_threads():
    reversed_layers = {n: study()[n].iloc[::-1, ::-1] for n in ("expression", "copy_number")}
    options = {"only_samples": first_samples(40), "rounds": 2}
    one = run(context=Context(threads=1), **options)
    other = run(reversed_layers, Context(threads=3), **options)
    for name, table in one.tables.items():
        assert_frame_equal(table, other.tables[name], check_exact=True)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "codependent"},
        {"model": "codependent", "start": "flat"},
        {"model": "original", "chain_start": "vote"},
        {"start": "flat", "complex_regulation": False},
        {"rounds": 60, "pseudo_count": 0.01},
    ],
)
def test_every_model_keeps_its_bearings_on_a_tiny_cohort(options):
    result = run(only_samples=first_samples(12), **options)
    assert_no_stray_nan(result)
    ipl = result.tables["ipl"].set_index("entity")
    assert ipl.corrwith(study()["expression"][ipl.columns], axis=1).median() > 0.5
    assert result.tables["links"]["learned"].any() == (options.get("model") != "original")


def test_a_learned_model_applies_to_other_samples_unchanged():
    learned = paradigm_run()
    renamed = {name: study()[name].add_prefix("new ") for name in ("expression", "copy_number")}
    applied = run(renamed | {"learned": learned, "clinical": None})
    assert_array_equal(applied.arrays["parameters"], learned.arrays["parameters"])
    assert_array_equal(applied.arrays["ipl"], learned.arrays["ipl"])
    with pytest.raises(InputError, match="edges that this pathway lacks"):
        run({"learned": learned}, around=["FOXM1"], steps=1)


def test_more_relabellings_can_be_asked_for():
    expression = study()["expression"].iloc[:, :16]
    assert run({"expression": expression}, rounds=0).summary["relabellings"] == 384
    assert (
        run({"expression": expression}, rounds=0, relabellings=400).summary["relabellings"] == 400
    )


def test_later_analyses_name_the_model_that_was_applied():
    some = {
        "pathway": SAMPLE_DATA / "pathway.tab",
        "expression": study()["expression"].iloc[:, :30],
    }
    learned = grn_dash.run_paradigm(**some, model="codependent", start="flat", rounds=1)
    applied = grn_dash.run_paradigm(**some, learned=learned)
    summary = grn_dash.run_cluster(run=applied, bootstraps=10).summary
    assert (summary["regulation_model"], summary["start"]) == ("codependent", "flat")
    assert grn_dash.run_landscape(run=applied).summary["start"] == "flat"


def test_one_sample_against_controls():
    controls = study()["expression"].iloc[:, :8]
    tumour = controls.mean(axis=1)
    tumour[["CENPA", "MLPH"]] += 8
    tumour["VEGFA"] -= 8
    single = grn_dash.run_paradigm(
        pathway=SAMPLE_DATA / "pathway.tab",
        expression=controls.assign(tumour=tumour),
        control_samples=list(controls),
    )
    ipl = single.tables["ipl"].set_index("entity")
    assert list(ipl) == ["tumour"]
    assert np.sign(ipl["tumour"][["CENPA", "MLPH", "VEGFA"]]).tolist() == [1, 1, -1]
    assert "8 control samples" in describe(single)
    assert "nothing is learned" in " ".join(single.warnings)
    assert_no_stray_nan(single)


def test_layers_may_lack_genes_and_samples():
    expression = study()["expression"].iloc[::2, :30].copy()
    expression.iloc[::3, ::4] = np.nan
    layers = {"expression": expression, "copy_number": study()["copy_number"].iloc[::3, 20:35]}
    result = run(layers, rounds=2)
    assert result.summary["samples"] == 30 and "no expression: 5 samples" in result.warnings[0]
    wider = run(layers, rounds=2, without_expression=True)
    assert wider.summary["samples"] == 35 and "No expression evidence" in " ".join(wider.warnings)
    assert_no_stray_nan(wider)


def test_protein_evidence_makes_translation_testable():
    rng = np.random.default_rng(0)
    expression = pd.DataFrame(rng.normal(size=(2, 90)), ["R", "T"]).add_prefix("s")
    protein = pd.DataFrame({"T": expression.loc["T"] - 2 * expression.loc["R"]}).T
    inputs = {"pathway": pathway_of("R -r| T"), "expression": expression}
    without, given = (
        analysis.compute(ParadigmOptions(), Context(), **inputs, **more).tables["links"].iloc[0]
        for more in ({}, {"protein": protein})
    )
    assert without["verdict"] == "untestable"
    assert given["support_z"] < -4 and given["direction"] == "as curated"


@pytest.mark.parametrize("kind", ["batch", "purity"])
def test_a_covariate_removes_what_it_alone_explains(kind):
    rng = np.random.default_rng(0)
    samples = [f"s{n:03}" for n in range(300)]
    confounder = rng.integers(0, 3, 300) - 1.0 if kind == "batch" else rng.normal(size=300)
    regulators = confounder + rng.normal(size=(100, 300))
    targets = confounder + rng.normal(size=(100, 300))
    targets[:10] += 2 * (regulators[:10] - confounder)
    genes = [f"{role}{n:02}" for role in "RT" for n in range(100)]
    column = [f"b{value}" for value in confounder] if kind == "batch" else confounder
    inputs = {
        "pathway": pathway_of(",".join(f"R{n:02} -t> T{n:02}" for n in range(100))),
        "expression": pd.DataFrame(np.vstack([regulators, targets]), genes, samples),
        "clinical": Clinical(pd.DataFrame({"patient": samples, kind: column}, samples)),
    }
    plain, adjusted = (
        analysis.compute(
            ParadigmOptions(rounds=0, covariates=names, adjust=False), Context(), **inputs
        )
        .tables["links"]
        .sort_values("parent")
        for names in ([], [kind])
    )
    assert (plain["support_p"][10:] < 0.05).mean() > 0.9
    assert (adjusted["support_p"][10:] < 0.05).mean() < 0.12
    assert (adjusted["verdict"][:10] == "specific").all()


def test_a_run_can_be_limited():
    subtypes = study()["clinical"].table["subtype"]
    result = run(column="subtype", only_levels=["Basal"], around=["CENPA"], steps=1, rounds=1)
    assert list(result.tables["samples"]["sample"]) == sorted(subtypes.index[subtypes == "Basal"])
    assert list(result.tables["entities"]["name"]) == ["CENPA", "FOXM1"]
    whole = study()["pathway"]
    members = pd.DataFrame({"pathway": ["a", "a", "b"], "entity": ["FOXM1", "CENPF", "ESR1"]})
    named = run({"pathway": Pathway(whole.entities, whole.edges, members)}, only_pathways=["a"])
    assert named.tables["links"][["parent", "child"]].to_numpy().tolist() == [["FOXM1", "CENPF"]]


def test_complexes_can_go_without_regulation():
    pathway = pathway_of("MYC component> c1, ESR1 -a> c1, c1 -t> CENPA")
    result = run({"pathway": pathway}, complex_regulation=False, only_samples=first_samples(12))
    assert list(result.tables["links"]["child"]) == ["CENPA"]


@pytest.mark.parametrize("edges", ["MYC component> c1", "MYC -a> p1", "MYC -t> MYC"])
def test_the_smallest_pathways_run(edges):
    assert_no_stray_nan(run({"pathway": pathway_of(edges)}, only_samples=first_samples(12)))


def test_a_large_run_keeps_only_testable_links_per_sample(monkeypatch):
    monkeypatch.setattr(analysis, "MOST_JOINT_BYTES", 0)
    result = run(only_samples=first_samples(20), rounds=1)
    testable = result.tables["links"].query("verdict != 'untestable'")
    assert len(result.arrays["packed_joints"]) == len(testable) < len(result.tables["links"])
    assert_allclose(
        2 * link_scores(result.arrays["packed_joints"]).sum(axis=1), testable["g"], atol=1e-2
    )


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ({"pathway": pathway_of("X -t> Y")}, {}, "share no gene"),
        ({}, {"around": ["NOPE"]}, "no entity named NOPE"),
        ({}, {"only_pathways": ["Wnt"]}, "no pathway named Wnt"),
        ({}, {"only_samples": ["nobody"]}, "no sample named nobody"),
        ({}, {"column": "subtype", "only_levels": ["basal"]}, "Its values are Basal"),
        ({}, {"only_levels": ["Basal"]}, "name the clinical column"),
        ({}, {"covariates": ["height"]}, "no column 'height'"),
        ({"clinical": None}, {"covariates": ["age"]}, "needs a clinical table"),
        ({}, {"covariates": ["patient"]}, "300 different labels"),
        ({}, {"model": "original", "start": "flat"}, "cannot start flat"),
    ],
)
def test_bad_requests_are_refused_plainly(inputs, options, message):
    with pytest.raises(InputError, match=message):
        run(inputs, **options)


def test_too_few_samples_or_controls_are_refused():
    with pytest.raises(InputError, match="at least three samples"):
        run(only_samples=first_samples(2))
    with pytest.raises(InputError, match="at least two"):
        run(control_samples=first_samples(1))


def test_the_exported_graph_holds_the_learned_tables_and_the_evidence():
    view = view_of(paradigm_run())

    def factors(sample):
        text = factor_graph_text(view.run, sample)
        lines = [line for line in text.splitlines() if not line.startswith("#")]
        count, *blocks = "\n".join(lines).split("\n\n")
        assert int(count) == len(blocks)
        return [block.split("\n") for block in blocks]

    observed = view.run.tables["samples"]["expression_genes"][0]
    assert len(factors(view.samples[0])) == len(factors(None)) + observed
    group = view.graph.regulations[-1]
    factor = view.graph.factors[group.factors[0]]
    first_fastest = " ".join(map(str, [factor.child, *factor.parents[::-1]]))
    block = next(block for block in factors(None) if block[1] == first_fastest)
    entries = [float(line.split()[1]) for line in block[4:]]
    assert_allclose(entries, view.run.arrays["parameters"][group.cells()[0]].ravel(), rtol=1e-6)
    with pytest.raises(InputError, match="no sample 'x'"):
        factor_graph_text(view.run, "x")
