"""What an analysis returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
import pandas as pd


class Caveat(str):
    """A warning that undermines a result. Its `brief` form is printed on exported figures."""

    brief: str

    def __new__(cls, sentence: str, brief: str = "") -> Self:
        caveat = super().__new__(cls, sentence)
        caveat.brief = brief
        return caveat


@runtime_checkable
class ReadsRows(Protocol):
    """Stored arrays, of which one row can be read without the rest."""

    def row(self, name: str, index: int) -> np.ndarray: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Result:
    """Labelled tables, with the arrays that later analyses need.

    Tables keep their labels in columns with text names; the index is not stored. `summary` holds
    plain JSON values, and `warnings` whole sentences. `parameters` has any that the analysis used
    in place of those requested. The arrays named in `compressed` are stored so, and not mapped:
    read those by `row` in a click.
    """

    tables: Mapping[str, pd.DataFrame]
    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)
    compressed: Sequence[str] = ()
    summary: Mapping[str, Any] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def row(self, name: str, index: int) -> np.ndarray:
        """One row of an array."""
        if isinstance(self.arrays, ReadsRows):
            return self.arrays.row(name, index)
        return self.arrays[name][index]


@dataclass(frozen=True, kw_only=True, eq=False)
class Run(Result):
    """A result with its provenance. Runs are equal when their `id` is, so they can key a cache.

    `inputs` maps each input's name to its content hashes; the hash of a run is its id. `input_runs`
    has the id of every run among them, with its folder as `command` names it, and `input_files`
    the hash of each file that a command read. `caveats` are brief, and include the input runs'.
    `notes` says how the input files were read, and `command`
    remakes the run. Tables of a stored run are shared between readers: copy one before changing it.
    """

    id: str
    analysis: str
    inputs: Mapping[str, Sequence[str]]
    input_runs: Mapping[str, str] = field(default_factory=dict)
    input_files: Sequence[str] = ()
    algorithm_version: int = 1
    caveats: Sequence[str] = ()
    created: str
    seconds: float
    package_version: str
    simulated: bool = False
    notes: Sequence[str] = ()
    command: Sequence[str] = ()
    folder: Path | None = None
    # The input runs that have no folder to be found in.
    held_runs: Sequence[Run] = ()

    @property
    def parent(self) -> str | None:
        return self.inputs["run"][0] if "run" in self.inputs else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Run) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        origin = " on simulated data" if self.simulated else ""
        return f"<{self.analysis} run {self.id}{origin}; tables: {', '.join(self.tables)}>"


def merged(parts: Sequence[Result]) -> Result:
    """The tables, summaries and warnings of them all; a later entry replaces an earlier one."""
    return Result(
        tables={name: table for part in parts for name, table in part.tables.items()},
        summary={name: value for part in parts for name, value in part.summary.items()},
        warnings=list(dict.fromkeys(warning for part in parts for warning in part.warnings)),
    )
