"""Groups of tumours in which a regulator is known, from outside expression, to be more active."""

import functools
from typing import NamedTuple

import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.common import REAL_DATA

P53, E2F1, MYC = "p53 (tetramer) (complex)", "E2F1/DP (complex)", "MYC/Max (complex)"
_SILENT = ["Silent", "Intron", "3'UTR", "5'UTR", "3'Flank", "5'Flank", "RNA", "IGR"]


class Case(NamedTuple):
    """`regulator` is a gene symbol, and `entity` its name in the SuperPathway.

    It is more active in the samples that have `alteration` of `gene` if `raised`, else in the rest.
    """

    cohort: str
    gene: str
    alteration: str
    regulator: str
    entity: str
    raised: bool = True

    def __str__(self) -> str:
        side = "in" if self.raised else "without"
        return f"{self.cohort}: {self.regulator} {side} {self.gene} {self.alteration}"


MAIN_CASES = (
    Case("tcga_brca", "TP53", "mutation", "TP53", P53, raised=False),
    Case("tcga_gbm", "TP53", "mutation", "TP53", P53, raised=False),
    Case("tcga_brca", "ESR1", "staining", "ESR1", "ESR1"),
    Case("duke_gse3143", "ESR1", "staining", "ESR1", "ESR1"),
    Case("tcga_brca", "RB1", "loss", "E2F1", E2F1),
    Case("tcga_gbm", "RB1", "loss", "E2F1", E2F1),
)
# These are run without the copy number of the gene that defines them.
FURTHER_CASES = (
    Case("tcga_brca", "MYC", "amplification", "MYC", MYC),
    Case("tcga_brca", "ERBB2", "amplification", "ERBB2", "ERBB2"),
    Case("tcga_brca", "PTEN", "loss", "AKT1", "AKT1"),
    Case("tcga_brca", "CDKN2A", "loss", "E2F1", E2F1),
    Case("tcga_gbm", "EGFR", "amplification", "EGFR", "EGFR"),
    Case("tcga_gbm", "PTEN", "loss", "AKT1", "AKT1"),
    Case("tcga_gbm", "NF1", "loss", "NF1", "NF1", raised=False),
    Case("tcga_gbm", "NF1", "loss", "FOS", "JUN/FOS (complex)"),
)


@functools.cache
def cohort_table(cohort: str, name: str) -> pd.DataFrame:
    return pd.read_csv(REAL_DATA / "cohorts" / cohort / name, sep="\t", index_col=0)


@functools.cache
def _mutations(cohort: str) -> pd.DataFrame:
    columns = ["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode"]
    rows = pd.read_csv(REAL_DATA / "truth" / f"{cohort}.maf.gz", sep="\t", usecols=columns)
    return rows.assign(sample=rows["Tumor_Sample_Barcode"].str[:15])


def _mutated(cohort: str, gene: str) -> pd.Series:
    """Of the samples that were sequenced."""
    rows = _mutations(cohort)
    is_hit = (rows["Hugo_Symbol"] == gene) & ~rows["Variant_Classification"].isin(_SILENT)
    return is_hit.groupby(rows["sample"]).any()


def more_active(case: Case) -> pd.Series:
    """For each sample whose state is known, whether it is on the more active side."""
    if case.alteration == "staining":
        status = cohort_table(case.cohort, "clinical.tsv")["er_status"]
        altered = status[status.isin(["Positive", "Negative"])] == "Positive"
    elif case.alteration == "mutation":
        altered = _mutated(case.cohort, case.gene)
    else:
        calls = cohort_table(case.cohort, "copy_number.tsv.gz").loc[case.gene].dropna()
        if case.alteration == "amplification":
            altered = calls == 2
        else:
            mutated, calls = _mutated(case.cohort, case.gene).align(calls, join="inner")
            altered = mutated | (calls == -2)
    return altered == case.raised


def case_auc(case: Case, activity: pd.Series) -> float:
    """`activity` is by sample."""
    side, activity = more_active(case).align(activity.dropna(), join="inner")
    return float(roc_auc_score(side, activity))
