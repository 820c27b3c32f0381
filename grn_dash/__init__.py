"""GRN Dash: regulatory networks and pathway links from omics data.

Each analysis is a function `run_<name>` that takes DataFrames or paths and returns a `Run`:

    run = grn_dash.run_paradigm(pathway="pathway.tab", expression=expression)
    run.tables["links"]

Names are imported on first use, which keeps the command line quick to start.
"""

import pkgutil
from typing import Any

_EXPORTS = {
    "GrnDashError": "grn_dash.core.errors:GrnDashError",
    "InputError": "grn_dash.core.errors:InputError",
    "Run": "grn_dash.core.result:Run",
    "SAMPLE_EXPERIMENT": "grn_dash.core.resources:SAMPLE_EXPERIMENT",
    "SAMPLE_STUDY": "grn_dash.core.resources:SAMPLE_STUDY",
    "factor_graph": "grn_dash.paradigm.export:factor_graph_text",
    "inspect": "grn_dash.api.inputs:inspect",
    "open_run": "grn_dash.workspace.runs:open_run",
    "pathway_text": "grn_dash.validation.extend.stored:pathway_text",
    "to_anndata": "grn_dash.api.to_anndata:to_anndata",
    "write_report": "grn_dash.api.report:write_report",
}


def __getattr__(name: str) -> Any:
    if name in _EXPORTS:
        return pkgutil.resolve_name(_EXPORTS[name])
    if name.startswith("run_") and name in __dir__():
        function_for = pkgutil.resolve_name("grn_dash.api.functions:function_for")
        return globals().setdefault(name, function_for(_analyses()[name.removeprefix("run_")]))
    raise AttributeError(f"module 'grn_dash' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_EXPORTS, *(f"run_{name}" for name in _analyses())]


def _analyses() -> dict[str, Any]:
    return pkgutil.resolve_name("grn_dash.api.catalogue:ANALYSES")
