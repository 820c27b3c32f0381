"""Whether PARADIGM's tests are calibrated, its learning helps, and its activities make sense.

python -m benchmarks.paradigm_quality [convergence] [calibration] [seeds] [hidden] [biology]
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from benchmarks.common import REAL_DATA
from benchmarks.paradigm_cohorts import graph_and_states, parts_of
from benchmarks.paradigm_reference import change_in_one_full_sweep
from grn_dash.core.context import Context
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.paradigm.activities import infer_activities
from grn_dash.paradigm.analysis import compute
from grn_dash.paradigm.declarations import ParadigmOptions
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.engine.schedule import TOLERANCE
from grn_dash.paradigm.learning import learn
from grn_dash.paradigm.significance import LinkTests
from grn_dash.paradigm.states import EXPRESSION, MISSING, measured, relabelled, shuffled
from grn_dash.paradigm.stored import SPECIFIC
from grn_dash.paradigm.tables import shared_table, starting_parameters

REPEATS = 3
MARKERS = {"FOXA1": "LumA", "ESR1": "LumA", "FOXM1": "Basal", "MYC/Max (complex)": "Basal"}


def convergence() -> None:
    """Whether samples that the fast schedule calls converged survive a sweep of every message."""
    graph, states = graph_and_states("tcga_brca", 256)
    engine = Engine(graph, graph.genes, measured(states))
    claimed, further = np.empty((2, states.shape[2]))
    messages = np.empty((2, engine.informed_links.sum(), states.shape[2]))

    def read(block, samples: slice) -> None:
        claimed[samples] = block.largest_change[: block.size]
        for end, edges in enumerate(engine.link_edges[:, engine.informed_links]):
            messages[end, :, samples] = block.leaning(edges)
        further[samples] = change_in_one_full_sweep(block)

    curated = starting_parameters(graph)
    for name, tables in {
        "learned": _fit(engine, states, ParadigmOptions()),
        "curated": curated,
    }.items():
        engine.propagate(tables, states, Context(), read, whole=True)
        changes = further[claimed <= TOLERANCE]
        print(
            f"{name} tables: {len(changes)} of {len(claimed)} converged. In a further sweep "
            f"{(changes <= TOLERANCE).sum()} stay within {TOLERANCE}; at most {changes.max():.4f}"
        )
    tests = LinkTests(engine, np.ones((states.shape[2], 1)))
    quick = tests.coupling(states, Context())
    parent, node = messages[:, quick.varies] - messages[:, quick.varies].mean(axis=2, keepdims=True)
    settled = (parent * node).mean(axis=1) / (parent * node).std(axis=1)
    agreement = np.corrcoef(
        settled, quick.mean[quick.varies] / np.sqrt(quick.variance[quick.varies])
    )[0, 1]
    print(f"Coupling after the tests' short schedule, against settled: r = {agreement:.3f}")


def seeds() -> None:
    """How far the list of specific links depends on the seed."""
    for cohort in ("tcga_brca", "tcga_gbm"):
        graph, states = graph_and_states(cohort)
        tests = LinkTests(
            Engine(graph, graph.genes, measured(states)), np.ones((states.shape[2], 1))
        )
        found = []
        for rng in map(np.random.default_rng, range(REPEATS)):
            links = tests.run(states, tests.reference(states, rng, Context()), rng, Context())
            found.append(set(links.index[links["verdict"] == SPECIFIC]))
        print(f"{cohort}: {[*map(len, found)]} specific, {len(set.intersection(*found))} in all")


def calibration() -> None:
    print("cohort samples data test: share of testable links at p < 0.05 (number at q < 0.05)")
    for cohort, samples in (("tcga_brca", None), ("tcga_gbm", None), ("tcga_brca", 30)):
        graph, states = graph_and_states(cohort, samples)
        tests = LinkTests(
            Engine(graph, graph.genes, measured(states)), np.ones((states.shape[2], 1))
        )
        rng, context = np.random.default_rng(0), Context()
        reference = tests.reference(states, rng, context)
        name = f"{cohort} {states.shape[2]}"
        for scramble, test in ((shuffled, "support"), (relabelled, "specificity")):
            runs = [
                tests.run(scramble(states, rng), reference, rng, context) for _ in range(REPEATS)
            ]
            print(name, scramble.__name__, f"{test}:", *(_passing(run, test) for run in runs))
        real = tests.run(states, reference, rng, context).join(graph.links)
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
        {"rounds": 0},
        {"rounds": 6},
        {"rounds": 24},
        {"pseudo_count": 4},
        {"chain_start": "vote"},
        {"start": "flat"},
        {"model": "codependent"},
        {"model": "original"},
    ]
    for cohort in ("tcga_brca", "tcga_gbm", "tcga_ov"):
        graph, truth = graph_and_states(cohort, 256)
        targets = graph.links["child"][graph.links["interaction"].str.startswith("-t")]
        is_hidden = np.random.default_rng(1).random(truth.shape[1:]) < 0.1
        is_hidden &= graph.genes.isin(targets)[:, None] & (truth[EXPRESSION] != MISSING)
        states = truth.copy()
        states[EXPRESSION][is_hidden] = MISSING
        engine = Engine(graph, graph.genes, measured(truth))
        for setting in settings:
            predicted = _predict(engine, states, is_hidden, ParadigmOptions(**setting))
            actual = truth[EXPRESSION][is_hidden]
            loss = -np.log(predicted[np.arange(len(actual)), actual]).mean()
            accuracy = (predicted.argmax(axis=1) == actual).mean()
            print(f"{cohort} {setting or 'defaults'}: log-loss {loss:.3f}, accuracy {accuracy:.3f}")


def _fit(engine: Engine, states: np.ndarray, options: ParadigmOptions) -> np.ndarray:
    start = starting_parameters(engine.graph, options.model, options.start, options.chain_start)
    return learn(engine, states, start, options, Context()).parameters


def _predict(
    engine: Engine, states: np.ndarray, is_hidden: np.ndarray, options: ParadigmOptions
) -> np.ndarray:
    """The probabilities of each hidden value's three states."""
    parameters, genes = _fit(engine, states, options), is_hidden.any(axis=1)
    beliefs = np.empty((genes.sum(), 3, states.shape[2]))

    def read(block, samples: slice) -> None:
        beliefs[..., samples] = block.beliefs(engine.graph.observed[EXPRESSION, genes])

    engine.propagate(parameters, states, Context(), read, whole=True)
    return beliefs.swapaxes(1, 2)[is_hidden[genes]] @ shared_table(parameters, "expression")


