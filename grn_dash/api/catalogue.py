"""The list of analyses. Nothing heavy is imported here."""

from importlib import import_module

from grn_dash.core.analysis import Analysis
from grn_dash.data.roles import ROLES

_DECLARED_IN = (
    "quality.declarations",
    "networks.declarations",
    "paradigm.declarations",
    "paradigm.compare.declarations",
    "paradigm.landscape.declarations",
    "regulators.declarations",
    "outcomes.declarations",
    "validation.declarations",
    "validation.extend.declarations",
)

ANALYSES: dict[str, Analysis] = {
    analysis.name: analysis
    for module in _DECLARED_IN
    for analysis in import_module(f"grn_dash.{module}").ANALYSES
}


def companions_of(analysis: Analysis) -> list[str]:
    """The roles that only help to read an analysis's inputs, such as a probe map."""
    roles = [wanted.name for wanted in analysis.inputs if not wanted.runs]
    companions = (name for role in roles for name in ROLES[role].companions)
    return [name for name in dict.fromkeys(companions) if name not in roles]
