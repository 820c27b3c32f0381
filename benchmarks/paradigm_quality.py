"""Whether PARADIGM's tests are calibrated, its learning helps, and its activities make sense.

python -m benchmarks.paradigm_quality [convergence] [calibration] [hidden] [biology]
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from benchmarks.common import REAL_DATA
from benchmarks.paradigm_cohorts import default_evidence, graph_and_states, parts_of
from benchmarks.paradigm_reference import change_in_one_full_sweep
from grn_dash.core.context import Context
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.data.correlation import correlations
from grn_dash.data.detection import typical_level
from grn_dash.data.mixture import mixture_of
from grn_dash.paradigm.adjustment import adjust, without_broad_programmes
from grn_dash.paradigm.analysis import compute
from grn_dash.paradigm.declarations import ParadigmOptions
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.engine.lanes import LANES
from grn_dash.paradigm.engine.readout import leanings
from grn_dash.paradigm.engine.schedule import TOLERANCE
from grn_dash.paradigm.evidence import discretise
from grn_dash.paradigm.learning import learn
from grn_dash.paradigm.significance import SMALLEST_DEVIATION, LinkTests
from grn_dash.paradigm.states import (
    EXPRESSION,
    MISSING,
    grades,
    measured,
    redrawn,
    relabelled,
    shuffled,
)
from grn_dash.paradigm.tables import shared_table, starting_parameters
from grn_dash.paradigm.verdicts import verdicts

REPEATS = 3
MARKERS = {"FOXA1": "LumA", "ESR1": "LumA", "FOXM1": "Basal", "MYC/Max (complex)": "Basal"}


def convergence() -> None:
    """Whether samples that the fast schedule calls converged survive a sweep of every message."""
    graph, states = graph_and_states("tcga_brca", 256)
    engine = Engine(graph, graph.genes, measured(states))
    claimed, further = np.empty((2, states.shape[2]))
    edges = engine.link_edges[:, engine.informed_links].ravel()
    rows = np.empty((len(edges), states.shape[2] // LANES, LANES), np.float32)
    messages = rows.reshape(2, -1, states.shape[2])

    def read(block, samples: slice) -> None:
        claimed[samples] = block.largest_change[: block.size]
        leanings(block.wiring, block.memory, edges, rows, samples.start // LANES)
        further[samples] = change_in_one_full_sweep(block)

    curated = starting_parameters(graph)
    for name, tables in {
        "learned": _fit(engine, states, ParadigmOptions()),
        "curated": curated,
    }.items():
        engine.propagate(tables, states, Context(), read)
        changes = further[claimed <= TOLERANCE]
        print(
            f"{name} tables: {len(changes)} of {len(claimed)} converged. In a further sweep "
            f"{(changes <= TOLERANCE).sum()} stay within {TOLERANCE}; at most {changes.max():.4f}"
        )
    brief = engine.link_messages(states, np.flatnonzero(engine.informed_links), Context())
    varies = brief.std(axis=2).min(axis=0) >= SMALLEST_DEVIATION
    both = pd.DataFrame([correlations(*found[:, varies]) for found in (brief, messages)]).T
    print(f"Links' r after the tests' short schedule, against settled: {both.corr().iat[0, 1]:.3f}")


def calibration() -> None:
    """Both tests as a default run makes them, on the evidence adjusted for cell mixture."""
    print("cohort samples data test: share of testable links at p < 0.05 (number at q < 0.05)")
    for cohort, samples in (("tcga_brca", None), ("tcga_gbm", None), ("tcga_brca", 30)):
        graph, layers, evidence = default_evidence(cohort, samples)
        design, rng = np.ones((len(evidence.samples), 1)), np.random.default_rng(0)
        mixture = mixture_of(layers["expression"])
        states = adjust(evidence, layers, design, mixture, np.ones(len(design), bool)).states
        engine = Engine(graph, evidence.genes, measured(states))
        tests = LinkTests(engine, states, design, rng, Context(), spent=mixture.scores.shape[1])
        name = f"{cohort} {len(design)}"
        for scramble, test in ((shuffled, "support"), (relabelled, "specificity")):
            runs = [
                tests.run(tests.messages(scramble(states, rng), Context())) for _ in range(REPEATS)
            ]
            print(name, scramble.__name__, f"{test}:", *(_passing(run, test) for run in runs))
        real = tests.run(tests.observed)
        real = real.join(graph.links).join(verdicts(real, graph.links["sign"]))
        verdict = real.query("parent == 'FOXM1' and child == 'CENPA'")["verdict"].item()
        passing = ", ".join(f"{test} {_passing(real, test)}" for test in ("support", "specificity"))
        print(f"{name} real: {passing}; FOXM1→CENPA is {verdict}", flush=True)


def _passing(links: pd.DataFrame, test: str) -> str:
    share = (links[f"{test}_p"].dropna() < SIGNIFICANCE).mean()
    return f"{share:.1%} ({(links[f'{test}_q'] < SIGNIFICANCE).sum()})"


def hidden() -> None:
    """Hide a tenth of the expression of transcriptionally regulated genes, and predict it."""
    settings = [
        {},
        {"as_published": True},
        {"rounds": 0},
        {"rounds": 24},
        {"chain_start": "vote"},
        {"start": "flat"},
        {"model": "codependent"},
        {"model": "original"},
    ]
    for cohort in ("tcga_brca", "tcga_gbm", "tcga_ov"):
        graph, layers, truth = default_evidence(cohort, 256)
        targets = graph.links["child"][graph.links["interaction"].str.startswith("-t")]
        is_hidden = np.random.default_rng(1).random(truth.states.shape[1:]) < 0.1
        is_hidden &= truth.genes.isin(targets)[:, None] & (truth.states[EXPRESSION] != MISSING)
        given = layers["expression"]
        gaps = pd.DataFrame(is_hidden, truth.genes, truth.samples).reindex(
            given.index, fill_value=False
        )
        layers = layers | {"expression": given.mask(gaps)}
        for setting in settings:
            options = ParadigmOptions(**setting)
            predicted = _predict(graph, layers, truth.genes, is_hidden, options)
            actual = truth.states[EXPRESSION][is_hidden]
            loss = -np.log(predicted[np.arange(len(actual)), actual]).mean()
            accuracy = (predicted.argmax(axis=1) == actual).mean()
            print(f"{cohort} {setting or 'defaults'}: log-loss {loss:.3f}, accuracy {accuracy:.3f}")


def _fit(engine: Engine, states: np.ndarray, options: ParadigmOptions) -> np.ndarray:
    start = starting_parameters(engine.graph, options.model, options.start, options.chain_start)
    return learn(engine, states, start, options, Context()).parameters


def _predict(graph, layers, genes, is_hidden, options: ParadigmOptions) -> np.ndarray:
    """The probabilities of each hidden value's three states."""
    expression = layers["expression"].to_numpy()
    typical = 0 if options.as_published else typical_level(expression)
    evidence = discretise(
        layers, graph.genes, layers["expression"].columns, pd.Index([]), 0.3, typical
    )
    narrow = finest = evidence.states
    if not options.as_published:
        narrow, _ = without_broad_programmes(evidence, expression, typical)
        finest = redrawn(evidence.states, evidence.abundances, grades)
    is_measured = measured(evidence.states)
    is_measured[EXPRESSION] |= is_hidden.any(axis=1)
    engine = Engine(graph, genes, is_measured)
    parameters, rows = _fit(engine, narrow, options), is_hidden.any(axis=1)
    variables = graph.observed[EXPRESSION, graph.genes.get_indexer(genes[rows])]
    beliefs = np.empty((rows.sum(), 3, is_hidden.shape[1]))

    def read(block, samples: slice) -> None:
        beliefs[..., samples] = block.beliefs(variables)

    engine.propagate(parameters, finest, Context(), read)
    return beliefs.swapaxes(1, 2)[is_hidden[rows]] @ shared_table(parameters, "expression")


