"""CCA: speed, the paper's top edge, known edges, and claims where there is nothing to find.

python -m benchmarks.cca [speed] [paper] [noise] [known] [mixture] [relabelled] [scale]
"""

import argparse
import functools
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.cross_decomposition import CCA
from threadpoolctl import threadpool_limits

from benchmarks.common import REAL_DATA, timed
from benchmarks.known_answers import OTHER_MARKERS, cell_type_design, with_shuffled_residuals
from grn_dash.core.context import Context
from grn_dash.core.result import Result
from grn_dash.data.markers import MARKERS
from grn_dash.data.study import Source, load_study
from grn_dash.networks.cca import analysis
from grn_dash.networks.cca.analysis import compute, layer_scorers
from grn_dash.networks.declarations import CcaOptions
from grn_dash.networks.selection import TABLE_1, Choice

LAYERS = ("expression", "methylation", "copy_number")
# A tenth of the default, for the many runs on null cohorts.
FEW_RESAMPLES = 250_000


@functools.cache
def breast_cohort() -> dict[str, pd.DataFrame]:
    """The genes that have every layer, the most variable first."""
    folder = REAL_DATA / "cohorts" / "tcga_brca"
    layers = {
        name: pd.read_csv(folder / f"{name}.tsv.gz", sep="\t", index_col=0) for name in LAYERS
    }
    shared = functools.reduce(pd.Index.intersection, (layer.index for layer in layers.values()))
    genes = layers["expression"].loc[shared].var(axis=1).sort_values(ascending=False).index
    samples = layers["expression"].columns
    return {name: layer.loc[genes, samples].astype(float) for name, layer in layers.items()}


def methylation_of(genes: pd.Index) -> dict[str, pd.DataFrame]:
    return {name: breast_cohort()[name].loc[genes] for name in LAYERS[:2]}


def table_1_genes() -> pd.Index:
    return breast_cohort()["expression"].index.intersection(" ".join(TABLE_1.values()).split())


def scikit_learn_scores(regulators: np.ndarray, targets: np.ndarray, resamples: int) -> np.ndarray:
    """Algorithm 1 as one would first write it, on samples × genes."""
    rng = np.random.default_rng(1)
    genes = regulators.shape[1]
    total, count = np.zeros((2, genes, genes))
    for _ in range(resamples):
        rows, columns = rng.permutation(genes)[:10].reshape(2, 5)
        model = CCA(1, scale=False)
        c, d = model.fit_transform(regulators[:, rows], targets[:, columns])
        u, v = np.abs(model.x_weights_[:, 0]) / c.std(), np.abs(model.y_weights_[:, 0]) / d.std()
        kept = np.argsort(-u)[:4]
        pairs = np.ix_(rows[kept], columns)
        rho = abs(np.corrcoef(c[:, 0], d[:, 0])[0, 1])
        total[pairs] += (u[kept, None] + v) * rho / (u.max() + v.max())
        count[pairs] += 1
    return total / np.where(count, count, np.nan)


def speed() -> None:
    genes = breast_cohort()["methylation"].dropna().index[:25].sort_values()
    cohort, context = methylation_of(genes), Context(threads=1)
    options = CcaOptions(resamples=10_000)
    choice = Choice(list(genes), list(genes), "", [])
    (scorer,), _ = layer_scorers(["methylation"], cohort, choice, None, options)
    standard = [
        ((layer.T - layer.T.mean()) / layer.T.std()).to_numpy() for layer in cohort.values()
    ]
    with threadpool_limits(1):
        peer = timed(lambda: scikit_learn_scores(standard[1], standard[0], 10_000))
        scores = min((timed(lambda: scorer.scores(context)) for _ in range(9)), key=lambda t: t.cpu)
        whole = min(timed(lambda: compute(options, context, **cohort)).cpu for _ in range(5))
    pairs = ~np.eye(25, dtype=bool)
    agreement = np.corrcoef(peer.value[pairs], scores.value[pairs])[0, 1]
    print(
        f"25 genes, 10,000 resamples, CPU time on one thread; scores agree at r = {agreement:.3f}"
    )
    print(f"  scikit-learn loop {peer.cpu:.1f} s")
    print(f"  scores {scores.cpu * 1000:.1f} ms, {peer.cpu / scores.cpu:,.0f}×")
    print(f"  whole analysis with p-values {whole * 1000:.0f} ms, {peer.cpu / whole:,.0f}×")


def paper() -> None:
    genes = table_1_genes()
    edges = compute(CcaOptions(), Context(), **methylation_of(genes)).tables["edges"]
    scores = edges.set_index(["regulator", "target"])["score"]
    print(f"Methylation, {len(genes)} genes of Table 1")
    print(f"  FOXA1 → ESR1 {scores['FOXA1', 'ESR1']:.3f} (paper 0.75)")
    print(f"  BCL2 → ESR1 {scores['BCL2', 'ESR1']:.3f} (paper 0.71)")


