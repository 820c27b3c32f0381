"""What differs between two versions of a study, in sentences."""

from collections.abc import Iterator, Mapping

import pandas as pd

from grn_dash.core.text import counted, examples
from grn_dash.data.model import Clinical, Part, Signature, TimeSeries
from grn_dash.data.roles import ROLES


def described_change(role: str, before: Part | None, after: Part | None) -> str:
    label = ROLES[role].label
    if before is None or after is None:
        return f"{label}: {'new' if before is None else 'gone'}."
    return f"{label}: {'; '.join(_differences(before, after)) or 'changed'}."


def _differences(before: Part, after: Part) -> Iterator[str]:
    match before, after:
        case pd.DataFrame(), pd.DataFrame():
            yield from _of_tables(before, after, "gene", "sample")
        case Clinical(old), Clinical(new):
            yield from _of_tables(old, new, "sample", "column")
        case TimeSeries(old), TimeSeries(new):
            yield from _of_tables(old.T, new.T, "gene", "time point")
        case Signature(old), Signature(new):
            yield from _of_tables(old, new, "gene", "contrast")
        case _:
            yield from _of_labels(_rows(vars(before)), _rows(vars(after)), "row")


def _of_tables(old: pd.DataFrame, new: pd.DataFrame, row: str, column: str) -> Iterator[str]:
    yield from _of_labels(old.index, new.index, row)
    yield from _of_labels(old.columns, new.columns, column)
    old, new = old.align(new, join="inner")
    differing = ((old != new) & (old.notna() | new.notna())).sum()
    if cells := int(differing.sum()):
        most = differing[differing > 0].sort_values(ascending=False, kind="stable").index
        yield f"{counted(cells, 'value')} changed, in {examples(most, 3)}"


def _of_labels(old: pd.Index, new: pd.Index, noun: str) -> Iterator[str]:
    for names, verb in ((new.difference(old), "added"), (old.difference(new), "removed")):
        if len(names):
            yield f"{counted(len(names), noun)} {verb} ({examples(names, 3)})"


def _rows(tables: Mapping[str, pd.DataFrame]) -> pd.Index:
    rows = (row for table in tables.values() for row in table.to_numpy())
    return pd.Index([" ".join(map(str, row)) for row in rows])
