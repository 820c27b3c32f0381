"""Samples placed by their pathway activities, so that a group can be drawn round some of them."""

import functools

import numpy as np
import pandas as pd
import scipy

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.paradigm.stored import view_of

ENTITIES = 1000


@functools.lru_cache(maxsize=4)
def sample_components(run: Run) -> pd.DataFrame:
    """`sample`, `pc1` and `pc2`, from the IPLs that vary most."""
    view = view_of(run)
    variance = view.ipl.var(axis=1)
    values = view.ipl[np.argsort(-variance, kind="stable")[:ENTITIES]]
    if np.count_nonzero(variance) < 3 or len(view.samples) < 3:
        raise InputError("A map of samples needs three samples and three activities that vary.")
    centred = values - values.mean(axis=1, keepdims=True)
    _, singular, axes = scipy.sparse.linalg.svds(centred, k=2, random_state=0)
    first, second = (singular[:, None] * axes)[np.argsort(-singular)]
    return pd.DataFrame({"sample": view.samples, "pc1": first, "pc2": second})
