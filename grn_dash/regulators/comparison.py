"""What is compared with what: the samples of a test, and its design matrix."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Result
from grn_dash.core.text import counted, examples, sorted_levels
from grn_dash.data.covariates import checked_column, covariate_design
from grn_dash.data.mixture import mixture_of
from grn_dash.data.model import Clinical
from grn_dash.data.traits import with_traits
from grn_dash.regulators.declarations import COHORT_SIZE, RegulatorOptions
from grn_dash.regulators.linear_model import Design, is_estimable

GROUPS, TRAIT, TIME, SIGNATURE, SCORES = "groups", "trait", "time", "signature", "scores"
_REFERENCE = re.compile(
    r"(?<![a-z])(control|ctrl|untreated|ut|vehicle|dmso|mock|wt|wild.?type|normal|negative|no"
    r"|baseline|before|pre|false)(?![a-z])|^0$",
    re.I,
)


@dataclass(frozen=True)
class Comparison:
    """`samples` is indexed by sample, in the order of the design's rows.

    Each tested term is one of the `contrasts`. `summary` describes the test for the run.
    """

    samples: pd.DataFrame
    design: Design
    contrasts: list[str]
    summary: dict[str, Any]
    warnings: list[str]


def is_trait(values: pd.Series) -> bool:
    """Whether a column is tested as a number: it is numeric, with more than two values."""
    return pd.api.types.is_numeric_dtype(values) and values.nunique() > 2


def reference_last(levels: list[str]) -> list[str]:
    """The levels with any that sounds like a control last, as the reference."""
    return sorted(levels, key=lambda level: bool(_REFERENCE.search(level)))


def with_mixture(clinical: Clinical, expression: pd.DataFrame) -> Clinical | None:
    """A cohort's clinical table with its cell-mixture scores, such as "T cells score"."""
    if expression.shape[1] < COHORT_SIZE:
        return clinical
    scores = mixture_of(expression).scores.reset_index(names="sample")
    return with_traits(clinical, Result(tables={"traits": scores}))


def testable_groupings(clinical: Clinical) -> list[str]:
    """The columns with two groups of at least two patients, the likeliest question first.

    In a cohort that is the subtype. In an experiment it is the column with the fewest values.
    """
    table = clinical.table
    patients = {
        name: table["patient"].groupby(table[name]).nunique() for name in clinical.groupings
    }
    names = [name for name, sizes in patients.items() if (sizes > 1).sum() > 1]
    return names if len(table) >= COHORT_SIZE else sorted(names, key=lambda n: len(patients[n]))


def testable_levels(clinical: Clinical, column: str) -> list[str]:
    """The groups of at least two samples, with the likely reference last."""
    sizes = clinical.labels(column).value_counts()
    return reference_last(sorted_levels(sizes.index[sizes > 1]))


def testable_traits(clinical: Clinical) -> list[str]:
    """The columns of numbers, but for survival times, which are censored."""
    times = [f"{name}_days" for name in clinical.endpoints]
    return [name for name, values in clinical.table.drop(columns=times).items() if is_trait(values)]


def likely_pairs(clinical: Clinical, column: str) -> str | None:
    """A column each of whose values occurs exactly once in every group."""
    table, groups = clinical.table, clinical.table[column].nunique()
    for name, values in table.drop(columns=column).items():
        is_grid = values.nunique() * groups == len(table) and values.nunique() > 2
        if is_grid and groups > 1 and not table.duplicated([name, column]).any():
            return name
    return None


