"""Regulators on known answers, on random labels and for speed, beside decoupler.

    python -m benchmarks.regulators PEER_PYTHON [SECTION...] [--paradigm FOLDER]

PEER_PYTHON has decoupler and pyarrow. FOLDER keeps a PARADIGM run per cohort between uses.
"""

import argparse
import functools
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import grn_dash
from benchmarks.common import REAL_DATA, timed
from benchmarks.known_cases import FURTHER_CASES, MAIN_CASES, case_auc
from grn_dash.core.context import Context, one_blas_thread
from grn_dash.data.model import Clinical
from grn_dash.data.programmes import z_scores
from grn_dash.data.study import Source, load_study
from grn_dash.regulators.analysis import compute
from grn_dash.regulators.declarations import RegulatorOptions
from grn_dash.workspace.store import Workspace
from tests.ui.dashboard import Tab, browsing, serving
from tests.ui.test_data import drop

COLLECTRI = REAL_DATA / "gold/collectri.csv"
PEERS = ("ulm", "viper")
# The matrix, the options, and the regulators with their known direction.
EXPERIMENTS = {
    "airway": (
        "counts",
        {"column": "dex", "groups": ("treated", "control"), "pairs": "celltype"},
        {"NR3C1": 1},
    ),
    "mouse_ifng": (
        "counts",
        {"column": "condition", "groups": ("IFNg", "UT")},
        {"STAT1": 1, "IRF1": 1},
    ),
    "foxa2_knockout": (
        "expression",
        {"column": "condition", "groups": ("PANC1.FOXA2KO", "PANC1.WT")},
        {"FOXA2": -1},
    ),
}
BASAL = {"column": "pam50", "groups": ("Basal", "LumA")}
DRAWS = 400
_DRAWN = """([before]) => grn.get("regulators")[0] !== before
    && !document.querySelector("body[data-busy], [aria-busy=true]")
    && document.querySelector("[data-name='regulators-regulators-ranking'] .point")"""


def peer(method: str, matrix: pd.DataFrame, repeats: int = 1) -> tuple[pd.DataFrame, float]:
    """Regulators × columns of a matrix of genes × columns, and the CPU seconds."""
    script = Path(__file__).with_name("regulators_peer.py")
    with tempfile.TemporaryDirectory() as scratch:
        given, scores = Path(scratch, "matrix.parquet"), Path(scratch, "scores.parquet")
        # A gene that does not vary in the compared samples has no t.
        matrix.T.fillna(0).to_parquet(given)
        words = [ARGUMENTS.peer_python, script, method, given, COLLECTRI, scores, str(repeats)]
        seconds = float(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)
        return pd.read_parquet(scores), seconds


@functools.cache
def cohort(name: str) -> dict:
    return dict(load_study([Source(file) for file in files_of(name)], Context()).parts)


def analysed(parts: dict, **options):
    with one_blas_thread():
        return compute(RegulatorOptions(**options), Context(), **parts)


def show(title: str, rows: list[dict]) -> None:
    print(f"\n{title}\n{pd.DataFrame(rows).to_string(index=False, float_format='{:.3g}'.format)}")


def files_of(name: str) -> list[Path]:
    """Of an experiment or a cohort, with the regulons."""
    if name not in EXPERIMENTS:
        folder = REAL_DATA / "cohorts" / name
        return [folder / "expression.tsv.gz", folder / "clinical.tsv", COLLECTRI]
    matrix, *_ = EXPERIMENTS[name]
    own = [REAL_DATA / "experiments" / name / file for file in (f"{matrix}.tsv.gz", "samples.tsv")]
    return [*own, COLLECTRI]


def experiments() -> None:
    """Ranks are by absolute score, as the table is sorted. The peers get our moderated t."""
    rows = []
    for name, (*_, options, known) in EXPERIMENTS.items():
        run = grn_dash.run_regulators(study=files_of(name), **options)
        ours = run.tables["regulators"].set_index("regulator")
        t = run.tables["genes"].set_index("gene")[["t"]]
        scores = {"by z": ours["z"]} | {method: peer(method, t)[0]["t"] for method in PEERS}
        for gene, sign in known.items():
            row = {"experiment": name, "known": f"{gene} {sign:+}", "of": len(ours)}
            row |= ours.loc[gene, ["rank", "z", "q", "specificity_q"]].to_dict()
            row |= {key: int(s.abs().rank(ascending=False)[gene]) for key, s in scores.items()}
            rows.append(row | {"seconds": run.seconds})
        print(name, "begins", ", ".join(ours.index[:10]))
    show("Experiments", rows)


