"""The list of analyses. Nothing heavy is imported here."""

from grn_dash.core.analysis import Analysis
from grn_dash.data.roles import ROLES
from grn_dash.networks import declarations as networks
from grn_dash.outcomes import declarations as outcomes
from grn_dash.paradigm import declarations as paradigm
from grn_dash.paradigm.groups import declarations as groups
from grn_dash.paradigm.landscape import declarations as landscape

ANALYSES: dict[str, Analysis] = {
    analysis.name: analysis
    for module in (networks, paradigm, groups, landscape, outcomes)
    for analysis in module.ANALYSES
}


def companions_of(analysis: Analysis) -> list[str]:
    """The roles that only help to read an analysis's inputs, such as a probe map."""
    roles = [wanted.name for wanted in analysis.inputs if not wanted.runs]
    companions = (name for role in roles for name in ROLES[role].companions)
    return [name for name in dict.fromkeys(companions) if name not in roles]
