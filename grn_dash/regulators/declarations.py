"""The regulators analysis and its parameters. Nothing heavy is imported here."""

from dataclasses import dataclass
from typing import Literal

from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.options import Options, option

# From this many samples on, correlations between targets say more than they mislead.
COHORT_SIZE = 40
RANDOM_NETWORKS = 20


@dataclass(frozen=True, kw_only=True)
class RegulatorOptions(Options):
    column: str | None = option(
        None,
        "The clinical column that holds the groups, or a number such as a dose or an age.",
        suggest="columns",
    )
    groups: tuple[str, ...] = option(
        (),
        "Name two to compare the first with the second, or one to compare it with the rest.",
        suggest="levels",
    )
    pairs: str | None = option(
        None,
        "The clinical column that names each sample's pair or block, such as its cell line.",
        label="Paired by",
        suggest="columns",
    )
    covariates: tuple[str, ...] = option(
        (), "Clinical columns, such as purity or batch, to adjust for.", suggest="columns"
    )
    targets: Literal["auto", "learned", "curated"] = option(
        "auto",
        "Weight each target by how closely it follows its regulator, or use the curated weights. "
        f"Auto learns in a cohort of {COHORT_SIZE} samples or more.",
        label="Target weights",
        advanced=True,
    )
    min_targets: int = option(
        5,
        "Leave out regulators and gene sets with fewer measured genes than this.",
        label="Fewest targets",
        minimum=2,
        advanced=True,
    )
    shapes: int = option(
        6,
        "Into how many shapes the genes that change over a time course are clustered.",
        minimum=1,
        maximum=10,
        advanced=True,
    )


ANALYSES = (
    Analysis(
        name="regulators",
        title="Regulators",
        help="Find the genes, regulators and gene sets that differ between samples or over time.",
        inputs=(
            Input("expression", "Genes × samples."),
            Input(
                "gold",
                "Signed regulator → target links, such as CollecTRI, DoRothEA or TRRUST.",
                called="regulons",
            ),
            Input("clinical", "The table that holds the groups, pairs and covariates."),
            Input(
                "signature",
                "In place of samples: a DESeq2, limma or edgeR table, or genes × contrasts of any "
                "signed statistic.",
            ),
            Input("series", "A time course, which is tested if no column is named."),
            Input("gene_sets", "Gene sets, plain or weighted, to score in the same way."),
            Input(
                "pathway",
                "Its named pathways are scored as gene sets. Without regulons, its transcription "
                "links serve.",
            ),
            Input("copy_number", "Shown beside each regulator as evidence."),
            Input(
                "paradigm",
                "A PARADIGM run of the same samples, whose activities are added to the scores.",
                runs=("paradigm",),
            ),
        ),
        options=RegulatorOptions,
        function="grn_dash.regulators.analysis:compute",
        methods="grn_dash.regulators.methods_text:describe",
    ),
)
