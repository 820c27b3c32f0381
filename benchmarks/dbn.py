"""The DBN: accuracy against dynGENIE3, speed, priors, calibration and MCMC.

python -m benchmarks.dbn [PART ...] [--cases NAME ...] [--dyngenie3 FILE] [--bingo FOLDER]

Both peers are optional. FILE is dynGENIE3_python/dynGENIE3.py of github.com/vahuynh/dynGENIE3.
FOLDER holds results of github.com/AtteAalto/BINGO: CASE-N.csv is the regulators × targets matrix
for the Nth network of a case, from 0, with genes in the order of their names.
"""

import argparse
import contextlib
import io
import runpy
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks.common import REAL_DATA, timed
from benchmarks.simulated_series import Simulated, as_network, kinetic, linear, unconnected
from grn_dash.core.context import Context
from grn_dash.core.result import Result
from grn_dash.data.model import Network, TimeSeries
from grn_dash.data.study import Source, load_study
from grn_dash.networks.curated import edge_matrix, known_genes
from grn_dash.networks.dbn import model
from grn_dash.networks.dbn.analysis import compute
from grn_dash.networks.dbn.dynamics import Dynamics, learn_dynamics
from grn_dash.networks.declarations import DbnOptions
from grn_dash.networks.pairs import Pairs

FOLDER = REAL_DATA / "timeseries"
DREAM_TIMES = np.arange(21) * 50
UNEVEN_TIMES = np.array([0, 10, 20, 40, 60, 100, 150, 200, 300, 400, 600])
PAPER = {"score": "bde", "sparsity": "none"}
PLAIN = {"dynamics": "plain", "sparsity": "fixed"}
Peer = Callable[..., np.ndarray] | None


def read_series(*names: str) -> TimeSeries:
    return load_study([Source(FOLDER / name) for name in names], Context()).parts["series"]


def with_truth(series: TimeSeries, name: str) -> Simulated:
    edges = pd.read_csv(FOLDER / name, sep="\t", names=["regulator", "target", "score"])
    genes = list(series.values)
    return Simulated(series, np.nan_to_num(edge_matrix(edges, "score", genes, genes)))


def run(series: TimeSeries, *priors: Network, **options: object) -> Result:
    return compute(DbnOptions(**options), Context(threads=1), series=series, prior=priors)


def matrix(result: Result, series: TimeSeries, column: str = "score") -> np.ndarray:
    return edge_matrix(result.tables["edges"], column, list(series.values), list(series.values))


def aupr(case: Simulated, scores: np.ndarray) -> float:
    pairs = ~np.eye(len(scores), dtype=bool)
    return average_precision_score(case.signs[pairs] != 0, scores[pairs])


def our_aupr(case: Simulated, *priors: Network, **options: object) -> float:
    return aupr(case, matrix(run(case.series, *priors, **options), case.series))


def mean_aupr(cases: list[Simulated], **options: object) -> float:
    return np.mean([our_aupr(case, **options) for case in cases])


def load_peer(path: str) -> Peer:
    infer = runpy.run_path(path)["dynGENIE3"]

    def scores(series: TimeSeries, **options: object) -> np.ndarray:
        parts = [part.droplevel(0) for _, part in series.values.groupby(level=0)]
        values, times = [p.to_numpy() for p in parts], [p.index.to_numpy() for p in parts]
        with contextlib.redirect_stdout(io.StringIO()):
            return infer(values, times, **options)[0]

    return scores


def compare(name: str, cases: list[Simulated], peer: Peer) -> None:
    ours = timed(lambda: mean_aupr(cases))
    chance = np.mean([np.abs(c.signs).sum() / (c.signs.size - len(c.signs)) for c in cases])
    line = f"{name:13} AUPR {ours.value:.3f} (chance {chance:.3f}), {ours.cpu / len(cases):.2f} s"
    if peer:
        other = timed(lambda: np.mean([aupr(case, peer(case.series)) for case in cases]))
        line += (
            f"; dynGENIE3 {other.value:.3f}, {other.cpu / len(cases):.0f} s: "
            f"{ours.value / other.value:.1f}× its AUPR in 1/{other.cpu / ours.cpu:.0f} of its CPU"
        )
    print(line, flush=True)


def dream4(size: int, number: int) -> list[Simulated]:
    stem = f"dream4/insilico_size{size}_{number}"
    return [with_truth(read_series(f"{stem}_timeseries.tsv"), f"{stem}_goldstandard.tsv")]


def irma(*switches: str) -> list[Simulated]:
    series = read_series(*(f"irma_switch_{switch}.tsv" for switch in switches))
    return [with_truth(series, "irma_goldstandard.tsv")]


