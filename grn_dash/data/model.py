"""What the readers produce.

An omics layer is a plain DataFrame of floats, genes × samples, with unique text labels and NaN for
a missing value. Every other part is a dataclass of DataFrames, which is all that storing and
hashing need to know about it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd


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
        return sorted(names, key=lambda name: not any(w in name.lower() for w in ("pam50", "type")))

    def for_samples(self, samples: Sequence[str]) -> pd.DataFrame:
        """One row per given sample, in that order; empty where the table does not have it."""
        return self.table.reindex(samples)

    def labels(self, column: str, samples: Sequence[str] | None = None) -> pd.Series:
        """A column as text group labels, NaN where unknown."""
        table = self.table if samples is None else self.for_samples(samples)
        return table[column].map(
            lambda value: f"{value:g}" if isinstance(value, float) else value, na_action="ignore"
        )


@dataclass(frozen=True, eq=False)
class TimeSeries:
    """`values` has one column per gene and a sorted (series: text, time: float) index."""

    values: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Pathway:
    """`entities` has `name` and `type`; `edges` has `parent`, `child` and `interaction`.

    The type of a gene is "protein"; others include "complex", "family" and "abstract". An
    interaction is -t>, -t|, -a>, -a|, -r>, -r| (transcription, activity, translation; activating
    or inhibiting), component> or member>. Both tables are sorted and free of repeats.
    """

    entities: pd.DataFrame
    edges: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Network:
    """`edges` has `regulator`, `target`, `sign` (1, −1, 0 if unknown) and `score`.

    The score is 1 in a plain edge list and 0 for a pair that is listed as absent.
    """

    edges: pd.DataFrame


@dataclass(frozen=True, eq=False)
class GeneSets:
    """`members` has `gene_set` and `gene`."""

    members: pd.DataFrame


@dataclass(frozen=True, eq=False)
class GeneList:
    """`genes` has the one column `gene`."""

    genes: pd.DataFrame


Part = pd.DataFrame | Clinical | TimeSeries | Pathway | Network | GeneSets | GeneList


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
