"""What stands behind each call: its sources one by one, and the genes that carry it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg, two_sided_p
from grn_dash.regulators import linear_model
from grn_dash.regulators.linear_model import Design, Fit
from grn_dash.regulators.sets import Sets
from grn_dash.regulators.testing import NO_EVIDENCE

SOURCES = {
    "targets": "targets",
    "mrna": "own mRNA",
    "copy_number": "copy number",
    "paradigm": "PARADIGM",
}


def source_fit(values: np.ndarray, design: Design) -> Fit:
    """A plain fit, in which a row without any noise, such as a constant one, is not tested."""
    fit = linear_model.fit_rows(values, design)
    return fit._replace(variance=np.where(fit.variance > 1e-12, fit.variance, np.nan))


def source_columns(name: str, fit: Fit, rows: np.ndarray, terms: np.ndarray) -> pd.DataFrame:
    """The effect, z and q of one source, for each regulator's row of `fit` (−1 if it has none)."""
    z = linear_model.t_as_z(linear_model.t_values(fit), fit.df[:, None])
    found = {
        "effect": fit.effects,
        "z": z,
        "q": np.apply_along_axis(benjamini_hochberg, 0, two_sided_p(z)),
    }
    columns = {f"{name}_{key}": values[rows, terms] for key, values in found.items()}
    return pd.DataFrame(columns).where(pd.Series(rows >= 0), axis=0)


def dissent(table: pd.DataFrame) -> pd.Series:
    """For each call, the sources that point the other way at q < 0.05."""
    direction = np.sign(table["z" if "z" in table else "specificity_z"])
    against: Mapping[str, pd.Series] = {
        label: (table[f"{name}_q"] < SIGNIFICANCE) & (table[f"{name}_effect"] * direction < 0)
        for name, label in SOURCES.items()
        if f"{name}_q" in table
    }
    flags = pd.DataFrame(against, table.index, dtype=bool)
    names = pd.Series([", ".join(flags.columns[row]) for row in flags.to_numpy()], table.index)
    return names.where(table["verdict"] != NO_EVIDENCE, "")


def member_table(sets: Sets) -> pd.DataFrame:
    """`name`, `gene`, the curated `sign`, and the `weight`, of which a set's largest is ±1."""
    weights = sets.weights.data
    largest = np.maximum.reduceat(np.abs(weights), sets.weights.indptr[:-1])
    columns = {"name": sets.names[sets.owners], "gene": sets.genes[sets.weights.indices]}
    return pd.DataFrame(columns | {"sign": sets.signs, "weight": weights / largest[sets.owners]})


def shares(names: pd.Series, terms: pd.Series) -> pd.Series:
    """Each term of a set's Σ wy over the sum of the terms that point the way of the whole.

    So the genes that carry the call add up to 1, and those against it are negative.
    """
    along = terms.fillna(0) * np.sign(terms.groupby(names).transform("sum"))
    return (along / along.clip(lower=0).groupby(names).transform("sum")).fillna(0)
