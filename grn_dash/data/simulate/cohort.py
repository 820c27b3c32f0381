"""Simulated tumours: a continuous structural model over the sample pathway.

A gene's level is a weighted sum of its copy number, its promoter's methylation, the activity of its
transcription factors and noise. Its activity is that level, pushed by the signalling above it.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp
from scipy.stats import zscore

from grn_dash.data.simulate import biology, planted


class Weights(NamedTuple):
    copy_number: float
    methylation: float
    transcription: float
    noise: float


# Regulators follow their own DNA, which is what lets methylation and copy number reveal targets.
REGULATOR = Weights(copy_number=0.6, methylation=-0.65, transcription=0.7, noise=0.4)
TARGET = Weights(copy_number=0.2, methylation=-0.2, transcription=1.0, noise=0.55)
SIGNALLING_WEIGHT = 0.4
SUBTYPE_SPECIFIC_WEIGHT = 1.5
# How far the partners in a complex exceed its scarce component, in standard deviations.
PARTNER_EXCESS = 1.5
# Feedback is weak, so the equations settle well within this many passes.
PASSES = 20


def simulate_cohort(samples: int, random: np.random.Generator) -> dict[str, pd.DataFrame]:
    """The tables `expression`, `copy_number`, `methylation` and `clinical`."""
    shares = np.cumsum(list(biology.SUBTYPE_SHARES.values()))
    codes = random.permutation(np.searchsorted(shares, (np.arange(samples) + 0.5) / samples))
    subtypes = np.array(list(biology.SUBTYPE_SHARES))[codes]
    in_t_cells = {
        *biology.T_CELL_MARKERS.split(),
        *(g for link in biology.MIXTURE for g in link[:2]),
    }
    proteins = planted.pathway().entities.query("type == 'protein'")["name"]
    genes = [gene for gene in proteins if gene not in in_t_cells]
    shift = np.array([biology.SUBTYPE_LEVELS.get(gene, np.zeros(4)) for gene in genes])[:, codes]
    dosage, silencing, noise = random.standard_normal((3, len(genes), samples))
    dosage += 0.3 * shift
    silencing -= 0.3 * shift

    regulators = {*planted.true_network()["regulator"], "ERBB2"}
    weights = np.array([REGULATOR if gene in regulators else TARGET for gene in genes]).T[..., None]
    own = weights[0] * dosage + weights[1] * silencing + weights[3] * noise + 0.65 * shift
    level, activity = _settle(
        dict(zip(genes, own, strict=True)), dict(zip(genes, weights[2], strict=True)), subtypes
    )

    purity = 0.35 + 0.65 * random.beta(5, 3, samples)
    baseline, stroma, promoter = random.standard_normal((3, len(genes), 1))
    # Normal cells dilute the tumour's signal and add a profile of their own.
    expression = purity * 1.3 * np.array([level[gene] for gene in genes]) + (1 - purity) * stroma
    layers = {
        "expression": 9 + 1.2 * baseline + expression + random.normal(0, 0.15, own.shape),
        "copy_number": 0.4 * purity * dosage,
        "methylation": expit(0.5 * promoter - 0.7 + purity * silencing),
    }
    names = pd.Index([f"SIM-{number:03d}" for number in range(1, samples + 1)], name="sample")
    index = pd.Index(genes, name="gene")
    tables = {role: pd.DataFrame(values, index, names).round(3) for role, values in layers.items()}
    clinical = _clinical(names, subtypes, purity, activity, random)
    immune = pd.DataFrame(_t_cell_genes(len(in_t_cells), purity, random), sorted(in_t_cells), names)
    expressed = pd.concat([tables["expression"], immune.round(3)]).sort_index().rename_axis("gene")
    return {**tables, "expression": expressed, "clinical": clinical}


def _t_cell_genes(count: int, purity: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each is its level in T cells times their share of the sample, a varying part of the rest."""
    share = (1 - purity) * random.beta(2, 4, len(purity))
    noise = random.normal(0, 0.5, (count, len(purity)))
    return random.normal(10, 0.8, (count, 1)) + np.log2(share + 0.005) + noise