def biology() -> None:
    parts = parts_of("tcga_brca")
    run = compute(ParadigmOptions(), Context(), **parts)
    ipl, genes = run.tables["ipl"].set_index("entity"), pd.Index(run.tables["genes"]["gene"])
    clinical = pd.read_csv(REAL_DATA / "cohorts/tcga_brca/clinical.tsv", sep="\t", index_col=0)
    subtype = clinical["pam50"].reindex(ipl.columns)
    for entity, higher in MARKERS.items():
        (lower,) = {"LumA", "Basal"} - {higher}
        high, low = (ipl.loc[entity][subtype == group] for group in (higher, lower))
        auc = mannwhitneyu(high, low).statistic / (len(high) * len(low))
        print(f"{entity}: higher in {higher} than in {lower} with AUC {auc:.3f}")

    controls = parts["expression"].iloc[:, :8]
    tumour = controls.mean(axis=1)
    raised = genes.intersection(controls.index).to_series().sample(200, random_state=0)
    tumour[raised] += 12
    single = compute(
        ParadigmOptions(control_samples=tuple(controls)),
        Context(),
        pathway=parts["pathway"],
        expression=controls.assign(tumour=tumour),
    )
    level = single.tables["ipl"].set_index("entity")["tumour"][raised]
    print(
        f"One sample against 8 controls, {len(level)} genes raised: {(level > 0).sum()} have a "
        f"positive IPL and {(level < 0).sum()} a negative one"
    )


if __name__ == "__main__":
    checks = {check.__name__: check for check in (convergence, calibration, hidden, biology)}
    for name in sys.argv[1:] or checks:
        checks[name]()
