"""The roles that a file can play in a study. Nothing heavy is imported here."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Role:
    """`companions` are roles that only help to read this one, and get a flag wherever it does.

    `genes` says whether its genes are measured or curated; both kinds are matched between files.
    """

    label: str
    help: str
    companions: tuple[str, ...] = ()
    genes: Literal["measured", "curated", None] = None


@dataclass(frozen=True, kw_only=True)
class Layer(Role):
    """A matrix of genes × samples.

    `scale` decides its units and checks. `words` is a pattern of what people call it in the name
    of a file or sheet, and `cbioportal` is its type in cBioPortal's meta files.
    """

    genes: Literal["measured"] = "measured"
    scale: Literal["abundance", "copies", "fraction"]
    words: str
    cbioportal: str = ""


ROLES: dict[str, Role] = {
    "expression": Layer(
        "Expression",
        "Genes × samples.",
        ("aliases",),
        scale="abundance",
        words=r"expr|(?<![a-z])(m|mi|lnc)?rna|rna.?seq|hiseq|counts|rsem|tpm|[fr]pkm",
        cbioportal="MRNA_EXPRESSION",
    ),
    "copy_number": Layer(
        "Copy number",
        "Discrete calls, log2 ratios or segments.",
        ("gene_coordinates",),
        scale="copies",
        words=r"copy.?n|gistic|thresholded|by.genes|(?<![a-z])s?cn[av]?(?![a-z])"
        r"|(?<!wg)cna|genome\.tab",
        cbioportal="COPY_NUMBER_ALTERATION",
    ),
    "methylation": Layer(
        "Methylation",
        "Beta values by gene or by probe.",
        ("probe_map",),
        scale="fraction",
        words=r"methyl|(?<![a-z])(meth|hm27|hm450|450k|rrbs)(?![a-z])",
        cbioportal="METHYLATION",
    ),
    "protein": Layer(
        "Protein",
        "Protein levels, genes × samples.",
        scale="abundance",
        words=r"rppa|proteom|protein(?!.?coding)",
        cbioportal="PROTEIN_LEVEL",
    ),
    "clinical": Role("Clinical table", "One row per sample or patient.", ("mutations",)),
    "mutations": Role(
        "Mutations",
        'A MAF or a 0/1 matrix. It gives clinical columns such as "TP53 mutation".',
    ),
    "series": Role("Time series", "Expression over time.", ("samples", "aliases"), "measured"),
    "signature": Role(
        "Signature",
        "A differential-expression table, or genes × contrasts.",
        ("aliases",),
        "measured",
    ),
    "pathway": Role("Pathway", "A PARADIGM pathway or a signed edge list.", genes="curated"),
    "gold": Role(
        "Known network (regulons)",
        "Known regulator → target edges, such as CollecTRI.",
        genes="curated",
    ),
    "gene_sets": Role(
        "Gene sets", "Gene sets in GMT format, or a table of weighted ones.", genes="curated"
    ),
    "genes": Role("Gene list", "Gene names, one per line.", genes="curated"),
    "samples": Role("Sample sheet", "The series and time of each column of a time-series matrix."),
    "probe_map": Role("Probe map", "The gene of each probe."),
    "gene_coordinates": Role("Gene coordinates", "Where each gene lies, to read segments."),
    "aliases": Role("Gene aliases", "A table of symbols, earlier symbols and identifiers."),
}

LAYERS = {name: role for name, role in ROLES.items() if isinstance(role, Layer)}
# Those of the DNA, methylation first as in Baur's method.
GENOMIC_LAYERS = tuple(name for name in reversed(LAYERS) if LAYERS[name].scale != "abundance")
MEASURED = tuple(name for name, role in ROLES.items() if role.genes == "measured")
CURATED = tuple(name for name, role in ROLES.items() if role.genes == "curated")

# In place of a role: the file is not to be used.
SKIP = "skip"


def scale_of(role: str | None) -> str:
    """A time series is expression, and so of abundances."""
    return LAYERS[role].scale if role in LAYERS else "abundance"
