"""Each sample's number of reads, which normalising would otherwise erase."""

import orjson
import pandas as pd

READS = "reads"


def with_reads(normalised: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    # As text, since pandas copies a table's attributes item by item at every step.
    normalised.attrs[READS] = orjson.dumps(counts.sum().round().sort_index().to_dict()).decode()
    return normalised


def reads_of(expression: pd.DataFrame) -> pd.Series | None:
    """None unless the matrix was read from raw counts."""
    if READS not in expression.attrs:
        return None
    return pd.Series(orjson.loads(expression.attrs[READS])).reindex(expression.columns)
