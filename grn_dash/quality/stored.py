"""Reading a quality run."""

import functools

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.quality.findings import DUPLICATE, OUTLIER
from grn_dash.quality.traits import is_grouping

_LEGIBLE_GROUPS = 10


@functools.lru_cache(maxsize=4)
def samples_of(run: Run) -> pd.DataFrame:
    """Each sample's components, depth, distances and flags, indexed by sample."""
    return run.tables["samples"].set_index("sample")


@functools.lru_cache(maxsize=4)
def sample_traits(run: Run) -> pd.DataFrame:
    """The traits that were set against the components, indexed by sample."""
    return run.tables["traits"].set_index("sample")


@functools.lru_cache(maxsize=4)
def ranked_traits(run: Run) -> pd.Series:
    """The share of the variance that each trait explains through the components, largest first."""
    table, shares = run.tables["associations"], run.tables["components"].set_index("component")
    explained = (table["share"] * table["component"].map(shares["share"])).groupby(table["trait"])
    ranked = explained.sum().reindex(sample_traits(run).columns, fill_value=0)
    return ranked.sort_values(ascending=False, kind="stable")


def usual_trait(run: Run) -> str:
    """What a finding is about, or else the grouping that best fits PC1, if it has few colours."""
    traits, found = sample_traits(run), run.tables["findings"]
    named = found["subject"][~found["kind"].isin([OUTLIER, DUPLICATE])]
    first = run.tables["associations"].query("component == 'PC1'").sort_values("p", kind="stable")
    names = [*named, *first["trait"]]
    legible = (
        n for n in names if is_grouping(traits[n]) and traits[n].nunique() <= _LEGIBLE_GROUPS
    )
    return next(legible, "")


def suspect_samples(run: Run) -> list[str]:
    """The outliers, and all but the first of each set of duplicates."""
    samples = samples_of(run)
    copies = [name for names in run.summary["duplicates"] for name in names[1:]]
    return list(dict.fromkeys([*samples.index[samples["outlier"]], *copies]))