def simulated(
    simulate: Callable[..., Simulated], *design: object, **how: object
) -> list[Simulated]:
    # The defaults were chosen on seeds below 100.
    return [simulate(seed, *design, **how) for seed in range(1000, 1003)]


CASES = {
    "dream4-100-1": partial(dream4, 100, 1),
    "dream4-100-2": partial(dream4, 100, 2),
    "dream4-10-1": partial(dream4, 10, 1),
    "dream4-10-2": partial(dream4, 10, 2),
    "irma-both": partial(irma, "on", "off"),
    "irma-on": partial(irma, "on"),
    "irma-off": partial(irma, "off"),
    "stimulated": partial(simulated, kinetic, 30, 8, DREAM_TIMES),
    "held-out-10": lambda: [kinetic(seed, 10, 5, DREAM_TIMES) for seed in range(7000, 7004)],
    "relaxing": partial(
        simulated, kinetic, 30, 8, DREAM_TIMES[:11] / 2, stimulus_ends=0, hubs=False
    ),
    "uneven": partial(simulated, kinetic, 30, 6, UNEVEN_TIMES, stimulus_ends=np.inf),
    "linear": partial(simulated, linear, 25, 5, 13),
    "cell-lines": partial(simulated, linear, 25, 5, 13, offsets=3),
}


def accuracy(arguments: argparse.Namespace) -> None:
    for name in arguments.cases:
        compare(name, CASES[name](), arguments.dyngenie3)


def bingo(arguments: argparse.Namespace) -> None:
    for name in arguments.cases if arguments.bingo else ():
        for number, case in enumerate(CASES[name]()):
            if (file := arguments.bingo / f"{name}-{number}.csv").exists():
                theirs = aupr(case, np.loadtxt(file, delimiter=","))
                print(f"{file.stem:15} AUPR {our_aupr(case):.3f}; BINGO {theirs:.3f}")


def a549(arguments: argparse.Namespace) -> None:
    """The 200 most variable genes that CollecTRI has, with its factors as the regulators."""
    gold = load_study([Source(REAL_DATA / "gold/collectri.csv")], Context()).parts["gold"]
    values = read_series("a549_dexamethasone").values
    genes = sorted(values.var()[lambda v: v.index.isin(known_genes(gold))].nlargest(200).index)
    series, is_factor = TimeSeries(values[genes]), np.isin(genes, gold.edges["regulator"])
    factors = list(np.array(genes)[is_factor])
    scores = {"ours": timed(lambda: matrix(run(series, regulators=factors), series))}
    if arguments.dyngenie3:
        names = {"gene_names": genes, "regulators": factors}
        scores["dynGENIE3"] = timed(lambda: arguments.dyngenie3(series, **names))
    pairs = is_factor[:, None] & ~np.eye(len(genes), dtype=bool)
    known = Pairs(genes, genes).known(gold)[pairs]
    print(f"A549: {len(factors)} factors, {known.sum()} known edges, chance {known.mean():.3f}")
    for name, found in scores.items():
        ranked = found.value[pairs]
        print(
            f"  {name}: AUPR {average_precision_score(known, ranked):.3f}, AUC "
            f"{roc_auc_score(known, ranked):.3f}, {known[np.argsort(-ranked)[:100]].sum()} known "
            f"among the best 100, {found.cpu:.1f} s"
        )


def departures(arguments: argparse.Namespace) -> None:
    """The AUPR without each thing that the default adds to the plain model."""
    rows = {}
    for name in arguments.cases:
        cases = CASES[name]()
        rows[name] = {
            "default": mean_aupr(cases),
            "out-degrees": mean_aupr(cases, sparsity="fixed"),
        }
        for field, plain in asdict(Dynamics()).items():
            with mock.patch.object(model, "learn_dynamics", partial(_learn_but, {field: plain})):
                rows[name][field] = mean_aupr(cases)
        with mock.patch.object(model.Problem, "bde_share", 0):
            rows[name]["bde"] = mean_aupr(cases)
        rows[name] |= {"plain": mean_aupr(cases, **PLAIN), "paper": mean_aupr(cases, **PAPER)}
    print(pd.DataFrame(rows).T.round(3).to_string())


def _learn_but(plain: dict[str, object], *problem: object) -> Dynamics:
    return replace(learn_dynamics(*problem), **plain)


