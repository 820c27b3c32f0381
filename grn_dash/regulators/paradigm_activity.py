"""A PARADIGM run's activities, by the regulators' gene symbols."""

import functools

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.core.text import counted, examples
from grn_dash.data.doubts import doubts_of
from grn_dash.paradigm.stored import view_of


@functools.lru_cache(maxsize=4)
def regulating_entities(run: Run) -> pd.Series:
    """`entities_of_regulators` in a PARADIGM run's pathway."""
    return entities_of_regulators(run.tables["links"], run.tables["entity_genes"])


def entities_of_regulators(links: pd.DataFrame, members: pd.DataFrame) -> pd.Series:
    """By gene, the entity through which it regulates transcription.

    A pathway gives most of p53's targets to its tetramer and E2F1's to a dimer. Of the entities
    that hold the gene, this is the one with the most targets per gene of its own.
    """
    targets = links["parent"][links["interaction"].str.startswith("-t")].value_counts()
    sizes = members.groupby("entity")["gene"].transform("size")
    members = members.assign(merit=members["entity"].map(targets) / sizes).dropna()
    ranked = members.sort_values(["merit", "entity"], ascending=[False, True])
    own = pd.Series(targets.index, targets.index)
    return ranked.drop_duplicates("gene").set_index("gene")["entity"].combine_first(own)


def paradigm_activities(run: Run, regulators: pd.Index, samples: pd.Index) -> np.ndarray:
    """Regulators × samples of IPLs; NaN where the run has none, or flags it as doubtful."""
    view = view_of(run)
    known = view.samples
    if len(lacking := samples.difference(known)):
        raise InputError(
            f"The PARADIGM run lacks {counted(len(lacking), 'sample')} of the expression matrix: "
            f"{examples(lacking, 3)}. Give a run of the same samples, or none."
        )
    entities = regulating_entities(run).reindex(regulators)
    entities = entities.mask(entities.isin(doubts_of(run)))
    rows = view.entities.get_indexer(entities)
    activities = np.full((len(regulators), len(samples)), np.nan)
    activities[rows >= 0] = view.ipl[rows[rows >= 0]][:, known.get_indexer(samples)]
    return activities
