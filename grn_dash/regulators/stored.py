"""Reading a regulators run: the same questions of regulators and of gene sets."""

import functools
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.regulators.evidence import shares
from grn_dash.regulators.linear_model import fit_rows
from grn_dash.regulators.specificity import gene_scores
from grn_dash.regulators.time_course import compare_over_time, standard_profiles


class Kind(NamedTuple):
    """The words, tables and columns by which regulators differ from gene sets."""

    noun: str
    table: str
    activity: str
    members: str
    column: str
    member: str
    size: str


REGULATORS = Kind(
    "regulator", "regulators", "activity", "targets", "regulator", "target", "targets"
)
GENE_SETS = Kind("gene set", "gene_sets", "set_activity", "members", "gene_set", "gene", "genes")


def kinds_of(run: Run) -> list[Kind]:
    """Which of regulators and gene sets the run scored."""
    return [kind for kind in (REGULATORS, GENE_SETS) if kind.table in run.summary]


@functools.lru_cache(maxsize=8)
def activity_of(run: Run, kind: Kind) -> pd.DataFrame:
    """Sets × samples, or × contrasts for a signature."""
    return run.tables[kind.activity].set_index(kind.column)


@functools.lru_cache(maxsize=8)
def genes_of(run: Run) -> pd.DataFrame:
    """The gene table by gene, the most significant first."""
    return run.tables["genes"].set_index("gene")


@functools.lru_cache(maxsize=16)
def ranking(run: Run, kind: Kind, contrast: str = "") -> pd.DataFrame:
    """A row per set, by name. Only a signature has several, of which `contrast` chooses one."""
    table = run.tables[kind.table]
    if len(table) > run.summary[kind.table]:
        table = table[table["contrast"] == (contrast or run.summary["contrasts"][0])]
    return table.set_index(table[kind.column].rename(None))


def expression_of(run: Run, genes: list[str] | pd.Index) -> pd.DataFrame:
    """Genes × the tested samples."""
    values = run.arrays["expression"][genes_of(run)["row"][genes].to_numpy()]
    return pd.DataFrame(values, genes, run.tables["samples"]["sample"].to_numpy())


def statistics_of(run: Run, contrast: str) -> pd.Series:
    """Each gene's t, or its value in a signature."""
    rows = genes_of(run)["row"]
    column = run.arrays["statistics"][:, run.summary["contrasts"].index(contrast)]
    return pd.Series(column[rows.to_numpy()], rows.index, dtype=float)


@functools.lru_cache(maxsize=32)
def members_of(run: Run, kind: Kind, name: str, contrast: str) -> pd.DataFrame:
    """A set's `gene`s with their `sign`, `weight`, `statistic` and `share`, the largest first."""
    members = _members(run, kind)
    own = members[members["name"] == name]
    statistics = statistics_of(run, contrast)
    scores = pd.Series(gene_scores(statistics.to_numpy()[:, None])[:, 0], statistics.index)
    terms = own["weight"] * own["gene"].map(scores)
    own = own.assign(statistic=own["gene"].map(statistics), share=shares(own["name"], terms))
    tests = genes_of(run).filter(["log2_fold_change", "q"])
    return own.join(tests, on="gene").sort_values("share", ascending=False, kind="stable")


def sharers_of(run: Run, kind: Kind, name: str, contrast: str) -> pd.DataFrame:
    """The other sets that hold genes which carry this one's call.

    `share` is how much of the call rests on those `genes`. The order is by that share times the
    part of the other set that they make up, since a huge regulon holds some of every call.
    """
    own, members = members_of(run, kind, name, contrast), _members(run, kind)
    carried = own[own["share"] > 0].set_index("gene")["share"]
    others = members[members["gene"].isin(carried.index) & (members["name"] != name)]
    shared = others["gene"].map(carried).groupby(others["name"]).agg(share="sum", genes="size")
    known = ranking(run, kind, contrast).loc[shared.index]
    shared = shared.assign(rank=known["rank"], verdict=known["verdict"])
    merit = shared["share"] * np.sqrt(shared["genes"] / known[kind.size])
    return shared.loc[merit.sort_values(ascending=False, kind="stable").index].reset_index()


def shape_profiles(run: Run) -> pd.DataFrame:
    """Shapes × times: the mean standardised response of each shape's genes."""
    genes = genes_of(run).query("shape > 0")
    profiles = standard_profiles(run.arrays["changes"][genes["row"].to_numpy()])
    table = pd.DataFrame(profiles, columns=run.summary["times"])
    return table.groupby(genes["shape"].to_numpy()).mean()


def activity_changes(run: Run, kind: Kind, names: pd.Index) -> pd.DataFrame:
    """Sets × times: the fitted change in activity from the first time."""
    points = run.tables["samples"].set_index("sample")
    values = activity_of(run, kind).loc[names, points.index].to_numpy()
    changes = fit_rows(values, compare_over_time(points).design).effects
    return pd.DataFrame(np.pad(changes, ((0, 0), (1, 0))), names, run.summary["times"])


@functools.lru_cache(maxsize=8)
def _members(run: Run, kind: Kind) -> pd.DataFrame:
    table = run.tables[kind.members].rename(columns={kind.column: "name", kind.member: "gene"})
    return table[["name", "gene", "sign", "weight"]]
