"""The roles that a file can play in a study. Nothing heavy is imported here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Role:
    """`companions` are roles that only help to read this one, and get a flag wherever it does."""

    label: str
    help: str
    companions: tuple[str, ...] = ()


ROLES = {
    "expression": Role("Expression", "Genes × samples.", ("aliases",)),
    "copy_number": Role(
        "Copy number", "Discrete calls, log2 ratios or segments.", ("gene_coordinates",)
    ),
    "methylation": Role("Methylation", "Beta values by gene or by probe.", ("probe_map",)),
    "protein": Role("Protein", "Protein levels, genes × samples."),
    "clinical": Role("Clinical table", "One row per sample or patient."),
    "series": Role("Time series", "Expression over time.", ("samples", "aliases")),
    "signature": Role(
        "Signature", "A differential-expression table, or genes × contrasts.", ("aliases",)
    ),
    "pathway": Role("Pathway", "A PARADIGM pathway or a signed edge list."),
    "gold": Role("Known network", "Known regulator → target edges, also used as regulons."),
    "gene_sets": Role("Gene sets", "Gene sets in GMT format, or a table of weighted ones."),
    "genes": Role("Gene list", "Gene names, one per line."),
    "samples": Role("Sample sheet", "The series and time of each column of a time-series matrix."),
    "probe_map": Role("Probe map", "The gene of each probe."),
    "gene_coordinates": Role("Gene coordinates", "Where each gene lies, to read segments."),
    "aliases": Role("Gene aliases", "A table of symbols, earlier symbols and identifiers."),
}

LAYERS = ("expression", "copy_number", "methylation", "protein")

# In place of a role: the file is not to be used.
SKIP = "skip"
