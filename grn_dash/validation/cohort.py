"""The data on which a run is repeated."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.genes import Aliases, match_genes
from grn_dash.data.matching import genes_of, with_genes_renamed
from grn_dash.data.model import Clinical, TimeSeries
from grn_dash.data.roles import LAYERS, ROLES
from grn_dash.regulators.time_course import as_samples


@dataclass(frozen=True)
class Cohort:
    """`parts` by role, of which `role` is the one that the run rests on."""

    parts: Mapping[str, Any]
    role: str

    def __post_init__(self) -> None:
        if self.role not in self.parts:
            label = ROLES[self.role].label.lower()
            raise InputError(f"This run can only be validated on a dataset with {label} data.")

    @property
    def clinical(self) -> Clinical | None:
        return self.parts.get("clinical")

    @property
    def matrix(self) -> pd.DataFrame:
        """Genes × samples, time points or contrasts."""
        part = self.parts[self.role]
        if self.role == "series":
            return as_samples(part)[0]
        return part if self.role == "expression" else part.values

    @property
    def samples(self) -> pd.Index:
        return self.matrix.columns

    def of(self, names: Collection[str]) -> Self:
        """Only these samples, these whole time series, or these contrasts."""
        if self.role == "signature":
            signature = self.parts["signature"]
            return replace(self, parts={"signature": replace(signature, values=self.matrix[names])})
        if self.role == "series":
            values = self.parts["series"].values
            kept = values[values.index.isin(names, level="series")]
            return replace(self, parts={"series": TimeSeries(kept)})
        layers = {r: x.loc[:, x.columns.isin(names)] for r, x in self.parts.items() if r in LAYERS}
        others = {role: part for role, part in self.parts.items() if role not in LAYERS}
        return replace(self, parts=others | {r: x for r, x in layers.items() if not x.empty})

    def spelled_as(self, genes: Collection[str]) -> Self:
        """With the first cohort's names for its genes: another platform has older symbols."""
        parts = {}
        for role, part in self.parts.items():
            names = match_genes(genes_of(part), genes, Aliases())
            if role == self.role and not names:
                raise InputError(
                    f"The second cohort has none of the run's genes. It has "
                    f"{examples(genes_of(part), 3)}, and the run has {examples(genes, 3)}."
                )
            changed = {old: new for old, new in names.items() if old != new}
            parts[role] = with_genes_renamed(part, changed) if changed else part
        return replace(self, parts=parts)
