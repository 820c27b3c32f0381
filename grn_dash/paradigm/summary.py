"""What a run reports about itself: convergence, learning, headline numbers and warnings."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.text import counted, examples
from grn_dash.paradigm.coregulators import failure_shares
from grn_dash.paradigm.declarations import FEWEST_SAMPLES
from grn_dash.paradigm.engine.cohort import Engine, Expectation
from grn_dash.paradigm.engine.schedule import TOLERANCE
from grn_dash.paradigm.evidence import Evidence
from grn_dash.paradigm.graph import SHARED_TABLES
from grn_dash.paradigm.joint_statistics import STATES
from grn_dash.paradigm.states import LAYERS, MISSING, measured
from grn_dash.paradigm.stored import UNTESTABLE, VERDICTS, link_ids
from grn_dash.paradigm.tables import shared_table

_LOW_COVERAGE = 0.2


def sample_table(evidence: Evidence, final: Expectation) -> pd.DataFrame:
    """Per sample: convergence, sweeps, log-likelihood, and the genes observed in each layer."""
    observed = {
        f"{layer}_genes": np.count_nonzero(evidence.states[LAYERS.index(layer)] != MISSING, axis=0)
        for layer in evidence.values
    }
    return pd.DataFrame(
        {
            "sample": evidence.samples,
            "converged": final.largest_change <= TOLERANCE,
            "largest_change": final.largest_change,
            "sweeps": final.sweeps,
            "log_likelihood": final.log_likelihood,
            **observed,
        }
    )


def round_table(engine: Engine, expectations: Sequence[Expectation]) -> pd.DataFrame:
    """The mean log-likelihood and the `failure_shares` after 0, 1, … rounds of learning."""
    rows = [
        {
            "round": number,
            "log_likelihood": found.log_likelihood.mean(),
            **failure_shares(engine.graph, found.counts, len(found.sweeps), engine.informed_links),
        }
        for number, found in enumerate(expectations)
    ]
    return pd.DataFrame(rows)


def shared_table_rows(start: np.ndarray, parameters: np.ndarray) -> pd.DataFrame:
    """One row per probability of the tables that all genes share."""
    rows = []
    for name, axes in SHARED_TABLES.items():
        settings = itertools.product(STATES, repeat=len(axes))
        cells = shared_table(start, name).ravel(), shared_table(parameters, name).ravel()
        for setting, before, after in zip(settings, *cells, strict=True):
            *given, outcome = map(" ".join, zip(axes, setting, strict=True))
            rows.append((name.replace("_", " "), ", ".join(given), outcome, before, after))
    return pd.DataFrame(rows, columns=["table", "given", "outcome", "start", "learned"])


def facts(tables: Mapping[str, pd.DataFrame], evidence: Evidence, engine: Engine) -> dict[str, Any]:
    """The counts of samples, genes, links and verdicts in the run's `summary`."""
    graph, links, samples = engine.graph, tables["links"], tables["samples"]
    pairs = tables["coregulators"]
    is_informed = pairs["link"].isin(link_ids(graph.links[engine.informed_links]))
    genes = dict(zip(LAYERS, measured(evidence.states).sum(axis=1).tolist(), strict=True))
    totals = tables["counts"].drop(columns="kind").groupby("count", sort=False).sum(min_count=1)
    distinct = links["verdict"][links["twin_of"] == ""]
    return {
        "samples": len(samples),
        "unconverged": int((~samples["converged"]).sum()),
        "tolerance": TOLERANCE,
        "log_likelihood": float(samples["log_likelihood"].mean()),
        "entities": len(graph.active),
        "pathway_genes": len(graph.genes),
        "measured_genes": {layer: genes[layer] for layer in evidence.values},
        "discretised_by": dict(evidence.rules),
        "links": len(links),
        "testable": int((distinct != UNTESTABLE).sum()),
        "verdicts": {verdict: int((distinct == verdict).sum()) for verdict in VERDICTS},
        "twins": len(links) - len(distinct),
        "barely_expressed": len(evidence.silent),
        "doubtful_activities": int((tables["activity_checks"]["disagrees_with"] != "").sum()),
        "coregulated": pairs["child"][is_informed].nunique(),
        "counts": {count: row.dropna().astype(int).to_dict() for count, row in totals.iterrows()},
    }


def warnings(tables: Mapping[str, pd.DataFrame], facts: Mapping[str, Any]) -> list[str]:
    """A sentence for each limit of the run, such as unconverged samples or few measured genes."""
    samples, found = tables["samples"], []
    if facts["unconverged"]:
        found.append(
            f"Belief propagation did not settle in {facts['unconverged']:,} of "
            f"{counted(len(samples), 'sample')} "
            f"({examples(samples['sample'][~samples['converged']])}). They are included, with the "
            "beliefs of the last sweep."
        )
    if facts["left_out"]:
        found.append(
            f"Left out for having no expression: {counted(facts['left_out'], 'sample')} of the "
            "other layers."
        )
    if facts["patients"] < facts["samples"]:
        found.append(
            f"The {facts['samples']:,} samples come from {counted(facts['patients'], 'patient')}. "
            "The tests use the first sample of each; every sample has its activities."
        )
    if facts["controls"] or facts["samples"] < FEWEST_SAMPLES:
        found.append(
            "To find which regulators differ from controls, or among few samples, use Regulators "
            "(the command `regulators`): PARADIGM's activities then miss most of them."
        )
    if facts["samples"] < FEWEST_SAMPLES:
        found.append(
            f"With fewer than {FEWEST_SAMPLES} samples nothing is learned and no link is tested; "
            "only the activities are meaningful."
        )
    elif not facts["testable"]:
        found.append(
            "No link could be tested. That takes measured genes upstream of a link and downstream "
            f"of it, and at least {FEWEST_SAMPLES} more patients than covariate terms."
        )
    expressed = facts["measured_genes"]["expression"]
    if expressed < _LOW_COVERAGE * facts["pathway_genes"]:
        found.append(
            f"Only {expressed:,} of the pathway's {facts['pathway_genes']:,} genes have usable "
            "expression, so most activities rest on little evidence."
        )
    for layer in facts["measured_genes"]:
        if len(lacking := samples["sample"][samples[f"{layer}_genes"] == 0]):
            found.append(
                f"No {layer.replace('_', '-')} evidence on the pathway's genes for "
                f"{counted(len(lacking), 'sample')} ({examples(lacking, 3)})."
            )
    if not tables["links"]["per_sample"].all():
        found.append(
            "At this size, only the testable links keep their beliefs and scores per sample."
        )
    return found
