import re

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import grn_dash
from benchmarks.simulated_series import as_network, linear
from grn_dash.data.model import TimeSeries
from grn_dash.figures import theme
from grn_dash.figures.networks import comparison, curves, diagnostics, evidence
from grn_dash.figures.networks.findings import finding
from grn_dash.figures.networks.network import inferred_diagram
from grn_dash.figures.networks.overview import OVERVIEWS
from grn_dash.networks.evaluate.accuracy import ALL_PAIRS
from tests.figures.checked import checked
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import sample_table

LAYERS = ("expression", "methylation", "copy_number")
INPUTS = {name: SAMPLE_DATA / f"{name}.tsv" for name in (*LAYERS, "series")}
KNOWN = SAMPLE_DATA / "known_network.tsv"


@pytest.fixture(scope="module")
def cca():
    return grn_dash.run_cca(**INPUTS, gold=KNOWN, most_genes=25)


@pytest.fixture(scope="module")
def dbn(cca):
    options = {"prior_setting": "mean", "inference": "mcmc", "sweeps": 200}
    return grn_dash.run_dbn(series=INPUTS["series"], prior=cca, gold=KNOWN, **options)


@pytest.fixture(scope="module")
def evaluation():
    return grn_dash.run_evaluate(**INPUTS, gold=KNOWN)


def trace_named(drawing, ending):
    (trace,) = [trace for trace in checked(drawing).data if (trace.name or "").endswith(ending)]
    return trace


@pytest.mark.parametrize(
    ("label", "column"), [("CCA, expression", "cca_expression"), ("DBN, no prior", "dbn_none")]
)
def test_the_drawn_curves_enclose_the_areas_in_their_legends(evaluation, label, column):
    edges = evaluation.tables["edges"]
    truth = edges["status"] == "known", edges[column]
    roc = trace_named(curves.roc(evaluation), label)
    assert np.trapezoid(roc.y, roc.x) == pytest.approx(roc_auc_score(*truth))
    assert roc.name.startswith(f"{roc_auc_score(*truth):.3f}")
    steps = trace_named(curves.precision_recall(evaluation), label)
    assert np.diff(steps.x) @ steps.y[1:] == pytest.approx(average_precision_score(*truth))


def test_boxes_and_bars_lie_on_their_own_rows(evaluation):
    edges = evaluation.tables["edges"].set_index(["regulator", "target"])
    known = edges[edges["status"] == "known"]["cca_expression"]
    boxes = comparison.known_against_other(evaluation, method="CCA")
    row = checked(boxes).layout.yaxis.ticktext.index("CCA, expression")
    assert trace_named(boxes, "Known").median[row] == pytest.approx(known.median())
    reverse = edges["cca_expression"][known.index.swaplevel()].to_numpy()
    bars = comparison.directionality(evaluation, "CCA")
    assert trace_named(bars, "Known direction").x[row] == (known > reverse).sum()


def test_the_grid_has_the_papers_rows_and_its_gains_are_differences(evaluation):
    grid = comparison.accuracy_grid(evaluation, ALL_PAIRS).set_index("setting")
    both = grid.loc[["Methylation", "Copy number", "Mean of layers"]]
    assert both["gain"].to_numpy() == pytest.approx(both["dbn_auc"] - both["cca_auc"])
    assert grid.loc[["A β for each", "No prior"], "cca_auc"].isna().all()


def test_the_network_holds_the_edges_that_pass_marked_against_the_known_ones(cca, dbn):
    for run, level, passes in ((cca, 0.001, "support_q <= 0.001"), (dbn, 0.9, "score >= 0.9")):
        diagram, wanted = inferred_diagram(run, level, 4000), run.tables["edges"].query(passes)
        assert list(diagram.edges.query("passes")["source"]) == list(wanted["regulator"])
        assert diagram.caption.startswith(f"{len(wanted)} of 600 pairs")
    diagram = inferred_diagram(cca, 1, 4000)
    lines = diagram.edges.set_index("edge")["kind"].map(lambda kind: diagram.stroke(kind).line)
    edges = ["ESR1 → TFF1", "TFF1 → ESR1", "TFF1 → BAX"]
    assert list(lines[edges]) == ["solid", "dotted", "dashed"]


