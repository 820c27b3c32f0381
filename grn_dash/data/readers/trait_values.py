"""A clinical table's columns of text, as numbers or as labels."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.file_record import Reading
from grn_dash.data.model import MOST_CODES
from grn_dash.data.readers.cells import decimal_mark, is_missing, number
from grn_dash.data.readers.table import Table

_BOUND = re.compile(r"^[<>≤≥]=? ?|\+$")


def typed(cells: pd.Series, table: Table, reading: Reading) -> pd.Series:
    """Numbers if all but a few cells are, else text. Codes such as 007 stay as written."""
    codes, distinct = pd.factorize(cells.to_numpy())
    values = [cell for cell in distinct if not is_missing(cell)]
    labels = np.array([np.nan if is_missing(cell) else cell for cell in distinct], object)
    text = pd.Series(labels[codes], cells.index)
    try:
        decimal = decimal_mark(values[:500], table.delimiter, Reading(""))
    except InputError:
        return text
    if any(re.match(r"0\d", cell) for cell in values):
        return text
    numbers = {cell: number(cell, decimal) for cell in values}
    if strays := [cell for cell in values if numbers[cell] is None]:
        is_coded = len(values) - len(strays) <= MOST_CODES
        if is_coded or cells.isin(strays).sum() > max(1, 0.1 * text.count()):
            return text
        treatment = reading.choose("non_numbers", ("missing", "limit", "text"), "missing")
        listed = examples(f"“{cell[:30]}”" for cell in sorted(strays))
        result = {
            "missing": "taken as missing",
            "limit": "taken at its limit if it has one, and else as missing",
            "text": "so it is read as labels",
        }[treatment]
        reading.note(f"Among the numbers of “{cells.name}” is {listed}, {result}.")
        if treatment == "text":
            return text
        if treatment == "limit":
            numbers |= {cell: number(_BOUND.sub("", cell), decimal) for cell in strays}
    found = np.array([numbers.get(cell) for cell in distinct], float)
    return pd.Series(np.where(np.isinf(found), np.nan, found)[codes], cells.index)


def with_one_spelling(labels: pd.Series, reading: Reading) -> pd.Series:
    """Labels that differ only in case or spacing become one, in the column's usual case."""
    spellings = defaultdict(list)
    for label in labels.unique():
        if isinstance(label, str):
            spellings[" ".join(label.casefold().split())].append(label)
    rivals = [alike for alike in spellings.values() if len(alike) > 1 and not is_missing(alike[0])]
    # AA, Aa and aa are three genotypes.
    if not rivals or any(len(a) == 2 and a[0] == a[1].swapcase() for r in rivals for a in r):
        return labels
    counts = labels.value_counts()
    of_case = counts.groupby(_case).sum()

    def merit(label: str) -> tuple:
        return -of_case[_case(label)], _case(label), len(label), -counts[label], label

    usual = {label: min(alike, key=merit) for alike in rivals for label in alike}
    changes = examples(sorted(f"“{old}” as “{new}”" for old, new in usual.items() if old != new))
    reading.note(f"In “{labels.name}”, took {changes}.")
    return labels.replace(usual)


def _case(label: str) -> str:
    return "lower" if label.islower() else "upper" if label.isupper() else "capitalised"
