"""A whole PARADIGM run: evidence, the two tests, learning, and each sample's activities."""

import functools
from dataclasses import replace

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.memory import require_memory
from grn_dash.core.result import Result, Run
from grn_dash.data.covariates import covariate_design
from grn_dash.data.detection import typical_level
from grn_dash.data.entities import entity_genes
from grn_dash.data.mixture import Mixture, mixture_of
from grn_dash.data.model import Clinical, Pathway
from grn_dash.data.traits import first_of_each_patient
from grn_dash.paradigm import baseline, coregulators, summary
from grn_dash.paradigm.activities import Activities, infer_activities
from grn_dash.paradigm.adjustment import adjust, without_broad_programmes
from grn_dash.paradigm.agreement import activity_checks
from grn_dash.paradigm.declarations import FEWEST_SAMPLES, ParadigmOptions
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.evidence import Evidence, discretise
from grn_dash.paradigm.findings import Findings, examine_links
from grn_dash.paradigm.graph import TABLE_STARTS, FactorGraph, build_graph, regulation_tables
from grn_dash.paradigm.learning import Fit, learn
from grn_dash.paradigm.links import count_table, fitted_statistics, link_counts
from grn_dash.paradigm.scope import chosen_pathway, chosen_samples, learned_part
from grn_dash.paradigm.states import EXPRESSION, LAYERS, grades, measured, redrawn
from grn_dash.paradigm.stored import UNTESTABLE, view_of
from grn_dash.paradigm.tables import starting_parameters

# Beyond this, only the testable links keep their joint beliefs per sample.
MOST_JOINT_BYTES = 2**29
_JOINT_BYTES = 9 * 2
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
    """Test each link, learn the tables by EM, and infer each sample's activities.

    The model is that of Sedgewick et al. (2013). `stored.py` lists the tables and arrays returned.
    """
    context.part(0, 0.06, "Building the factor graph")
    given = {"expression": expression, "copy_number": copy_number, "protein": protein}
    layers = {name: layer for name, layer in given.items() if layer is not None}
    anywhere = functools.reduce(pd.Index.union, (layer.columns for layer in layers.values()))
    available = anywhere if options.without_expression else expression.columns
    samples, controls = chosen_samples(available, clinical, options)
    design = covariate_design(clinical, options.covariates, samples)
    is_counted = first_of_each_patient(clinical, samples).to_numpy()
    pathway = chosen_pathway(pathway, options)
    if learned:
        pathway = learned_part(view_of(learned).pathway, pathway)
        options = replace(options, **{name: learned.summary[name] for name in _INHERITED})
    if learned or len(samples) < FEWEST_SAMPLES:
        options = replace(options, rounds=0)

    graph = build_graph(pathway)
    _require_memory(graph, len(samples), context)
    whole = expression.astype(np.float32).sort_index().reindex(columns=samples)
    typical = 0 if options.as_published else typical_level(whole.to_numpy())
    evidence = discretise(
        layers, graph.genes, samples, controls, options.copy_number_threshold, typical
    )
    engine = Engine(graph, evidence.genes, measured(evidence.states))
    members = entity_genes(pathway)

    is_continuous = "expression" in evidence.abundances
    mixture = unadjusted = Mixture(pd.DataFrame(index=samples), {})
    if is_continuous and is_counted.sum() >= FEWEST_SAMPLES:
        mixture = mixture_of(whole)
    removed = mixture if options.adjust and not options.as_published else unadjusted
    cohort = adjust(evidence, layers, design, removed, is_counted)
    seen = members[members["gene"].isin(evidence.genes[measured(evidence.states).any(axis=0)])]
    found = examine_links(engine, cohort, evidence.silent, seen, options, context.part(0.06, 0.5))
    adjusted = cohort.values
    # Each copy of the states takes 200 MB at 10,000 samples, so none is held after its use.
    del cohort

    learning = context.part(0.5, 0.82, "Learning the tables")
    narrow, programmes = evidence.states, 0
    if is_continuous and options.rounds and not options.as_published:
        narrow, programmes = without_broad_programmes(evidence, whole.to_numpy(), typical)
    curated = starting_parameters(graph, options.model, options.start, options.chain_start)
    start = view_of(learned).parameters if learned else curated
    fit = learn(engine, narrow, start, options, learning)
    del narrow

    by_tertiles = [layer for layer, rule in evidence.rules.items() if rule == "tertiles"]
    graded = [] if options.as_published else by_tertiles
    finest = redrawn(evidence.states, {layer: evidence.values[layer] for layer in graded}, grades)
    all_fit = _JOINT_BYTES * len(graph.links) * len(samples) <= MOST_JOINT_BYTES
    is_kept = ((found.links["verdict"] != UNTESTABLE) | all_fit).to_numpy()
    kept, inferring = (
        found.order[is_kept[found.order]],
        context.part(0.82, 0.94, "Inferring activities"),
    )
    activities = infer_activities(engine, fit.parameters, finest, kept, inferring)
    del finest

    context.part(0.94, 1, "Correlating linked genes")
    found = found._replace(links=found.links.assign(per_sample=is_kept))
    tables = _tables(pathway, engine, evidence, members, curated, found, fit, activities)
    tables["traits"] = (
        mixture.scores.where(whole.notna().any(), axis=0).rename_axis("sample").reset_index()
    )
    facts = summary.facts(tables, evidence, engine) | {
        **{name: getattr(options, name) for name in (*_INHERITED, "rounds")},
        "applied": learned is not None,
        "controls": len(controls),
        "left_out": len(anywhere) - len(available),
        "relabellings": found.relabellings,
        "patients": int(is_counted.sum()),
        "adjusted_for": list(removed.scores),
        "programmes": programmes,
        "graded": graded,
        "typical_expression": typical,
        "state_layers": LAYERS,
        "table_starts": TABLE_STARTS,
    }
    compressed = {
        "states": evidence.states,
        "parameters": fit.parameters,
        **evidence.values,
        **{f"adjusted_{layer}": values for layer, values in adjusted.items()},
    }
    return Result(
        tables=tables,
        arrays={"ipl": activities.ipl, "packed_joints": activities.packed_joints, **compressed},
        compressed=list(compressed),
        summary=facts,
        warnings=summary.warnings(tables, facts),
        parameters={name: getattr(options, name) for name in _INHERITED},
    )


