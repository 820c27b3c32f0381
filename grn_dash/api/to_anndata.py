"""A run's per-sample results as AnnData."""

import json
import re
from typing import TYPE_CHECKING

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run

if TYPE_CHECKING:
    from anndata import AnnData

# Tables of a column of names, and then a column for each sample.
_BY_SAMPLE = re.compile(r"ipl|(\w+_)?activity|copy_number")


def to_anndata(run: Run, table: str | None = None) -> AnnData:
    """Samples × entities or regulators, from the table `ipl` or `activity` unless one is named.

    `obs` and `var` join the run's tables that have a row for each sample or for each of those
    names. `uns["grn_dash"]` has the run's provenance.
    """
    from anndata import AnnData

    wide = [name for name in run.tables if _BY_SAMPLE.fullmatch(name)]
    if table is not None and table not in wide:
        raise InputError(f"This run's tables by sample are: {', '.join(wide) or 'none'}.")
    if wide:
        table = table or min(wide, key=len)
        key = run.tables[table].columns[0]
        values = run.tables[table].set_index(key).T
    elif "sample" in run.tables.get("samples", ()):
        key, values = "", pd.DataFrame(index=run.tables["samples"]["sample"], columns=[])
    else:
        raise InputError(f"A {run.analysis} run has no results by sample; use its tables.")
    others = {name: found for name, found in run.tables.items() if name not in wide}
    provenance = {
        "id": run.id,
        "analysis": run.analysis,
        "simulated": run.simulated,
        **{
            name: json.dumps(getattr(run, name), default=list)
            for name in ("parameters", "summary", "warnings", "command")
        },
    }
    return AnnData(
        values.to_numpy(float, copy=True),
        _described(values.index, "sample", others),
        _described(values.columns, key, others),
        {"grn_dash": provenance},
    )


def _described(names: pd.Index, key: str, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The columns of every table that begins with `key` and has each name at most once."""
    joined = pd.DataFrame(index=pd.Index(list(names), dtype=object, name=key or None))
    for title, table in tables.items():
        if list(table.columns[:1]) == [key] and table[key].is_unique:
            joined = joined.join(table.set_index(key), rsuffix=f"_{title}")
    # HDF5 has no missing text, and takes a slash for a folder.
    texts = joined.select_dtypes(object).columns
    joined[texts] = joined[texts].map(str, na_action="ignore").astype("category")
    return joined.rename(columns=lambda name: name.replace("/", "_"))
