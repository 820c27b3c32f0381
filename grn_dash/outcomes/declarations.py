"""The analyses of patients. Nothing heavy is imported here."""

from dataclasses import dataclass
from typing import Literal

from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.options import Options, option

Split = Literal["median", "tertiles", "quartiles", "sign"]
TimeUnit = Literal["years", "months", "days"]

# The names under which cluster and cox runs list their groups.
CLUSTER, RISK = "IPL cluster", "cross-validated risk"
SCORE_CLUSTER = "score cluster"
# The same when their models are applied to another cohort.
FROZEN_CLUSTER, FROZEN_RISK = "assigned cluster", "frozen risk"
# Clustering's distance matrices stop at this many samples, so that its cost stays linear.
MOST_AT_ONCE = 2000
SAMPLES_PER_CLUSTER = 3

_WITHIN = "Use only these patients, as COLUMN=VALUE, such as er_status=Positive."


@dataclass(frozen=True, kw_only=True)
class EndpointOptions(Options):
    endpoint: str | None = option(
        None,
        "The survival endpoint of the clinical table; overall survival if there is one.",
        suggest="endpoints",
    )
    time_unit: TimeUnit = option("years", "The unit of reported times.", advanced=True)


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(EndpointOptions):
    clusters: int = option(4, "How many clusters to keep.", minimum=2, maximum=20)
    method: Literal["hopach", "consensus", "hierarchical"] = option(
        "hopach", "HOPACH as in the PARADIGM paper, consensus k-means, or Ward's hierarchy."
    )
    features: int = option(
        1000,
        "Cluster on this many entities, those whose IPL varies most; scores are all used.",
        label="Entities",
        minimum=3,
        maximum=50_000,
        advanced=True,
    )
    components: int = option(
        10,
        "Remove noise by keeping this many principal components; 0 keeps all, as the paper does.",
        minimum=0,
        maximum=1000,
        advanced=True,
    )
    bootstraps: int = option(
        50,
        "How often the cohort is resampled and clustered again to measure stability.",
        minimum=10,
        maximum=1000,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class SurvivalOptions(EndpointOptions):
    column: tuple[str, ...] = option(
        (), "Compare the groups of this clinical column.", suggest="columns"
    )
    entity: tuple[str, ...] = option((), "Compare patients by the activity of this entity.")
    link: tuple[str, ...] = option(
        (), "Compare patients by their score for this link, such as 'FOXM1 -t> CENPA'."
    )
    split: Split = option(
        "median",
        "How a number divides patients: in halves, in thirds, lowest against highest quarter, "
        "or by its sign.",
    )
    covariates: tuple[str, ...] = option(
        (), "Clinical columns for which hazard ratios are adjusted.", suggest="columns"
    )
    reference: str | None = option(
        None, "The group to which hazard ratios refer; by default Low, or the largest."
    )
    within: tuple[str, ...] = option((), _WITHIN, label="Only")


@dataclass(frozen=True, kw_only=True)
class CoxOptions(EndpointOptions):
    within: tuple[str, ...] = option((), _WITHIN, label="Only")
    features: Literal["both", "activities", "links"] = option(
        "both",
        "Choose among entities' activities, per-sample link scores, or both.",
        label="Predict from",
    )
    top_percent: float = option(
        5.0,
        "The share of each kind of feature that is offered, by variance; at least 50 of each. "
        "Regulator scores are all offered.",
        label="Most variable (%)",
        minimum=0.1,
        maximum=100,
        advanced=True,
    )
    repeats: int = option(
        5, "Repeats of the nested five-fold cross-validation.", minimum=1, maximum=50, advanced=True
    )
    permutations: int = option(
        199,
        "How often everything is refitted on permuted survival, to give the p-value.",
        minimum=39,
        maximum=10_000,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class EnrichOptions(Options):
    top: int = option(
        50, "How many of the best links to use.", label="Links to use", minimum=1, maximum=100_000
    )
    rank_by: Literal["specificity", "g"] = option(
        "specificity", "What makes a link best: its specificity, or the paper's G."
    )
    link: tuple[str, ...] = option(
        (), "Use these links instead, such as 'FOXM1 -t> CENPA'.", advanced=True
    )


_RUN = Input("run", "A PARADIGM run.", required=True, runs=("paradigm",))
_ACTIVITIES = Input(
    "run", "A PARADIGM run, or a regulators run.", required=True, runs=("paradigm", "regulators")
)
_CLINICAL = Input("clinical", "A clinical table with survival.", required=True)

ANALYSES = (
    Analysis(
        name="cluster",
        title="Patient clusters",
        help="Cluster patients by pathway activity, and compare the clusters' survival.",
        inputs=(_ACTIVITIES, Input("clinical", "A clinical table, for survival and for tracks.")),
        options=ClusterOptions,
        function="grn_dash.outcomes.cluster.analysis:compute",
        methods="grn_dash.outcomes.methods_text:describe_cluster",
        version=2,
    ),
    Analysis(
        name="survival",
        title="Survival curves",
        help="Compare survival by cluster, clinical group, or the activity of an entity or link.",
        inputs=(
            _ACTIVITIES,
            _CLINICAL,
            Input(
                "clusters",
                "Compare the clusters of this run; several are drawn side by side.",
                many=True,
                runs=("cluster",),
            ),
        ),
        options=SurvivalOptions,
        function="grn_dash.outcomes.survival.analysis:compute",
        methods="grn_dash.outcomes.methods_text:describe_survival",
    ),
    Analysis(
        name="cox",
        title="Lasso Cox model",
        help="Look for activities and links that predict survival in patients the model never saw.",
        inputs=(_ACTIVITIES, _CLINICAL),
        options=CoxOptions,
        function="grn_dash.outcomes.cox.analysis:compute",
        methods="grn_dash.outcomes.methods_text:describe_cox",
        version=2,
    ),
    Analysis(
        name="enrich",
        title="Gene-set enrichment",
        help="Find the gene sets behind the best links, beside those of plain co-expression.",
        inputs=(_RUN, Input("gene_sets", "Gene sets, such as Reactome's.", required=True)),
        options=EnrichOptions,
        function="grn_dash.outcomes.enrich:compute",
        methods="grn_dash.outcomes.methods_text:describe_enrich",
    ),
)