def noisy_prior(case: Simulated, seed: int, separation: float) -> Network:
    """Scores in (0, 1) in which true edges lie `separation` standard deviations higher."""
    noise = np.random.default_rng(seed).normal(size=case.signs.shape)
    return as_network(1 / (1 + np.exp(-noise - separation * (case.signs != 0))), case.series)


def speed(_: argparse.Namespace) -> None:
    case = linear(0, 25, 7, 7)
    priors = [noisy_prior(case, seed, 1.5) for seed in (1, 2)]
    small = timed(lambda: run(case.series, *priors))
    print(f"25 genes, two priors: {small.wall:.2f} s, {small.cpu:.2f} s of CPU")
    series = read_series("a549_dexamethasone")
    large = timed(lambda: compute(DbnOptions(), Context(), series=series))
    print(f"{series.values.shape[1]:,} genes of A549: {large.wall:.0f} s, {large.cpu:.0f} s of CPU")


def priors(_: argparse.Namespace) -> None:
    designs = {
        "linear": lambda seed: linear(seed, 25, 7, 7),
        "kinetic": lambda seed: kinetic(seed, 25, 5, DREAM_TIMES),
    }
    for name, simulate in designs.items():
        rows = []
        for seed in range(1000, 1020):
            case = simulate(seed)
            rows.append({"prior": "none", "aupr": our_aupr(case)})
            for kind, separation in {"good": 1.5, "random": 0, "misleading": -1.5}.items():
                result = run(case.series, noisy_prior(case, seed + 1, separation))
                verdict = result.tables["priors"].iloc[0]
                rows.append(
                    {
                        "prior": kind,
                        "aupr": aupr(case, matrix(result, case.series)),
                        "beta": verdict["beta"],
                        "agrees": float(verdict["agreement"] == "agrees"),
                    }
                )
        print(f"Simulated {name}, 25 genes, means of 20 networks")
        print(pd.DataFrame(rows).groupby("prior", sort=False).mean().round(3).to_string())


def calibration(_: argparse.Namespace) -> None:
    designs = {
        "Simulated linear": [linear(seed, 25, 5, 13) for seed in range(1000, 1200)],
        "Simulated kinetic": [kinetic(seed, 25, 5, DREAM_TIMES) for seed in range(1000, 1060)],
        "Kinetic, 10 genes": [kinetic(seed, 10, 5, DREAM_TIMES) for seed in range(1000, 1100)],
        "DREAM4, 100 genes": dream4(100, 1) + dream4(100, 2),
    }
    for name, cases in designs.items():
        frames = []
        for case in cases:
            result = run(case.series)
            columns = {
                name: matrix(result, case.series, name).ravel() for name in ("score", "sign")
            }
            frames.append(pd.DataFrame(columns | {"truth": case.signs.ravel()}).dropna())
        edges = pd.concat(frames).eval("real = truth != 0")
        bins = edges.groupby(pd.cut(edges["score"], [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]), observed=True)
        table = bins.agg(edges=("real", "size"), stated=("score", "mean"), right=("real", "mean"))
        print(f"{name}, {len(cases)} networks\n{table.round(3).to_string()}")
        # DREAM4's known edges have no signs.
        if edges["truth"].min() < 0:
            found = edges.query("real and score > 0.5")
            print(f"Signs right on likely, real edges: {found.eval('sign == truth').mean():.1%}")


def null(_: argparse.Namespace) -> None:
    def likely() -> float:
        cases = (unconnected(seed, 50, 4, 8) for seed in range(1000, 1020))
        return np.mean([run(case.series).summary["n_likely"] for case in cases])

    print(f"Simulated, 50 unconnected genes with shared noise: {likely():.1f} likely edges")
    with mock.patch.object(model, "effective_counts", lambda rows: np.ones(len(rows))):
        print(f"  with the plain, not the effective, number of targets: {likely():.1f}")


def mcmc(_: argparse.Namespace) -> None:
    case = linear(0, 25, 7, 7)
    priors = [noisy_prior(case, seed, 1.5) for seed in (1, 2)]
    for sweeps in (200, 2000, 20_000):
        facts = run(case.series, *priors, inference="mcmc", sweeps=sweeps).summary["mcmc"]
        print(
            f"{sweeps:6,} sweeps: at most {facts['largest_difference']:.3f} from exact, "
            f"R-hat at most {facts['largest_r_hat']:.3f}"
        )


if __name__ == "__main__":
    every_part = (accuracy, bingo, a549, departures, speed, priors, calibration, null, mcmc)
    parts = {part.__name__: part for part in every_part}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--dyngenie3", type=load_peer, metavar="FILE")
    parser.add_argument("--bingo", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for name in arguments.parts or parts:
            parts[name](arguments)
