"""What the files of a study that were read so far tell the readers of the next."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from grn_dash.data.genes import Aliases

# Given a matrix's samples, the result of `labelled_normal` under the names that match them.
TissueLabels = Callable[[set[str]], pd.DataFrame]


@dataclass
class Known:
    """`genes` and `samples` are in upper case; `measured` has the layers' samples as written."""

    genes: set[str] = field(default_factory=set)
    samples: set[str] = field(default_factory=set)
    measured: set[str] = field(default_factory=set)
    expression: pd.DataFrame | None = None
    aliases: Aliases = field(default_factory=Aliases)
    probes: dict[str, list[str]] = field(default_factory=dict)
    coordinates: pd.DataFrame | None = None
    sample_of_file: dict[str, str] = field(default_factory=dict)
    tissues: list[TissueLabels] = field(default_factory=list)
