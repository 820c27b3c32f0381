"""What a run says about a link or an activity, on pathways with a planted truth."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import grn_dash
from grn_dash.data.doubts import doubts_of
from grn_dash.figures.diagrams.look import boxes_of, legend_of
from grn_dash.figures.diagrams.pathway import pathway_diagram, with_activity
from grn_dash.figures.outcomes.cluster import marker_plot
from grn_dash.figures.outcomes.curves import kaplan_meier
from grn_dash.figures.paradigm.wording import finding
from grn_dash.paradigm.stored import view_of
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import comparison, paradigm_run

SAMPLES = [f"s{number:03}" for number in range(200)]


def analysed(edges, genes, **options):
    rows = [edge.split() for edge in edges]
    pathway = pd.DataFrame(rows, columns=["parent", "interaction", "child"])
    expression = 8 + pd.DataFrame(genes, SAMPLES).T
    return grn_dash.run_paradigm(pathway=pathway, expression=expression, **options)


def normal(seed, count):
    return np.random.default_rng(seed).normal(size=(count, len(SAMPLES)))


def test_learning_does_not_turn_a_hub_round_to_follow_the_broadest_programme():
    """Half of the hub's curated targets belong to a programme that runs against it."""
    random = np.random.default_rng(0)
    programme, own = normal(1, 2)
    activity = 0.8 * own - 0.6 * programme
    genes = {f"G{n}": random.choice([-1, 1]) * programme + x for n, x in enumerate(normal(2, 600))}
    genes |= {f"T{n}": activity + x for n, x in enumerate(normal(3, 14))}
    genes |= {f"D{n}": 1.5 * programme + x for n, x in enumerate(normal(4, 14))}
    edges = [f"HUB -t> {gene}" for gene in genes if gene[0] in "TD"]
    default, published = (
        roc_auc_score(activity > 0, view_of(analysed(edges, genes, **options)).activity("HUB"))
        for options in ({"adjust": False}, {"as_published": True})
    )
    assert published < 0.2 and default > 0.45


def test_a_pair_with_both_signs_is_one_link_that_takes_its_sign_from_the_data():
    regulator, up, down = normal(0, 3)
    genes = {"R": regulator, "UP": regulator + up, "DOWN": down - regulator}
    edges = [f"R {arrow} {gene}" for gene in ("UP", "DOWN") for arrow in ("-t>", "-t|")]
    run = analysed(edges, genes)
    links = run.tables["links"].set_index("child").loc[["UP", "DOWN"]]
    assert (
        links[["interaction", "sign", "direction"]].to_numpy().tolist()
        == [["-t?", 0, "ambiguous"]] * 2
    )
    assert np.sign(links[["support_z", "correlation"]]).to_numpy().tolist() == [[1, 1], [-1, -1]]
    assert "lists both signs" in finding(run, run.tables["links"].iloc[0])
    assert set(analysed(edges, genes, as_published=True).tables["links"]["interaction"]) == {"-t|"}


def test_links_through_twin_complexes_are_counted_once():
    regulator, target, other = normal(0, 3)
    edges = ["R component> a", "R component> b", "a -t> T", "b -t> T", "b -t> U"]
    run = analysed(edges, {"R": regulator, "T": regulator + target, "U": regulator + other})
    twins = run.tables["links"].query("child == 'T'")
    assert twins["twin_of"].tolist() == ["", twins["link"].iloc[0]]
    assert run.summary["counts"]["supported"]["real"] == sum(run.summary["verdicts"].values()) == 2


def test_an_untestable_link_says_what_is_missing():
    edges = ["K -a> T", "UNSEEN -t> U", "K -t> UNMEASURED"]
    run = analysed(edges, dict(zip("KTU", normal(0, 3), strict=True)))
    said = {link["child"]: finding(run, link) for _, link in run.tables["links"].iterrows()}
    assert "the activity of T, which expression does not show" in said["T"]
    assert "Too little is measured of UNSEEN" in said["U"]
    assert "Neither the expression of UNMEASURED" in said["UNMEASURED"]