def _settle(
    own: dict[str, np.ndarray], responsiveness: dict[str, np.ndarray], subtypes: np.ndarray
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Each gene's level and each entity's standardised activity, at the model's fixed point."""
    entities = [*own, *biology.COMPLEXES, *biology.FAMILIES]
    activity = {name: np.zeros(len(subtypes)) for name in entities}
    links_into: dict[tuple[str, str], list] = {}
    for link in planted.planted_links().query("sign != 0").itertuples():
        links_into.setdefault((link.child, link.interaction[:2]), []).append(link)

    def push(name: str, step: str) -> np.ndarray | float:
        links = links_into.get((name, step), [])
        effects = [_effect(link, activity[link.parent], subtypes) for link in links]
        return np.sum(effects, axis=0) / np.sqrt(max(len(links), 1))

    level = {}
    for _ in range(PASSES):
        for name in entities:
            if name in own:
                level[name] = amount = own[name] + responsiveness[name] * push(name, "-t")
            else:
                amount = _assembled(name, activity)
            activity[name] = zscore(zscore(amount) + SIGNALLING_WEIGHT * push(name, "-a"))
    return level, activity


def _effect(link: pd.Series, parent: np.ndarray, subtypes: np.ndarray) -> np.ndarray:
    if link.truth != "subtype-specific":
        return link.sign * parent
    # The child follows the parent within a subtype, so that the dependence alone differs.
    effect = np.zeros(len(parent))
    for subtype in link.subtypes.split(","):
        inside = parent[subtypes == subtype]
        effect[subtypes == subtype] = (inside - inside.mean()) / (inside.std() or 1)
    return link.sign * SUBTYPE_SPECIFIC_WEIGHT * effect


def _assembled(name: str, activity: dict[str, np.ndarray]) -> np.ndarray:
    """A smooth maximum of a family's members, or a smooth minimum of a complex's components."""
    if name in biology.FAMILIES:
        return logsumexp([2 * activity[gene] for gene in biology.FAMILIES[name].split()], axis=0)
    scarce, *partners = (activity[gene] for gene in biology.COMPLEXES[name].split())
    amounts = np.array([scarce, *(partner + PARTNER_EXCESS for partner in partners)])
    return -logsumexp(-2 * amounts, axis=0)


def _clinical(
    names: pd.Index,
    subtypes: np.ndarray,
    purity: np.ndarray,
    activity: dict[str, np.ndarray],
    random: np.random.Generator,
) -> pd.DataFrame:
    """Survival worsens with FOXM1 and HIF1A activity, with age, and in Her2 tumours."""
    count = len(names)
    age = np.clip(random.normal(58, 12, count), 26, 90).round()
    risk = 0.55 * activity["FOXM1"] + 0.35 * activity[biology.HIF] + 0.02 * (age - 58)
    risk += 0.3 * (subtypes == "Her2")
    death = 3800 * (random.exponential(size=count) / np.exp(risk)) ** (1 / 1.3)
    progression = death * np.minimum(random.uniform(0.3, 1.2, count), 1)
    follow_up = random.uniform(700, 4400, count)
    is_er_positive = activity[biology.ER] + random.normal(0, 0.25, count) > -0.35
    columns = {
        "patient": names.str.replace("SIM-", "SIM-P"),
        "subtype": subtypes,
        "er_status": np.where(is_er_positive, "Positive", "Negative"),
        "age": age.astype(int),
        "purity": purity.round(2),
    }
    for endpoint, days in (("os", death), ("pfs", progression)):
        columns[f"{endpoint}_days"] = np.ceil(np.minimum(days, follow_up)).astype(int)
        columns[f"{endpoint}_event"] = (days <= follow_up).astype(int)
    return pd.DataFrame(columns, names)
