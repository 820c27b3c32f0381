"""The sample study with faults planted in it."""

import numpy as np
import pandas as pd

from tests.sample_runs import sample_table

OUTLIER, ORIGINAL, COPY = "SIM-007", "SIM-020", "SIM-250"


def clean_study():
    expression = sample_table("expression.tsv").set_index("gene")
    return expression, sample_table("clinical.tsv").set_index("sample")


def with_outlier(expression, sample, random, size=2.5):
    """Noise of `size` times a usual gene's standard deviation."""
    noise = random.normal(0, size * expression.std(axis=1).median(), len(expression))
    return expression.assign(**{sample: expression[sample] + noise})


def with_duplicate(expression, original, copy, random, size=0.2):
    noise = random.normal(0, size, len(expression)) * expression.std(axis=1)
    return expression.assign(**{copy: expression[original] + noise})


def with_batch(expression, is_inside, random, size=1.0):
    """Each gene moves by its own amount, of about `size` of its standard deviations."""
    shift = random.normal(0, size, len(expression)) * expression.std(axis=1)
    return expression + np.outer(shift, is_inside)


def faulty_study(seed=0):
    """Most basal tumours are on plate B, and few of the others."""
    random, (expression, clinical) = np.random.default_rng(seed), clean_study()
    on_b = random.random(len(clinical)) < np.where(clinical["subtype"] == "Basal", 0.8, 0.2)
    clinical["plate"] = pd.Series(np.where(on_b, "B", "A"), clinical.index)
    expression = with_outlier(with_batch(expression, on_b, random), OUTLIER, random)
    return with_duplicate(expression, ORIGINAL, COPY, random).round(3), clinical
