"""How often the quality check names a planted fault, and how often a fault that is not there.

    python -m benchmarks.quality

Studies of each size are drawn from a real cohort, half of them of each of two groups.
"""

import numpy as np
import pandas as pd

from benchmarks.common import REAL_DATA
from grn_dash.core.context import Context
from grn_dash.data.model import Clinical
from grn_dash.data.study import Source, load_study
from grn_dash.quality.analysis import compute
from grn_dash.quality.declarations import QualityOptions
from tests.quality.planted import with_batch, with_duplicate, with_outlier

COHORTS = {"tcga_brca": "er_status", "duke_gse3143": "er_status"}
SIZES, DRAWS = (6, 12, 40, 80), 25
EVERY_NTH_GENE = 4


def findings(expression, clinical):
    clinical = Clinical(clinical.assign(patient=clinical.index))
    result = compute(QualityOptions(), Context(), expression=expression, clinical=clinical)
    return result.tables["samples"].set_index("sample"), result.tables["batches"].iloc[0]


def one_draw(expression, groups, size, random):
    drawn = groups.groupby(groups).sample(size // 2, random_state=random)
    on_b = random.permutation(size) < size / 2
    clinical = pd.DataFrame({"group": drawn, "batch": np.where(on_b, "B", "A")})
    clean = expression[drawn.index]
    odd, original, copy = clean.columns[[0, -2, -1]]
    as_drawn, unshifted = findings(clean, clinical)
    faulty = with_duplicate(with_outlier(clean, odd, random, 3), original, copy, random)
    planted = findings(faulty, clinical)[0]
    shifted = findings(with_batch(clean, on_b, random), clinical)[1]
    return {
        "outlier found": planted.at[odd, "outlier"],
        "duplicate found": planted.loc[[original, copy], "duplicate"].all(),
        "batch found": shifted["shifts_expression"],
        "an outlier unplanted": as_drawn["outlier"].any(),
        "a duplicate unplanted": as_drawn["duplicate"].any(),
        "batch unplanted": unshifted["shifts_expression"],
    }


def main():
    rows, random = [], np.random.default_rng(0)
    for name, column in COHORTS.items():
        folder = REAL_DATA / "cohorts" / name
        files = [Source(folder / "expression.tsv.gz"), Source(folder / "clinical.tsv")]
        parts = load_study(files, Context()).parts
        groups = parts["clinical"].labels(column)
        groups = groups[groups.isin(["Positive", "Negative"])]
        expression = parts["expression"][::EVERY_NTH_GENE]
        for size in SIZES:
            draws = (one_draw(expression, groups, size, random) for _ in range(DRAWS))
            rows += [{"cohort": name, "samples": size, **draw} for draw in draws]
    print(f"Of {DRAWS} draws each:")
    print(pd.DataFrame(rows).groupby(["cohort", "samples"]).sum().to_string())


if __name__ == "__main__":
    main()