def perturbations() -> None:
    """Settings were chosen on every other factor by name. All rank the same regulators.

    "Mismatched" scores each factor in the other factors' experiments: what fame alone would earn.
    """
    truth = pd.read_table(REAL_DATA / "truth/perturbations.tsv.gz", index_col=0).fillna("")
    columns = {
        row.Index: {
            gene: sign
            for genes, sign in ((row.up, 1), (row.down, -1))
            for gene in genes.split("|")
            if gene not in ("", row.tf)
        }
        for row in truth.itertuples()
    }
    matrix = pd.DataFrame(columns).fillna(0).rename_axis("gene")
    run = grn_dash.run_regulators(signature=matrix, regulons=COLLECTRI)
    scores = {"GRN Dash": run.tables["activity"].set_index("regulator")}
    scores |= {method: peer(method, matrix)[0] for method in PEERS}
    common = scores["GRN Dash"].index.intersection(scores["ulm"].index)
    truth = truth[truth["tf"].isin(common)]
    is_tuning = truth["tf"].isin(sorted(set(truth["tf"]))[::2]).to_numpy()
    is_other = truth["tf"].to_numpy()[:, None] != truth["tf"].to_numpy()
    rows = []
    for half, chosen in {"held out": ~is_tuning, "tuning": is_tuning, "all": ...}.items():
        for method, table in scores.items():
            signed = table.loc[common, truth.index] * truth["sign"]
            ranks = signed.rank(ascending=False).loc[truth["tf"]].to_numpy()
            own = ranks.diagonal()[chosen]
            row = {"half": half, "method": method, "n": len(own), "MRR": np.mean(1 / own)}
            row["percentile"] = np.mean(1 - (own - 1) / (len(common) - 1))
            row["top 10"] = np.mean(own <= 10)
            rows.append(row | {"mismatched MRR": np.mean(1 / ranks[chosen][is_other[chosen]])})
    show("Perturbations", rows)


def paradigm_run(name: str, scratch: Path):
    folder, out = REAL_DATA / "cohorts" / name, (ARGUMENTS.paradigm or scratch) / name
    if out.exists():
        return grn_dash.open_run(out)
    return grn_dash.run_paradigm(
        pathway=REAL_DATA / "pathways/superpathway.tab",
        expression=folder / "expression.tsv.gz",
        copy_number=next(folder.glob("copy_number.tsv.gz"), None),
        out=out,
    )


def tumours() -> None:
    """Further cases that copy number defines are not scored with PARADIGM, which reads it."""
    scores, basal = {}, []
    with tempfile.TemporaryDirectory() as scratch:
        for name in dict.fromkeys(case.cohort for case in MAIN_CASES):
            parts, matrix = cohort(name), cohort(name)["expression"]
            ways = {
                "alone": parts,
                "PARADIGM": parts | {"paradigm": paradigm_run(name, Path(scratch))},
            }
            scores[name] = {
                way: analysed(given).tables["activity"].set_index("regulator")
                for way, given in ways.items()
            }
            standard = pd.DataFrame(z_scores(matrix.to_numpy()), matrix.index, matrix.columns)
            scores[name] |= {method: peer(method, standard)[0] for method in PEERS}
            for way, given in ways.items() if name == "tcga_brca" else ():
                run = analysed(given, **BASAL)
                table = run.tables["regulators"].assign(way=way).set_index("regulator", drop=False)
                print(f"Basal against LumA, {way}, begins", ", ".join(table.index[:12]))
                known = table.loc[["ESR1", "FOXA1", "E2F1", "MYC", "TP53"]]
                basal += known[["way", "regulator", "rank", "z", "verdict"]].to_dict("records")
    for title, cases in {"Tumour cases": MAIN_CASES, "Further cases": FURTHER_CASES}.items():
        rows = [
            {"case": str(case)}
            | {
                way: case_auc(case, table.loc[case.regulator])
                for way, table in scores[case.cohort].items()
                if cases is MAIN_CASES or way != "PARADIGM"
            }
            for case in cases
            if case.regulator in scores[case.cohort]["alone"].index
        ]
        means = pd.DataFrame(rows).mean(numeric_only=True).to_dict()
        show(f"{title}, AUC", [*rows, {"case": "mean"} | means])
    show("Basal against LumA", basal)


