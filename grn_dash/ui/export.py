"""The server's half of the export dialog, for one figure or the whole board."""

import io
import zipfile
from dataclasses import dataclass
from typing import Any

import flask
import orjson

from grn_dash.api.board import Board, Pin, Snapshot
from grn_dash.api.script import checked
from grn_dash.core.errors import InputError
from grn_dash.core.text import counted
from grn_dash.figures import theme
from grn_dash.figures.export.editing import edited, fields_of
from grn_dash.figures.export.files import export
from grn_dash.figures.export.refitting import fitted_to, room_for
from grn_dash.figures.export.sheet import (
    COLUMNS,
    PrintOptions,
    Sheet,
    Slot,
    lay_out,
)
from grn_dash.ui.components.transfer import attachment, file_stem
from grn_dash.ui.panels import Reply, action
from grn_dash.ui.snapshots import redrawn, snapshot_of
from grn_dash.ui.styles import renamings, restyle
from grn_dash.ui.view import View

routes = flask.Blueprint("export", __name__)


@dataclass(frozen=True)
class _Figure:
    """What the dialog is exporting. `edits` are each panel's, and always hold its title."""

    panels: list[Snapshot]
    edits: list[dict[str, str]]
    options: PrintOptions
    sheet: Sheet

    @property
    def texts(self) -> dict[str, str]:
        letters = [f"({box.letter}) " if box.letter else "" for box in self.sheet.boxes]
        captions = [
            f"{letter}{edits['title'] or panel.title}. {panel.caption}"
            for letter, edits, panel in zip(letters, self.edits, self.panels, strict=True)
        ]
        methods = dict.fromkeys(text for panel in self.panels for text in panel.methods)
        groupings = [grouping for panel in self.panels for grouping in panel.groupings]
        warnings = [
            letter + text
            for letter, panel in zip(letters, self.panels, strict=True)
            for text in panel.warnings
        ]
        return {
            "caption": " ".join([*captions, *(f"{remark}." for remark in self.sheet.remarks)]),
            "warnings": "\n".join(warnings),
            "methods": "\n\n".join([*methods, *renamings(groupings)]),
            "inputs": "\n".join(dict.fromkeys(n for panel in self.panels for n in panel.inputs)),
            "command": checked([line for panel in self.panels for line in panel.commands]),
        }


@action("pin")
def pin(view: View, name: str, screen: dict[str, Any], extra: dict[str, Any]) -> Reply:
    board = Board(view.workspace)
    board.add(snapshot_of(View(view.query, extra=extra), name, screen))
    panels = counted(len(board.pins), "panel")
    return Reply(message=f"Pinned. Figure {board.figure} on the Figures page now has {panels}.")


@action("keep-board-settings")
def keep(view: View, settings: dict[str, Any], labels: dict[str, dict[str, str]]) -> Reply:
    board = Board(view.workspace)
    board.settings = {name: getattr(PrintOptions(**settings), name) for name in settings}
    for pinned in board.pins:
        pinned.labels = labels.get(pinned.id, pinned.labels)
    board.save()
    return Reply()


@routes.post("/export/groups")
def _style_groups() -> flask.Response:
    """Keep a grouping's looks, and give them to the pins that can still be drawn."""
    request, workspace = flask.request.get_json(), View("").workspace
    grouping = request["dataset"], request["key"]
    restyle(workspace.dataset(request["dataset"]), request)
    board = Board(workspace)
    for pinned in board.every_pin:
        panel = board.snapshot(pinned)
        shows = any((g["dataset"], g["key"]) == grouping for g in panel.groupings)
        if shows and (again := redrawn(panel)):
            board.keep(pinned, again)
    return flask.jsonify(workspace.revisions())


