"""A workspace of each format opens whole, and every page and report can be drawn from it."""

import json
import tarfile
from pathlib import Path

import pytest
from plotly.io.json import to_json_plotly

from grn_dash.api.report import report_html
from grn_dash.ui.application import build_app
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
