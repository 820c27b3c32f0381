"""The comparison of groups and its parameters."""

from dataclasses import dataclass

from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.options import Options, option


@dataclass(frozen=True, kw_only=True)
class CompareOptions(Options):
    column: str | None = option(
        None,
        "The clinical column that divides the samples into groups.",
        label="Group by",
        suggest="columns",
    )
    groups: tuple[str, ...] = option(
        (),
        "Name two to compare them, one to compare it with the rest, or none for all at once.",
        suggest="levels",
    )
    covariates: tuple[str, ...] = option(
        (),
        "Clinical columns, such as purity or batch, that the rewiring test adjusts for, beside the "
        "sample level and cell mixture that the PARADIGM run removed.",
        suggest="columns",
    )
    balance: str | None = option(
        None,
        "A clinical column, such as subtype, that the groups must not differ in. Samples are left "
        "out at random until every group has the same mix of it.",
        label="Balanced for",
        suggest="columns",
    )
    selected: tuple[str, ...] = option(
        (),
        "Compare these samples with all the others, instead of grouping by a column.",
        label="Selected samples",
        suggest="pasted",
        advanced=True,
    )
    permutations: int = option(
        5000,
        "Permutations of the group labels in the usage test; p is at least 1 / (this + 1).",
        minimum=100,
        maximum=1_000_000,
        advanced=True,
    )
    rewiring: bool = option(
        True,
        "Also test whether each link's dependence itself differs.",
        label="Rewiring test",
        advanced=True,
    )


ANALYSES = (
    Analysis(
        name="compare",
        title="Subtypes",
        help="Find the links that are used differently, or rewired, between groups of samples.",
        inputs=(
            Input("run", "The PARADIGM run.", required=True, runs=("paradigm",)),
            Input("clinical", "The table that holds the grouping column and any covariates."),
            Input("clusters", "A cluster run, whose clusters are the groups.", runs=("cluster",)),
        ),
        options=CompareOptions,
        function="grn_dash.paradigm.compare.analysis:compute",
        methods="grn_dash.paradigm.compare.methods_text:describe",
        version=2,
    ),
)
