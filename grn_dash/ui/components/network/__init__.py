"""The one network component."""

from grn_dash.ui.components.network.card import network_panel

__all__ = ["network_panel"]
