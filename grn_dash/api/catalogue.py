"""The list of analyses. Nothing heavy is imported here."""

import importlib
from pathlib import Path

from grn_dash.core.analysis import Analysis
from grn_dash.data.roles import ROLES

_PACKAGE = Path(__file__).parent.parent
ANALYSES: dict[str, Analysis] = {
    analysis.name: analysis
    for path in sorted(_PACKAGE.rglob("declarations.py"))
    for analysis in importlib.import_module(
        ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts)
    ).ANALYSES
}


def companions_of(analysis: Analysis) -> list[str]:
    """The roles that only help to read an analysis's inputs, such as a probe map."""
    roles = [wanted.name for wanted in analysis.inputs if not wanted.runs]
    companions = (name for role in roles for name in ROLES[role].companions)
    return [name for name in dict.fromkeys(companions) if name not in roles]
