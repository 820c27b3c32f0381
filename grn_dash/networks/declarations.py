"""The network analyses and their parameters."""

from dataclasses import dataclass
from typing import Literal

from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.options import Options, option
from grn_dash.data.roles import GENOMIC_LAYERS as GENOMIC_LAYERS

Layer = Literal["methylation", "copy_number", "expression"]
GeneChoice = Literal["automatic", "variance", "pathway", "GATA3", "BRCA", "FOXA1"]
PriorSetting = Literal["each", "mean", "methylation", "copy_number", "none"]
Sparsity = Literal["learned", "fixed", "none"]

# The verdicts of a CCA edge that links do not share.
EXPLAINED_AWAY, SAME_SEGMENT = "explained away", "same segment"

WITHOUT_SERIES = (
    "A time series would add the DBN, which tests whether a regulator's changes come before its "
    "target's, and gives each edge a probability."
)
WITHOUT_COHORT = (
    "A cohort with expression and methylation or copy number would add CCA scores, which as a "
    "prior help the DBN to tell similar regulators apart."
)
SAMPLES_ARE_TIME_POINTS = (
    "The samples are the time points of the series. They are not independent, so edges are "
    "ranked and have no p- or q-values."
)


def prior_label(name: str) -> str:
    """A prior's name as users read it: "copy number", "PARADIGM"."""
    return name.replace("_", " ").replace("paradigm", "PARADIGM")


