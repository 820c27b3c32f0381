"""The runs that a run was made from, and the measurements that they hold."""

from collections.abc import Sequence

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.networks.measurements import scored_expression
from grn_dash.paradigm.stored import view_of
from grn_dash.regulators.comparison import SIGNATURE
from grn_dash.regulators.stored import expression_of, genes_of, kinds_of, statistics_of
from grn_dash.validation.declarations import REPEATED_WITH


class Lineage:
    def __init__(self, made_from: Sequence[Run]) -> None:
        self._runs = {run.id: run for run in made_from}

    def source(self, run: Run, name: str = "run") -> Run:
        """The run that this one took as that input."""
        if (wanted := run.inputs[name][0]) not in self._runs:
            raise InputError(
                f"This {run.analysis} run was made from run {wanted}, which is no longer where it "
                "was. Give its folder with --made-from."
            )
        return self._runs[wanted]

    def root(self, run: Run) -> Run:
        """The earliest run, which read the measurements."""
        names = [name for name in REPEATED_WITH.get(run.analysis, ()) if name in run.inputs]
        return self.root(self.source(run, names[0])) if names else run

    def genes(self, run: Run) -> set[str]:
        """Every gene that the run, or one that it was made from, knows by name."""
        genes = set(run.tables["genes"]["gene"]) if "genes" in run.tables else set()
        if run.analysis == "paradigm":
            genes |= set(view_of(run).graph.genes)
        for kind in kinds_of(run) if run.analysis == "regulators" else ():
            genes |= {
                *run.tables[kind.members][kind.member],
                *run.tables[kind.members][kind.column],
            }
        for name in set(REPEATED_WITH.get(run.analysis, ())) & set(run.inputs):
            genes |= self.genes(self.source(run, name))
        return genes


def stored_expression(run: Run) -> pd.DataFrame | None:
    """Genes × samples, time points or contrasts, if the run holds any."""
    if run.analysis == "paradigm":
        view = view_of(run)
        return pd.DataFrame(view.values("expression"), view.genes, view.samples).dropna(how="all")
    if run.analysis == "cca":
        values = scored_expression(run).dropna(how="all")
        return values.rename(columns=run.tables["samples"]["sample"])
    if run.analysis == "dbn":
        points = run.tables["points"]
        names = points["series"] + " at " + points["time"].map("{:.12g}".format)
        return pd.DataFrame(run.arrays["courses"], run.tables["genes"]["gene"], names)
    if run.summary.get("question") == SIGNATURE:
        return pd.DataFrame({name: statistics_of(run, name) for name in run.summary["contrasts"]})
    return expression_of(run, genes_of(run).index) if "expression" in run.arrays else None
