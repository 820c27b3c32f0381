"""The one window: header, rail, page and inspector."""

import functools
from importlib import import_module
from urllib.parse import urlencode

import flask
from dash import dcc, html

from grn_dash.ui.components.controls import Select, flag
from grn_dash.ui.components.layout import badge
from grn_dash.ui.components.transfer import routes
from grn_dash.ui.inspector.panel import inspector, search
from grn_dash.ui.jobs import BUSY_POLL_MS
from grn_dash.ui.panels import Content, Page, panel
from grn_dash.ui.view import Missing, View

# In the order of the work. The first page of each entry has the others as its tabs.
_RAIL = (
    "data",
    "findings validation",
    "regulators",
    "links fit landscape",
    "subtypes",
    "patients",
    "inference evaluation extension",
    "figures runs",
)
_SECTIONS: list[list[Page]] = [
    [import_module(f"grn_dash.ui.pages.{name}").PAGE for name in entry.split()] for entry in _RAIL
]
PAGES = {page.name: page for section in _SECTIONS for page in section}


@panel("page")
def current_page(view: View) -> Content:
    page = PAGES.get(view.get("page"), PAGES["findings"])
    content = [_section_tabs(page), *page.layout(view)]
    return html.Div(content, id=f"page-{page.name}", className="page", key=page.name)


def _section_tabs(shown: Page) -> Content:
    section = next(section for section in _SECTIONS if shown in section)
    tabs = [
        html.Button(page.title, **{"data-page": page.name, "aria-pressed": flag(page is shown)})
        for page in section
    ]
    return html.Div(tabs, className="tabs section") if len(tabs) > 1 else None


def warm_first_page(server: flask.Flask) -> None:
    """Render it once while the browser is still loading its scripts."""
    with server.app_context():
        current_page.render("")


@routes.post("/rehearse")
def _rehearse() -> tuple[str, int]:
    view = View(flask.request.get_json()["query"])
    _draw_every_page(view.get("dataset"), view.get("~runs"))
    return "", 204


@functools.lru_cache(maxsize=1)
def _draw_every_page(dataset: str, _runs_stamp: str) -> None:
    """Warm the caches by rendering each page once, so that a first visit is quick."""
    views = [{"page": name} for name in PAGES] + [{"page": "patients", "patients.tab": "survival"}]
    for keys in views:
        current_page.render(urlencode(keys | {"dataset": dataset}))


@panel("dataset-chooser")
def dataset_chooser(view: View) -> Content:
    view.watch("datasets")
    names = {dataset.id: dataset.name for dataset in view.workspace.datasets()}
    try:
        current = view.dataset
    except Missing:
        return Select(view, "dataset", "Dataset", {"": "No dataset", **names}).field()
    chooser = Select(view, "dataset", "Dataset", names, current.id).field()
    return [chooser, badge("Simulated data", "simulated") if current.study.simulated else None]


def window() -> Content:
    theme = html.Button(
        className="quiet theme",
        id="theme",
        **{"aria-label": "Switch between light and dark", "data-tip": "Light or dark"},
    )
    header = [
        html.A("GRN Dash", href="/findings", className="brand", **{"data-page": "findings"}),
        dataset_chooser.slot(),
        search.slot(),
        html.Div(id="jobs", **{"aria-live": "off"}),
        theme,
    ]
    rail = [
        html.A(
            page.title,
            href=f"/{page.name}",
            title=page.title,
            style={"--icon": f"url(/assets/icons/{page.name}.svg)"},
            **{"data-page": page.name, "data-section": " ".join(p.name for p in (page, *others))},
        )
        for page, *others in _SECTIONS
    ]
    return html.Div(
        [
            html.Header(header),
            html.Nav(rail, **{"aria-label": "Pages"}),
            html.Main(current_page.slot()),
            html.Aside(inspector.slot(), **{"aria-label": "Inspector"}),
            dcc.Interval(id="poll", interval=BUSY_POLL_MS),
            dcc.Store(id="status", data={"revisions": View("").workspace.revisions(), "jobs": {}}),
            *(dcc.Store(id=name) for name in ("action", "reply", "wake")),
        ],
        className="window",
    )
