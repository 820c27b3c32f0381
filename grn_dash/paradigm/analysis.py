"""A whole PARADIGM run: evidence, the two tests, learning, and each sample's activities."""

import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.memory import require_memory
from grn_dash.core.result import Result, Run
from grn_dash.data.covariates import covariate_design
from grn_dash.data.entities import entity_genes
from grn_dash.data.model import Clinical, Pathway
from grn_dash.paradigm import baseline, coregulators, summary
from grn_dash.paradigm.activities import Activities, infer_activities
from grn_dash.paradigm.declarations import ParadigmOptions
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.evidence import Evidence, discretise
from grn_dash.paradigm.graph import FactorGraph, build_graph
from grn_dash.paradigm.learning import Fit, learn
from grn_dash.paradigm.links import (
    count_table,
    link_counts,
    links_table,
    most_specific_first,
)
from grn_dash.paradigm.scope import chosen_pathway, chosen_samples, learned_part
from grn_dash.paradigm.significance import FEWEST_SAMPLES, LinkTests, null_cohort
from grn_dash.paradigm.states import measured, relabelled
from grn_dash.paradigm.stored import UNTESTABLE, view_of
from grn_dash.paradigm.tables import starting_parameters

# Beyond this, only the testable links keep their joint beliefs per sample.
MOST_JOINT_BYTES = 2**30
_JOINT_BYTES = 9 * 4
# On the control cohorts, G is estimated by learning from this many samples.
_CONTROL_SAMPLES = 192
_INHERITED = ("model", "start", "chain_start")


def compute(
    options: ParadigmOptions,
    context: Context,
    *,
    pathway: Pathway,
    expression: pd.DataFrame,
    copy_number: pd.DataFrame | None = None,
    protein: pd.DataFrame | None = None,
    clinical: Clinical | None = None,
    learned: Run | None = None,
) -> Result:
    context.part(0, 0.04, "Building the factor graph")
    given = {"expression": expression, "copy_number": copy_number, "protein": protein}
    layers = {name: layer for name, layer in given.items() if layer is not None}
    anywhere = functools.reduce(pd.Index.union, (layer.columns for layer in layers.values()))
    available = anywhere if options.without_expression else expression.columns
    samples, controls = chosen_samples(available, clinical, options)
    design = covariate_design(clinical, options.covariates, samples)
    pathway = chosen_pathway(pathway, options)
    if learned:
        pathway = learned_part(view_of(learned).pathway, pathway)
        options = replace(options, **{name: learned.summary[name] for name in _INHERITED})
    if learned or len(samples) < FEWEST_SAMPLES:
        options = replace(options, rounds=0)

    graph = build_graph(pathway)
    _require_memory(graph, len(samples), context)
    evidence = discretise(layers, graph.genes, samples, controls, options.copy_number_threshold)
    engine = Engine(graph, evidence.genes, measured(evidence.states))
    curated = starting_parameters(graph, options.model, options.start, options.chain_start)
    start = np.asarray(learned.arrays["parameters"]) if learned else curated
    tests = LinkTests(engine, design, options.relabellings)
    found = _analyse(
        tests, evidence.states, start, options, context.part(0.04, 0.97, "Testing random genes")
    )

    context.part(0.97, 1, "Correlating linked genes")
    tables = _tables(pathway, engine, evidence, curated, found)
    facts = summary.facts(tables, evidence, engine) | {
        **{name: getattr(options, name) for name in (*_INHERITED, "rounds")},
        "applied": learned is not None,
        "controls": len(controls),
        "left_out": len(anywhere) - len(available),
        "relabellings": tests.relabellings,
    }
    arrays = {
        "ipl": found.activities.ipl,
        "joints": found.activities.joints,
        "link_scores": found.activities.link_scores,
        "states": evidence.states,
        "parameters": found.fit.parameters,
        **evidence.values,
    }
    return Result(
        tables=tables, arrays=arrays, summary=facts, warnings=summary.warnings(tables, facts)
    )


class _Findings(NamedTuple):
    """`links` is in the graph's order; `order` lists its rows as they are to be stored."""

    links: pd.DataFrame
    order: np.ndarray
    counts: pd.DataFrame
    fit: Fit
    activities: Activities


