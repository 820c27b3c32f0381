"""The link landscape and its parameters."""

from dataclasses import dataclass
from typing import Literal

from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.options import Options, option

RESTARTS = 20


@dataclass(frozen=True, kw_only=True)
class LandscapeOptions(Options):
    include: Literal["testable", "all"] = option(
        "testable",
        "The links that the data can test, or all of them as in the paper. An untestable link "
        "mostly repeats its curated table.",
        label="Links to include",
    )
    clusters: int = option(
        5, "How many kinds of link k-means finds.", label="Kinds of link", minimum=2, maximum=10
    )


ANALYSES = (
    Analysis(
        name="landscape",
        title="Link landscape",
        help="Sort links into kinds by their WPMI; list the strongest and the contradicted.",
        inputs=(Input("run", "The PARADIGM run.", required=True, runs=("paradigm",)),),
        options=LandscapeOptions,
        function="grn_dash.paradigm.landscape.analysis:compute",
        methods="grn_dash.paradigm.landscape.methods_text:describe",
    ),
)
