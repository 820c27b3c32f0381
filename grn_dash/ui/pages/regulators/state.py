"""What the Regulators page is showing."""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.outcomes.parent import has_patients
from grn_dash.regulators.comparison import SCORES, SIGNATURE
from grn_dash.regulators.stored import Kind, ranking
from grn_dash.ui.components.controls import Select
from grn_dash.ui.view import Missing, View


def shown_run(view: View) -> Run:
    return view.require_run("regulators")


def scored_run(view: View) -> Run | None:
    """The run on display, if it scores patients. Asking adds nothing to a figure's methods."""
    runs = sorted(view.runs("regulators"), key=lambda run: run.id != view.get("regulators"))
    return runs[0] if runs and has_patients(runs[0]) else None


def tested_run(view: View) -> Run:
    """A panel may be asked for again while another kind of run takes over the page."""
    if (run := shown_run(view)).summary["question"] == SCORES:
        raise Missing("This run only scores the samples. Choose groups for a test.")
    return run


def sampled_run(view: View) -> Run:
    if (run := tested_run(view)).summary["question"] == SIGNATURE:
        raise Missing("A table of results has no samples to show.")
    return run


def contrast(view: View) -> Select:
    summary = shown_run(view).summary
    options = summary["contrasts"] if summary["question"] == SIGNATURE else []
    return Select(view, "regulators.contrast", "Contrast", options)


def listed(view: View, kind: Kind) -> pd.DataFrame:
    if kind.table not in (run := tested_run(view)).tables:
        raise Missing(f"This run has no {kind.noun}s.")
    return ranking(run, kind, contrast(view).value)


def chosen(view: View, kind: Kind) -> pd.Series:
    """The row that was clicked, or else the first. Its `name` is the regulator's or the set's."""
    table, name = listed(view, kind), view.get(f"regulators.{kind.column}")
    return table.loc[name] if name in table.index else table.iloc[0]
