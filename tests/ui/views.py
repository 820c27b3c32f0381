"""A view of the small study in which each figure of the dashboard can be drawn."""

from urllib.parse import urlencode

from grn_dash.core.errors import GrnDashError
from grn_dash.paradigm.stored import link_id
from grn_dash.ui.application import build_app
from grn_dash.ui.components.figure import DRAWINGS
from grn_dash.ui.view import View
from tests.figures.checked import checked
from tests.small_study import analysed


def in_small_dashboard():
    return build_app(analysed()[0]).server.test_request_context()


def views_of(name):
    """Views in which a figure may be drawn, with settings that are not the defaults."""
    runs = analysed()[2]
    chosen = {"link": link_id("FOXM1", "-t>", "CENPA"), "gene": "FOXM1", "edge": "FOXM1 → CENPA"}
    chosen |= {"survival.unit": "months", "run.beside": runs["two clusters"].id}
    validated = [{"validation.of": "dbn", "extend.from": "dbn"}]
    validated += [
        {"validation.of": "cluster", "validate": runs[n].id} for n in ("frozen", "agreement")
    ]
    for keys in ({}, {"regulators": runs["time course"].id}, *validated):
        yield View(urlencode(chosen | keys), name)


def drawn_view(name):
    errors = []
    for view in views_of(name):
        try:
            checked(DRAWINGS[name](view))
        except GrnDashError as error:
            errors.append(error)
        else:
            return view
    raise errors[0]