def biology() -> None:
    parts = parts_of("tcga_brca")
    graph, states = graph_and_states("tcga_brca")
    engine = Engine(graph, graph.genes, measured(states))
    parameters = _fit(engine, states, ParadigmOptions())
    levels = infer_activities(engine, parameters, states, np.zeros(0, int), Context()).ipl
    ipl = pd.DataFrame(levels, parts["pathway"].entities["name"], parts["expression"].columns)
    clinical = pd.read_csv(REAL_DATA / "cohorts/tcga_brca/clinical.tsv", sep="\t", index_col=0)
    subtype = clinical["pam50"].reindex(ipl.columns)
    for entity, higher in MARKERS.items():
        (lower,) = {"LumA", "Basal"} - {higher}
        high, low = (ipl.loc[entity][subtype == group] for group in (higher, lower))
        auc = mannwhitneyu(high, low).statistic / (len(high) * len(low))
        print(f"{entity}: higher in {higher} than in {lower} with AUC {auc:.3f}")

    controls = parts["expression"].iloc[:, :8]
    tumour = controls.mean(axis=1)
    raised = graph.genes.intersection(controls.index).to_series().sample(200, random_state=0)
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
    checks = {check.__name__: check for check in (convergence, calibration, seeds, hidden, biology)}
    for name in sys.argv[1:] or checks:
        checks[name]()
