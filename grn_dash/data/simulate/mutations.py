"""Simulated mutations, dealt to the tumours whose expression they would explain."""

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import zscore

from grn_dash.data.simulate import biology, planted

UNSEQUENCED = 20
# Each gene's log odds of being mutated in Basal, Her2, LumA and LumB tumours.
LOG_ODDS = {
    "TP53": (0.6, 0.0, -2.2, -1.2),
    "PIK3CA": (-2.4, -0.6, 0.4, -0.4),
    "KEAP1": (-2.8, -2.8, -2.8, -2.8),
    "KMT2C": (-1.7, -1.7, -1.7, -1.7),
    "MAP3K1": (-4.0, -3.0, -1.4, -2.4),
    "TTN": (-1.6, -1.6, -1.6, -1.6),
    "MUC16": (-2.3, -2.3, -2.3, -2.3),
}
# Mutants are likelier where this regulator is more (+) or less (−) active than in its subtype.
SHIFTS = {"TP53": ("TP53", -1.8), "KEAP1": ("NFE2L2", 1.8)}
# Mutants are likelier where this target does not follow its regulator.
UNCOUPLES = {"KMT2C": ("ESR1", "TFF1", -6.0)}
ONCOGENES = {"PIK3CA"}
CLASSES = {
    "Missense_Mutation": 0.6,
    "Nonsense_Mutation": 0.15,
    "Frame_Shift_Del": 0.13,
    "Splice_Site": 0.07,
    "In_Frame_Del": 0.05,
}


def simulate_mutations(
    expression: pd.DataFrame, subtypes: pd.Series, random: np.random.Generator
) -> pd.DataFrame:
    """Rows of a MAF. Every sequenced sample has a few silent ones."""
    within = expression.T.groupby(subtypes).transform(zscore)
    codes = pd.Index(biology.SUBTYPE_SHARES).get_indexer(subtypes)
    is_sequenced = random.permutation(len(subtypes)) >= UNSEQUENCED
    rows = []
    for gene, by_subtype in LOG_ODDS.items():
        log_odds = np.array(by_subtype)[codes]
        if gene in SHIFTS:
            regulator, slope = SHIFTS[gene]
            log_odds += slope * _activity(within, regulator)
        if gene in UNCOUPLES:
            regulator, target, slope = UNCOUPLES[gene]
            log_odds += slope * (_activity(within, regulator, target) * within[target]).clip(
                -1, 0.4
            )
        for sample in subtypes.index[is_sequenced & (random.random(len(codes)) < expit(log_odds))]:
            drawn = random.choice(list(CLASSES), p=list(CLASSES.values()))
            rows.append((gene, sample, "Missense_Mutation" if gene in ONCOGENES else str(drawn)))
    for sample in subtypes.index[is_sequenced]:
        rows += [(str(gene), sample, "Silent") for gene in random.choice(expression.index, 2)]
    columns = ["Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification"]
    return pd.DataFrame(rows, columns=columns).sort_values(columns[1::-1], ignore_index=True)


def _activity(within: pd.DataFrame, regulator: str, without: str = "") -> pd.Series:
    """The standardised, signed sum of the regulator's true targets."""
    network = planted.true_network()
    targets = network[(network["regulator"] == regulator) & (network["target"] != without)]
    return zscore(within[targets["target"]] @ targets["sign"].to_numpy())
