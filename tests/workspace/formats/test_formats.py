"""A workspace of each format opens whole, and every page and report can be drawn from it."""

import hashlib
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from plotly.io.json import to_json_plotly

import grn_dash
from grn_dash.api.board import Board
from grn_dash.api.report import report_html
from grn_dash.ui.application import build_app
from grn_dash.ui.inspector.panel import inspector
from grn_dash.ui.shell import PAGES, current_page
from grn_dash.workspace.files import FORMAT_VERSION
from grn_dash.workspace.store import Workspace
from tests.real_data import PROJECT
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


@pytest.mark.parametrize("workspace", [1], indirect=True)
def test_runs_by_the_earlier_defaults_say_so_and_can_be_built_on(workspace):
    dataset = workspace.dataset("small")
    runs = {run.analysis: run for run in workspace.runs(dataset)}
    said = {name for name, run in runs.items() if b"earlier defaults" in report_html(run)}
    assert said == runs.keys() - {"cca", "dbn", "evaluate"}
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


@pytest.mark.parametrize("workspace", [1], indirect=True)
@pytest.mark.parametrize("write", [1, 3])
def test_a_kill_during_the_first_change_loses_nothing(workspace, write):
    """Reading rewrites nothing; a dataset takes the present format with its first change."""
    stored = json.loads((workspace.root / "contents.json").read_text())
    process = multiprocessing.get_context("spawn").Process(
        target=change_and_die, args=(workspace.root, write)
    )
    process.start()
    process.join()
    assert process.exitcode == 9
    workspace.tidy()
    assert workspace.problems() == [] and list(workspace.root.rglob("*.partial")) == []
    assert contents_of(workspace).items() >= stored.items()


def change_and_die(root, writes):
    """Ends the process between writing a manifest and putting it in place."""
    left = iter(range(writes - 1, -1, -1))
    os.fsync = lambda _: next(left) or os._exit(9)
    workspace = Workspace(root)
    dataset = workspace.dataset("small")
    dataset.rename("Renamed")
    workspace.tidy()
    dataset.name_run(dataset.run_ids()[0], "Named")
    Board(workspace).save()


@pytest.mark.parametrize("workspace", [1], indirect=True)
def test_a_stored_model_is_the_one_that_its_release_exported(workspace):
    run = next(r for r in workspace.runs(workspace.dataset("small")) if r.analysis == "paradigm")
    text = grn_dash.factor_graph(run, run.tables["samples"]["sample"][0])
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "58569929017c"


def test_a_fourth_layer_moves_no_stored_table_or_state(workspace, tmp_path):
    run = next(r for r in workspace.runs(workspace.dataset("small")) if r.analysis == "paradigm")
    later = shutil.copytree(PROJECT / "grn_dash", tmp_path / "later" / "grn_dash")
    for name, old, new in [
        ("states.py", 'LAYERS = ("', 'LAYERS = ("methylation", "'),
        ("graph.py", "SHARED_TABLES = {", 'SHARED_TABLES = {"methylation": ("genome", "seen"),'),
    ]:
        source = (later / "paradigm" / name).read_text(encoding="utf-8")
        assert old in source
        (later / "paradigm" / name).write_text(source.replace(old, new), encoding="utf-8")
    script = f"""
import grn_dash
from grn_dash.paradigm.states import LAYERS
from grn_dash.paradigm.stored import view_of
from grn_dash.paradigm.tables import shared_table
view = view_of(grn_dash.open_run({str(run.folder)!r}))
print(shared_table(view.parameters, "genome"), view.parameters[-27:])
print(view.states[LAYERS.index("expression")].tolist(), len(LAYERS))
"""
    now, then = (
        subprocess.check_output([sys.executable, "-c", script], cwd=root).split()
        for root in (PROJECT, later.parent)
    )
    assert (now[:-1], now[-1], then[-1]) == (then[:-1], b"3", b"4")
