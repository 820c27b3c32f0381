"""What the readers produce.

An omics layer is a plain DataFrame of floats, genes × samples, with unique text labels and NaN for
a missing value. Every other part is a dataclass of DataFrames, which is all that storing and
hashing need to know about it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.samples import is_normal, match_samples, patient_of

# A clinical column of numbers with at most this many values may be codes, such as stages.
MOST_CODES = 10
_NAMES_CODES = re.compile(
    r"batch|(?<![a-z])(plate|cent(er|re)|site|lane|slide|run)(id|no)?(?![a-z])", re.I
)


@dataclass(frozen=True, eq=False)
class Clinical:
    """`table` is indexed by sample and has a `patient` column.

    A survival endpoint such as "os" is the columns `os_days` and `os_event` (1 = event, 0 =
    censored), both NaN where unknown. Other columns are floats or text.
    """

    table: pd.DataFrame

    @property
    def endpoints(self) -> list[str]:
        names = [name.removesuffix("_days") for name in self.table if name.endswith("_days")]
        return [name for name in names if f"{name}_event" in self.table]

    @property
    def groupings(self) -> list[str]:
        """The columns that divide samples into a few groups, likely subtypes first."""
        skipped = {"patient", *(f"{name}_event" for name in self.endpoints)}
        counts = self.table.nunique()
        names = [name for name in self.table if 2 <= counts[name] <= 40 and name not in skipped]
        return sorted(names, key=lambda name: not names_subtypes(name))

    def is_measurement(self, column: str) -> bool:
        """Whether a column enters a model as one slope, rather than as a term for each value.

        Whole numbers are codes if the column's name says so, or if they are few and repeat.
        """
        values = self.table[column].dropna()
        if not pd.api.types.is_numeric_dtype(values):
            return False
        are_few = values.nunique() <= min(MOST_CODES, max(len(values) / 2, 2))
        return bool((values % 1).any() or not (are_few or _NAMES_CODES.search(column)))

    def for_samples(self, samples: Sequence[str]) -> pd.DataFrame:
        """One row per given sample, in that order; empty where the table does not have it.

        Normal tissue has no survival, so that it cannot stand in for the patient's tumour.
        """
        rows = self.rows_of(samples)
        table = self.table.reindex([rows.get(sample) for sample in samples])
        table.index = pd.Index(samples, name=self.table.index.name)
        survival = [f"{name}_{part}" for name in self.endpoints for part in ("days", "event")]
        table.loc[[is_normal(sample) for sample in samples], survival] = np.nan
        if "patient" in table:
            own = [patient_of(sample) for sample in samples]
            table["patient"] = table["patient"].astype(object).where(table["patient"].notna(), own)
        return table

    def rows_of(self, samples: Sequence[str]) -> dict[str, str]:
        """The row that describes each sample, found by the sample's name or by its patient's."""
        rows = match_samples(samples, self.table.index, share_patients=True)
        if "patient" in self.table and len(rows) < len(samples):
            tumours = self.table["patient"][[not is_normal(name) for name in self.table.index]]
            only = tumours.dropna().drop_duplicates(keep=False)
            row_of = dict(zip(only, only.index, strict=True))
            rest = [name for name in samples if name not in rows and patient_of(name) == name]
            rows |= {name: row_of[found] for name, found in match_samples(rest, row_of).items()}
        return rows

    def labels(self, column: str, samples: Sequence[str] | None = None) -> pd.Series:
        """A column as text group labels, NaN where unknown."""
        if column not in self.table:
            raise InputError(
                f"The clinical table has no column “{column}”. Its columns with groups are: "
                f"{examples(self.groupings, 12) or 'none'}."
            )
        table = self.table if samples is None else self.for_samples(samples)
        return table[column].map(
            lambda value: f"{value:.12g}" if isinstance(value, float) else value,
            na_action="ignore",
        )


@dataclass(frozen=True, eq=False)
class TimeSeries:
    """`values` has one column per gene and a sorted (series: text, time: float) index."""

    values: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Signature:
    """`values` is genes × contrasts of a signed statistic, NaN where a gene has none.

    For a single test's results, `tests` has whichever of `log2_fold_change`, `t`, `p` and `q` the
    file gave. Both are indexed by gene.
    """

    values: pd.DataFrame
    tests: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Pathway:
    """`entities` has `name` and `type`; `edges` has `parent`, `child` and `interaction`.

    The type of a gene is "protein"; others include "complex", "family" and "abstract". An
    interaction is -t>, -t|, -a>, -a|, -r>, -r| (transcription, activity, translation; activating
    or inhibiting), component> or member>. Both tables are sorted and free of repeats. If it
    was merged from named pathways, `members` has each `pathway` with its every `entity`.
    """

    entities: pd.DataFrame
    edges: pd.DataFrame
    members: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=["pathway", "entity"], dtype=object)
    )


@dataclass(frozen=True, eq=False)
class Network:
    """`edges` has `regulator`, `target`, `sign` (1, −1, 0 if unknown) and `score`.

    The score is 1 in a plain edge list and 0 for a pair that is listed as absent.
    """

    edges: pd.DataFrame


@dataclass(frozen=True, eq=False)
class GeneSets:
    """`members` has `gene_set` and `gene`, and `weight` if the sets are weighted."""

    members: pd.DataFrame


@dataclass(frozen=True, eq=False)
class GeneList:
    """`genes` has the one column `gene`."""

    genes: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Mutations:
    """`sequenced` has the one column `sample`, and `calls` has `gene`, `sample` and `kind`.

    A sequenced sample is wild type in every gene for which it has no call. The kinds are those of
    `data.mutations`, one of which says that this gene was not sequenced in this sample.
    """

    calls: pd.DataFrame
    sequenced: pd.DataFrame


type Part = (
    pd.DataFrame
    | Clinical
    | Mutations
    | TimeSeries
    | Signature
    | Pathway
    | Network
    | GeneSets
    | GeneList
)


@dataclass(frozen=True, eq=False)
class Study:
    """Parts by role, with sample and gene names matched between them.

    `notes` lists everything that was inferred, merged or dropped; `sources` has the files that
    each role came from.
    """

    parts: Mapping[str, Part]
    notes: Sequence[str] = ()
    sources: Mapping[str, Sequence[str]] = field(default_factory=dict)
    simulated: bool = False


def names_subtypes(column: str) -> bool:
    return any(word in column.lower() for word in ("pam50", "type"))