@routes.post("/export/layout")
def _layout() -> flask.Response:
    pins, figure = _requested()
    fitted = list(map(fitted_to, figure.panels, figure.sheet.boxes, strict=True))
    has_fields = flask.request.get_json().get("with_fields")
    panels = [
        {
            "id": pinned.id,
            "letter": box.letter,
            **(_editable(panel, drawn) if has_fields else {}),
            "labels": pinned.labels,
            "figure": _themed(edited(drawn, edits)),
            "width": box.width,
            "height": box.height,
        }
        for pinned, panel, drawn, edits, box in zip(
            pins, figure.panels, fitted, figure.edits, figure.sheet.boxes, strict=True
        )
    ]
    size = [figure.sheet.width_mm, figure.sheet.height_mm]
    shrunk = [
        f"{f'Panel {box.letter}' if box.letter else 'The figure'} has "
        f"{box.scale * figure.options.font_size:.3g} pt text, to fit its labels."
        for box in figure.sheet.boxes
        if box.scale < 1
    ]
    answer = {"panels": panels, "size": size, "settings": figure.options, **figure.texts}
    answer["shrunk"] = " ".join(shrunk)
    return flask.Response(orjson.dumps(answer), mimetype="application/json")


@routes.post("/export/file")
def _file() -> flask.Response:
    request = flask.request.get_json()
    pins, figure = _requested()
    title = figure.edits[0]["title"] if len(figure.panels) == 1 else f"figure {pins[0].figure}"
    stem = file_stem(title, simulated=any(panel.simulated for panel in figure.panels))
    name = f"{stem}.{figure.options.format}"
    content = export(figure.sheet, request["svgs"], figure.options)
    if not request.get("bundle"):
        return attachment(name, content)
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
        for box, panel in zip(figure.sheet.boxes, figure.panels, strict=True):
            archive.writestr(f"{stem}{box.letter and '_' + box.letter}_data.tsv", panel.data)
        for kind, text in figure.texts.items():
            if text:
                archive.writestr(f"{kind}.txt", text + "\n")
    return attachment(f"{stem}.zip", bundle.getvalue())


def _requested() -> tuple[list[Pin], _Figure]:
    request = flask.request.get_json()
    view = View(request["query"], extra=request.get("extra"))
    if name := request.get("name"):
        pins, settings = [Pin(name, COLUMNS)], {}
        panels = [snapshot_of(view, name, request.get("screen", {}))]
    else:
        board = Board(view.workspace)
        pins, settings = board.pins, board.settings
        # The browser has drawn these, whatever has been pinned since.
        if (drawn := request.get("pins")) is not None:
            pins = [pinned for pinned in pins if pinned.id in drawn]
            if [pinned.id for pinned in pins] != drawn:
                raise InputError("The board has changed meanwhile. Open the export again.")
        panels = [_with_recipe(board.snapshot(pinned)) for pinned in pins]
    if not panels:
        raise InputError("The board is empty. Pin a figure first.")
    options = PrintOptions(**settings | request.get("settings", {}))
    edits = [
        {"title": panel.title} | request.get("labels", {}).get(pinned.id, pinned.labels)
        for pinned, panel in zip(pins, panels, strict=True)
    ]
    slots = [
        Slot(
            texts["title"],
            *room_for(panel),
            pinned.span if len(pins) > 1 else COLUMNS,
            panel.caveats,
        )
        for pinned, panel, texts in zip(pins, panels, edits, strict=True)
    ]
    sheet = lay_out(slots, options, simulated=any(panel.simulated for panel in panels))
    return pins, _Figure(panels, edits, options, sheet)


def _editable(panel: Snapshot, drawn: dict[str, Any]) -> dict[str, Any]:
    """The groups of a panel whose runs are gone can be edited only as its own labels."""
    has_runs = all(View("").workspace.run_folder(run).exists() for run in panel.runs)
    groupings = panel.groupings if has_runs else []
    levels = [level for grouping in groupings for level in grouping["levels"]]
    of_groups = {level[part] for level in levels for part in ("name", "colour")}
    fields = fields_of(panel.title, drawn).items()
    own = {key: f._asdict() for key, f in fields if ":" not in key or f.value not in of_groups}
    return {"fields": own, "groupings": groupings}


def _with_recipe(panel: Snapshot) -> Snapshot:
    """A network that was pinned in format 1 has none."""
    return (redrawn(panel) or panel) if panel.extra and not panel.recipe else panel


def _themed(figure: dict[str, Any]) -> dict[str, Any]:
    return figure | {"layout": figure["layout"] | {"template": theme.template()}}