def noise() -> None:
    real = methylation_of(table_1_genes())
    names = ["NOISE1", "NOISE2", "NOISE3"]
    found = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        cohort = {
            name: pd.concat(
                [layer, pd.DataFrame(rng.random((3, layer.shape[1])), names, layer.columns)]
            )
            for name, layer in real.items()
        }
        edges = compute(CcaOptions(seed=seed), Context(), **cohort).tables["edges"]
        found.append(edges[edges[["regulator", "target"]].isin(names).any(axis=1)])
    edges = pd.concat(found)
    print(f"{len(edges):,} edges of pure-noise genes, 20 seeds")
    print(
        f"  p < 0.05: {(edges['p'] < 0.05).mean():.1%}; q < 0.05: {(edges['q'] < 0.05).mean():.1%}"
    )


@functools.cache
def cohort_layers(name: str) -> dict[str, pd.DataFrame]:
    parts = load_study([Source(REAL_DATA / "cohorts" / name)], Context()).parts
    samples = parts["expression"].columns
    return {layer: parts[layer].reindex(columns=samples) for layer in LAYERS if layer in parts}


@functools.cache
def collectri() -> pd.DataFrame:
    return load_study([Source(REAL_DATA / "gold/collectri.csv")], Context()).parts["gold"].edges


def with_factors(layers: dict[str, pd.DataFrame], /, **options: object) -> Result:
    """A run that is given CollecTRI's list of factors, and none of its edges or targets."""
    factors = sorted(set(collectri()["regulator"]))
    with mock.patch.object(analysis, "transcription_factors") as listed:
        listed.return_value = list(layers["expression"].index.intersection(factors))
        return compute(CcaOptions(**options), Context(threads=1), **layers)


def known() -> None:
    """CollecTRI's edges among the best 100, beside other rankings of the same pairs."""
    pairs, rows = pd.MultiIndex.from_frame(collectri()[["regulator", "target"]]), {}
    for name in ("tcga_brca", "tcga_gbm", "duke_gse3143"):
        layers = cohort_layers(name)
        run = timed(functools.partial(with_factors, layers))
        edges = run.value.tables["edges"].set_index(["regulator", "target"])
        genes = layers["expression"].loc[run.value.tables["genes"]["gene"].to_numpy()]
        rankings = {
            "default": pd.Series(-np.arange(len(edges)), edges.index),
            "score": edges["score"],
            "layers' r": edges.filter(like="correlation_").abs().mean(axis=1),
            "expression r": genes.T.corr().abs().stack()[edges.index],
        }
        rows[name] = {how: by.nlargest(100).index.isin(pairs).sum() for how, by in rankings.items()}
        rows[name] |= {"chance": 100 * edges.index.isin(pairs).mean(), "CPU, s": run.cpu}
        print(
            name, run.value.summary["n_significant"], "at q < 0.05;", run.value.summary["verdicts"]
        )
    print(pd.DataFrame(rows).T.round(1).to_string())


def mixture() -> None:
    """Each gene's fit on cell types plus its shuffled residuals, in every layer."""
    layers, rng = cohort_layers("tcga_brca"), np.random.default_rng(0)
    markers = {"built-in": MARKERS.values(), "other": [genes.split() for genes in OTHER_MARKERS]}
    for name, marker_sets in markers.items():
        design = cell_type_design(layers["expression"], marker_sets)
        null = {kind: with_shuffled_residuals(x, design, rng) for kind, x in layers.items()}
        for scored in ((), ("expression",)):
            facts = with_factors(null, layers=scored, resamples=FEW_RESAMPLES).summary
            print(
                f"{name} markers, {' and '.join(facts['layers'])}: {facts['n_significant']:,} of "
                f"{facts['n_edges']:,} at q < 0.05; {facts['verdicts']}"
            )


def relabelled() -> None:
    """Every gene takes another's name in all layers, so the factors are random genes."""
    layers, rows = breast_cohort(), []
    for seed in range(20):
        names = np.random.default_rng(seed).permutation(layers["expression"].index)
        cohort = {name: layer.set_axis(names) for name, layer in layers.items()}
        edges = with_factors(cohort, resamples=FEW_RESAMPLES).tables["edges"]
        p = edges["specificity_p"].dropna()
        rows.append((sum(edges["verdict"] == "specific"), np.mean(p < 0.05), np.mean(p < 0.001)))
    specific, *shares = np.transpose(rows)
    print(f"Specific edges: {specific}; p < 0.05 and p < 0.001: {np.mean(shares, axis=1)}")


def scale() -> None:
    cohort = methylation_of(breast_cohort()["expression"].index[:2000])
    run = timed(lambda: compute(CcaOptions(most_genes=2000), Context(), **cohort))
    facts = run.value.summary["layers"]["methylation"]
    print(
        f"{facts['regulators']:,} genes, {facts['subsets']['resamples']:,} resamples, with "
        f"p-values: {run.wall:.0f} s, {run.cpu:.0f} s of CPU"
    )


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (speed, paper, noise, known, mixture, relabelled, scale)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    for name in parser.parse_args().parts or parts:
        parts[name]()
