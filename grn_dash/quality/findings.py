"""What a quality check found, in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.text import examples, in_prose
from grn_dash.quality.batches import COMPLETE

OUTLIER, DUPLICATE, BATCH, SPLIT = "outlier", "duplicate", "batch", "unexplained split"
CONFOUNDED, INSEPARABLE = "confounded batch", "inseparable batch"
UNEVEN = "uneven level"


class Finding(NamedTuple):
    """`subject` is a sample, the first of some duplicates, or a trait."""

    kind: str
    subject: str
    text: str


def split_column(component: str) -> str:
    """The name of the trait that says on which side of a component's gap a sample lies."""
    return f"{component} split"


def of_outliers(samples: pd.DataFrame) -> Iterator[Finding]:
    """A finding for each outlier, the most isolated first."""
    for name, times in samples["isolation"][samples["outlier"]].sort_values()[::-1].items():
        text = (
            f"{name} is {times:.1f} times as far from its nearest samples as is usual. It may be "
            "a failed measurement, another tissue or a rare kind of sample."
        )
        yield Finding(OUTLIER, name, text)


def of_duplicates(samples: pd.DataFrame, sets: Sequence[np.ndarray]) -> Iterator[Finding]:
    """A finding for each set of duplicates."""
    for rows in sets:
        names, apart = samples.index[rows], samples["separation"].iloc[rows].max()
        how = "have the same values."
        if apart:
            how = (
                f"are only {apart:.0%} as far apart as neighbours usually are. They may be one "
                "sample or patient under several names."
            )
        listed = in_prose(list(names)) if len(names) <= 6 else examples(names)
        yield Finding(DUPLICATE, names[0], f"{listed} {how}")


def of_batches(effects: pd.DataFrame, confounding: pd.DataFrame) -> Iterator[Finding]:
    """A finding for each batch that shifts expression or is confounded with a group."""
    for batch in effects.itertuples():
        groups = confounding[confounding["confounded"] & (confounding["batch"] == batch.batch)]
        names = groups["column"] + " " + groups["group"]
        is_complete = groups["share"] >= COMPLETE
        if is_complete.any():
            text = (
                f"The samples with {examples(names[is_complete], 3)} share no {batch.batch} with "
                "the others. No adjustment can tell the two apart, so any difference between "
                "those groups may be technical."
            )
            yield Finding(INSEPARABLE, batch.batch, text)
        beyond = f", beyond {batch.beyond}" * bool(batch.beyond)
        effect = f"explains {batch.share:.0%} of the variation in expression{beyond}."
        if not is_complete.all():
            shares = names + groups["share"].map(" (R² = {:.2f})".format)
            text = (
                f"“{batch.batch}” goes with {examples(shares[~is_complete], 3)}, so it can pose "
                "as a difference between groups."
            )
            yield Finding(CONFOUNDED, batch.batch, text + f" It {effect}" * (batch.share >= 0))
        elif batch.shifts_expression and not is_complete.any():
            yield Finding(BATCH, batch.batch, f"“{batch.batch}” {effect}")


def of_splits(splits: Mapping[str, np.ndarray], shares: Mapping[str, float]) -> Iterator[Finding]:
    """A finding for each component with a gap that no recorded group explains."""
    for name, is_inside in splits.items():
        text = (
            f"{name} ({shares[name]:.0%} of the variance) sets {is_inside.sum():,} samples clearly "
            f"apart from the other {(~is_inside).sum():,}, and no recorded group accounts for it. "
            "Adjust for it if it is a batch, but not if it is a subtype."
        )
        yield Finding(SPLIT, split_column(name), text)


def of_level(led: pd.DataFrame, shares: Mapping[str, float]) -> Iterator[Finding]:
    """A finding for the first large component that is mostly the samples' overall level."""
    for row in led.head(1).itertuples():
        text = (
            f"{row.component} ({shares[row.component]:.0%} of the variance) is {row.share:.0%} "
            "each sample's overall level, which moves most genes together and is seldom biology. "
            "Pathway links already adjusts for it."
        )
        yield Finding(UNEVEN, row.trait, text)
