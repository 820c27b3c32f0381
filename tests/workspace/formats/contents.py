"""A digest of every stored value, which no library's version changes."""

import hashlib

import pandas as pd

from grn_dash.api.board import Board


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _of_table(table):
    return _digest(table.to_csv(float_format="%.6g", lineterminator="\n"))


def contents_of(workspace):
    dataset, board = workspace.dataset("small"), Board(workspace)
    found = {"board": _digest(board.snapshot(board.pins[0]).data)}
    found["layout"] = workspace.document("layouts", "dragged")
    for role, part in dataset.study.parts.items():
        for name, table in ({"": part} if isinstance(part, pd.DataFrame) else vars(part)).items():
            if isinstance(table, pd.DataFrame):
                found[f"{role} {name}"] = _of_table(table)
    for run in workspace.runs(dataset):
        for name, table in run.tables.items():
            found[f"{run.analysis} table {name}"] = _of_table(table)
        for name, array in run.arrays.items():
            found[f"{run.analysis} array {name}"] = _of_table(pd.Series(array.ravel()))
    return found
