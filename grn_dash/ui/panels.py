"""Panels and actions: how the browser has a piece of the page drawn, and has something done."""

import json
import secrets
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import flask
from dash import Dash, Input, Output, html
from plotly.io.json import to_json_plotly

from grn_dash.core.errors import explain, message_for
from grn_dash.ui.markup import Markup, flattened
from grn_dash.ui.styles import styling
from grn_dash.ui.view import Changes, Missing, View

# A Dash component, text, None, or a list of those.
Content = Any
_LONGEST_TURN_SECONDS = 0.2


@dataclass(frozen=True)
class Panel:
    """A piece of the page that is redrawn, alone, when a key that it read changes.

    Calling it places it inside another panel, which does not come to depend on those keys.
    """

    name: str
    draw: Callable[[View], Content]

    def __call__(self, view: View) -> Markup:
        return Markup(self.render(view.query), _id(self.name))

    def slot(self) -> Markup:
        """The panel's place, left empty for the browser to ask for its content."""
        return Markup(self._wrapped(None, None), _id(self.name))

    def render(self, query: str) -> html.Div:
        view = View(query, self.name)
        try:
            with styling(view):
                content = self.draw(view)
        except Missing as missing:
            content = empty(str(missing), missing.button, missing.changes)
        except Exception as error:
            view.watch("runs")
            kind = "problem" if explain(error) else "problem fault"
            content = html.P(message_for(error), className=kind, role="alert")
        return self._wrapped(content, view)

    def _wrapped(self, content: Content, view: View | None) -> html.Div:
        state = view and {"reads": view.reads, "pins": view.pins, "drawn": secrets.token_hex(4)}
        return html.Div(content, **{"data-panel": self.name, "data-state": json.dumps(state)})


@dataclass(frozen=True)
class Reply:
    """What an action answers: changes to the view, a brief message, and a job to follow."""

    changes: Changes = field(default_factory=dict)
    message: str = ""
    job: str = ""


@dataclass(frozen=True)
class Action:
    name: str
    perform: Callable[..., Reply]


@dataclass(frozen=True)
class Page:
    """`name` is the page's path and its icon's file name."""

    name: str
    title: str
    layout: Callable[[View], Content]


PANELS: dict[str, Panel] = {}
ACTIONS: dict[str, Action] = {}


def panel(name: str) -> Callable[[Callable[[View], Content]], Panel]:
    return lambda draw: _registered(PANELS, name, Panel(name, draw))


def action(name: str) -> Callable[[Callable[..., Reply]], Action]:
    """Declare `perform(view, **payload) -> Reply`, for `button` or JavaScript's `grn.act`."""
    return lambda perform: _registered(ACTIONS, name, Action(name, perform))


def sets(changes: Changes) -> dict[str, str]:
    """Attributes that make a click on any element change the view."""
    return {"data-set": json.dumps(changes)}


def empty(message: str, button: str = "", changes: Changes | None = None) -> html.Div:
    offer = html.Button(button, className="primary", **sets(changes or {})) if button else None
    return html.Div([html.P(message), offer], className="empty")


def register(app: Dash) -> None:
    # Panels that are drawn side by side share one processor, and are all late.
    turn = threading.Lock()

    @app.server.post("/panel")
    def redraw() -> flask.Response:
        """No callback, since the browser may ask before a click that never comes."""
        asked = flask.request.get_json()
        has_turn = turn.acquire(timeout=_LONGEST_TURN_SECONDS)
        try:
            tree, children = flattened(PANELS[asked["panel"]].render(asked["query"]))
        finally:
            if has_turn:
                turn.release()
        content = to_json_plotly({"tree": tree, "children": children})
        return flask.Response(content, mimetype="application/json")

    @app.callback(Output("reply", "data"), Input("action", "data"))
    def perform(request: dict[str, Any]) -> dict[str, Any]:
        view = View(request["query"])
        try:
            reply = asdict(ACTIONS[request["name"]].perform(view, **request["payload"]))
        except Exception as error:
            reply = {"error": message_for(error)}
        return reply | {"revisions": view.workspace.revisions(), "asked": request["asked"]}

    app.clientside_callback("reply => { grn.replied(reply); }", Input("reply", "data"))


def _registered(registry: dict[str, Any], name: str, item: Any) -> Any:
    if registry.setdefault(name, item) is not item:
        raise ValueError(f"{name!r} is declared twice")
    return item


def _id(name: Any) -> dict[str, Any]:
    return {"panel": name}