def _analyse(
    tests: LinkTests,
    states: np.ndarray,
    start: np.ndarray,
    options: ParadigmOptions,
    context: Context,
) -> _Findings:
    engine, samples = tests.engine, states.shape[2]
    rng = np.random.default_rng(options.seed)
    reference = tests.reference(states, rng, context.part(0, 0.2))
    tested = tests.run(states, reference, rng, context.part(0.2, 0.25, "Testing the links"))
    order = most_specific_first(tested)
    all_fit = _JOINT_BYTES * len(order) * samples <= MOST_JOINT_BYTES
    is_kept = ((tested["verdict"] != UNTESTABLE) | all_fit).to_numpy()

    fit = learn(engine, states, start, options, context.part(0.25, 0.55, "Learning the tables"))
    inferring = context.part(0.55, 0.67, "Inferring activities")
    activities = infer_activities(engine, fit.parameters, states, order[is_kept[order]], inferring)
    links = links_table(engine.graph, tested, activities.expectation.counts, samples)

    def repeat_on(control: np.ndarray, part: Context) -> pd.DataFrame:
        tested = tests.run(control, reference, rng, part.part(0, 0.3))
        some = control[:, :, rng.permutation(samples)[:_CONTROL_SAMPLES]]
        parameters = learn(engine, some, start, options, part.part(0.3, 0.85)).parameters
        counts = engine.expect(parameters, some, part.part(0.85, 1), whole=True).counts
        return links_table(engine.graph, tested, counts, samples)

    cohorts = {
        "real": links,
        "shuffled": repeat_on(
            null_cohort(states, tests.design, rng),
            context.part(0.67, 0.83, "Repeating on shuffled data"),
        ),
        "relabelled": repeat_on(
            relabelled(states, rng), context.part(0.83, 1, "Repeating on relabelled data")
        ),
    }
    return _Findings(links.assign(per_sample=is_kept), order, count_table(cohorts), fit, activities)


def _tables(
    pathway: Pathway, engine: Engine, evidence: Evidence, curated: np.ndarray, found: _Findings
) -> dict[str, pd.DataFrame]:
    graph, final = engine.graph, found.activities.expectation
    genes_within = entity_genes(pathway)
    expression = evidence.values["expression"]
    pairs = baseline.gene_pairs(graph.links, genes_within, evidence.genes, expression)
    links = found.links.assign(
        learned=link_counts(graph, found.fit.parameters != curated).any(axis=(1, 2)),
        expression_correlation=baseline.direct_correlation(found.links, pairs),
    )
    every_link = np.ones(len(links), bool)
    triplets = coregulators.coregulator_pairs(graph, final.counts, len(final.sweeps), every_link)
    ipl = pd.DataFrame(found.activities.ipl, columns=evidence.samples, copy=False)
    ipl.insert(0, "entity", pathway.entities["name"].to_numpy())
    return {
        "links": links.iloc[found.order].reset_index(drop=True),
        "ipl": ipl,
        "counts": found.counts,
        "samples": summary.sample_table(evidence, final),
        "rounds": summary.round_table(engine, [*found.fit.rounds, final]),
        "shared_tables": summary.shared_table_rows(curated, found.fit.parameters),
        "coregulators": coregulators.labelled_pairs(triplets, links),
        "baseline": baseline.sign_agreement(links, pairs),
        "gene_pairs": pairs,
        "entities": pathway.entities,
        "edges": pathway.edges,
        "entity_genes": genes_within,
        "genes": pd.DataFrame({"gene": evidence.genes}),
    }


def _require_memory(graph: FactorGraph, samples: int, context: Context) -> None:
    """Refuse a run that cannot fit. A stored run keeps its largest arrays on disk."""
    per_sample = 24 * len(graph.genes) + 8 * len(graph.links) + 4 * len(graph.active)
    if context.folder is None:
        per_sample += _JOINT_BYTES * len(graph.links) // 2
    needed = per_sample * samples + 1_500 * len(graph.factors) * context.threads
    require_memory(
        needed, f"{samples:,} samples on this pathway", "Analyse fewer samples or a sub-pathway."
    )