def compare_by_column(
    options: RegulatorOptions, column: str, samples: pd.Index, clinical: Clinical | None
) -> Comparison:
    """The samples and design that compare a clinical column's groups, or regress on its number."""
    clinical = checked_column(clinical, column)
    table = clinical.for_samples(list(samples))
    warnings = []
    if unlabelled := int(table[column].isna().sum()):
        warnings.append(f"Left out {counted(unlabelled, 'sample')} whose {column} is unknown.")
    names: list[str] = []
    if is_trait(table[column]) and not options.groups:
        values = table[column].dropna()
    else:
        values, names = _groups(clinical.labels(column, list(samples)).dropna(), options.groups)
    patients = table["patient"][values.index]
    pairs, blocks = _blocks(options.pairs, values, patients, clinical)
    values = _independent(values, patients, blocks, warnings)
    _require_replicates(values, names, warnings)
    adjusted = covariate_design(clinical, options.covariates, list(values.index))
    described = values.to_frame("group" if names else "value")
    if blocks is not None:
        described["pair"] = blocks
        adjusted = np.hstack([adjusted, pd.get_dummies(described["pair"])], dtype=float)
    design = Design((values == names[0] if names else values).to_numpy(float)[:, None], adjusted)
    _require_estimable(design, column, [*options.covariates, *filter(None, [pairs])])
    summary = {
        "question": GROUPS if names else TRAIT,
        "column": column,
        "pairs": pairs,
        "groups": names,
        "group_sizes": [int((values == name).sum()) for name in names],
        "levels": sorted_levels(clinical.labels(column).dropna()) if names else [],
    }
    contrast = " vs ".join(names) if names else f"per unit of {column}"
    return Comparison(described, design, [contrast], summary, warnings)


def _groups(labels: pd.Series, wanted: tuple[str, ...]) -> tuple[pd.Series, list[str]]:
    levels = sorted_levels(labels)
    names = list(dict.fromkeys(wanted)) or reference_last(levels)
    if unknown := [name for name in names if name not in levels]:
        raise InputError(
            f"No sample has {examples(map(repr, unknown))} as its {labels.name}. "
            f"They have {examples(levels, 12) or 'none'}."
        )
    if len(levels) < 2:
        raise InputError(f"The samples do not differ in {labels.name}, so nothing can be compared.")
    if len(names) > 2:
        raise InputError(
            f"Name two groups of {labels.name} to compare, or one to compare with the rest. "
            f"It has {examples(levels, 12)}."
        )
    if len(names) == 1:
        others = [level for level in levels if level != names[0]]
        names.append(others[0] if len(others) == 1 else f"not {names[0]}")
        labels = labels.where(labels == names[0], names[1])
    return labels[labels.isin(names)], names


def _blocks(
    column: str | None, values: pd.Series, patients: pd.Series, clinical: Clinical
) -> tuple[str | None, pd.Series | None]:
    """Samples are paired by patient unasked if most patients are on both sides."""
    if column is None and (values.groupby(patients).nunique() > 1).mean() > 0.5:
        column = "patient"
    if column is None:
        return None, None
    return column, checked_column(clinical, column).labels(column, list(values.index))


def _independent(
    values: pd.Series, patients: pd.Series, blocks: pd.Series | None, warnings: list[str]
) -> pd.Series:
    """A patient counts once, or once on each side of a pair. The first sample by name stays."""
    repeated = patients.duplicated()
    if blocks is not None:
        in_first_block = blocks == blocks.groupby(patients).transform("first")
        repeated &= ~in_first_block | pd.concat([patients, values], axis=1).duplicated()
    left_out = {"of a patient already in": repeated}
    if blocks is not None:
        sides = values[~repeated].groupby(blocks).nunique()
        left_out["without a partner"] = ~repeated & ~blocks.isin(sides.index[sides > 1])
    for reason, left in left_out.items():
        if left.any():
            names = examples(left.index[left], 3)
            warnings.append(f"Left out {counted(int(left.sum()), 'sample')} {reason}: {names}.")
    return values[~np.any(list(left_out.values()), axis=0)]


def _require_replicates(values: pd.Series, names: list[str], reasons: list[str]) -> None:
    sizes = {f"The group {name!r}": (int((values == name).sum()), 2) for name in names}
    for what, (size, fewest) in (sizes or {"The trait": (len(values), 3)}).items():
        if size < fewest:
            problem = f"{what} has {counted(size, 'sample')}; a test needs at least {fewest}."
            raise InputError(" ".join([problem, *reasons]))


def _require_estimable(design: Design, column: str, adjusted: list[str]) -> None:
    if not is_estimable(design):
        raise InputError(
            f"The effect of {column} cannot be told from that of {' and '.join(adjusted)}, "
            "because they go together in these samples. Adjust for less."
            if adjusted
            else f"The samples do not differ in {column}, so nothing can be compared."
        )
    if np.linalg.matrix_rank(np.hstack(design)) >= len(design.tested):
        raise InputError(
            f"{counted(len(design.tested), 'sample')} are too few to adjust for "
            f"{' and '.join(adjusted)}: nothing is left to measure the noise by."
        )
