"""The validation of a run, and its parameters. Nothing heavy is imported here."""

from dataclasses import dataclass

from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.options import Options, option

FINDINGS, MODELS = ("paradigm", "compare", "regulators", "cca", "dbn"), ("cluster", "cox")
# By analysis, the inputs whose runs are repeated with it.
REPEATED_WITH = {
    "compare": ("run", "clusters"),
    "cluster": ("run",),
    "cox": ("run",),
    "regulators": ("paradigm",),
}
# The ways to validate.
COHORT, HALVES, RUN = "cohort", "halves", "run"
# The values of the `replication` column. It is empty for what was no hit in the first run.
REPLICATED, FAILED, NOT_TESTABLE = "replicated", "not replicated", "not testable"
# The share of a model that a second cohort must measure.
LEAST_MEASURED = 0.5
# How many of the first cohort's samples vote on a new one's cluster.
NEIGHBOURS = 15


@dataclass(frozen=True, kw_only=True)
class ValidateOptions(Options):
    halves: bool = option(
        False,
        "The data given is the run's own: find in one half, and test in the other. With no data "
        "and no other run, this is done on the files that the run was made from.",
    )
    column: str | None = option(
        None,
        "The second cohort's column of groups, if it has another name there.",
        suggest="columns",
    )
    groups: tuple[str, ...] = option(
        (),
        "What the second cohort calls the run's groups, in the run's order.",
        suggest="levels",
    )
    covariates: tuple[str, ...] | None = option(
        None,
        "The second cohort's columns to adjust for. By default those that the run adjusted for, "
        "or for clusters and the lasso, age, stage and grade.",
        suggest="columns",
    )
    endpoint: str | None = option(
        None, "The second cohort's survival endpoint; by default the run's.", suggest="endpoints"
    )
    within: tuple[str, ...] = option(
        (),
        "Use only these samples of the second cohort, as COLUMN=VALUE. By default, those that "
        "match the run's own subset.",
        label="Only",
        advanced=True,
    )
    name: str | None = option(
        None,
        "What captions call the second cohort or the other run.",
        label="Dataset",
        advanced=True,
    )


ANALYSES = (
    Analysis(
        name="validate",
        title="Validation",
        help="Test what a run found in a second cohort, in halves, or against another run.",
        inputs=(
            Input("run", "The run to validate.", required=True, runs=FINDINGS + MODELS),
            Input("against", "Another run of the same analysis.", runs=FINDINGS + MODELS),
            Input(
                "made_from",
                "The runs that RUN was made from, if they are no longer where they were.",
                many=True,
                runs=("paradigm", "regulators", "cluster"),
            ),
            Input("expression", "The second cohort's expression, on any platform."),
            Input("copy_number", "Its copy number."),
            Input("methylation", "Its methylation."),
            Input("protein", "Its protein levels."),
            Input("clinical", "Its groups, covariates and survival."),
            Input("series", "A second time series, for a run of one."),
            Input("signature", "A second signature, for a run of one."),
        ),
        options=ValidateOptions,
        function="grn_dash.validation.analysis:compute",
        methods="grn_dash.validation.methods_text:describe",
    ),
)
