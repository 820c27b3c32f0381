"""A whole PARADIGM run: evidence, the two tests, learning, and each sample's activities."""

import functools
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.text import examples
from grn_dash.data.entities import entity_genes
from grn_dash.data.model import Clinical, Pathway
from grn_dash.paradigm import baseline, coregulators, summary
from grn_dash.paradigm.activities import infer_activities
from grn_dash.paradigm.covariates import covariate_design
from grn_dash.paradigm.declarations import ParadigmOptions
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.evidence import discretise
from grn_dash.paradigm.graph import FactorGraph, build_graph
from grn_dash.paradigm.learning import learn
from grn_dash.paradigm.links import (
    count_table,
    fitted_statistics,
    link_counts,
    most_specific_first,
)
from grn_dash.paradigm.scope import chosen_pathway, chosen_samples
from grn_dash.paradigm.significance import FEWEST_SAMPLES, LinkTests, null_cohort
from grn_dash.paradigm.states import measured, relabelled
from grn_dash.paradigm.stored import UNTESTABLE, link_ids, view_of
from grn_dash.paradigm.tables import starting_parameters

# Beyond this, only the testable links keep their joint beliefs per sample.
MOST_JOINT_BYTES = 2**30
_JOINT_BYTES = 9 * 4
# The G-test's count on the control cohorts is estimated from this many samples.
_CONTROL_SAMPLES = 256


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
    context.part(0, 0.03, "Building the factor graph")
    given = {"expression": expression, "copy_number": copy_number, "protein": protein}
    layers = {name: layer for name, layer in given.items() if layer is not None}
    available = functools.reduce(pd.Index.union, (layer.columns for layer in layers.values()))
    samples, controls = chosen_samples(available, clinical, options)
    design = covariate_design(clinical, options.covariates, samples)
    pathway = chosen_pathway(pathway, options)
    if learned:
        pathway = _learned_pathway(learned, pathway)
        options = replace(options, model=learned.summary["model"], start=learned.summary["start"])
    if learned or len(samples) < FEWEST_SAMPLES:
        options = replace(options, rounds=0)
    graph = build_graph(pathway)
    _require_memory(graph, len(samples), context)
    evidence = discretise(layers, graph.genes, samples, controls, options.copy_number_threshold)
    engine = Engine(graph, evidence.genes, measured(evidence.states))
    start = starting_parameters(graph, options.model, options.start)
    if learned:
        start = np.asarray(learned.arrays["parameters"])

    rng = np.random.default_rng(options.seed)
    tests = LinkTests(engine, design)
    reference = tests.reference(
        evidence.states, rng, context.part(0.03, 0.35, "Relabelling genes for the specificity test")
    )
    tested = tests.run(evidence.states, reference, rng, context.part(0.35, 0.43, "Testing links"))
    order = most_specific_first(tested)
    fits = _JOINT_BYTES * len(order) * len(samples) <= MOST_JOINT_BYTES
    is_kept = ((tested["verdict"] != UNTESTABLE) | fits).to_numpy()

    fit = learn(engine, evidence.states, start, options, context.part(0.43, 0.57, "Learning"))
    activities = infer_activities(
        engine,
        fit.parameters,
        evidence.states,
        order[is_kept[order]],
        context.part(0.57, 0.67, "Inferring activities"),
    )
    final = activities.expectation
    links = _links_table(graph, tested, final.counts, len(samples))

    cohorts = {"real": links}
    for name, at in (("shuffled", 0.67), ("relabelled", 0.82)):
        part = context.part(at, at + 0.15, f"Repeating the analysis on {name} data")
        is_shuffled = name == "shuffled"
        states = (
            null_cohort(evidence.states, design, rng)
            if is_shuffled
            else relabelled(evidence.states, rng)
        )
        control = tests.run(states, reference, rng, part.part(0, 0.5))
        refit = learn(engine, states, start, options, part.part(0.5, 0.9))
        some = states[:, :, rng.permutation(len(samples))[:_CONTROL_SAMPLES]]
        counts = engine.expect(refit.parameters, some, part.part(0.9, 1), onward=True).counts
        cohorts[name] = _links_table(graph, control, counts, len(samples))

    context.part(0.97, 1, "Correlating linked genes")
    genes_within = entity_genes(pathway)
    pairs = baseline.gene_pairs(
        graph.links, genes_within, evidence.genes, evidence.values["expression"]
    )
    was_learned = options.model != "original" and (options.rounds > 0 or learned is not None)
    links = links.assign(
        expression_correlation=baseline.direct_correlation(links, pairs),
        learned=engine.informed_links & was_learned,
        per_sample=is_kept,
    )
    every_link = np.ones(len(links), bool)
    triplets = coregulators.coregulator_pairs(graph, final.counts, len(samples), every_link)
    ipl = pd.DataFrame(activities.ipl, columns=samples, copy=False)
    ipl.insert(0, "entity", pathway.entities["name"].to_numpy(), allow_duplicates=True)
    tables = {
        "links": links.iloc[order].reset_index(drop=True),
        "ipl": ipl,
        "entities": pathway.entities,
        "edges": pathway.edges,
        "entity_genes": genes_within,
        "genes": pd.DataFrame({"gene": evidence.genes}),
        "samples": summary.sample_table(evidence, final),
        "rounds": summary.round_table(engine, [*fit.rounds, final]),
        "counts": count_table(cohorts),
        "coregulators": coregulators.labelled_pairs(triplets, links),
        "gene_pairs": pairs,
        "baseline": baseline.sign_agreement(links, pairs),
        "shared_tables": summary.shared_table_rows(graph, fit.parameters),
    }
    arrays = {
        "ipl": activities.ipl,
        "joints": activities.joints,
        "link_scores": activities.link_scores,
        "states": evidence.states,
        "parameters": fit.parameters,
        **evidence.values,
    }
    facts = summary.facts(tables, evidence, graph) | {
        "model": options.model,
        "start": options.start,
        "rounds": options.rounds,
        "applied": learned is not None,
        "controls": len(controls),
        "relabellings": tests.relabellings,
    }
    return Result(
        tables=tables, arrays=arrays, summary=facts, warnings=summary.warnings(tables, facts)
    )


