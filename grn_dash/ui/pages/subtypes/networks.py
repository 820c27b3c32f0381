"""The Subtypes page's networks, which share one layout."""

import pandas as pd

from grn_dash.figures.compare.networks import difference_network, group_network
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.paradigm.compare.filters import taking_turns
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.layout import columns, stack, toolbar
from grn_dash.ui.components.network import network_panel
from grn_dash.ui.components.replication import (
    replicated_network,
)
from grn_dash.ui.pages.subtypes import state
from grn_dash.ui.pages.subtypes.charts import pair, pair_fields
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.view import View


def _layout(_view: View) -> str:
    return "subtypes"


def _links(view: View) -> pd.DataFrame:
    """The selection first, so that the network opens on it, and then the groups in turn."""
    shown = taking_turns(state.shown_links(view), state.asked(view))
    return pd.concat([state.gathered_links(view), shown]).drop_duplicates("link")


def _validated(view: View, diagram: Diagram) -> Diagram:
    return replicated_network(view, state.comparison(view), state.validated_table(view), diagram)


def _of_group(view: View, side: int) -> Diagram:
    group = pair(view)[side].value
    return _validated(
        view, group_network(state.comparison(view), _links(view), state.asked(view), group)
    )


@network_panel("subtypes-first-network", layout=_layout)
def _first(view: View) -> Diagram:
    return _of_group(view, 0)


@network_panel("subtypes-second-network", layout=_layout)
def _second(view: View) -> Diagram:
    return _of_group(view, 1)


@network_panel("subtypes-difference-network", layout=_layout)
def _difference(view: View) -> Diagram:
    groups = [control.value for control in pair(view)]
    diagram = difference_network(state.comparison(view), _links(view), state.asked(view), groups)
    return _validated(view, diagram)


@panel("subtypes-networks")
def networks(view: View) -> Content:
    options = {"difference": "Difference", "both": "Side by side"}
    mode = Select(view, "subtypes.network", "Show", options)
    cards = columns(_first(view), _second(view)) if mode.value == "both" else _difference(view)
    return stack(toolbar(mode.buttons(), *pair_fields(view)), cards)
