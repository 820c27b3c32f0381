"""A workspace of each format opens whole, and every page and report can be drawn from it."""

import json
import tarfile
from pathlib import Path

import pytest
from plotly.io.json import to_json_plotly

import grn_dash
from grn_dash.api.report import report_html
from grn_dash.ui.application import build_app
from grn_dash.ui.inspector.panel import inspector
from grn_dash.ui.shell import PAGES, current_page
from grn_dash.workspace.files import FORMAT_VERSION
from grn_dash.workspace.store import Workspace
from tests.workspace.formats.contents import contents_of


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def workspace(request, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Workspace(tmp_path)


def test_every_stored_value_comes_back(workspace):
    stored = json.loads((workspace.root / "contents.json").read_text())
    assert workspace.problems() == []
    assert contents_of(workspace).items() >= stored.items()


def test_every_report_and_page_is_drawn(workspace):
    runs = workspace.runs(workspace.dataset("small"))
    assert len(runs) == 10 and all(b"<figure" in report_html(run) for run in runs)
    server = build_app(workspace).server
    for name in PAGES:
        with server.test_request_context():
            page = to_json_plotly(current_page.render(f"page={name}&dataset=small"))
        assert '"className":"card' in page and '"className":"problem' not in page, name


def test_runs_by_the_earlier_defaults_say_so_and_can_be_built_on(workspace):
    dataset = workspace.dataset("small")
    runs = {run.analysis: run for run in workspace.runs(dataset)}
    said = {name for name, run in runs.items() if b"earlier defaults" in report_html(run)}
    assert said == {"paradigm", "compare"}
    samples = runs["paradigm"].tables["samples"]["sample"]
    compared = grn_dash.run_compare(runs["paradigm"], selected=samples[::2], permutations=100)
    assert compared.summary["tested_for_rewiring"] and compared.summary["adjusted_for"] == []
    assert any("earlier defaults" in warning for warning in compared.warnings)
    server = build_app(workspace).server
    link = runs["paradigm"].tables["links"]["link"]
    for key in (link.iat[0], link.iat[-1]):
        with server.test_request_context():
            panel = to_json_plotly(inspector.render(f"page=links&dataset=small&link={key}"))
        assert '"className":"finding"' in panel and '"className":"problem' not in panel
