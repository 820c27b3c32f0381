"""Plain building blocks of a page."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from dash import html

from grn_dash.ui.components.controls import hint
from grn_dash.ui.panels import Action, Content, sets
from grn_dash.ui.view import Changes


def heading(title: str, question: str) -> Content:
    return html.Div([html.H1(title), html.P(question)], className="heading")


def card(
    title: str, *content: Content, tools: Content = None, help: str = "", simulated: bool = False
) -> Content:
    marks = [hint(help), badge("Simulated", "simulated") if simulated else None]
    head = html.Div(
        [html.H2([title, *marks]), html.Div(tools, className="tools")], className="head"
    )
    return html.Section([head, *content], className="card")


def columns(*content: Content, widths: str = "") -> Content:
    """Side by side where there is room; `widths` are shares, such as "3 2"."""
    shares = widths.split() or ["1"] * len(content)
    style = {"--columns": " ".join(f"minmax(0, {share}fr)" for share in shares)}
    return html.Div(list(content), className="columns", style=style)


def stack(*content: Content) -> Content:
    return html.Div(list(content), className="stack")


def toolbar(*content: Content) -> Content:
    return html.Div(list(content), className="toolbar")


def facts(values: Mapping[str, Content], helps: Mapping[str, str] | None = None) -> Content:
    """Headline numbers under their names."""
    helps = helps or {}
    items = [
        html.Div([html.Dt([name, hint(helps.get(name, ""))]), html.Dd(value)])
        for name, value in values.items()
    ]
    return html.Dl(items, className="facts")


def notices(sentences: Iterable[str]) -> Content:
    items = [html.Li(sentence) for sentence in sentences]
    return html.Ul(items, className="notices") if items else None


def note(text: Content) -> Content:
    return html.P(text, className="note")


def caption(text: str) -> Content:
    """One line, which unfolds."""
    return html.Details(html.Summary(text), className="unfolding") if text else None


def badge(text: str, kind: str = "") -> Content:
    """`kind` is "activates", "inhibits", "simulated" or "" for grey."""
    return html.Span(text, className=f"badge {kind}")


def folded(summary: Content, *content: Content, open: bool = False) -> Content:
    return html.Details([html.Summary(summary), *content], open=open)


def link(text: Content, changes: Changes, style: str = "link") -> Content:
    """A button that changes the view; `style` is "link", "primary" or "" for a plain button."""
    return html.Button(text, className=style, **sets(changes))


def button(
    text: Content, action: Action, /, *, style: str = "", confirm: str = "", **payload: Any
) -> Content:
    """A button that performs an action on the server, after asking `confirm` if it is given."""
    request = {"name": action.name, "payload": payload, "confirm": confirm}
    return html.Button(text, className=style, **{"data-action": json.dumps(request)})
