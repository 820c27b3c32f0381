"""The figure board: pinned views arranged as the panels of one figure."""

import string
from urllib.parse import parse_qs

from dash import html

from grn_dash.api.board import Board, Pin
from grn_dash.figures.export.sheet import COLUMNS
from grn_dash.ui.components.controls import flag
from grn_dash.ui.components.layout import button, card, columns, heading, note, stack
from grn_dash.ui.panels import Content, Page, Reply, action, empty, panel
from grn_dash.ui.view import View
from grn_dash.workspace.files import digest

_SPANS = {COLUMNS // 3: "⅓", COLUMNS // 2: "½", 2 * COLUMNS // 3: "⅔", COLUMNS: "Full"}


def layout(view: View) -> Content:
    return [
        heading("Figures", "Pinned views, as the panels of a paper's figures."),
        arrangement(view),
    ]


@panel("board")
def arrangement(view: View) -> Content:
    view.watch("board")
    board = Board(view.workspace)
    if not board.pins:
        message = "Press Pin on any figure or network, and it becomes a panel here."
        return [_chooser(board), empty(message, "Go to the findings", {"page": "findings"})]
    entries = [_entry(view, board, number, pin) for number, pin in enumerate(board.pins)]
    export = html.Button("Export…", className="primary", **{"data-export": ""})
    version = digest([view.get("~board"), board.settings, [vars(pin) for pin in board.pins]])
    preview = html.Div(className="sheet", **{"data-board": version})
    about = note("A pinned view keeps its numbers, even if its run is deleted.")
    cards = card("Panels", stack(*entries), about), card("Preview", preview, tools=export)
    return [_chooser(board), columns(*cards, widths="2 5")]


def _chooser(board: Board) -> Content:
    tabs = [button(f"Figure {number}", open_figure, number=number) for number in board.figures]
    for tab, number in zip(tabs, board.figures, strict=True):
        setattr(tab, "aria-pressed", flag(number == board.figure))
    if board.pins:
        tabs.append(button("New figure", open_figure, number=max(board.figures) + 1))
    return html.Div(tabs, className="tabs", role="group", **{"aria-label": "Figure"})


def _entry(view: View, board: Board, number: int, pin: Pin) -> Content:
    snapshot = board.snapshot(pin)
    widths = [button(text, resize, pin_id=pin.id, span=span) for span, text in _SPANS.items()]
    for choice, span in zip(widths, _SPANS, strict=True):
        setattr(choice, "aria-pressed", flag(span == pin.span))
    page = parse_qs(snapshot.view).get("page", ["findings"])[0]
    keys = "&".join(key for key in snapshot.view.split("&") if not key.startswith(("%7E", "page=")))
    title = html.A(pin.labels.get("title") or snapshot.title, href=f"/{page}?{keys}")
    shown_in = parse_qs(snapshot.view).get("dataset", [])
    source = [dataset.name for dataset in view.workspace.datasets() if dataset.id in shown_in]
    tools = [
        button("Earlier", move, style="quiet", pin_id=pin.id, by=-1),
        button("Later", move, style="quiet", pin_id=pin.id, by=1),
        button("Remove", remove, style="quiet", confirm="Remove this panel?", pin_id=pin.id),
    ]
    content = [
        html.P(
            [html.Strong(f"{string.ascii_lowercase[number]}  "), title, " ", html.Small(source)]
        ),
        html.Div(widths, className="segments", role="group", **{"aria-label": "Width"}),
        html.Div(tools),
    ]
    return html.Div(content, className="pin", key=pin.id)


@action("open-figure")
def open_figure(view: View, number: int) -> Reply:
    board = Board(view.workspace)
    board.figure = int(number)
    board.save()
    return Reply()


@action("resize-pin")
def resize(view: View, pin_id: str, span: int) -> Reply:
    board = Board(view.workspace)
    for pin in board.pins:
        if pin.id == pin_id and span in _SPANS:
            pin.span = span
    board.save()
    return Reply()


@action("move-pin")
def move(view: View, pin_id: str, by: int) -> Reply:
    board = Board(view.workspace)
    places = {pin.id: n + 1.5 * by * (pin.id == pin_id) for n, pin in enumerate(board.pins)}
    board.pins.sort(key=lambda pin: places[pin.id])
    board.save()
    return Reply()


@action("remove-pin")
def remove(view: View, pin_id: str) -> Reply:
    Board(view.workspace).remove(pin_id)
    return Reply()


PAGE = Page("figures", "Figures", layout)
