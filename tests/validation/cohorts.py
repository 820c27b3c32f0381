"""Further simulated cohorts, in which some of the sample study's links may be switched off."""

import functools
from unittest import mock

import numpy as np
import pandas as pd

from grn_dash.data.simulate import biology, planted
from grn_dash.data.simulate.cohort import simulate_cohort


def cohort(seed, size=200, dead=()):
    """As the arguments of a run. Its samples have the sample study's names, and are others."""
    with mock.patch.object(biology, "DEAD", biology.DEAD | set(dead)):
        tables = simulate_cohort(size, np.random.default_rng(seed))
    return {role: tables[role] for role in ("expression", "copy_number", "clinical")}


def planted_pairs(truth):
    """The transcription links that were planted with this truth, as (parent, child)."""
    links = planted.planted_links()
    links = links[(links["truth"] == truth) & links["interaction"].str.startswith("-t")]
    return list(zip(links["parent"], links["child"], strict=True))


DEAD_LINKS = planted_pairs("active")[::6]
DEAD_REWIRING = [(biology.HIF, "HK1"), (biology.HIF, "HK2")]


def second_cohort():
    """A copy of one cohort, in which those links do nothing."""
    return {role: table.copy() for role, table in _second().items()}


@functools.cache
def _second():
    return cohort(1, 300, DEAD_LINKS + DEAD_REWIRING)


def among(links, pairs):
    return pd.MultiIndex.from_frame(links[["parent", "child"]]).isin(pairs)


def shuffled(layer, rng):
    """Each gene's samples in an order of its own."""
    return pd.DataFrame(rng.permuted(layer.to_numpy(), axis=1), layer.index, layer.columns)
