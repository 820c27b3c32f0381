"""The comparison of groups, on the parameters that were learned from the whole cohort."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg, two_sided_p
from grn_dash.data.covariates import covariate_design
from grn_dash.data.model import Clinical
from grn_dash.paradigm import joint_statistics, states
from grn_dash.paradigm.groups.declarations import CompareOptions, null_cohorts
from grn_dash.paradigm.groups.grouping import SMALLEST_GROUP, Grouping, choose_groups
from grn_dash.paradigm.groups.regulators import regulators_table
from grn_dash.paradigm.groups.rewiring import coupling, rewiring_test
from grn_dash.paradigm.groups.stored import group_column
from grn_dash.paradigm.groups.usage import ranks, usage_p
from grn_dash.paradigm.stored import UNTESTABLE, ParadigmView, view_of

LINK_COLUMNS = ["link", "parent", "child", "interaction", "sign", "verdict"]


def compute(
    options: CompareOptions,
    context: Context,
    *,
    run: Run,
    clinical: Clinical | None = None,
    clusters: Run | None = None,
) -> Result:
    view = view_of(run)
    if view.kept.empty:
        raise InputError("The run has no links to compare.")
    grouping = choose_groups(options, view.samples, clinical, clusters)
    designs = _designs(options, clinical, view.samples, grouping)
    is_compared = grouping.codes >= 0
    split = 0.28 if options.rewiring else 1.0

    sums = _group_sums(view.joints, grouping)
    permuting = context.part(0, split, "Permuting the groups")
    rank_p = usage_p(view.joints, grouping.codes, options.permutations, options.seed, permuting)
    couplings = np.full((2, len(grouping.names), len(view.kept)), np.nan)
    if options.rewiring and len(view.testable):
        testing = context.part(split, 1, "Testing for rewiring")
        tested = view.kept.get_indexer(view.testable)
        couplings[..., tested] = _couplings(view, grouping, designs, options.seed, testing)

    links = _links_table(view, grouping, sums, rank_p, *couplings)
    names = np.array(grouping.names, object)
    tables = {
        "links": links.reset_index(drop=True),
        "wpmi": _wpmi_table(links, names, sums),
        "activity": _activity_table(view, grouping, links),
        "regulators": regulators_table(view, grouping, links),
        "groups": pd.DataFrame({"group": names, "samples": grouping.sizes}),
        "samples": pd.DataFrame(
            {"sample": view.samples[is_compared], "group": names[grouping.codes[is_compared]]}
        ),
    }
    warnings = grouping.warnings + _caveats(view, grouping)
    return Result(tables=tables, summary=_summary(links, grouping), warnings=warnings)


def _designs(
    options: CompareOptions, clinical: Clinical | None, samples: pd.Index, grouping: Grouping
) -> list[np.ndarray]:
    """Each group's covariates."""
    is_compared = grouping.codes >= 0
    design = covariate_design(clinical, options.covariates, samples[is_compared])
    designs = [design[grouping.codes[is_compared] == code] for code in range(len(grouping.names))]
    for name, rows in zip(grouping.names, designs, strict=True):
        terms = np.linalg.matrix_rank(rows) - 1
        if len(rows) - terms < SMALLEST_GROUP:
            raise InputError(
                f"The group {name!r} has {len(rows)} samples, too few for these covariates: it "
                f"would need {SMALLEST_GROUP + terms}."
            )
    return designs


