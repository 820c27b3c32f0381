"""A simulated RNA-seq experiment: four cell lines, each with and without a drug."""

from pathlib import Path

import numpy as np
import pandas as pd

SEED = 2014
GENES, REGULATORS, LINES = 3000, 60, 4
# The mean log2 change that the drug gives the targets of a regulator.
EFFECTS = {"TF07": 1.6, "TF21": -1.1}
# It has a third of the first regulator's targets, and does nothing.
BYSTANDER = "TF33"
# Its targets move together from sample to sample, whatever the treatment.
RESTLESS = "TF48"
_FOLLOWING = 0.7


def simulate_experiment(rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """`counts`, `samples`, `regulons` and `gene_sets`."""
    regulators = [f"TF{number:02}" for number in range(1, REGULATORS + 1)]
    genes = pd.Index([*regulators, *(f"GENE{n:04}" for n in range(1, GENES + 1))], name="gene")
    samples = pd.DataFrame(
        [
            (f"line{line}_{treatment}", treatment, f"line{line}")
            for line in range(1, LINES + 1)
            for treatment in ("control", "drug")
        ],
        columns=["sample", "treatment", "cell_line"],
    )
    regulons = _regulons(regulators, genes[REGULATORS:], rng)
    is_treated = (samples["treatment"] == "drug").to_numpy()
    levels = rng.normal(7, 2, (len(genes), 1))
    levels = levels + rng.normal(0, 0.4, (len(genes), LINES)).repeat(2, axis=1)
    activities = {name: effect * is_treated for name, effect in EFFECTS.items()}
    for name, activity in (activities | {RESTLESS: rng.normal(0, 0.7, len(samples))}).items():
        targets = regulons[regulons["source"] == name]
        follows = (rng.random(len(targets)) < _FOLLOWING) * rng.gamma(4, 1 / 4, len(targets))
        levels[genes.get_indexer(targets["target"])] += np.outer(
            targets["weight"] * follows, activity
        )
    # The drug also changes genes that no curated regulator explains.
    others = (rng.random(len(genes)) < 0.08) * rng.normal(0, 0.8, len(genes))
    means = 2 ** (levels + np.outer(others, is_treated)) * rng.uniform(0.7, 1.4, len(samples))
    counts = rng.poisson(means * rng.gamma(40, 1 / 40, means.shape))
    return {
        "counts": pd.DataFrame(counts, genes, samples["sample"]).reset_index(),
        "samples": samples,
        "regulons": regulons,
        "gene_sets": _gene_sets(regulons, genes, rng),
    }


def write_experiment(folder: Path, seed: int = SEED) -> None:
    mark = f"# Simulated by grn_dash.data.simulate with seed {seed}. Not real data.\n"
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in simulate_experiment(np.random.default_rng(seed)).items():
        text = mark + table.to_csv(sep="\t", index=False, lineterminator="\n")
        (folder / f"{name}.tsv").write_text(text, encoding="utf-8", newline="\n")


def _regulons(regulators: list[str], genes: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
    signs = {
        name: {
            gene: -1 if rng.random() < 0.25 else 1
            for gene in rng.choice(genes, 45 if name in EFFECTS else rng.integers(15, 60), False)
        }
        for name in regulators
    }
    signs[BYSTANDER] |= dict(list(signs[next(iter(EFFECTS))].items())[::3])
    rows = [(name, gene, sign) for name in regulators for gene, sign in sorted(signs[name].items())]
    return pd.DataFrame(rows, columns=["source", "target", "weight"])


def _gene_sets(regulons: pd.DataFrame, genes: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
    """Random sets, and one that also holds the genes which the first regulator activates."""
    sets = {f"Process {n:02}": set(rng.choice(genes, 40, False)) for n in range(1, 20)}
    activated = regulons[(regulons["source"] == next(iter(EFFECTS))) & (regulons["weight"] > 0)]
    sets["Drug response"] = {*activated["target"], *rng.choice(genes, 15, False)}
    rows = [(name, gene) for name, members in sets.items() for gene in sorted(members)]
    return pd.DataFrame(rows, columns=["gene_set", "gene"])


if __name__ == "__main__":
    write_experiment(Path("sample_experiment"))
