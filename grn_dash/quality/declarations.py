"""The quality check and its parameters. Nothing heavy is imported here."""

from dataclasses import dataclass

from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.options import Options, option


@dataclass(frozen=True, kw_only=True)
class QualityOptions(Options):
    batches: tuple[str, ...] = option(
        (),
        "The clinical columns that say how samples were processed. By default, those with names "
        "such as batch, plate, lane or centre, and the site and plate in TCGA barcodes.",
        label="Batch columns",
        suggest="columns",
        advanced=True,
    )


ANALYSES = (
    Analysis(
        name="quality",
        title="Quality",
        help="See what drives expression, and find outliers, duplicates and batch effects.",
        inputs=(
            Input("expression", "Genes × samples.", required=True),
            Input("clinical", "The table that holds groups, batches and other traits."),
        ),
        options=QualityOptions,
        function="grn_dash.quality.analysis:compute",
        methods="grn_dash.quality.methods_text:describe",
    ),
)