def _group_sums(values: np.ndarray, grouping: Grouping) -> np.ndarray:
    """The samples' last axis becomes a first axis of groups; summed in double precision."""
    members = (grouping.codes[:, None] == np.arange(len(grouping.names))).astype(float)
    chunks = np.array_split(values, len(values) // 256 + 1)
    return np.moveaxis(np.concatenate([chunk @ members for chunk in chunks]), -1, 0)


def _couplings(
    view: ParadigmView, grouping: Grouping, designs: list[np.ndarray], seed: int, context: Context
) -> np.ndarray:
    """Estimate and variance × groups × testable links."""
    work = np.cumsum([0, *(size * (1 + null_cohorts(size)) for size in grouping.sizes)])
    couplings = []
    for code, design in enumerate(designs):
        members = np.flatnonzero(grouping.codes == code)
        # Seeded by its members, a group gets the same nulls wherever it stands in the comparison.
        random = np.random.default_rng([seed, *members])
        part = context.part(work[code] / work[-1], work[code + 1] / work[-1])
        evidence = _evidence_within(view, members)
        couplings.append(coupling(view.link_messages, evidence, design, random, part))
    return np.stack(couplings, axis=1)


def _evidence_within(view: ParadigmView, members: np.ndarray) -> np.ndarray:
    """Tertiles within the group, so that a shift in level cannot pose as rewiring."""
    evidence = view.states.take(members, axis=-1)
    for layer in (states.EXPRESSION, states.PROTEIN):
        if states.LAYERS[layer] in view.run.arrays:
            thirds = states.tertiles(view.values(states.LAYERS[layer])[:, members])
            evidence[layer] = np.where(evidence[layer] == states.MISSING, states.MISSING, thirds)
    return evidence


def _links_table(
    view: ParadigmView,
    grouping: Grouping,
    sums: np.ndarray,
    rank_p: np.ndarray,
    estimate: np.ndarray,
    variance: np.ndarray,
) -> pd.DataFrame:
    """The most rewired links first, indexed by their place among the run's kept links."""
    names = np.array(grouping.names, object)
    g = joint_statistics.g_statistic(sums, grouping.sizes[:, None])
    rank = ranks(g).astype(float)
    support_z = estimate / np.sqrt(variance)
    rewiring_z, rewiring_p = rewiring_test(estimate, variance)
    strongest = names[np.nan_to_num(np.abs(estimate), nan=-1).argmax(axis=0)]
    columns = {
        "rewiring_z": rewiring_z,
        "rewiring_p": rewiring_p,
        "rewiring_q": benjamini_hochberg(rewiring_p),
        "coupled_most_in": np.where(np.isnan(rewiring_p), "", strongest),
        "rank_difference": rank[1] - rank[0] if len(names) == 2 else np.ptp(rank, axis=0),
        "rank_p": rank_p,
        "rank_q": benjamini_hochberg(rank_p),
        "used_most_in": np.where(np.ptp(rank, axis=0) == 0, "", names[rank.argmin(axis=0)]),
    }
    statistics: dict[str, Any] = {
        "rank": rank,
        "g": g,
        "g_q": [benjamini_hochberg(p) for p in joint_statistics.g_p(g)],
        "correlation": joint_statistics.correlation(sums),
        "coupling": np.tanh(estimate),
        "coupling_low": np.tanh(estimate - 1.96 * np.sqrt(variance)),
        "coupling_high": np.tanh(estimate + 1.96 * np.sqrt(variance)),
        "support_z": support_z,
        "support_q": [benjamini_hochberg(p) for p in two_sided_p(support_z)],
    }
    for statistic, per_group in statistics.items():
        for name, values in zip(names, per_group, strict=True):
            columns[group_column(statistic, name)] = values
    labels = view.links.loc[view.kept, LINK_COLUMNS].reset_index(drop=True)
    table = pd.concat([labels, pd.DataFrame(columns)], axis=1)
    return table.iloc[np.lexsort([-np.ptp(rank, axis=0), rewiring_p])]


def _wpmi_table(links: pd.DataFrame, names: np.ndarray, sums: np.ndarray) -> pd.DataFrame:
    values = joint_statistics.wpmi(sums).swapaxes(0, 1)[links.index].reshape(-1, 9)
    labels = links.loc[links.index.repeat(len(names)), ["link", "parent", "child"]]
    labels = labels.assign(group=np.tile(names, len(links))).reset_index(drop=True)
    return labels.join(pd.DataFrame(values, columns=joint_statistics.WPMI_COLUMNS))


def _activity_table(view: ParadigmView, grouping: Grouping, links: pd.DataFrame) -> pd.DataFrame:
    means = _group_sums(view.ipl, grouping) / grouping.sizes[:, None]
    columns = [group_column("ipl", name) for name in grouping.names]
    table = pd.DataFrame(means.T, columns=columns)
    table.insert(0, "entity", view.entities)
    table.insert(1, "type", view.pathway.entities["type"].to_numpy())
    return table[view.entities.isin({*links["parent"], *links["child"]})].reset_index(drop=True)


def _summary(links: pd.DataFrame, grouping: Grouping) -> dict[str, object]:
    is_testable = links["verdict"] != UNTESTABLE
    differs = links["rank_q"] < SIGNIFICANCE
    return {
        "source": grouping.source,
        "groups": dict(zip(grouping.names, grouping.sizes.tolist(), strict=True)),
        "levels": grouping.levels,
        "ranked_links": len(links),
        "differ_in_usage": int(differs.sum()),
        "testable_links": int(is_testable.sum()),
        "testable_differ_in_usage": int((differs & is_testable).sum()),
        "tested_for_rewiring": int(links["rewiring_p"].count()),
        "rewired": int((links["rewiring_q"] < SIGNIFICANCE).sum()),
    }


def _caveats(view: ParadigmView, grouping: Grouping) -> list[str]:
    caveats = []
    if grouping.source in ("cluster", "selection"):
        caveats.append(
            "Groups that were formed from these same measurements differ by construction, so the "
            "p-values only order the links: they are no evidence that the groups are real."
        )
    if len(view.kept) < len(view.links):
        caveats.append(
            f"Only the {len(view.kept):,} testable links are ranked: a run of this size does not "
            "keep the others' beliefs per sample."
        )
    return caveats
