"""A table that is searched, sorted and paged on the server, and downloads whole."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from grn_dash.data.gene_names import search_pattern
from grn_dash.figures.link_names import search_words
from grn_dash.ui.components.controls import Text
from grn_dash.ui.components.layout import caption, card
from grn_dash.ui.components.transfer import download, download_button, is_simulated, table_file
from grn_dash.ui.panels import Content, Panel, panel, sets
from grn_dash.ui.view import View
from grn_dash.workspace.files import digest


@dataclass(frozen=True)
class Column:
    """`format` is a format specification such as ".2f", or a function from a value to content."""

    name: str
    label: str = ""
    help: str = ""
    format: str | Callable[[Any], Content] = ""

    @property
    def is_p_value(self) -> bool:
        return bool(re.search(r"(^|_)[pq]($|[_:])", self.name))


@dataclass(frozen=True)
class Table:
    """`frame` is downloaded with all its columns; `columns` are the ones shown, all by default.

    `selects` maps keys of the view to columns: a click on a row sets each key to the row's value.
    With one key, Ctrl-click collects rows in its plural ("link", "links").
    """

    title: str
    frame: pd.DataFrame
    columns: Sequence[Column] = ()
    selects: Mapping[str, str] = field(default_factory=dict)
    caption: str = ""
    rows: int = 12
    controls: Content = None


def table_panel(name: str) -> Callable[[Callable[[View], Table]], Panel]:
    def declare(build: Callable[[View], Table]) -> Panel:
        @download(name)
        def whole(view: View) -> tuple[str, bytes]:
            table = build(view)
            return table_file(view, table.title, arranged(view, name, table))

        return panel(name)(lambda view: _card(view, name, build(view)))

    return declare


def _search(view: View, name: str) -> Text:
    return Text(view, f"{name}.search", "Search", placeholder="Search")


def _shown_columns(table: Table) -> Sequence[Column]:
    return table.columns or [Column(name) for name in table.frame.columns[:30]]


def arranged(view: View, name: str, table: Table) -> pd.DataFrame:
    """The rows that hold every searched word, in the chosen order."""
    frame = table.frame
    texts = [c.name for c in _shown_columns(table) if not _is_number(frame[c.name])]
    for word in search_words(_search(view, name).value):
        found = np.zeros(len(frame), bool)
        for column in texts:
            text = frame[column].astype("string[pyarrow]")
            found |= text.str.contains(search_pattern(word)).to_numpy(bool, na_value=False)
        frame = frame[found]
    order = view.get(f"{name}.sort")
    if order[1:] in frame:
        frame = frame.sort_values(order[1:], ascending=order[0] == "+", kind="stable")
    return frame


def _card(view: View, name: str, table: Table) -> Content:
    frame = arranged(view, name, table)
    # A page number belongs to one listing: a new search, order or filter starts at the top.
    listing = digest([len(frame), [str(label) for label in frame.index[:20]]])[:4]
    of_listing, _, number = view.get(f"{name}.page").partition(".")
    last = max(len(frame) - 1, 0) // table.rows
    page = min(int(number), last) if of_listing == listing and number.isdecimal() else 0
    rows = frame.iloc[page * table.rows : (page + 1) * table.rows]
    columns = _shown_columns(table)
    numeric = [_is_number(frame[column.name]) and column.name != "sign" for column in columns]
    head = html.Tr([_header(view, name, *pair) for pair in zip(columns, numeric, strict=True)])
    body = [_row(row, table, columns, numeric) for row in rows.to_dict("records")]
    grid = html.Table([html.Thead(head), html.Tbody(body)])

    def turn(text: str, to: int) -> Content:
        changes = sets({f"{name}.page": f"{listing}.{to}"})
        return html.Button(text, className="quiet", disabled=not 0 <= to <= last, **changes)

    first = page * table.rows
    position = f"{first + 1:,}–{first + len(rows):,} of {len(frame):,}" if body else "No rows"
    paging = [turn("Previous", page - 1), turn("Next", page + 1)] if last else []
    tools = [
        _search(view, name).field() if len(table.frame) > table.rows else None,
        download_button("TSV", name, "Download every row and column as text"),
        download_button("xlsx", name, "Download every row and column for Excel", format="xlsx"),
    ]
    return card(
        table.title,
        table.controls,
        html.Div(grid, className="table", tabIndex=0, role="group", **{"aria-label": table.title}),
        html.Div([html.Span(position), *paging], className="paging"),
        caption(table.caption),
        tools=tools,
        simulated=is_simulated(view),
    )


def _header(view: View, name: str, column: Column, numeric: bool) -> Content:
    order = view.get(f"{name}.sort")
    first, second = "-+" if numeric and not column.is_p_value else "+-"
    following = {first + column.name: second + column.name, second + column.name: None}
    changes = {f"{name}.sort": following.get(order, first + column.name)}
    text = column.label or (column.name[:1].upper() + column.name[1:]).replace("_", " ")
    state = {f"+{column.name}": "ascending", f"-{column.name}": "descending"}.get(order)
    return html.Th(
        html.Button(text, **sets(changes), **{"data-tip": column.help or None}),
        className="number" if numeric else None,
        **{"aria-sort": state},
    )


def _row(
    row: dict[str, Any], table: Table, columns: Sequence[Column], numeric: list[bool]
) -> Content:
    cells = []
    for column, is_number in zip(columns, numeric, strict=True):
        content = _cell(row[column.name], column)
        full = content if isinstance(content, str) and len(content) > 14 else None
        cells.append(html.Td(content, className="number" if is_number else None, title=full))
    if not table.selects:
        return html.Tr(cells)
    changes = {key: str(row[column]) for key, column in table.selects.items()}
    return html.Tr(cells, tabIndex=0, **sets(changes))


def _cell(value: Any, column: Column) -> Content:
    if pd.isna(value):
        return "–"
    if callable(column.format):
        return column.format(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    if column.is_p_value and value == 0:
        return "< 1e−300"
    return format(value, column.format or _plain_format(value)).replace("-", "−")


def _plain_format(value: Any) -> str:
    if not isinstance(value, float):
        return "," if isinstance(value, int) else ""
    if math.isfinite(value) and (abs(value) >= 100 or value.is_integer()):
        return ",.0f"
    return "#.3g" if abs(value) >= 0.001 else ".1e"


def _is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"
