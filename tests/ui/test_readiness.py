import pytest

import grn_dash
from grn_dash.core.context import Context
from grn_dash.data.cohorts import filter_samples
from grn_dash.data.study import Source, load_study
from grn_dash.ui.application import build_app
from grn_dash.ui.pages.data.readiness import readiness
from grn_dash.ui.shell import current_page
from grn_dash.ui.view import View
from grn_dash.workspace.store import Workspace
from tests.real_data import SAMPLE_DATA
from tests.small_study import GENES, analyse

ALWAYS = {"Regulators", "Network from time series"}


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        (8, ALWAYS),
        (11, ALWAYS | {"Pathway links", "Survival"}),
        (
            19,
            ALWAYS
            | {
                "Pathway links",
                "Survival",
                "Patient clusters",
                "Network from the cohort",
                "Evaluation",
            },
        ),
    ],
)
def test_too_few_samples_are_not_ready(tmp_path, size, expected):
    study = load_study([Source(SAMPLE_DATA)], Context())
    workspace = Workspace(tmp_path)
    few = filter_samples(study, study.parts["expression"].columns[:size], "a low number")
    dataset = workspace.create_dataset("Few", few)
    with build_app(workspace).server.test_request_context():
        items = readiness(View(f"dataset={dataset.id}")).children
    ready = {item.children[0].children for item in items if getattr(item, "className", "")}
    assert ready == expected
    if "Network from the cohort" not in ready:
        with pytest.raises(grn_dash.InputError, match="12"):
            grn_dash.run_cca(study=dataset.folder)


def test_a_form_that_cannot_run_says_what_it_needs(tmp_path):
    study = load_study([Source(SAMPLE_DATA)], Context())
    workspace = Workspace(tmp_path)
    workspace.create_dataset(
        "Few", filter_samples(study, study.parts["expression"].columns[:8], "8")
    )
    with build_app(workspace).server.test_request_context():
        page = str(current_page.render("page=inference&inference.method=cca"))
    assert "This needs 12 samples" in page and "Score the pairs" not in page


def test_edges_that_could_not_be_tested_are_not_counted_as_0(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    points = load_study([Source(SAMPLE_DATA / "series.tsv")], Context()).parts["series"].values
    points.reset_index(drop=True).rename("point {}".format).T.to_csv(tmp_path / "expression.csv")
    files = [Source(SAMPLE_DATA / "series.tsv"), Source(tmp_path / "expression.csv", "expression")]
    series = load_study(files, Context())
    analyse(workspace, workspace.create_dataset("Series", series).id, "cca", gene_names=GENES)
    with build_app(workspace).server.test_request_context():
        page = str(current_page.render("page=inference&inference.method=cca"))
    assert "Not tested" in page and "At 5% FDR" not in page
