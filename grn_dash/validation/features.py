"""A second cohort's activities under the first one's frozen tables or weights.

Each comes with its `share`: how much of it the second cohort's genes and layers measure.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.data.detection import typical_level
from grn_dash.data.programmes import z_scores
from grn_dash.outcomes import parent
from grn_dash.paradigm.activities import infer_activities
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.evidence import discretise
from grn_dash.paradigm.joint_statistics import pointwise_information
from grn_dash.paradigm.states import MISSING, grades, measured, redrawn
from grn_dash.paradigm.stored import view_of
from grn_dash.regulators.activity import score_sets
from grn_dash.regulators.scores import gene_scale
from grn_dash.regulators.sets import measured_sets
from grn_dash.regulators.stored import REGULATORS, kinds_of
from grn_dash.validation.declarations import LEAST_MEASURED

# So many of the first cohort's samples are inferred again from what the second one measures.
_REINFERRED = 128


class Features(NamedTuple):
    """`values` is features × the second cohort's samples, under their names in `source`."""

    source: Run
    values: pd.DataFrame
    shares: pd.Series


def pathway_features(
    run: Run,
    layers: Mapping[str, pd.DataFrame],
    controls: pd.Index,
    links: Sequence[str],
    context: Context,
) -> Features:
    """Every entity's activity, and the scores of these links by the first cohort's tables of them.

    A share is the r², in the first cohort, between a feature and the same inferred anew from only
    the genes and layers that the second has.
    """
    first, context = view_of(run), replace(context, folder=None)
    parameters, rows = first.parameters, first.graph_rows(pd.Index(links))
    names = pd.Index([*first.entities, *parent.link_names(first.links.loc[list(links)])])
    joints = np.reshape([first.link_joints(link).sum(axis=0) for link in links], (-1, 3, 3))
    tables = pointwise_information(joints.astype(float))

    def inferred(engine: Engine, states: np.ndarray, step: Context) -> np.ndarray:
        found = infer_activities(engine, parameters, states, rows, step)
        return np.vstack([found.ipl, np.einsum("lxy,lxys->ls", tables, found.joints)])

    samples = layers["expression"].columns.difference(controls).sort_values()
    typical = run.summary.get("typical_expression") and typical_level(
        layers["expression"][samples].to_numpy(np.float32)
    )
    threshold = run.parameters["copy_number_threshold"]
    evidence = discretise(layers, first.graph.genes, samples, controls, threshold, typical or 0)
    graded = [x for x in run.summary.get("graded", ()) if evidence.rules.get(x) == "tertiles"]
    states = redrawn(evidence.states, {layer: evidence.values[layer] for layer in graded}, grades)
    engine = Engine(first.graph, evidence.genes, measured(states))
    values = inferred(engine, states, context.part(0, 0.7, "Applying the model"))

    there = pd.DataFrame(measured(states), columns=evidence.genes)
    is_there = there.reindex(columns=first.genes, fill_value=False).to_numpy()
    shares = np.ones(len(names))
    if not is_there[measured(first.states)].all():
        drawn = np.unique(np.linspace(0, len(first.samples) - 1, _REINFERRED).astype(int))
        fewer = np.where(is_there[..., None], first.inferred_from[..., drawn], np.int8(MISSING))
        again = inferred(first.engine, fewer, context.part(0.7, 1, "Measuring what it lacks"))
        scores = [first.link_score(link).to_numpy()[drawn] for link in links]
        shares = _explained(np.vstack([first.ipl[:, drawn], *scores]), again)
    return Features(run, pd.DataFrame(values, names, samples), pd.Series(shares, names))


def score_features(run: Run, expression: pd.DataFrame, paradigm: Run | None) -> Features:
    """A second cohort's regulator and gene-set scores under a run's frozen weights.

    The share is that of a set's squared weights which falls on measured genes.
    """
    names, scale = parent.activities(run).index, gene_scale(expression.to_numpy())
    activities, shares = [], []
    for kind in kinds_of(run):
        members = run.tables[kind.members].rename(
            columns={kind.column: "name", kind.member: "gene"}
        )
        squares, label = members["weight"] ** 2, members["name"]
        if kind is not REGULATORS:
            label = label.map({name: parent.set_label(run, name) for name in label.unique()})
        seen = squares * members["gene"].isin(expression.index)
        shares.append(seen.groupby(label).sum() / squares.groupby(label).sum())
        if len((sets := measured_sets(members.assign(name=label), expression.index, 1)).names):
            scored = score_sets(
                expression.columns,
                scale,
                sets,
                is_cohort=run.summary["normal_scores"],
                were_learned=kind is REGULATORS and run.summary["learned"],
                paradigm=paradigm if kind is REGULATORS else None,
            )
            activities.append(pd.DataFrame(scored.values, sets.names, expression.columns))
    stacked = pd.concat(activities) if activities else expression[:0]
    return Features(run, stacked.reindex(names, fill_value=0.0), pd.concat(shares)[names])


def require_measured(shares: pd.Series | np.ndarray, weights: pd.Series) -> float:
    """The weighted mean share of a model's features, if it is enough."""
    share = float(np.average(shares, weights=weights))
    if share < LEAST_MEASURED:
        raise InputError(
            f"The second cohort's genes measure only {np.floor(100 * share):.0f}% of this model, "
            f"and at least {LEAST_MEASURED:.0%} is needed. Choose a cohort with more of its genes, "
            "or build the model on the genes that both have."
        )
    return share


def _explained(whole: np.ndarray, partial: np.ndarray) -> np.ndarray:
    return (np.vecdot(z_scores(whole), z_scores(partial)) / whole.shape[1]).clip(0, 1) ** 2
