"""Columns of a table that was read as text."""

import numpy as np
import pandas as pd

from grn_dash.data.file_record import Reading
from grn_dash.data.readers.cells import decimal_mark, number
from grn_dash.data.readers.table import Table, not_a_number


def numbers_of(cells: pd.Series, table: Table, reading: Reading) -> pd.Series:
    """A column that must hold numbers; the first cell that does not is named."""
    distinct = cells.unique()
    decimal = decimal_mark(list(distinct[:500]), table.delimiter, reading)
    values = {cell: number(cell, decimal) for cell in distinct}
    for cell, value in values.items():
        if value is None:
            raise not_a_number(cells.index[cells == cell][0], cells.name, cell)
    return cells.map(values).astype(float).replace([np.inf, -np.inf], np.nan)