@pytest.mark.parametrize("column", ["correlation", "expression_correlation", "message_correlation"])
def test_a_sentence_explains_any_number_that_points_the_other_way(column):
    run = paradigm_run()
    link = view_of(run).links.query("parent == 'FOXM1' and child == 'CENPA'").iloc[0].copy()
    assert "other" not in finding(run, link)
    link[column] = -0.3
    assert "the other" in finding(run, link)


def test_two_seeds_agree_and_a_verdict_that_differs_says_that_it_is_borderline():
    first = view_of(paradigm_run()).links
    second = grn_dash.run_paradigm(study=SAMPLE_DATA, rounds=0, seed=1).tables["links"]
    second = second.set_index("link").loc[first.index]
    one, other = (links["verdict"] == "specific" for links in (first, second))
    assert (one & other).sum() >= 0.9 * (one | other).sum()
    assert (first["borderline"] | second["borderline"])[one != other].all()


def test_an_activity_against_its_own_mrna_is_flagged_wherever_it_is_shown():
    signal, own = normal(0, 2)
    genes = {f"T{n}": signal + 0.5 * x for n, x in enumerate(normal(1, 20))}
    run = analysed([f"R -t> {gene}" for gene in genes], genes | {"R": own - 0.5 * signal}, rounds=0)
    activity = view_of(run).activity("R")
    assert activity.corr(pd.Series(own - 0.5 * signal, SAMPLES)) < 0
    assert doubts_of(run) == {"R": "its own mRNA"}

    diagram = with_activity(pathway_diagram(run), pd.Series({"R": 1.0}), "", "", doubts_of(run))
    assert [box.lines for box in boxes_of(diagram) if "†" in box.lines[-1]] == [("R†",)]
    assert any("†" in entry.label for group in legend_of(diagram) for entry in group)
    clusters = grn_dash.run_cluster(run, clusters=2, bootstraps=10)
    markers = clusters.tables["markers"].assign(representative=lambda rows: rows["entity"] == "R")
    drawing = marker_plot(replace(clusters, tables={**clusters.tables, "markers": markers}), 1)
    assert drawing.figure.layout["yaxis"]["ticktext"] == ["R†"]
    assert "against its own mRNA" in drawing.caption and "doubtful_against" in drawing.data
    days = np.random.default_rng(0).integers(1, 2000, len(SAMPLES))
    clinical = pd.DataFrame({"sample": SAMPLES, "os_days": days, "os_event": 1})
    curves = kaplan_meier(grn_dash.run_survival(run, clinical=clinical, entity="R"))
    assert "doubtful" in curves.title


def test_a_rank_that_falls_because_the_parent_is_always_on_is_marked():
    random, is_on = np.random.default_rng(0), np.arange(len(SAMPLES)) < 60
    regulators = normal(1, 12)
    regulators[0] += 6 * is_on
    genes = {f"R{n}": regulator for n, regulator in enumerate(regulators)}
    edges = [f"R{n} -t> T{n}x{copy}" for n in range(12) for copy in range(3)]
    genes |= {e.split()[2]: genes[e.split()[0]] + 0.7 * random.normal(size=200) for e in edges}
    groups = pd.DataFrame({"sample": SAMPLES, "group": np.where(is_on, "on", "varies")})
    result = grn_dash.run_compare(analysed(edges, genes), clinical=groups, column="group")
    links = result.tables["links"].query("parent == 'R0' and rank_q < 0.05")
    assert len(links) >= 2
    assert (links["used_most_in"] == "varies").all() and (links["parent_highest_in"] == "on").all()
    assert links["by_parent_level"].all()
    lost = comparison("Basal", "LumA").tables["links"].head(8)
    assert not lost["by_parent_level"].any()
