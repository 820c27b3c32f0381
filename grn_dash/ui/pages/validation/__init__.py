"""The Validation page: does a finding hold in other patients?"""

from grn_dash.ui.components.layout import heading
from grn_dash.ui.pages.validation.form import chooser, form
from grn_dash.ui.pages.validation.results import results
from grn_dash.ui.pages.validation.state import kind
from grn_dash.ui.panels import Content, Page
from grn_dash.ui.view import View


def _layout(view: View) -> Content:
    title = heading("Validation", "Does it hold in other patients?")
    return [title, chooser(view), *([form(view), results(view)] if kind(view).options else [])]


PAGE = Page("validation", "Validation", _layout)