def _links_table(
    graph: FactorGraph, tested: pd.DataFrame, counts: np.ndarray, samples: int
) -> pd.DataFrame:
    fitted = fitted_statistics(link_counts(graph, counts), graph.links["sign"], samples)
    ids = pd.DataFrame({"link": link_ids(graph.links)}, dtype=object)
    return pd.concat([ids, graph.links, tested, fitted], axis=1)


def _learned_pathway(learned: Run, given: Pathway) -> Pathway:
    """The pathway that the tables belong to, which may be a part of the given one."""
    pathway = view_of(learned).pathway
    both = pathway.edges.merge(given.edges, "left", indicator=True)
    lacking = both[both["_merge"] == "left_only"]
    if len(lacking):
        names = lacking["parent"] + " " + lacking["interaction"] + " " + lacking["child"]
        raise InputError(
            f"The model was learned on edges that this pathway lacks: {examples(names, 3)}. "
            "Give the pathway that it was learned on, uncut."
        )
    return pathway


def _require_memory(graph: FactorGraph, samples: int, context: Context) -> None:
    """Refuse a run that cannot fit. A stored run keeps its largest arrays on disk."""
    per_sample = 24 * len(graph.genes) + 8 * len(graph.links) + 4 * len(graph.active)
    if context.folder is None:
        per_sample += _JOINT_BYTES * len(graph.links) // 2
    needed = per_sample * samples + 1_500 * len(graph.factors) * context.threads
    free = psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"{samples:,} samples on this pathway need about {needed / 1e9:.1f} GB of memory, and "
            f"{free / 1e9:.1f} GB is free. Analyse fewer samples or a sub-pathway."
        )
