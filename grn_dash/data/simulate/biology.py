"""The sample pathway and what is planted in it.

The links are model-labelled from textbook biology. Which of them are dead, reversed or specific to
a subtype is invented, and says nothing about real tumours.
"""

from typing import NamedTuple

ER = "ER alpha dimer (complex)"
MYC = "MYC/MAX (complex)"
P53 = "p53 tetramer (complex)"
E2F = "E2F1/DP (complex)"
HIF = "HIF1A/ARNT (complex)"
NFKB = "RELA/p50 (complex)"
ISGF3 = "ISGF3 (complex)"
NRF2 = "NRF2/MAFG (complex)"
SMAD = "SMAD3/SMAD4 (complex)"
WNT = "beta catenin/TCF4 (complex)"
AP1 = "JUN/FOS (complex)"
YAP = "YAP1/TEAD1 (complex)"
HER2 = "ERBB2/ERBB3 (complex)"
PI3K = "PI3K (complex)"
TORC1 = "mTORC1 (complex)"
CYCLIN_D = "Cyclin D1/CDK4 (complex)"
CYCLIN_B = "Cyclin B1/CDK1 (complex)"
AKT = "AKT (family)"
RAS = "RAS (family)"
IKK = "IKK (family)"
JAK = "JAK (family)"
PHD = "PHD (family)"

# The first component is the scarce one, and stands for the complex in gene networks.
COMPLEXES = {
    ER: "ESR1",
    MYC: "MYC MAX",
    P53: "TP53",
    E2F: "E2F1 TFDP1",
    HIF: "HIF1A ARNT",
    NFKB: "RELA NFKB1",
    ISGF3: "STAT1 STAT2",
    NRF2: "NFE2L2 MAFG",
    SMAD: "SMAD3 SMAD4",
    WNT: "CTNNB1 TCF7L2",
    AP1: "JUN FOS",
    YAP: "YAP1 TEAD1",
    HER2: "ERBB2 ERBB3",
    PI3K: "PIK3CA PIK3R1",
    TORC1: "MTOR RPTOR",
    CYCLIN_D: "CCND1 CDK4",
    CYCLIN_B: "CCNB1 CDK1",
}
FAMILIES = {
    AKT: "AKT1 AKT2",
    RAS: "KRAS HRAS NRAS",
    IKK: "CHUK IKBKB",
    JAK: "JAK1 TYK2",
    PHD: "EGLN1 EGLN2",
}
PROCESSES = ("apoptosis (abstract)", "mitosis (abstract)", "angiogenesis (abstract)")


class Programme(NamedTuple):
    """The genes that one regulator transcribes or represses. With it they make a gene set."""

    gene_set: str
    regulator: str
    activates: str
    represses: str = ""


PROGRAMMES = (
    Programme("Oestrogen response", ER, "PGR GREB1 TFF1 XBP1 CCND1 BCL2 CA12 CTSD PDZK1", "CCNG2"),
    Programme("Luminal identity", "FOXA1", "ESR1 AGR2 SPDEF TFF3 MLPH AR"),
    Programme("Luminal differentiation", "GATA3", "ESR1 KRT18 MUC1 CDH1", "FOXC1"),
    Programme("MYC targets", MYC, "E2F1 CDK4 ODC1 NCL NPM1 LDHA CAD PMAIP1 TERT", "CDKN1A CDKN2B"),
    Programme("p53 response", P53, "CDKN1A MDM2 BAX BBC3 GADD45A SFN DDB2 SERPINB5", "BIRC5"),
    Programme("S phase entry", E2F, "FOXM1 CCNE1 MCM2 CDC6 PCNA TYMS TK1 RRM1 DHFR"),
    Programme("Mitosis", "FOXM1", "CENPA CCNB1 PLK1 AURKB CENPF CDC25B NEK2 BIRC5 SKP2"),
    Programme("Hypoxia", HIF, "VEGFA CA9 SLC2A1 HK1 HK2 LDHA PGK1 BNIP3 EPO"),
    Programme("Growth arrest", "FOXO3", "CDKN1B BCL2L11 SOD2 CAT FASLG", "CCND2"),
    Programme("Lipid synthesis", "SREBF1", "FASN SCD ACACA ACLY ELOVL6 LDLR"),
    Programme("Inflammation", NFKB, "IL6 CXCL8 TNFAIP3 ICAM1 BIRC3 CCL2"),
    Programme("Interferon response", ISGF3, "ISG15 MX1 OAS1 IFIT1 IRF7"),
    Programme("Oxidative stress", NRF2, "NQO1 HMOX1 GCLM TXNRD1 SLC7A11"),
    Programme("TGF-beta response", SMAD, "SERPINE1 COL1A1 SNAI2 SMAD7", "ID1"),
    Programme("Wnt targets", WNT, "AXIN2 LEF1 LGR5 MMP7"),
    Programme("Acute phase", "CEBPB", "HSP90B1 SAA1 LCN2 PTGS2"),
    Programme("Invasion", AP1, "MMP1 MMP9 PLAU FOSL1 CD44"),
    Programme("Hippo targets", YAP, "CCN1 CCN2 ANKRD1 AXL"),
    Programme("Amino acid stress", "ATF4", "DDIT3 ASNS TRIB3 PSAT1"),
)

