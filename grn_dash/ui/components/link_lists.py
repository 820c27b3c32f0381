"""What the pages that list and select pathway links share."""

from grn_dash.core.text import counted
from grn_dash.figures.link_names import ARROWS, entity_name
from grn_dash.ui.components.controls import Toggle
from grn_dash.ui.components.layout import link
from grn_dash.ui.components.table import Column
from grn_dash.ui.panels import Content
from grn_dash.ui.view import View

LINK_ENDS = [
    Column("parent", format=entity_name),
    Column(
        "sign",
        "Sign",
        "As curated: → activates, ┤ inhibits, –? listed with both signs.",
        ARROWS.__getitem__,
    ),
    Column("child", format=entity_name),
]


def marked_link(view: View) -> str:
    """The link for a figure to emphasise. On screen the browser does that, and saves a drawing."""
    return view.get("link") if view.is_export else ""


def clear_selection(view: View) -> Content:
    """A button, while several links are selected."""
    count = len(view.many("links"))
    text = f"Clear the selection of {counted(count, 'link')}"
    return link(text, {"links": None}, style="") if count else None


def unfolded_twins(view: View) -> Toggle:
    help = "Twins join the same measured genes through different complexes, and are counted once."
    return Toggle(view, "links.twins", "Unfold twins", help=help)
