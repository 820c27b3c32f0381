import time

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from grn_dash.data.public.download import MIRROR_VARIABLE
from grn_dash.workspace.store import Workspace
from tests.data.files import load, matrix, tsv, write
from tests.data.stand_in import path_of, standing_in
from tests.real_data import REAL_DATA, SAMPLE_DATA, needs_real_data
from tests.ui.dashboard import serving
from tests.workspace import toy


@pytest.fixture(scope="module")
def host():
    with standing_in() as standing:
        yield standing


@pytest.fixture(scope="module")
def server(browser, host, tmp_path_factory):
    """A dashboard of its own, which downloads from the stand-in and has no sample study."""
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    workspace.create_dataset("Empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(MIRROR_VARIABLE, host.address)
        patch.setenv("no_proxy", "127.0.0.1")
        with serving(workspace.root) as process:
            process.workspace = workspace
            yield process


def drop(tab, *paths, wait=True):
    """Drag files from the desktop onto the page, and wait until they are read."""
    box = tab.page.locator(".dropzone").bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = tab.page.context.new_cdp_session(tab.page)
    with tab.page.expect_response(lambda r: "load-upload" in (r.request.post_data or "")):
        for kind in ("dragEnter", "dragOver", "drop"):
            event = {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
            session.send("Input.dispatchDragEvent", event)
    return tab.finish_jobs() if wait else tab.settle()


def table_of(tab, server, analysis, name):
    return server.workspace.run(tab.view(analysis)[0]).tables[name]


@needs_real_data
def test_a_dropped_cbioportal_folder_reaches_a_network(tab, server):
    drop(tab.open("data"), REAL_DATA / "formats/cbioportal/study_es_0")
    expect(tab.panel("data-files")).to_contain_text("6 genes · 526 samples")
    expect(tab.panel("data-summary")).to_contain_text("Methylation has no gene in common")
    tab.click("Network from the cohort").run("cca")
    scores = table_of(tab, server, "cca", "edges")["score"]
    assert len(scores) and scores.notna().all()


def test_a_public_cohort_and_pathway_reach_links(tab, server, host):
    tab.open("data").click("Public data")
    cohort = tab.page.locator("[data-entry=tcga-brca]")
    expect(cohort).to_contain_text("Terms: Open-tier TCGA data")
    assert host.requests == []
    cohort.get_by_role("button", name="Download").click()
    tab.finish_jobs().click("Get one").click("Download").finish_jobs()
    expect(tab.panel("data-summary")).to_contain_text("TCGA BRCA (Breast)")
    tab.click("Pathway links", within="data-summary").run("paradigm")
    assert (table_of(tab, server, "paradigm", "links")["support_q"] < 0.05).sum() > 10


def test_expression_alone_reaches_regulators_by_one_offer(tab, server):
    dataset = server.workspace.create_dataset("Alone", load(SAMPLE_DATA / "expression.tsv"))
    tab.open("links", dataset=dataset.id)
    expect(tab.panel("paradigm-form")).to_contain_text("Use UCSC SuperPathway")
    tab.go("regulators").click("Use MSigDB Hallmark").finish_jobs()
    expect(tab.panel("regulators-form")).to_contain_text("Add CollecTRI")
    assert list(server.workspace.dataset(dataset.id).study.parts) == ["expression", "gene_sets"]


def test_forty_samples_of_raw_counts_reach_subtypes_clusters_and_export(tab, server, tmp_path):
    levels, clinical = (
        pd.read_csv(SAMPLE_DATA / f"{name}.tsv", sep="\t", comment="#", index_col=0)
        for name in ("expression", "clinical")
    )
    groups = clinical.query("subtype in ('Basal', 'LumA')").groupby("subtype")[["subtype"]].head(20)
    rng = np.random.default_rng(0)
    counts = (2 ** levels[groups.index].fillna(0) * rng.uniform(0.5, 2, 40)).apply(rng.poisson)
    files = write(tmp_path / "mine.csv", counts.to_csv()), write(tmp_path / "key.tsv", groups)
    drop(tab.open("data", **{"data.into": "new"}), *files, SAMPLE_DATA / "pathway.tab")
    expect(tab.panel("data-files")).to_contain_text("40 samples · raw counts, normalised")
    expect(tab.panel("data-summary")).to_contain_text("Needs survival times")

    tab.go("links").run("paradigm")
    assert (table_of(tab, server, "paradigm", "links")["support_q"] < 0.05).any()
    tab.go("subtypes").run("compare")
    expect(tab.page.locator(".findings")).to_contain_text("Basal n = 20")
    tab.go("patients").run("cluster")
    clusters = table_of(tab, server, "cluster", "samples").set_index("sample")["cluster"]
    assert pd.crosstab(clusters, groups["subtype"]).max(axis=1).sum() >= 36
    tab.click("Export", within="cluster-heat-map")
    tab.page.select_option("#export [name=format]", "pdf")
    assert tab.download(tab.page.locator("#export [name=save]")).read_bytes().startswith(b"%PDF")


def test_a_question_is_answered_and_the_dataset_filtered_and_combined(tab, server, tmp_path):
    rows = ["s1 | 500 | 1 | <b>x</b>", "s2 | 600 | 0 | <b>x</b>", "s3 | 70 | 0 | y"]
    write(tmp_path / "trial/outcome.tsv", tsv("sample | time | censored | arm", *rows))
    write(tmp_path / "trial/values.tsv", matrix())
    drop(tab.open("data"), tmp_path / "trial")
    expect(tab.page.get_by_role("alert").first).to_contain_text("Which value of the column")
    tab.click("0 (2 events)", within="data-files").finish_jobs()
    tab.click("days (median 16.4 months)", within="data-files").finish_jobs()
    expect(tab.panel("data-files")).to_contain_text("3 rows · 2 events")

    tab.click("Filter samples").choose("data.levels", "<b>x</b>")
    tab.click("Make a filtered copy").finish_jobs()
    tab.click("Rename").type("data.name", "Arm x").click("Save")
    tab.click("Combine cohorts").choose("data.others", "trial")
    tab.click("Make a combined dataset").finish_jobs()
    clinical = server.workspace.dataset(tab.view("dataset")[0]).study.parts["clinical"]
    assert clinical.labels("cohort").value_counts().to_dict() == {"trial": 4, "Arm x": 2}
    tab.page.once("dialog", lambda dialog: dialog.accept())
    tab.click("Delete")
    assert "Arm x + trial" not in [dataset.name for dataset in server.workspace.datasets()]


def test_statuses_are_sorted_one_by_one_and_a_certain_one_is_flipped(tab, server, tmp_path):
    rows = [
        "a | 5 | 0 | 4 | 0",
        "b | 6 | 1 | 6 | 0",
        "c | 7 | 2 | 3 | 1",
        "d | 8 | pending | 8 | 0",
    ]
    header = "sample | os_days | os_status | pfs_days | pfs_event"
    drop(
        tab.open("data", **{"data.into": "new"}), write(tmp_path / "codes.tsv", tsv(header, *rows))
    )
    files = tab.panel("data-files")
    for answers, events in (
        ({"0": "censored", "1": "event", "2": "event", "pending": "unknown"}, "2 events in 3 rows"),
        ({"2": "censored"}, "1 event in 3 rows"),
    ):
        for status, meaning in answers.items():
            files.locator(f"select[name='{status}']").select_option(meaning)
        tab.click("Apply").finish_jobs()
        expect(files).to_contain_text(f"os_status: {events}")
    tab.click("0 (3 events)").finish_jobs()
    expect(files).to_contain_text("pfs_event: 3 events in 4 rows")


def test_a_cancelled_download_leaves_nothing(tab, server, host):
    def stall(request):
        request.send(bytes(2**19), 2**20)
        time.sleep(20)

    host.files[path_of("reactome")] = stall
    before = set(server.workspace.downloads.glob("*"))
    tab.open("data").click("Public data").click("Gene sets")
    tab.page.locator("[data-entry=reactome]").get_by_role("button", name="Download").click()
    expect(tab.page.locator(".job.running")).to_contain_text("Downloading")
    tab.click("Cancel")
    expect(tab.page.locator(".job.running")).to_have_count(0)
    assert set(server.workspace.downloads.glob("*")) == before


def test_a_corrected_file_replaces_its_namesake_and_the_run_is_offered_again(tab, server, tmp_path):
    values = pd.read_csv(SAMPLE_DATA / "expression.tsv", sep="\t", comment="#", index_col=0)[:12]
    old, new = (write(tmp_path / f"{n}/expression.tsv", values.iloc[:, :n]) for n in (40, 39))
    tab.open("data", **{"data.into": "new"})
    # The second drop does not wait for the first to be read.
    server.workspace.jobs.submit("Busy", toy.wait_for, file=tmp_path / "go")
    drop(tab, old, wait=False).page.wait_for_selector(".job.queued")
    drop(tab, SAMPLE_DATA / "methylation.tsv", wait=False)
    (tmp_path / "go").touch()
    tab.finish_jobs().go("inference").run("cca")
    dataset = server.workspace.dataset(tab.view("dataset")[0])
    assert list(dataset.hashes) == ["expression", "methylation"]

    drop(tab.go("data"), new).click("Replace").finish_jobs()
    changes = tab.panel("data-versions")
    expect(changes).to_contain_text("Expression: 1 sample removed (SIM-040)")
    tab.click("Run again").finish_jobs()
    expect(changes).not_to_contain_text("Run again")
    assert len(table_of(tab, server, "cca", "samples")) == 39

    tab.go("runs").choose("run.beside", "version 2")
    expect(tab.panel("run-differences")).to_contain_text("3940")
    tab.page.once("dialog", lambda dialog: dialog.accept())
    tab.go("data").click("Delete")
    assert not list(server.workspace.uploads.glob("*/methylation.tsv"))
