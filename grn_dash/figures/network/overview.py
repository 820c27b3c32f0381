"""The network that opens a PARADIGM run's report."""

from grn_dash.figures.network.pathway import pathway_diagram
from grn_dash.figures.network.vector import network_drawing

OVERVIEWS = {"paradigm": lambda run: [network_drawing(pathway_diagram(run))]}
