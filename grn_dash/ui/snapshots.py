"""A figure as it is on screen, with the record of the runs and settings that made it."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson

from grn_dash.api.board import Snapshot
from grn_dash.api.command import expect_flag, expectation
from grn_dash.api.provenance import lineage
from grn_dash.api.record import Record
from grn_dash.api.script import folder_name, study_paths
from grn_dash.core.errors import GrnDashError
from grn_dash.core.text import uncapitalised
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, to_json
from grn_dash.figures.tables import to_tsv
from grn_dash.ui.components.figure import DRAWINGS
from grn_dash.ui.styles import offered_groupings
from grn_dash.ui.view import View
from grn_dash.workspace.files import digest


def snapshot_of(view: View, name: str, screen: dict[str, Any]) -> Snapshot:
    """The named drawing, with the zoom and the hidden series that `screen` reports."""
    drawing = DRAWINGS[name](view)
    figure = drawing.figure.to_dict()
    for axis, shown in screen.get("ranges", {}).items():
        _zoom(figure["layout"].setdefault(axis, {}), shown)
    hidden = [
        trace
        for number, trace in enumerate(figure["data"])
        if {number, trace.get("legendgroup")} & set(screen.get("hidden", []))
    ]
    for trace in hidden:
        trace["visible"] = False
    names = ", ".join(dict.fromkeys(theme.plain(t["name"]) for t in hidden if "name" in t))
    on_screen = {"hidden": names, "axes": "zoomed" * bool(screen.get("ranges"))}
    record = record_of(view, drawing, on_screen)
    return Snapshot(
        title=drawing.title,
        figure=figure,
        aspect=drawing.aspect,
        data=to_tsv(drawing.data).decode(),
        caption=drawing.caption,
        methods=record.methods,
        warnings=record.warnings,
        caveats=record.caveats,
        inputs=record.inputs,
        commands=[*record.commands, shlex.join(_figure_command(view, name))],
        simulated=record.simulated,
        runs=[run.id for run in lineage(record.runs)],
        name=name,
        view=view.query,
        screen=screen,
        extra=dict(view.extra),
        recipe=orjson.loads(to_json(drawing.recipe())) if drawing.recipe else None,
        groupings=offered_groupings(view),
    )


def redrawn(snapshot: Snapshot) -> Snapshot | None:
    """With today's looks, if the same runs and files are still there to draw it from."""
    with suppress(GrnDashError):
        if snapshot.name in DRAWINGS:
            view = View(snapshot.view, extra=snapshot.extra)
            again = snapshot_of(view, snapshot.name, snapshot.screen)
            if (again.runs, again.commands[-1]) == (snapshot.runs, snapshot.commands[-1]):
                return again
    return None


def _zoom(axis: dict[str, Any], shown: list[float]) -> None:
    """Numbers that were spaced for the whole axis could leave a part of it bare."""
    if "ticktext" not in axis and axis.get("range") != shown:
        axis.update(tickvals=None, dtick=None, nticks=6)
    axis.update(range=shown, autorange=False)


def record_of(view: View, drawing: Drawing, on_screen: dict[str, str]) -> Record:
    """Of a drawing that was just made through this view."""
    chosen = {
        uncapitalised(setting.label): setting.text
        for setting in view.settings.values()
        if not view.used_runs.keys() & set(setting.values)
    }
    settings = {label: text for label, text in (chosen | on_screen).items() if text}
    runs = list(view.used_runs.values())
    return Record(runs, view.dataset, settings, drawing.methods, drawing.warnings)


def _figure_command(view: View, name: str) -> list[str]:
    dataset = view.dataset
    runs = [view.used_runs[key] for key in reversed(dataset.run_ids()) if key in view.used_runs]
    words = ["grn-dash", "figure", name, *map(folder_name, runs)]
    if dataset.hashes:
        words += [
            word for path in study_paths(dataset, dataset.hashes) for word in ("--study", path)
        ]
        words += expect_flag(expectation({role: [key] for role, key in dataset.hashes.items()}))
    words += [f"--set={key}={value}" for key, value in _keys(view)]
    return [*words, "--out", f"{name}_{digest(words)[:6]}.tsv"]


def _keys(view: View) -> Iterator[tuple[str, str]]:
    """What the figure read of the view, but for the choice of a run that will have no rival."""
    behind = lineage(view.used_runs.values())
    analyses = [run.analysis for run in behind]
    chosen = {key: setting.values for key, setting in view.settings.items()}
    for key, values in (view.reads | chosen).items():
        if not key.startswith("~") and key != "dataset" and analyses.count(key) != 1:
            yield from ((key, value) for value in values)
