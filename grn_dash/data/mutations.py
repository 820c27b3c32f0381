"""Recurrently mutated genes as traits of the samples: columns of the clinical table."""

import functools
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from grn_dash.data.model import Clinical, Mutations

MUTANT, WILD_TYPE, NOT_SEQUENCED = "mutant", "wild type", "not sequenced"
TRUNCATING, IN_FRAME, MISSENSE = "truncating", "in-frame", "missense"
# Of a gene's several calls in one sample, the earliest of these stands.
KINDS = (TRUNCATING, IN_FRAME, MISSENSE, MUTANT, NOT_SEQUENCED)
FEWEST_MUTANTS = 3
_SUFFIX = " mutation"


def mutations_from(calls: pd.DataFrame, samples: Iterable[str]) -> Mutations:
    """Sorted, with one call for each gene and sample."""
    order = calls["kind"].map(KINDS.index)
    calls = calls.assign(order=order).sort_values(["gene", "sample", "order"])
    calls = calls.drop_duplicates(["gene", "sample"], ignore_index=True)
    sequenced = pd.DataFrame({"sample": sorted(set(samples))}, dtype=object)
    return Mutations(calls[["gene", "sample", "kind"]].astype(object), sequenced)


def joined(parts: Sequence[Mutations], also_sequenced: Iterable[str] = ()) -> Mutations:
    samples = (name for part in parts for name in part.sequenced["sample"])
    return mutations_from(pd.concat([part.calls for part in parts]), [*samples, *also_sequenced])


def of_samples(mutations: Mutations, own_name: Mapping[str, str]) -> Mutations:
    """The mutations of these samples, each found under its `own_name` if it was sequenced."""
    names = pd.DataFrame(own_name.items(), columns=["sample", "own"], dtype=object)
    names = names[names["own"].isin(mutations.sequenced["sample"])]
    calls = mutations.calls.rename(columns={"sample": "own"}).merge(names)
    return mutations_from(calls, names["sample"])


def recurrent_genes(mutations: Mutations, least_share: float, most: int) -> list[str]:
    """The most often mutated first. Genes that tie for the last place are all left out."""
    calls = mutations.calls
    counts = calls["gene"][calls["kind"] != NOT_SEQUENCED].value_counts().sort_index()
    counts = counts.sort_values(ascending=False, kind="stable")
    fewest = max(
        FEWEST_MUTANTS, least_share * len(mutations.sequenced), *counts.iloc[most:][:1] + 1
    )
    return list(counts.index[counts >= fewest])


def kinds_by_sample(mutations: Mutations, genes: Sequence[str]) -> pd.DataFrame:
    """The sequenced samples × genes: the kind of each call, or wild type."""
    calls = mutations.calls[mutations.calls["gene"].isin(genes)]
    kinds = calls.pivot(index="sample", columns="gene", values="kind")
    kinds = kinds.reindex(index=mutations.sequenced["sample"], columns=genes).astype(object)
    return kinds.where(kinds.notna(), WILD_TYPE).rename_axis(columns=None)


def as_traits(mutations: Mutations, genes: Sequence[str]) -> pd.DataFrame:
    """Where a gene was not sequenced its trait is unknown, so no test takes it for wild type."""
    kinds = kinds_by_sample(mutations, genes)
    labels = kinds.where(kinds == WILD_TYPE, MUTANT).where(kinds != NOT_SEQUENCED, np.nan)
    return labels.rename(columns=trait_name)


def trait_name(gene: str) -> str:
    return gene + _SUFFIX


@functools.lru_cache(maxsize=4)
def mutated_genes(clinical: Clinical | None) -> pd.DataFrame:
    """By gene, the most often mutated first: its trait's `column`, `mutants` and `sequenced`."""
    rows = {}
    for name, values in clinical.table.items() if clinical else ():
        if name.endswith(_SUFFIX) and set(values.dropna()) == {MUTANT, WILD_TYPE}:
            rows[name.removesuffix(_SUFFIX)] = name, int((values == MUTANT).sum()), values.count()
    table = pd.DataFrame(rows.values(), list(rows), ["column", "mutants", "sequenced"])
    return table.sort_values("mutants", ascending=False, kind="stable")


def other_groupings(clinical: Clinical) -> list[str]:
    """The clinical groupings that are no mutations."""
    mutations = set(mutated_genes(clinical)["column"])
    return [name for name in clinical.groupings if name not in mutations]


def oncoprint_cells(
    mutations: Mutations, clinical: Clinical, genes: Sequence[str], samples: Sequence[str]
) -> pd.DataFrame:
    """Samples × genes: the kind of mutation, wild type, or not sequenced."""
    status = clinical.for_samples(samples)[list(map(trait_name, genes))].set_axis(genes, axis=1)
    kinds = kinds_by_sample(mutations, genes).reindex(samples)
    has_kind = (status == MUTANT) & kinds.isin(KINDS[:3])
    return kinds.where(has_kind, status.where(status.notna(), NOT_SEQUENCED))