def test_a_series_that_supports_nothing_has_its_best_edges_drawn_faint():
    run = grn_dash.run_dbn(series=linear(0, 30, 2, 6, effect=0).series)
    diagram, best = inferred_diagram(run, 0.99, 50), run.tables["edges"]["score"][:25]
    assert list(diagram.edges["score"]) == list(best)
    colours = {diagram.stroke(kind).colour for kind in diagram.edges["kind"]}
    assert colours == {theme.FAINTLY_ACTIVATES, theme.FAINTLY_INHIBITS}
    assert f"expects about {best.sum():.0f} of the best 25 edges to be real" in diagram.caption


def test_time_points_are_ranked_and_drawn_without_q_values():
    series = linear(0, 12, 5, 12).series
    expression = series.values.T.set_axis([f"T{i}" for i in range(60)], axis=1)
    run = grn_dash.run_cca(expression=expression, series=series)
    edges, diagram = run.tables["edges"], inferred_diagram(run, 0.05, 50)
    assert edges.filter(regex="(^|_)[pq]($|_)").isna().all(axis=None)
    assert set(edges["verdict"]) == {"untestable"}
    assert len(diagram.edges) == 25 and not diagram.edges["passes"].any()
    assert "q " not in finding(run, edges.iloc[0]) + diagram.caption


def test_the_data_behind_an_edge_is_that_of_the_files(cca):
    methylation, expression = (
        (table := sample_table(f"{name}.tsv")).set_index(table.columns[0])
        for name in ("methylation", "expression")
    )
    points = evidence.cohort_scatter(cca, "methylation", "ESR1", "TFF1").data.set_index("sample")
    assert np.allclose(points["regulator"], methylation.loc["ESR1", points.index])
    assert np.allclose(points["target"], expression.loc["TFF1", points.index])


def test_one_step_later_shows_the_partial_correlation():
    series = linear(0, 4, 3, 8).series
    values = series.values.to_numpy().reshape(3, 8, 4)
    terms = [values[:, :-1, 0].ravel(), values[:, 1:, 1].ravel(), values[:, :-1, 1].ravel()]
    precision = np.linalg.inv(np.cov(terms))
    (steps,) = checked(evidence.next_step(grn_dash.run_dbn(series=series), "G0000", "G0001")).data
    partial = -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
    assert np.corrcoef(steps.x, steps.y)[0, 1] == pytest.approx(partial)


def test_each_density_of_beta_has_unit_area(dbn):
    (density,) = checked(diagnostics.beta_posterior(dbn)).data
    assert np.trapezoid(density.y, density.x) == pytest.approx(1)


def test_a_report_draws_everything_and_no_sentence_has_a_gap(cca, dbn, evaluation):
    for run, count in ((cca, 7), (dbn, 9), (evaluation, 5)):
        drawings = OVERVIEWS[run.analysis](run)
        texts = [drawing.caption for drawing in drawings]
        texts += [finding(run, edge) for _, edge in run.tables["edges"][::7].iterrows()]
        assert len(drawings) == count
        assert not re.search(r"\b(nan|None)\b", " ".join(texts))


def test_gene_names_are_never_markup():
    series, signs = linear(0, 4, 3, 8)
    series = TimeSeries(series.values.set_axis(["<b>A", "B", "C", "D"], axis=1))
    gold = as_network(np.abs(signs), series)
    run = grn_dash.run_dbn(series=series, gold=gold, inference="mcmc", sweeps=100)
    for drawing in (
        evidence.next_step(run, "<b>A", "B"),
        evidence.time_course(run, "<b>A", "B", "S00"),
        diagnostics.mcmc_against_exact(run),
    ):
        assert "&lt;b&gt;A" in str(checked(drawing).to_dict())