SIGNALLING = (
    (HER2, PI3K, "-a>"),
    (RAS, PI3K, "-a>"),
    ("PTEN", AKT, "-a|"),
    (PI3K, AKT, "-a>"),
    (AKT, "FOXO3", "-a|"),
    (AKT, TORC1, "-a>"),
    (TORC1, "SREBF1", "-a>"),
    (CYCLIN_D, "RB1", "-a|"),
    ("CDKN2A", CYCLIN_D, "-a|"),
    ("RB1", E2F, "-a|"),
    ("ATM", "TP53", "-a>"),
    ("MDM2", "TP53", "-a|"),
    ("VHL", "HIF1A", "-a|"),
    (PHD, "HIF1A", "-a|"),
    (IKK, NFKB, "-a>"),
    (JAK, ISGF3, "-a>"),
    ("KEAP1", "NFE2L2", "-a|"),
    ("TGFBR1", "SMAD3", "-a>"),
    ("APC", "CTNNB1", "-a|"),
    ("LATS1", "YAP1", "-a|"),
    ("MAPK8", "JUN", "-a>"),
    ("BAX", PROCESSES[0], "-a>"),
    ("BCL2", PROCESSES[0], "-a|"),
    (CYCLIN_B, PROCESSES[1], "-a>"),
    ("VEGFA", PROCESSES[2], "-a>"),
)

# Curated links that do nothing, or the opposite of what is curated.
DEAD = {
    (ER, "CTSD"),
    ("FOXA1", "AR"),
    ("GATA3", "CDH1"),
    (MYC, "TERT"),
    (MYC, "CDKN2B"),
    (P53, "SERPINB5"),
    (E2F, "DHFR"),
    ("FOXM1", "SKP2"),
    (HIF, "EPO"),
    ("FOXO3", "FASLG"),
    ("SREBF1", "LDLR"),
    (NFKB, "CCL2"),
    (SMAD, "SMAD7"),
    (WNT, "MMP7"),
}
REVERSED = {(P53, "SFN"), (SMAD, "ID1"), ("FOXO3", "CAT"), (NRF2, "HMOX1"), (ER, "CCNG2")}
# Curated links that work in the listed subtypes alone.
SUBTYPE_SPECIFIC = {
    (HIF, "HK1"): ("Basal",),
    (HIF, "HK2"): ("Basal",),
    (HIF, "SLC2A1"): ("Basal", "Her2"),
    (MYC, "PMAIP1"): ("Basal",),
    (NFKB, "IL6"): ("Basal",),
    (ER, "PGR"): ("LumA",),
    (ER, "GREB1"): ("LumA", "LumB"),
    ("CEBPB", "HSP90B1"): ("LumA",),
    (E2F, "RRM1"): ("LumB",),
    ("SREBF1", "FASN"): ("Her2",),
}
# T cells alone express these genes, so they move together although none regulates another.
T_CELL_MARKERS = "CD2 CD247 CD3D CD3E CD8A GZMK ITK LCK"
MIXTURE = tuple(("TBX21", gene, "-t>") for gene in ("GZMB", "IFNG", "LCK", "PRF1"))
# Links at work that the pathway and the known network lack, for network inference to discover.
UNCURATED = (("FOXA1", "XBP1", "-t>"), (E2F, "AURKB", "-t>"), ("GATA3", "AGR2", "-t>"))

SUBTYPE_SHARES = {"Basal": 0.27, "Her2": 0.18, "LumA": 0.32, "LumB": 0.23}
# The level of each driver in each subtype, in standard deviations within a subtype.
SUBTYPE_LEVELS = {
    "ESR1": (-1.5, -1.0, 1.2, 1.2),
    "FOXA1": (-2.6, 0.6, 1.0, 1.0),
    "GATA3": (-1.6, -1.2, 1.4, 1.2),
    "MYC": (1.9, -0.8, -1.5, 0.8),
    "TP53": (-1.4, -1.4, 1.8, 0.4),
    "E2F1": (0.8, 0.2, -1.6, 1.2),
    "FOXM1": (1.2, 0.2, -1.8, 0.9),
    "HIF1A": (1.3, 0.8, -0.7, -0.9),
    "ERBB2": (-0.8, 3.2, -0.6, -0.4),
    "SREBF1": (-1.2, 2.4, -0.2, -0.4),
    "FOXO3": (0.5, -1.8, 1.2, -1.0),
    "RELA": (1.5, 0.0, -0.4, -1.0),
    "NFE2L2": (0.0, 1.4, 0.0, -1.2),
    "SMAD3": (0.0, 0.0, 1.2, -1.5),
    "YAP1": (1.2, -1.2, 0.4, -0.8),
    "ATF4": (-0.4, 1.0, -1.0, 1.0),
}

SERIES_GENES = (
    "ESR1 FOXA1 GATA3 MYC E2F1 FOXM1 TP53 TFF1 XBP1 CCND1 BCL2 AGR2 KRT18 CDK4 ODC1 CDKN1A MDM2 "
    "BAX CCNE1 MCM2 CDC6 CENPA CCNB1 PLK1 AURKB"
)
