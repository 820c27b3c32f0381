"""Files between the browser and the server: downloads, and uploads streamed to disk."""

import functools
import io
import re
import shutil
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

import flask
import pandas as pd
from dash import html

from grn_dash.core.errors import InputError
from grn_dash.figures.tables import to_tsv, to_xlsx
from grn_dash.ui.panels import Action, Content
from grn_dash.ui.view import View
from grn_dash.workspace.files import child, scratch_folder, staged

# Given the view, a file's name and its bytes.
Download = Callable[[View], tuple[str, bytes]]

DOWNLOADS: dict[str, Download] = {}
routes = flask.Blueprint("transfer", __name__)


def download(name: str) -> Callable[[Download], str]:
    """Declare a file to download; the result is what `download_button` takes."""

    def declare(make: Download) -> str:
        DOWNLOADS[name] = make
        return name

    return declare


def download_button(text: str, name: str, tip: str = "", **keys: str) -> Content:
    """`keys` are added to the view that the download sees."""
    data = {"data-download": name, "data-keys": flask.json.dumps(keys), "data-tip": tip or None}
    return html.Button(text, className="quiet", **data)


def table_file(view: View, title: str, table: pd.DataFrame) -> tuple[str, bytes]:
    """A table as TSV, or as xlsx if the view's `format` says so."""
    stem = file_stem(title, simulated=is_simulated(view))
    if view.get("format") == "xlsx":
        return f"{stem}.xlsx", to_xlsx(table)
    return f"{stem}.tsv", to_tsv(table)


def is_simulated(view: View) -> bool:
    return view.dataset.study.simulated or any(run.simulated for run in view.used_runs.values())


def file_stem(title: str, *, simulated: bool) -> str:
    words = re.findall(r"[A-Za-z0-9]+", title)[:10] or ["figure"]
    return "_".join(["simulated"] * simulated + words)[:100].lower()


def attachment(name: str, content: bytes) -> flask.Response:
    response = flask.send_file(io.BytesIO(content), as_attachment=True, download_name=name)
    response.headers["X-File-Name"] = name.encode("ascii", "replace").decode()
    return response


def dropzone(text: str, action: Action) -> Content:
    """Takes dropped or chosen files and folders, then performs `action(view, batch=...)`."""
    choose = [
        html.Button("Choose files", **{"data-choose": "files"}),
        html.Button("Choose a folder", **{"data-choose": "folder"}),
    ]
    status = html.P(className="note upload-status", role="status")
    content = [html.P(text), html.Div(choose, className="toolbar"), status]
    return html.Div(content, className="dropzone", **{"data-upload": action.name})


def uploaded(view: View, batch: str) -> list[Path]:
    """Move one drop into the workspace; its files and folders have the names that they had."""
    folder = child(view.workspace.uploads, batch)
    child(_arrivals(view.workspace.uploads), batch).rename(folder)
    return sorted(folder.glob("[!.]*"))


@functools.cache
def _arrivals(uploads: Path) -> Path:
    """Where drops lie until they are whole. Those that never are go when this server has gone."""
    return scratch_folder(uploads)


@routes.post("/download/<name>")
def _download(name: str) -> flask.Response:
    request = flask.request.get_json()
    return attachment(*DOWNLOADS[name](View(request["query"], extra=request.get("extra"))))


@routes.put("/upload/<batch>")
def _upload(batch: str) -> tuple[str, int]:
    # Windows' rules are the stricter: they know both slashes, drives and streams.
    name = PureWindowsPath(flask.request.args["name"].replace(":", "_"))
    if name.anchor or not name.parts or ".." in name.parts or "\0" in str(name):
        raise InputError(f"{flask.request.args['name']!r} cannot be the name of a file.")
    target = child(_arrivals(View("").workspace.uploads), batch).joinpath(*name.parts)
    with staged(target) as temporary, temporary.open("wb") as file:
        shutil.copyfileobj(flask.request.stream, file, 1 << 20)
    return "", 204
