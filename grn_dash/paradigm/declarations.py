"""The PARADIGM analysis and its parameters."""

import math
from dataclasses import dataclass
from typing import Literal

from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.errors import InputError
from grn_dash.core.options import Options, option

FEWEST_SAMPLES, MOST_CONTROL_SAMPLES = 10, 192
# A link that stands out from random genes with less than this does so only by what leaks past it.
LEAST_SPECIFIC_CORRELATION = 0.2
_NULL_SAMPLES = 1600
_FEWEST_NULL_COHORTS, _MOST_NULL_COHORTS = 4, 16


@dataclass(frozen=True, kw_only=True)
class ParadigmOptions(Options):
    model: Literal["independent", "codependent", "original"] = option(
        "independent",
        "How regulators combine: one learned table per link (independent), one per target "
        "(codependent), or a fixed vote (original).",
        label="Regulation model",
        advanced=True,
    )
    covariates: tuple[str, ...] = option(
        (),
        "Clinical columns, such as purity, batch or subtype, that both tests adjust for.",
        suggest="columns",
    )
    adjust: bool = option(
        True,
        "Test links after removing each sample's overall level and its share of immune, stromal "
        "and other normal cells, as far as their markers show any.",
        label="Adjust for cell mixture",
        advanced=True,
    )
    as_published: bool = option(
        False,
        "The method of the paper: every gene's tertiles, as measured, both teach the tables and "
        "give the activities, and nothing is adjusted for but the covariates.",
        advanced=True,
    )
    column: str | None = option(
        None,
        "The clinical column that picks the samples to analyse, or the controls.",
        label="Pick samples by",
        suggest="columns",
        advanced=True,
    )
    only_levels: tuple[str, ...] = option(
        (),
        "Analyse only the samples with these values in that column.",
        label="Only these groups",
        suggest="levels",
        advanced=True,
    )
    control_levels: tuple[str, ...] = option(
        (),
        "Samples with these values in that column are controls: the others are called up or "
        "down against them, not by tertiles.",
        label="Control groups",
        suggest="levels",
        advanced=True,
    )
    only_samples: tuple[str, ...] = option(
        (), "Analyse only these samples.", suggest="pasted", advanced=True
    )
    control_samples: tuple[str, ...] = option(
        (), "Control samples, by name.", suggest="pasted", advanced=True
    )
    without_expression: bool = option(
        False,
        "Also analyse samples that have only copy number or protein. They will resemble each "
        "other for that reason alone.",
        label="Include samples without expression",
        advanced=True,
    )
    only_pathways: tuple[str, ...] = option(
        (),
        "If the pathway was merged from named ones, analyse only these.",
        label="Only these named pathways",
        suggest="pasted",
        advanced=True,
    )
    around: tuple[str, ...] = option(
        (),
        "Limit the pathway to these genes or complexes and their neighbours.",
        label="Sub-pathway around",
        suggest="pasted",
        advanced=True,
    )
    steps: int = option(
        2,
        "How many edges upstream and downstream the sub-pathway reaches.",
        label="Sub-pathway steps",
        minimum=0,
        maximum=20,
        advanced=True,
    )
    start: Literal["curated", "flat"] = option(
        "curated",
        "Start each link from its curated sign, or knowing nothing (flat).",
        label="Start of the links",
        advanced=True,
    )
    chain_start: Literal["graded", "vote"] = option(
        "graded",
        "Start the steps from genome to activity as graded responses, which learn better, or as "
        "the paper's vote.",
        label="Start of the gene chain",
        advanced=True,
    )
    complex_regulation: bool = option(
        True,
        "Let complexes and families have regulators of their own; otherwise those links are "
        "left out.",
        advanced=True,
    )
    rounds: int = option(
        12,
        "Rounds of expectation–maximisation; 0 keeps the starting tables.",
        label="Learning rounds",
        minimum=0,
        maximum=200,
        advanced=True,
    )
    pseudo_count: float = option(
        1.0,
        "Added to the expected counts; more keeps the tables closer to their start.",
        label="Pseudo-count",
        minimum=0.01,
        maximum=10_000,
        advanced=True,
    )
    relabellings: int = option(
        16,
        "The specificity test uses at least this many cohorts of random genes; unasked, it takes "
        "224, or 384 in a small cohort. More take longer, and depend less on the seed.",
        label="Fewest relabellings",
        minimum=8,
        maximum=4096,
        advanced=True,
    )
    copy_number_threshold: float = option(
        0.3,
        "The log2 ratio beyond which a gene is gained or lost. Discrete calls need none.",
        label="Copy-number threshold",
        minimum=0,
        maximum=5,
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.only_levels or self.control_levels) and not self.column:
            raise InputError("To pick samples by their group, also name the clinical column.")
        if self.column and not (self.only_levels or self.control_levels):
            raise InputError(f"Say which groups of {self.column!r} to analyse, or use as controls.")
        if self.start == "flat" and self.model == "original":
            raise InputError("The original model never learns its links, so it cannot start flat.")


def null_cohorts(samples: int) -> int:
    """How often a cohort is shuffled. A small one's null is the noisiest and the cheapest."""
    return min(max(math.ceil(_NULL_SAMPLES / samples), _FEWEST_NULL_COHORTS), _MOST_NULL_COHORTS)


ANALYSES = (
    Analysis(
        name="paradigm",
        title="Pathway links",
        help="Learn which curated links are at work in a cohort, and each sample's activities.",
        inputs=(
            Input("pathway", "The curated pathway.", required=True),
            Input("expression", "Expression, genes × samples.", required=True),
            Input("copy_number", "Copy number of the same samples."),
            Input("protein", "Protein levels of the same samples."),
            Input("clinical", "Says whose each sample is, and holds covariates and groups."),
            Input(
                "learned",
                "An earlier run on the same pathway, whose tables are applied without learning.",
                runs=("paradigm",),
                label="Apply what was learned in",
                advanced=True,
            ),
        ),
        options=ParadigmOptions,
        function="grn_dash.paradigm.analysis:compute",
        methods="grn_dash.paradigm.methods_text:describe",
        version=2,
    ),
    Analysis(
        name="controls",
        title="G-test on scrambled data",
        help="Learn the model again on shuffled and relabelled data, and count G-test passes.",
        inputs=(Input("run", "The PARADIGM run.", required=True, runs=("paradigm",)),),
        options=Options,
        function="grn_dash.paradigm.controls:compute",
        methods="grn_dash.paradigm.methods_text:describe_controls",
    ),
)
