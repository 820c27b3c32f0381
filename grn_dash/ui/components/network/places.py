"""Laying nodes out for the browser, and keeping the layouts that users drag.

A tab holds its own positions, and asks here only for those of new nodes. A saved layout is read
when a tab has none, so dragging in one tab moves nothing in another.
"""

import flask

from grn_dash.figures.diagrams.layouts import lay_out
from grn_dash.ui.components.transfer import routes
from grn_dash.ui.view import View


@routes.post("/network/<key>/place")
def _place(key: str) -> flask.Response:
    asked = flask.request.get_json()
    known = asked["known"]
    if known is None:
        known = View("").workspace.document("layouts", key)
    sizes = dict(asked["sizes"])
    return flask.jsonify(
        lay_out(sizes, asked["edges"], asked["arrangement"], known, asked["aspect"])
    )


@routes.post("/network/<key>/save")
def _save(key: str) -> tuple[str, int]:
    View("").workspace.save_document("layouts", key, flask.request.get_json())
    return "", 204


@routes.post("/network/<key>/extend")
def _extend(key: str) -> tuple[str, int]:
    """Keep the places of nodes that have none yet; what another tab has dragged stays."""
    workspace = View("").workspace
    places = flask.request.get_json() | workspace.document("layouts", key)
    workspace.save_document("layouts", key, places)
    return "", 204
