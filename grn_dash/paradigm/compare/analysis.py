"""The comparison of groups, on the parameters that were learned from the whole cohort."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg, two_sided_p
from grn_dash.data.covariates import covariate_design
from grn_dash.data.doubts import checks_of
from grn_dash.data.model import Clinical
from grn_dash.data.traits import scores_of, with_traits
from grn_dash.paradigm import joint_statistics
from grn_dash.paradigm.compare.comparable import Comparable, Group, comparable_evidence
from grn_dash.paradigm.compare.declarations import CompareOptions
from grn_dash.paradigm.compare.grouping import SMALLEST_GROUP, Grouping, choose_groups
from grn_dash.paradigm.compare.regulators import regulators_table
from grn_dash.paradigm.compare.rewiring import correlations, couplings, rewiring_test
from grn_dash.paradigm.compare.stored import group_column
from grn_dash.paradigm.compare.usage import usage_p
from grn_dash.paradigm.declarations import null_cohorts
from grn_dash.paradigm.sample_joints import unpacked
from grn_dash.paradigm.stored import (
    UNTESTABLE,
    ParadigmView,
    has_earlier_defaults,
    twin_groups,
    view_of,
)

LINK_COLUMNS = ["link", "parent", "child", "interaction", "sign", "verdict", "reason", "twin_of"]
# A group fits the traits' slopes again for itself only if every group has this many samples each.
_SAMPLES_PER_TRAIT = 5
LEAST_LEVEL_SHIFT = 0.1


def compute(
    options: CompareOptions,
    context: Context,
    *,
    run: Run,
    clinical: Clinical | None = None,
    clusters: Run | None = None,
) -> Result:
    """Test each link of a PARADIGM run for different usage, and for rewiring, between groups.

    `usage.py` and `rewiring.py` define the two tests, and `stored.py` lists the tables returned.
    """
    view, clinical = view_of(run), with_traits(clinical, run)
    if view.kept.empty:
        raise InputError("The run has no links to compare.")
    grouping = choose_groups(options, view.samples, clinical, clusters)
    designs = _designs(options, clinical, view.samples, grouping)
    is_compared = grouping.codes >= 0
    split = 0.4 if options.rewiring else 1.0

    permuting = context.part(0, split, "Permuting the groups")
    with ThreadPoolExecutor(1) as beside:
        # Wiring the graph is plain Python, which would otherwise leave the other cores idle.
        if options.rewiring:
            beside.submit(getattr, view, "engine")
        joints = view.stored_joints
        sums = _group_sums(joints, grouping)
        rank_p = usage_p(joints, grouping.codes, options.permutations, options.seed, permuting)
    coupled = np.full((2, len(grouping.names), len(view.kept)), np.nan)
    evidence: list[Comparable] = []
    if options.rewiring and len(view.testable):
        testing = context.part(split, 1, "Testing for rewiring")
        tested = view.kept.get_indexer(view.testable)
        coupled[..., tested], evidence = _couplings(view, grouping, designs, options.seed, testing)

    links = _links_table(view, grouping, sums, rank_p, *coupled)
    names = np.array(grouping.names, object)
    groups = pd.DataFrame({"group": names, "samples": grouping.sizes})
    tables = {
        "links": links.reset_index(drop=True),
        "wpmi": _wpmi_table(links, names, sums),
        "activity": _activity_table(view, grouping, links),
        "regulators": regulators_table(view, grouping, links),
        "groups": groups,
        "samples": pd.DataFrame(
            {"sample": view.samples[is_compared], "group": names[grouping.codes[is_compared]]}
        ),
        **checks_of(run),
    }
    summary = _summary(links, grouping) | {
        "adjusted_for": run.summary.get("adjusted_for", []),
        "matched": {
            name: {"signal": round(kept.signal_kept, 2), "values": round(kept.values_kept, 2)}
            for name, kept in zip(names, evidence, strict=False)
        },
    }
    return Result(
        tables=tables, summary=summary, warnings=grouping.warnings + _caveats(view, grouping)
    )


def _designs(
    options: CompareOptions, clinical: Clinical | None, samples: pd.Index, grouping: Grouping
) -> list[np.ndarray]:
    """Each group's covariates."""
    is_compared = grouping.codes >= 0
    covariates = list(options.covariates)
    # What the groups are balanced for would otherwise correlate every pair of its marker genes.
    if (
        clinical
        and options.balance
        and clinical.labels(options.balance, samples[is_compared]).nunique() > 1
    ):
        covariates.append(options.balance)
    design = covariate_design(clinical, covariates, samples[is_compared])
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
    rows = np.asarray(values).reshape(-1, len(members))
    sums = [unpacked(chunk) @ members for chunk in np.array_split(rows, len(rows) // 256 + 1)]
    return np.concatenate(sums).T.reshape(-1, *values.shape[:-1])


def _couplings(
    view: ParadigmView, grouping: Grouping, designs: list[np.ndarray], seed: int, context: Context
) -> tuple[np.ndarray, list[Comparable]]:
    """Estimate and variance × groups × testable links, and the evidence that they come from."""
    traits = scores_of(view.run)[view.run.summary.get("adjusted_for", [])].fillna(0).to_numpy()
    room = min(len(design) - np.linalg.matrix_rank(design) for design in designs)
    if room < SMALLEST_GROUP + _SAMPLES_PER_TRAIT * traits.shape[1]:
        traits = traits[:, :0]
    groups = []
    for code, design in enumerate(designs):
        members = np.flatnonzero(grouping.codes == code)
        # Seeded by its members, a group gets the same nulls wherever it stands in the comparison.
        random = np.random.default_rng([seed, *members])
        groups.append(Group(members, np.column_stack([design, traits[members]]), random))
    evidence = comparable_evidence(view, groups, context.part(0, 0.1))
    context = context.part(0.1, 1)
    work = np.cumsum([0, *(size * (1 + null_cohorts(size)) for size in grouping.sizes)])
    found = [
        correlations(
            view.link_messages,
            evidence[code].copies,
            design,
            traits.shape[1],
            groups[code].random,
            context.part(work[code] / work[-1], work[code + 1] / work[-1]),
        )
        for code, design in enumerate(designs)
    ]
    return np.array(couplings(found)), evidence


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
    rank = pd.DataFrame(g).rank(axis=1, ascending=False).to_numpy()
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
    parent_states = joint_statistics.normalised(sums).sum(axis=-1)
    level = parent_states @ joint_statistics.LEVELS
    support_q = np.array([benjamini_hochberg(p) for p in two_sided_p(support_z)])
    is_lost = (columns["rewiring_q"] < SIGNIFICANCE) & (support_q >= SIGNIFICANCE)
    differs = columns["rank_q"] < SIGNIFICANCE
    columns["parent_highest_in"] = names[level.argmax(axis=0)]
    columns["by_parent_level"] = differs & moves_with_level(rank, level, is_lost)
    statistics: dict[str, Any] = {
        "rank": rank,
        "parent_level": level,
        "g": g,
        "g_q": [benjamini_hochberg(p) for p in joint_statistics.g_p(g)],
        "correlation": joint_statistics.correlation(sums),
        "coupling": np.tanh(estimate),
        "coupling_low": np.tanh(estimate - 1.96 * np.sqrt(variance)),
        "coupling_high": np.tanh(estimate + 1.96 * np.sqrt(variance)),
        "support_z": support_z,
        "support_q": support_q,
    }
    for statistic, per_group in statistics.items():
        for name, values in zip(names, per_group, strict=True):
            columns[group_column(statistic, name)] = values
    labels = view.links.loc[view.kept, LINK_COLUMNS].reset_index(drop=True)
    table = pd.concat([labels, pd.DataFrame(columns)], axis=1)
    return table.iloc[np.lexsort([-np.ptp(rank, axis=0), rewiring_p])]


def moves_with_level(rank: np.ndarray, level: np.ndarray, is_lost: np.ndarray) -> np.ndarray:
    """Whether the parent is more one-sided where the link ranks worst, though it is not lost there.

    All are groups × links, and `level` is the parent's P(up) − P(down).
    """
    best, worst = ((place, np.arange(rank.shape[1])) for place in (rank.argmin(0), rank.argmax(0)))
    return (np.abs(level[worst]) - np.abs(level[best]) >= LEAST_LEVEL_SHIFT) & ~is_lost[worst]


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

    def distinct(chosen: pd.Series) -> int:
        return twin_groups(links[chosen]).nunique()

    return {
        "source": grouping.source,
        "groups": dict(zip(grouping.names, grouping.sizes.tolist(), strict=True)),
        "levels": grouping.levels,
        "ranked_links": len(links),
        "differ_in_usage": distinct(differs),
        "testable_links": distinct(is_testable),
        "testable_differ_in_usage": distinct(differs & is_testable),
        "testable_by_parent_level": distinct(differs & is_testable)
        - distinct(differs & is_testable & ~links["by_parent_level"]),
        "tested_for_rewiring": distinct(links["rewiring_p"].notna()),
        "rewired": distinct(links["rewiring_q"] < SIGNIFICANCE),
    }


def _caveats(view: ParadigmView, grouping: Grouping) -> list[str]:
    caveats = []
    if has_earlier_defaults(view.run):
        caveats.append(
            "The PARADIGM run was made by the earlier defaults, so nothing here is adjusted for "
            "sample level or cell mixture. Run it again first."
        )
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
