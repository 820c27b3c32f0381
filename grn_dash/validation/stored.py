"""The format of a finished validation; docs/methods/validation.md lists its tables."""

import functools
from collections.abc import Sequence

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.regulators.comparison import SIGNATURE, TIME

HITS, OTHERS = "hits", "others"
MODEL, CLINICAL, BOTH = "model", "clinical", "clinical + model"


def main_role(run: Run) -> str:
    """The role that a second dataset must have: expression, series or signature."""
    if run.analysis == "dbn" or run.summary.get("question") == TIME:
        return "series"
    return "signature" if run.summary.get("question") == SIGNATURE else "expression"


def named_groups(run: Run) -> list[str]:
    """The run's groups that a second cohort must have; "the rest" needs no name."""
    if run.analysis == "paradigm":
        has_named = run.parameters["control_samples"]
        return list(run.parameters["control_levels"]) or ["controls"] * bool(has_named)
    names = list(run.summary.get("groups", ())) if run.analysis in ("compare", "regulators") else []
    return names[:1] if is_against_the_rest(names) else names


def is_against_the_rest(names: Sequence[str]) -> bool:
    """Whether these are the names of one group and of all other samples."""
    return len(names) == 2 and names[1] in (f"not {names[0]}", "unselected")


def tables_of(validation: Run) -> dict[str, dict]:
    """Each table of findings, with its `noun`, `hit`, `effect` and `keys`; the main one first."""
    found = validation.summary.get("findings", {})
    return {name: found[name] for name in validation.tables["rates"]["table"]} if found else {}


def rates_of(validation: Run, table: str) -> pd.DataFrame:
    """Rows `HITS` and `OTHERS`."""
    rates = validation.tables["rates"]
    return rates[rates["table"] == table].set_index("set")


def hits_for(validation: Run, table: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The validation's row for each of `rows`; empty for what was no hit."""
    hits = _hits(validation, table)
    return hits.reindex(rows.set_index(hits.index.names).index).set_axis(rows.index)


@functools.lru_cache(maxsize=8)
def _hits(validation: Run, table: str) -> pd.DataFrame:
    found = validation.tables[table]
    return found[found["hit"]].set_index(tables_of(validation)[table]["keys"])
