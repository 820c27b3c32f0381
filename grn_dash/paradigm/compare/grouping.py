"""Which samples are compared with which."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.core.text import counted, examples, sorted_levels
from grn_dash.data.covariates import checked_column
from grn_dash.data.model import Clinical
from grn_dash.data.traits import first_of_each_patient
from grn_dash.paradigm.compare.balancing import balanced_samples
from grn_dash.paradigm.compare.declarations import CompareOptions

SMALLEST_GROUP = 10
MOST_GROUPS = 40
SELECTION = ("selected", "unselected")


@dataclass(frozen=True)
class Grouping:
    """`codes` has each sample's index into `names`, or −1 where it is left out.

    `levels` are all the values of the `source`, compared or not, so that each keeps its colour.
    """

    source: str
    names: list[str]
    codes: np.ndarray
    levels: list[str]
    warnings: list[str]

    @property
    def sizes(self) -> np.ndarray:
        """The number of samples in each group."""
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))


def choose_groups(
    options: CompareOptions, samples: pd.Index, clinical: Clinical | None, clusters: Run | None
) -> Grouping:
    """Assign samples to groups by a clinical column, a cluster run or a selection.

    A patient counts once per group. With `options.balance`, the groups are frequency-matched.
    """
    source, labels, levels = _labels(options, samples, clinical, clusters)
    sizes = labels.value_counts()
    names = list(dict.fromkeys(SELECTION if options.selected else options.groups))
    if unknown := [name for name in names if name not in sizes]:
        raise InputError(
            f"No analysed sample has {examples(map(repr, unknown))} as its {source}. "
            f"They have {examples(sizes.index, 12)}."
        )
    warnings = []
    if unlabelled := int(labels.isna().sum()):
        warnings.append(f"Left out {counted(unlabelled, 'sample')} whose {source} is unknown.")
    if len(names) == 1:
        rest = f"not {names[0]}"
        labels = labels.mask(labels.notna() & (labels != names[0]), rest)
        names.append(rest)
    is_repeat = pd.Series(False, samples)
    for members in labels.groupby(labels).groups.values():
        is_repeat[members] = ~first_of_each_patient(clinical, members)
    if repeats := int(is_repeat[labels.isin(names) if names else slice(None)].sum()):
        warnings.append(
            f"Left out {counted(repeats, 'sample')} of patients who were already in their group."
        )
    labels = labels.mask(is_repeat)
    sizes = labels.value_counts()
    if not names:
        names = [level for level in levels if sizes.get(level, 0) >= SMALLEST_GROUP]
        if small := [f"{name} ({size})" for name, size in sizes.items() if name not in names]:
            warnings.append(f"Left out groups under {SMALLEST_GROUP} samples: {examples(small)}.")
    grouping = Grouping(source, names, pd.Index(names).get_indexer(labels), levels, warnings)
    _check_sizes(grouping)
    if options.balance:
        strata = checked_column(clinical, options.balance).labels(options.balance, samples)
        grouping = _balanced(grouping, strata, options.seed)
    return grouping


def _balanced(grouping: Grouping, strata: pd.Series, seed: int) -> Grouping:
    kept = balanced_samples(grouping.codes, pd.factorize(strata, sort=True)[0], seed)
    balanced = replace(grouping, codes=np.where(kept, grouping.codes, -1))
    if balanced.sizes.min() < SMALLEST_GROUP:
        raise InputError(
            f"{grouping.source} goes too closely with {strata.name} to tell them apart: with the "
            f"same mix of {strata.name}, a group would have "
            f"{counted(balanced.sizes.min(), 'sample')}, and it needs {SMALLEST_GROUP}."
        )
    sizes = zip(grouping.names, balanced.sizes, grouping.sizes, strict=True)
    used = examples(f"{size:,} of {whole:,} {name}" for name, size, whole in sizes)
    note = f"To have the same mix of {strata.name}, the links are compared in {used}."
    return replace(balanced, warnings=[*grouping.warnings, note])


def _labels(
    options: CompareOptions, samples: pd.Index, clinical: Clinical | None, clusters: Run | None
) -> tuple[str, pd.Series, list[str]]:
    """What the labels are, each sample's label (NaN if unknown) and every possible label."""
    if bool(options.column) + bool(options.selected) + (clusters is not None) != 1:
        raise InputError(
            "Say where the groups come from: either a clinical column, a cluster run or a list of "
            "selected samples."
        )
    if options.column:
        source = options.column
        clinical = checked_column(clinical, source)
        labels = clinical.labels(source)
        aligned = clinical.labels(source, samples)
    elif clusters is not None:
        source = "cluster"
        labels = clusters.tables["samples"].set_index("sample")["cluster"].astype(str)
        aligned = labels.reindex(samples)
    else:
        if unknown := sorted(set(options.selected) - set(samples)):
            raise InputError(
                f"The run has no sample named {examples(unknown)}. It has {examples(samples, 3)}."
            )
        source = "selection"
        labels = aligned = pd.Series(np.where(samples.isin(options.selected), *SELECTION), samples)
    known = labels.dropna()
    if aligned.isna().all():
        raise InputError(
            f"None of the run's samples ({examples(samples, 3)}) has a {source}; those that have "
            f"one are {examples(known.index, 3) or 'none'}."
        )
    return source, aligned, sorted_levels(known)


def _check_sizes(grouping: Grouping) -> None:
    if not 2 <= len(grouping.names) <= MOST_GROUPS:
        raise InputError(
            f"A comparison needs 2 to {MOST_GROUPS} groups of at least {SMALLEST_GROUP} samples, "
            f"but {grouping.source} gives {len(grouping.names)}."
        )
    for name, size in zip(grouping.names, grouping.sizes, strict=True):
        if size < SMALLEST_GROUP:
            raise InputError(
                f"The group {name!r} has {counted(size, 'sample')}; a comparison needs at least "
                f"{SMALLEST_GROUP} in each group."
            )
