"""PARADIGM's tests of candidate links, and a third: that no other regulator explains them."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg, two_sided_p
from grn_dash.data.covariates import residuals
from grn_dash.data.model import Pathway
from grn_dash.data.programmes import z_scores
from grn_dash.data.traits import first_of_each_patient
from grn_dash.paradigm import analysis
from grn_dash.paradigm.declarations import LEAST_SPECIFIC_CORRELATION, ParadigmOptions
from grn_dash.paradigm.joint_statistics import fisher
from grn_dash.paradigm.states import grades, redrawn
from grn_dash.paradigm.stored import ParadigmView, link_ids, view_of
from grn_dash.validation.extend.candidates import with_links
from grn_dash.validation.extend.declarations import INDIRECT, NEW, NOT_TESTABLE, UNCONFIRMED
from grn_dash.validation.findings import largest_p

_STATISTICS = ["message_correlation", "support_z", "support_p", "specificity_z", "specificity_p"]
# Of its correlation beside other regulators: what a new link keeps, and what an indirect one lacks.
LEAST_KEPT, EXPLAINED_BELOW = 1 / 3, 1 / 2
_SAMPLES_PER_RIVAL = 10
# The pathway's largest regulators are rivals even where the candidates are all of one regulator.
_HUBS = 15


def tested_links(
    candidates: pd.DataFrame,
    pathway: Pathway,
    parts: Mapping[str, Any],
    like: Run,
    seed: int,
    context: Context,
) -> pd.DataFrame:
    """The candidates with their tests and `verdict`. `like` lends its provenance to the trial.

    Each enters with both signs, and so with a flat table that passes no message. Otherwise genes
    that merely move together would vouch for whichever regulator they were all given to.
    """
    both = pd.concat([candidates.assign(interaction=code) for code in ("-t>", "-t|")])
    curated = pathway.edges["parent"][pathway.edges["interaction"].str.startswith("-t")]
    hubs = list(curated.value_counts().index[:_HUBS])
    ends = sorted({*candidates["parent"], *candidates["child"], *hubs})
    options = ParadigmOptions(around=tuple(ends), steps=1, rounds=0, seed=seed)
    given = {
        role: parts[role] for role in ("expression", "copy_number", "clinical") if role in parts
    }
    trial = analysis.compute(
        options, replace(context, folder=None), pathway=with_links(pathway, both), **given
    )
    view = view_of(replace(like, **vars(trial), analysis="paradigm", id=secrets.token_hex(8)))
    ids = link_ids(candidates.assign(interaction="-t?"))
    table = candidates.join(view.links.reindex(ids)[_STATISTICS].set_axis(candidates.index))
    tests = ("support_z", "support_p"), ("specificity_z", "specificity_p")
    table["p"] = largest_p(table, table["sign"], *tests)
    table["q"] = benjamini_hochberg(table["p"])
    strength = table["message_correlation"] * table["sign"]
    passes = (table["q"] < SIGNIFICANCE) & (strength >= LEAST_SPECIFIC_CORRELATION)

    is_counted = first_of_each_patient(parts.get("clinical"), view.samples).to_numpy()
    passed = pd.Series(ids, table.index)[passes]
    table = table.join(_beside_rivals(view, passed, hubs, is_counted, context))
    is_direct = table["direct_p"] * table["p"].count() < SIGNIFICANCE
    cases = {
        NEW: is_direct & (table["kept"] >= LEAST_KEPT),
        INDIRECT: table["kept"] < EXPLAINED_BELOW,
        UNCONFIRMED: table["p"].notna(),
    }
    table["verdict"] = np.select(list(cases.values()), list(cases), NOT_TESTABLE)
    table["rival"] = table["rival"].where(table["verdict"] == INDIRECT, "")
    return table.assign(link=link_ids(table))


def _beside_rivals(
    view: ParadigmView, passed: pd.Series, hubs: list[str], is_counted: np.ndarray, context: Context
) -> pd.DataFrame:
    """For each passed link: the share of its correlation that is `kept` given other regulators'
    activities, the `direct_p` of what is left, and the `rival` that explains most of it.

    The others are the child's curated regulators, the parents of all the candidates and the
    `hubs`, which between them stand for subtype. Those that follow the child best are taken.
    """
    rows = {}
    if len(passed):
        layers = {"expression": np.asarray(view.adjusted_values("expression"))}
        states = redrawn(np.asarray(view.states), layers, grades).compress(is_counted, axis=2)
        messages = view.link_messages(states, replace(context, progress=None))
        parents, nodes = (z_scores(end) / np.sqrt(states.shape[2]) for end in messages)
        links, members = view.links.loc[view.testable], view.run.tables["entity_genes"]
        links = links.reset_index(drop=True)[links["interaction"].str.startswith("-t").to_numpy()]
    for label, link in passed.items():
        own = view.testable.get_loc(link)
        parent, child = links.loc[own, ["parent", "child"]]
        into_child = links[links["child"] == child]
        others = pd.concat(
            [into_child, links[links["sign"] == 0], links[links["parent"].isin(hubs)]]
        )
        others = others.drop_duplicates("parent")
        # An entity that holds either end would explain the link by that alone.
        ends = [child, *members["gene"][members["entity"] == parent]]
        others = others.index[~others["parent"].isin(members["entity"][members["gene"].isin(ends)])]
        with_child = pd.Series(np.abs(parents[others] @ nodes[own]), others)
        rivals = with_child.nlargest(states.shape[2] // _SAMPLES_PER_RIVAL)
        design = np.column_stack([np.ones(states.shape[2]), parents[rivals.index].T])
        pair = np.array([parents[own], nodes[own]], float)
        kept = np.corrcoef(residuals(pair, design))[0, 1]
        explained = rivals * np.abs(parents[rivals.index] @ parents[own])
        rows[label] = (
            kept / np.vecdot(*pair),
            two_sided_p(fisher(kept) * np.sqrt(len(design) - len(rivals) - 3)),
            links.at[explained.idxmax(), "parent"] if len(rivals) else "",
        )
    table = pd.DataFrame(list(rows.values()), list(rows), ["kept", "direct_p", "rival"])
    return table.astype({"kept": float, "direct_p": float})
