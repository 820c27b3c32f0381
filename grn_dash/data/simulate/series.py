"""Simulated time courses of cell cultures, on the same network as the tumours."""

import numpy as np
import pandas as pd

from grn_dash.data.simulate import biology, planted

CULTURES = 6
HOURS = range(0, 24, 2)
PERSISTENCE = 0.55
REGULATION = 0.6
NOISE = 0.5


def simulate_series(random: np.random.Generator) -> pd.DataFrame:
    """Each gene decays, responds with saturation to its regulators' last level, and is jostled."""
    genes = sorted(biology.SERIES_GENES.split())
    signs = planted.true_network().pivot(index="regulator", columns="target", values="sign")
    signs = signs.reindex(index=genes, columns=genes).fillna(0).to_numpy()
    levels = [random.normal(0, 1.2, (CULTURES, len(genes)))]
    for _ in HOURS[1:]:
        last = levels[-1]
        jostle = random.normal(0, NOISE, last.shape)
        levels.append(PERSISTENCE * last + REGULATION * np.tanh(last) @ signs + jostle)
    values = np.stack(levels, axis=1).reshape(-1, len(genes))
    measured = random.normal(9, 1.2, len(genes)) + values + random.normal(0, 0.15, values.shape)
    cultures = [f"SIM-culture-{number}" for number in range(1, CULTURES + 1)]
    index = pd.MultiIndex.from_product([cultures, HOURS], names=["series", "time"])
    return pd.DataFrame(measured, index, genes).round(3)
