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
from grn_dash.data.traits import first_of_each_patient
from grn_dash.paradigm import analysis
from grn_dash.paradigm.declarations import LEAST_SPECIFIC_CORRELATION, ParadigmOptions
from grn_dash.paradigm.joint_statistics import fisher
from grn_dash.paradigm.states import grades, redrawn
from grn_dash.paradigm.stored import ParadigmView, link_ids, view_of
from grn_dash.validation.extension.candidates import with_links
from grn_dash.validation.extension.declarations import INDIRECT, NEW, NOT_TESTABLE, UNCONFIRMED
from grn_dash.validation.findings import largest_p

_STATISTICS = ["message_correlation", "support_z", "support_p", "specificity_z", "specificity_p"]
# A link must keep this share of its correlation beside its target's other regulators.
LEAST_KEPT = 0.5
_SAMPLES_PER_RIVAL = 10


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
    ends = sorted({*candidates["parent"], *candidates["child"]})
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
    table = table.join(_beside_rivals(view, passed, is_counted, context))
    is_direct = (table["kept"] >= LEAST_KEPT) & (
        benjamini_hochberg(table["direct_p"]) < SIGNIFICANCE
    )
    cases = {NEW: is_direct, INDIRECT: passes, UNCONFIRMED: table["p"].notna()}
    table["verdict"] = np.select(list(cases.values()), list(cases), NOT_TESTABLE)
    table["rival"] = table["rival"].where(table["verdict"] == INDIRECT, "")
    return table.assign(link=link_ids(table))


def _beside_rivals(
    view: ParadigmView, passed: pd.Series, is_counted: np.ndarray, context: Context
) -> pd.DataFrame:
    """For each passed link: the share of its correlation that is `kept`, and its `direct_p`, given
    the child's curated regulators and its stronger candidates. `rival` is the one most like it."""
    rows = {}
    if len(passed):
        layers = {"expression": np.asarray(view.adjusted_values("expression"))}
        states = redrawn(np.asarray(view.states), layers, grades).compress(is_counted, axis=2)
        parents, nodes = view.link_messages(states, replace(context, progress=None)).astype(float)
        links = view.links.loc[view.testable].reset_index(drop=True)
        strength = links["message_correlation"].abs()
        is_transcription = links["interaction"].str.startswith("-t")
        is_passed = links["link"].isin(passed)
    for label, link in passed.items():
        own = view.testable.get_loc(link)
        is_rival = is_transcription & (links["child"] == links.at[own, "child"])
        is_rival &= (links["sign"] != 0) | (is_passed & (strength > strength[own]))
        rivals = strength[is_rival].nlargest(states.shape[2] // _SAMPLES_PER_RIVAL).index
        design = np.column_stack([np.ones(states.shape[2]), parents[rivals].T])
        ends = np.array([parents[own], nodes[own]])
        before, after = np.corrcoef(ends)[0, 1], np.corrcoef(residuals(ends, design))[0, 1]
        alike = np.abs(np.corrcoef(parents[[own, *rivals]], parents[own])[-1, 1:-1])
        rows[label] = (
            after / before,
            two_sided_p(fisher(after) * np.sqrt(len(design) - len(rivals) - 3)),
            links.at[rivals[(alike * strength[rivals]).argmax()], "parent"] if len(rivals) else "",
        )
    table = pd.DataFrame(list(rows.values()), list(rows), ["kept", "direct_p", "rival"])
    return table.astype({"kept": float, "direct_p": float})
