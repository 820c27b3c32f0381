"""The extension of a pathway, and its parameters. Nothing heavy is imported here."""

from dataclasses import dataclass

from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.options import Options, option

VERDICTS = NEW, INDIRECT, UNCONFIRMED, NOT_TESTABLE = (
    "new link",
    "indirect",
    "not confirmed",
    "not testable",
)


@dataclass(frozen=True, kw_only=True)
class ExtendOptions(Options):
    top: int = option(
        100,
        "How many of the best inferred edges that the pathway lacks to test.",
        label="Candidates",
        minimum=1,
        maximum=2000,
    )
    regulators: tuple[str, ...] = option(
        (), "Only the edges of these regulators.", label="Only from", suggest="pasted"
    )
    edges: tuple[str, ...] = option(
        (),
        "Only these edges, such as 'FOXA1 -> XBP1', if they are among those found.",
        label="Only these edges",
        suggest="pasted",
    )


ANALYSES = (
    Analysis(
        name="extend",
        title="New links",
        help="Test inferred edges as links of a pathway, on samples that did not suggest them.",
        inputs=(
            Input("run", "A CCA or DBN run.", required=True, runs=("cca", "dbn")),
            Input("pathway", "The pathway to extend.", required=True),
            Input(
                "expression",
                "The cohort to test in. If it is the CCA run's own, it is divided in halves.",
                required=True,
            ),
            Input("copy_number", "Its copy number."),
            Input("methylation", "Its methylation, to repeat CCA on a half."),
            Input("clinical", "Says whose each sample is, and its subtype."),
            Input("series", "The DBN's series, to repeat it without its priors."),
        ),
        options=ExtendOptions,
        function="grn_dash.validation.extend.analysis:compute",
        methods="grn_dash.validation.extend.methods_text:describe",
    ),
)
