import io
import json
import subprocess
import sys

import pandas as pd
import pytest

import grn_dash
from grn_dash.api.catalogue import ANALYSES
from grn_dash.cli import main
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import sample_table

EXPRESSION = ["--expression", SAMPLE_DATA / "expression.tsv"]
CLINICAL = ["--clinical", SAMPLE_DATA / "clinical.tsv"]
GOLD = ["--gold", SAMPLE_DATA / "known_network.tsv"]
LINK = ["parent", "child", "interaction"]


def command(*words):
    return main([str(word) for word in words])


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A run of every analysis, made with the flags that are a public contract."""
    folder = tmp_path_factory.mktemp("runs")
    (folder / "genes.txt").write_text(
        "ESR1\nFOXA1\nGATA3\nMYC\nE2F1\nFOXM1\nCCND1\nTFF1\nPGR\nTP53\n"
    )
    parent, study = folder / "paradigm", ["--study", SAMPLE_DATA]
    arguments = {
        "cca": [
            *EXPRESSION,
            "--methylation",
            SAMPLE_DATA / "methylation.tsv",
            *GOLD,
            "--genes",
            folder / "genes.txt",
        ],
        "dbn": [
            "--series",
            SAMPLE_DATA / "series.tsv",
            "--prior",
            folder / "cca",
            "--prior",
            GOLD[1],
        ],
        "paradigm": [
            "--pathway",
            SAMPLE_DATA / "pathway.tab",
            *EXPRESSION,
            "--copy-number",
            SAMPLE_DATA / "copy_number.tsv",
        ],
        "compare": [parent, *CLINICAL, "--column", "subtype", "--groups", "Basal", "LumA"],
        "regulators": [
            *(*EXPRESSION, *CLINICAL, "--regulons", GOLD[1], "--paradigm", parent),
            *("--column", "subtype", "--groups", "Basal", "LumA", "--covariates", "age"),
        ],
        "cluster": [parent, *CLINICAL, "--clusters", 3],
        "survival": [parent, *CLINICAL, "--column", "subtype"],
        "cox": [parent, *CLINICAL, "--repeats", 1],
        "enrich": [parent, *study],
        "landscape": [parent],
        "controls": [parent],
        "evaluate": study,
        "quality": study,
        "validate": [folder / "dbn"],
        "extend": [folder / "dbn", *study],
    }
    assert set(arguments) == set(ANALYSES)
    for name, words in arguments.items():
        assert command(name, *words, "--out", folder / name) == 0
    return folder


@pytest.mark.parametrize(
    ("run", "name", "columns"),
    [
        ("cca", "edges", ["regulator", "target", "score"]),
        ("dbn", "edges", ["regulator", "target", "score"]),
        ("paradigm", "links", [*LINK, "g", "g_q", "correlation", "verdict"]),
        ("paradigm", "links", [f"{t}_{s}" for t in ("support", "specificity") for s in "zpq"]),
        ("paradigm", "ipl", ["entity"]),
        ("compare", "links", [*LINK, "rank_difference", "rank_p", "rank_q"]),
        ("compare", "links", ["rewiring_z", "rewiring_p", "rewiring_q"]),
        ("regulators", "activity", ["regulator"]),
        ("regulators", "regulators", ["regulator", "z", "p", "q"]),
        ("regulators", "genes", ["gene", "log2_fold_change", "t", "p", "q"]),
        ("cluster", "samples", ["sample", "cluster"]),
    ],
)
def test_tables_have_their_promised_columns(runs, capsys, run, name, columns):
    assert command("table", runs / run, name) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), sep="\t")
    assert table[columns].notna().any().all()


def test_the_manifest_has_the_summary_and_says_that_the_data_is_simulated(runs):
    manifest = json.loads((runs / "cluster" / "run.json").read_text())
    assert 0 < manifest["summary"]["logrank_p"] < 1 and manifest["simulated"]
    assert manifest["inputs"]["run"] == [grn_dash.open_run(runs / "paradigm").id]


@pytest.mark.parametrize("name", ANALYSES)
def test_a_runs_command_names_the_identical_run(runs, capsys, name):
    run = grn_dash.open_run(runs / name)
    assert command(*run.command[1:-1], runs / name) == 0
    assert grn_dash.open_run(runs / name).created == run.created


@pytest.mark.parametrize("name", ANALYSES)
def test_every_run_has_a_report_with_figures(runs, tmp_path, name):
    assert command("report", runs / name, "--out", tmp_path / "report.html") == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert 'id="figure-1"' in page and "come from simulated data" in page


def test_dataframes_give_what_files_give(runs):
    read = {"sep": "\t", "index_col": 0, "comment": "#"}
    layers = {
        n: pd.read_csv(SAMPLE_DATA / f"{n}.tsv", **read) for n in ("expression", "copy_number")
    }
    run = grn_dash.run_paradigm(pathway=SAMPLE_DATA / "pathway.tab", threads=1, **layers)
    stored = grn_dash.open_run(runs / "paradigm")
    pd.testing.assert_frame_equal(run.tables["links"], stored.tables["links"])
    clinical = pd.read_csv(SAMPLE_DATA / "clinical.tsv", **read)
    clusters = grn_dash.run_cluster(run, clinical=clinical, clusters=3)
    assert clusters.summary["logrank_p"] == grn_dash.open_run(runs / "cluster").summary["logrank_p"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["cca", "--expression", "absent.tsv"], "absent.tsv"),
        (["paradigm", *EXPRESSION], "needs --pathway"),
        (["cluster", "{runs}/cca"], "is a cca run"),
        (["cluster", "{runs}"], "is not a run"),
        (["cluster", "{runs}/paradigm", "--clusters", "1"], "at least 2"),
        (["cluster", "{runs}/paradigm", "--threads", "-1"], "at least 1"),
        (["compare", "{runs}/paradigm", *CLINICAL, "--column", "colour"], "colour"),
        (["cca", *EXPRESSION, "--choose", "transposed"], "ROLE.KEY=VALUE"),
    ],
)
def test_bad_input_gets_a_plain_message_and_leaves_nothing(runs, tmp_path, capsys, words, message):
    words = [str(word).replace("{runs}", str(runs)) for word in words]
    assert command(*words, "--out", tmp_path / "run") == 1
    assert message in capsys.readouterr().err and list(tmp_path.iterdir()) == []


def test_inspect_prints_one_json_object(capsys):
    assert command("inspect", EXPRESSION[1], "--json") == 0
    found = json.loads(capsys.readouterr().out)
    genes, samples = pd.read_csv(EXPRESSION[1], sep="\t", index_col=0, comment="#").shape
    assert (found["kind"], found["n_features"], found["n_samples"]) == ("matrix", genes, samples)


def test_help_imports_nothing_heavy():
    code = "import sys, grn_dash.cli as c; c.build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "pandas", "numba", "dash", "plotly"}.isdisjoint(loaded)


def test_a_simulated_prior_marks_the_run_of_real_series():
    series = sample_table("series.tsv")
    assert not grn_dash.run_dbn(series=series).simulated
    assert grn_dash.run_dbn(series=series, prior=GOLD[1]).simulated
