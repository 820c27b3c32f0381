"""The Data page: load files or public data, check how they were read, and see what they allow."""

from grn_dash.ui.components.layout import heading
from grn_dash.ui.pages.data.files import file_list
from grn_dash.ui.pages.data.loading import loader
from grn_dash.ui.pages.data.manage import summary
from grn_dash.ui.pages.data.overview import figures
from grn_dash.ui.pages.data.versions import versions
from grn_dash.ui.panels import Content, Page
from grn_dash.ui.view import View


def layout(view: View) -> Content:
    question = "Bring your files as they are, or take a public cohort. Your data is sent to no one."
    return [
        heading("Data", question),
        loader(view),
        versions(view),
        summary(view),
        file_list(view),
        figures(view),
    ]


PAGE = Page("data", "Data", layout)