@dataclass(frozen=True, kw_only=True)
class GeneOptions(Options):
    gene_choice: GeneChoice = option(
        "automatic",
        "Automatic takes your gene list, else every gene, narrowed if there are too many, with "
        "the transcription factors of the known network or the pathway as regulators. "
        "GATA3, BRCA and FOXA1 are the networks of Baur and Bozdag's Table 1.",
        label="Genes",
    )
    gene_names: tuple[str, ...] = option(
        (), "Genes to analyse, by name.", label="Or paste genes", suggest="pasted"
    )
    around: tuple[str, ...] = option(
        (),
        "Analyse these regulators with their neighbours in the known network and the pathway.",
        label="Neighbourhood of",
        suggest="pasted",
        advanced=True,
    )
    regulators: tuple[str, ...] = option(
        (), "Only these genes may regulate.", suggest="pasted", advanced=True
    )
    targets: tuple[str, ...] = option(
        (), "Only these genes are targets.", suggest="pasted", advanced=True
    )
    most_genes: int | None = option(
        None,
        "Keep this many genes, the most variable. Unless you name the genes, it is 200 for a "
        "cohort (and up to 1,000 targets of fewer regulators) and 3,000 for a time series.",
        minimum=2,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class ResamplingOptions(Options):
    batch: str | None = option(
        None,
        "A clinical column of batches, whose effects are removed as limma does.",
        label="Batch column",
        suggest="columns",
        advanced=True,
    )
    resamples: int | None = option(
        None,
        "Subsets to draw. By default 10,000, or as many as draw each pair as often as the paper.",
        minimum=100,
        maximum=10**9,
        advanced=True,
    )
    subset_size: int = option(
        5, "Regulators, and targets, in each subset.", minimum=1, maximum=20, advanced=True
    )
    kept_share: float = option(
        0.8,
        "The share of a subset's regulators, the heaviest, that are scored.",
        minimum=0.05,
        maximum=1,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class CcaOptions(ResamplingOptions, GeneOptions):
    layers: tuple[Layer, ...] = option(
        (),
        "The layers that stand for regulators; several are averaged. By default methylation and "
        "copy number, or expression if neither is loaded.",
        label="Regulator layers",
    )
    adjust: bool = option(
        True,
        "Judge edges without each sample's overall level and its share of normal cells. The score "
        "is never adjusted.",
        label="Adjust for cell mixture",
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class ModelOptions(Options):
    score: Literal["gaussian", "bde"] = option(
        "gaussian",
        "How a set of regulators is scored: by regression, or on three levels as in the paper.",
        advanced=True,
    )
    dynamics: Literal["adaptive", "plain"] = option(
        "adaptive",
        "Adaptive learns the scale, delays, stimuli and noise of the Gaussian score from the "
        "series; plain is a linear model of one step.",
        advanced=True,
    )
    most_parents: int = option(
        3, "The most regulators that one gene may have.", minimum=1, maximum=4, advanced=True
    )
    sparsity: Sparsity = option(
        "learned",
        "The prior weight of an edge: learned per regulator, 2 / possible parents (fixed), or 1 "
        "as in the "
        "paper (none).",
        advanced=True,
    )
    beta: float | None = option(
        None,
        "Fix the weight β of every prior; by default it is learned from the series.",
        label="Fixed β",
        minimum=0,
        maximum=30,
        advanced=True,
    )
    interpolate: bool = option(
        False,
        "Interpolate uneven times onto an even grid.",
        label="Interpolate times",
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class DbnOptions(ModelOptions, GeneOptions):
    prior_setting: PriorSetting = option(
        "each",
        "How the layers of a CCA run serve as priors: each with its own β, their mean, one of "
        "them, or not at all.",
        label="CCA layers as priors",
    )
    pathway_prior: bool = option(
        False,
        "Add the pathway's transcription links as a further prior.",
        label="Pathway as a prior",
        advanced=True,
    )
    inference: Literal["exact", "mcmc"] = option(
        "exact",
        "Sum over all networks, or sample them as the paper does and compare with that sum.",
        advanced=True,
    )
    sweeps: int = option(
        2000,
        "Length of each MCMC chain; a sweep proposes 50 changes per gene and two per β.",
        label="MCMC sweeps",
        minimum=100,
        maximum=100_000,
        advanced=True,
    )
    chains: int = option(
        4, "Independent MCMC chains.", label="MCMC chains", minimum=2, maximum=16, advanced=True
    )


@dataclass(frozen=True, kw_only=True)
class EvaluationOptions(ModelOptions, ResamplingOptions, GeneOptions):
    pass


_COHORT = (
    Input("methylation", "Methylation of the regulators."),
    Input("copy_number", "Copy number of the regulators."),
    Input("clinical", "Holds the batch column."),
)
_GENES = (
    Input("genes", "The genes to analyse."),
    Input("pathway", "A pathway to take genes, or transcription factors, from."),
)
_GOLD = Input("gold", "A known network: lists transcription factors, and measures the result.")

ANALYSES = (
    Analysis(
        name="cca",
        title="CCA scores",
        help="Score regulator → target pairs in a cohort by canonical correlation.",
        inputs=(
            Input("expression", "Expression of the targets.", required=True),
            *_COHORT,
            *_GENES,
            _GOLD,
            Input("series", "A time series; its genes are preferred, for a DBN to follow."),
        ),
        options=CcaOptions,
        function="grn_dash.networks.cca.analysis:compute",
        methods="grn_dash.networks.methods_text:describe_cca",
        version=2,
    ),
    Analysis(
        name="dbn",
        title="Dynamic Bayesian network",
        help="Infer edge probabilities from time series, with CCA, PARADIGM or edges as priors.",
        inputs=(
            Input("series", "Expression over time.", required=True),
            Input(
                "prior",
                "A CCA run, a PARADIGM run's specific links or an edge list, to use as a prior.",
                many=True,
                runs=("cca", "paradigm"),
                label="Prior knowledge",
                or_role="gold",
            ),
            *_GENES,
            _GOLD,
        ),
        options=DbnOptions,
        function="grn_dash.networks.dbn.analysis:compute",
        methods="grn_dash.networks.methods_text:describe_dbn",
        version=3,
    ),
    Analysis(
        name="evaluate",
        title="Method comparison",
        help="Compare every method and prior on a known network.",
        inputs=(
            Input("gold", "The known network.", required=True),
            Input("expression", "Expression in a cohort, for CCA."),
            *_COHORT,
            Input("series", "Expression over time, for the DBN."),
            *_GENES,
        ),
        options=EvaluationOptions,
        function="grn_dash.networks.evaluate.analysis:compute",
        methods="grn_dash.networks.methods_text:describe_evaluation",
        version=3,
    ),
)
