"""On one workspace with every analysis: its outputs, and each figure's record and commands."""

import functools
import gc
import json
import shlex
from urllib.parse import urlencode

import psutil
import pytest

from grn_dash.api import inputs
from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.provenance import lineage
from grn_dash.cli import main
from grn_dash.core.context import Context
from grn_dash.data.overview import overview_of
from grn_dash.data.study import Source, load_study
from grn_dash.figures import overviews
from grn_dash.ui.components.figure import DRAWINGS
from grn_dash.ui.shell import PAGES, current_page
from grn_dash.ui.snapshots import snapshot_of
from grn_dash.ui.view import View
from grn_dash.workspace import datasets
from tests.api.reference.make import FILE, changed, outputs_of, versions_of
from tests.figures.checked import checked
from tests.small_study import analysed
from tests.ui.views import drawn_view, in_small_dashboard

BY_ESR1 = {
    "survival.by": "selection",
    "gene": "ESR1",
    "survival.endpoint": "pfs",
    "survival.covariates": "age",
    "survival.within": ["subtype=LumA", "subtype=LumB"],
}


@pytest.fixture
def in_dashboard():
    with in_small_dashboard():
        yield


def snapshot(name, **keys):
    return snapshot_of(View(urlencode(keys, doseq=True)), name, {})


def test_an_analysis_gives_its_recorded_outputs_until_its_version_is_raised():
    records, runs = json.loads(FILE.read_text()), analysed()[2]
    assert {run.analysis for run in runs.values()} == set(ANALYSES)
    advice = "Raise the analysis's version, and run python -m tests.api.reference.make"
    for name, run in runs.items():
        assert versions_of(run, runs) == records[name]["versions"], advice
        assert changed(outputs_of(run), records[name]["outputs"]) == [], f"{name}: {advice}"


def test_every_figure_is_valid_plotly_and_its_commands_give_its_numbers(
    in_dashboard, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    # Every command reads the same files, which would take most of the time.
    read = functools.cache(lambda *paths: load_study([*map(Source, paths)], Context()))
    monkeypatch.setattr(inputs, "load_study", lambda given, _: read(*(s.content for s in given)))
    overview = overview_of(read(analysed()[0].root.with_name("study")))
    monkeypatch.setattr(datasets, "overview_of", lambda _: overview)
    snapshots = [snapshot_of(drawn_view(name), name, {}) for name in DRAWINGS]
    snapshots.append(snapshot("survival-ratios", **BY_ESR1))
    # As a board joins them.
    lines = list(dict.fromkeys(line for made in snapshots for line in made.commands))
    assert not any(str(analysed()[0].root) in line for line in lines)
    assert [line for line in lines if main(shlex.split(line)[1:])] == []
    files = [tmp_path / made.commands[-1].split()[-1] for made in snapshots]
    wrong = [s.name for s, file in zip(snapshots, files, strict=True) if file.read_text() != s.data]
    assert wrong == []

    page = [*shlex.split(snapshots[-1].commands[-1])[1:-1], "figure.html"]
    assert main(page) == 0 and "adjusted for age" in (tmp_path / "figure.html").read_text()


def test_every_figure_of_a_report_is_valid_plotly():
    drawings = [drawing for run in analysed()[2].values() for drawing in overviews.overview_of(run)]
    assert len(list(map(checked, drawings))) > 40


def test_a_figure_of_one_run_names_no_other_but_those_behind_it(in_dashboard):
    workspace = analysed()[0]
    several = {}
    for name in DRAWINGS:
        runs = [workspace.run(key) for key in snapshot_of(drawn_view(name), name, {}).runs]
        behind = {made for run in runs for made in lineage([run])[:-1]}
        if len(shown := [run.analysis for run in runs if run not in behind]) > 1:
            several[name] = shown
    assert several == {"clusterings-curves": ["cluster", "cluster"]}


@pytest.mark.parametrize("name", ["survival-curves", "survival-ratios"])
def test_survival_on_a_click_is_described_as_it_was_asked(in_dashboard, name):
    made = snapshot(name, **BY_ESR1)
    methods, commands = " ".join(made.methods), " ".join(made.commands)
    assert "Progression-free survival of patients with subtype=LumA, subtype=LumB" in methods
    assert "groups of ESR1 activity" in methods and "adjusted for age" in methods
    assert "HOPACH" not in methods and "Overall" not in methods and " cluster " not in commands
    assert "subtype=LumA, subtype=LumB" in made.caption


def test_clusters_on_another_endpoint_do_not_bring_the_methods_of_their_own(in_dashboard):
    methods = " ".join(snapshot("survival-curves", **{"survival.endpoint": "pfs"}).methods)
    assert "HOPACH" in methods and "Progression-free" in methods and "Overall" not in methods


def test_no_map_of_a_run_stays_open_after_it_was_shown(in_dashboard):
    for name in DRAWINGS:
        snapshot_of(drawn_view(name), name, {})
    for name in PAGES:
        current_page.render(f"page={name}")
    gc.collect()
    root = str(analysed()[0].root / "runs")
    assert [m.path for m in psutil.Process().memory_maps() if m.path.startswith(root)] == []
