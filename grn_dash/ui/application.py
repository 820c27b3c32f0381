"""The Dash application."""

import re
from pathlib import Path
from typing import Any

import flask
import plotly
from dash import Dash, DiskcacheManager

from grn_dash.core.errors import GrnDashError, message_for
from grn_dash.core.resources import ASSETS
from grn_dash.ui import export, guard, jobs, panels, shell
from grn_dash.ui.components import controls, transfer
from grn_dash.workspace.store import Workspace


class _WithoutPolyfill(Dash):
    """The polyfill swaps in a slow `trim` and `parseInt`, which Plotly calls for every point."""

    def interpolate_index(self, **parts: Any) -> str:
        parts["scripts"] = re.sub(r"<script [^>]*/polyfill@[^>]*></script>", "", parts["scripts"])
        return super().interpolate_index(**parts)


def build_app(workspace: Workspace, token: str = "") -> Dash:
    app = _WithoutPolyfill(
        "grn_dash",
        title="GRN Dash",
        update_title=None,
        assets_folder=str(ASSETS),
        index_string=(Path(__file__).parent / "index.html").read_text(encoding="utf-8"),
        background_callback_manager=DiskcacheManager(workspace.jobs.cache),
        suppress_callback_exceptions=True,
        prevent_initial_callbacks=True,
        enable_mcp=False,
    )
    app.server.config["WORKSPACE"] = workspace
    app.layout = shell.window
    guard.protect(app.server, token)
    for module in (panels, controls, jobs):
        module.register(app)
    app.server.add_url_rule("/plotly.js", view_func=_plotly_js)
    app.server.register_blueprint(transfer.routes)
    app.server.register_blueprint(export.routes)
    for kind in (GrnDashError, OSError):
        app.server.register_error_handler(kind, _refusal)
    return app


def _plotly_js() -> flask.Response:
    """Dash would name this file only once it has started, and it is the slowest to load."""
    return flask.send_file(Path(plotly.__file__).parent / "package_data" / "plotly.min.js")


def _refusal(error: Exception) -> flask.Response:
    return flask.Response(message_for(error), 400, mimetype="text/plain")