def _tables(
    pathway: Pathway,
    engine: Engine,
    evidence: Evidence,
    members: pd.DataFrame,
    curated: np.ndarray,
    found: Findings,
    fit: Fit,
    activities: Activities,
) -> dict[str, pd.DataFrame]:
    graph, final, size = engine.graph, activities.expectation, len(evidence.samples)
    expression = pd.DataFrame(evidence.values["expression"], evidence.genes)
    is_expressed = measured(evidence.states)[EXPRESSION]
    pairs = baseline.gene_pairs(graph.links, members, evidence.genes, expression.to_numpy())
    fitted = fitted_statistics(link_counts(graph, final.counts), graph.links["sign"], size)
    links = found.links.join(fitted).assign(
        learned=link_counts(graph, fit.parameters != curated).any(axis=(1, 2)),
        expression_correlation=baseline.direct_correlation(found.links, pairs),
    )
    triplets = coregulators.coregulator_pairs(graph, final.counts, size, np.ones(len(links), bool))
    entities = pd.Index(pathway.entities["name"])
    ipl = pd.DataFrame(activities.ipl, columns=evidence.samples, copy=False)
    ipl.insert(0, "entity", entities.to_numpy())
    is_checked = is_expressed | evidence.genes.isin(evidence.silent)
    return {
        "links": links.iloc[found.order].reset_index(drop=True),
        "ipl": ipl,
        "activity_checks": activity_checks(
            activities.ipl, entities, expression[is_checked], members, graph.links
        ),
        "counts": count_table({"real": links, **found.controls}),
        "samples": summary.sample_table(evidence, final),
        "rounds": summary.round_table(engine, fit.rounds),
        "shared_tables": summary.shared_table_rows(curated, fit.parameters),
        "regulation_tables": regulation_tables(graph),
        "coregulators": coregulators.labelled_pairs(triplets, links),
        "baseline": baseline.sign_agreement(links, pairs),
        "gene_pairs": pairs,
        "entities": pathway.entities,
        "edges": pathway.edges,
        "entity_genes": members,
        "genes": pd.DataFrame(
            {"gene": evidence.genes, "barely_expressed": evidence.genes.isin(evidence.silent)}
        ),
    }


def _require_memory(graph: FactorGraph, samples: int, context: Context) -> None:
    """Refuse a run that cannot fit. A stored run keeps its largest arrays on disk."""
    per_sample = 36 * len(graph.genes) + 8 * len(graph.links) + 4 * len(graph.active)
    if context.folder is None:
        per_sample += _JOINT_BYTES * len(graph.links) // 2
    needed = per_sample * samples + 1_500 * len(graph.factors) * context.threads
    require_memory(
        needed, f"{samples:,} samples on this pathway", "Analyse fewer samples or a sub-pathway."
    )