def random_labels() -> None:
    """Each draw is a whole run. Samples that were not drawn are absent, or only unlabelled."""
    parts, rng, rows = cohort("tcga_brca"), np.random.default_rng(0), []
    matrix = parts["expression"]
    draws = [(380, 380, False), (3, 3, False), (3, 3, True), (3, 20, False), (10, 100, False)]
    for first, second, keeps_rest in [*draws, (10, 750, False)]:
        found, statistics = [], {}
        count = DRAWS // 4 if keeps_rest or first + second > 200 else DRAWS
        for draw in range(count):
            samples = rng.choice(matrix.columns, first + second, replace=False)
            labels = {"patient": samples, "label": ["a"] * first + ["b"] * second}
            given = parts | {"clinical": Clinical(pd.DataFrame(labels, samples))}
            given["expression"] = matrix if keeps_rest else matrix[sorted(samples)]
            tables = analysed(given, column="label").tables
            p, q = tables["regulators"][["p", "q"]].to_numpy().T
            found.append((np.mean(p < 0.05), (q < 0.05).any()))
            statistics[str(draw)] = tables["genes"].set_index("gene")["t"]
        ulm = peer("ulm", pd.DataFrame(statistics))[0].abs()
        row = {"groups": f"{first} vs {second}" + " in the cohort" * keeps_rest, "draws": count}
        row |= dict(zip(("p < 0.05", "any q < 0.05"), np.mean(found, axis=0), strict=True))
        rows.append(row | {"ULM p < 0.05": (ulm > 1.96).mean(axis=None)})
    show("Random labels", rows)


def limma() -> None:
    """The largest differences from R's limma, on the matrix as it was read. Needs Rscript."""
    script, rows = Path(__file__).with_name("regulators_limma.R"), []
    designs = {name: options for name, (*_, options, _) in EXPERIMENTS.items()}
    for name, options in (designs | {"tcga_brca": BASAL}).items():
        tables = analysed(cohort(name), **options).tables
        with tempfile.TemporaryDirectory() as scratch:
            matrix, samples, out = (Path(scratch, file) for file in ("x.tsv", "s.tsv", "out.csv"))
            cohort(name)["expression"].to_csv(matrix, sep="\t")
            tables["samples"].to_csv(samples, sep="\t", index=False)
            words = ["Rscript", script, matrix, samples, options["groups"][0], out]
            subprocess.run(words, check=True, stderr=subprocess.DEVNULL)
            theirs = pd.read_csv(out, index_col=0, keep_default_na=False)
        ours = tables["genes"].set_index("gene").loc[theirs.index]
        row = {"data": name, "genes": len(ours), "t": (ours["t"] - theirs["t"]).abs().max()}
        row["log2 fold change"] = (ours["log2_fold_change"] - theirs["logFC"]).abs().max()
        rows.append(row | {"q, relative": (ours["q"] / theirs["adj.P.Val"] - 1).abs().max()})
    show("Against limma", rows)


def clicks() -> None:
    """Seconds from pressing Run until the ranking is drawn, after the files were loaded."""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        Workspace(Path(scratch)).save_document("settings", "sample", {"analysed": True})
        with serving(scratch) as server, browsing() as browser:
            tab = Tab(browser, server.address)
            for name in (*EXPERIMENTS, "tcga_brca"):
                drop(tab.open("data", **{"data.into": "new"}), *files_of(name))
                row = {"data": name}
                for seed in (0, 1, 2):
                    keys = {"regulators.seed": seed, "regulators.open": 1}
                    tab.open("regulators", dataset=tab.view("dataset"), **keys)
                    # A user takes at least this long to read the form.
                    tab.page.wait_for_timeout(3000)
                    before, started = tab.view("regulators"), time.perf_counter()
                    tab.page.click("[data-form='regulators'] button.primary")
                    tab.page.wait_for_function(_DRAWN, arg=before)
                    row[f"run {seed + 1}"] = time.perf_counter() - started
                rows.append(row)
    show("From the click", rows)


def speed() -> None:
    """CPU seconds, the least of three. The samples are noisy copies of TCGA breast's."""
    parts, rng, rows = cohort("tcga_brca"), np.random.default_rng(0), []
    for size in (1000, 10_000):
        matrix = parts["expression"].sample(size, axis=1, replace=True, random_state=0)
        matrix = matrix.set_axis([f"s{n:05}" for n in range(size)], axis=1)
        matrix += rng.normal(0, 0.3, matrix.shape)
        given = {"expression": matrix, "gold": parts["gold"]}
        ours = min(timed(functools.partial(analysed, given)).cpu for _ in range(3))
        ulm = peer("ulm", matrix, 3)[1]
        rows.append({"samples": size, "GRN Dash": ours, "ULM": ulm, "ratio": ours / ulm})
    show("Scores alone, learning included", rows)


SECTIONS = {
    section.__name__: section
    for section in (experiments, perturbations, tumours, random_labels, limma, clicks, speed)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer_python")
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--paradigm", type=Path)
    ARGUMENTS = parser.parse_args()
    for section in ARGUMENTS.sections or SECTIONS:
        SECTIONS[section]()
