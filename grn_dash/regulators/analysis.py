"""From expression, a time course or a table of statistics to the tables of a regulators run."""

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted, examples
from grn_dash.data.model import Clinical, GeneSets, Network, Pathway, Signature, TimeSeries
from grn_dash.regulators import evidence, linear_model, testing, time_course
from grn_dash.regulators.activity import Activity, score_sets
from grn_dash.regulators.comparison import (
    SCORES,
    SIGNATURE,
    TIME,
    Comparison,
    compare_by_column,
    with_mixture,
)
from grn_dash.regulators.declarations import COHORT_SIZE, RANDOM_NETWORKS, RegulatorOptions
from grn_dash.regulators.linear_model import Fit
from grn_dash.regulators.scores import gene_scale
from grn_dash.regulators.sets import (
    Sets,
    measured_sets,
    regulon_members,
    set_members,
    transcription_network,
)
from grn_dash.regulators.specificity import gene_scores, specificity_z
from grn_dash.regulators.stored import GENE_SETS, REGULATORS, Kind
from grn_dash.regulators.target_weights import learned

FEWEST_TO_LEARN = 10


@dataclass
class _Output:
    """A result while it is put together."""

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def compute(
    options: RegulatorOptions,
    context: Context,
    *,
    expression: pd.DataFrame | None = None,
    gold: Network | None = None,
    clinical: Clinical | None = None,
    signature: Signature | None = None,
    series: TimeSeries | None = None,
    gene_sets: GeneSets | None = None,
    pathway: Pathway | None = None,
    copy_number: pd.DataFrame | None = None,
    paradigm: Run | None = None,
) -> Result:
    """Score regulators and gene sets, and test them between groups, over time or in a signature.

    A column or a PARADIGM run asks about the samples. Else a signature comes before a series.
    """
    if not options.column and (options.groups or options.pairs or options.covariates):
        raise InputError("Groups, pairs and covariates need a column to compare by.")
    out, comparison = _Output(), None
    if options.column or paradigm is not None or (signature is None and series is None):
        if expression is None:
            raise InputError(
                "Regulators needs --expression. A --signature or a --series can stand in for it, "
                "without a column or a PARADIGM run."
            )
        matrix, signature = expression, None
        if options.column:
            named = {options.column, *options.covariates}
            if clinical and not named <= set(clinical.table):
                clinical = with_mixture(clinical, matrix)
            comparison = compare_by_column(options, options.column, matrix.columns, clinical)
    elif signature is not None:
        matrix = signature.values
    elif series is not None:
        matrix, points = time_course.as_samples(series)
        comparison, copy_number = time_course.compare_over_time(points), None
    members = _members(gold, gene_sets, pathway)
    sets = _usable_sets(members, matrix.index, options.min_targets, out.warnings)
    if signature is not None:
        _of_signature(out, options, signature, sets)
    else:
        activities = _score(out, options, context, matrix, sets, comparison, paradigm)
        if comparison:
            _test(out, options, context, matrix, activities, comparison, copy_number)
    return Result(**vars(out))


@functools.lru_cache(maxsize=4)
def can_score(
    measured: tuple[str, ...],
    gold: Network | None,
    gene_sets: GeneSets | None,
    pathway: Pathway | None,
) -> bool:
    """Whether these genes give a run at the default settings anything to score."""
    genes, fewest = pd.Index(measured), RegulatorOptions.min_targets
    members = _members(gold, gene_sets, pathway).values()
    return any(len(measured_sets(table, genes, fewest).names) for table in members)


def _members(
    gold: Network | None, gene_sets: GeneSets | None, pathway: Pathway | None
) -> dict[Kind, pd.DataFrame]:
    if gold is None and pathway is not None:
        gold = transcription_network(pathway)
    regulons = {REGULATORS: regulon_members(gold)} if gold else {}
    return regulons | {GENE_SETS: set_members(gene_sets, pathway)}


def _usable_sets(
    members: dict[Kind, pd.DataFrame], genes: pd.Index, fewest: int, warnings: list[str]
) -> dict[Kind, Sets]:
    usable, problems = {}, []
    for kind, table in members.items():
        if len((sets := measured_sets(table, genes, fewest)).names):
            usable[kind] = sets
        elif len(table):
            problems.append(
                f"No {kind.noun} has {fewest} measured {kind.member}s. They list "
                f"{examples(table['gene'].unique(), 3)}; measured are {examples(genes, 3)}."
            )
    if not usable:
        raise InputError(
            " ".join(problems) or "Regulators needs --regulons, such as CollecTRI, or --gene-sets."
        )
    if REGULATORS in usable and (unsigned := (usable[REGULATORS].signs == 0).mean()) > 0.1:
        warnings.append(
            f"{unsigned:.0%} of the regulons' links have no sign and count as activating unless "
            "a cohort shows otherwise, so a repressor's direction may be reversed."
        )
    warnings += problems
    return usable


def _score(
    out: _Output,
    options: RegulatorOptions,
    context: Context,
    matrix: pd.DataFrame,
    sets: dict[Kind, Sets],
    comparison: Comparison | None,
    paradigm: Run | None,
) -> dict[Kind, Activity]:
    context.part(0, 0.4, "Scoring each sample")
    size = matrix.shape[1]
    is_cohort = size >= COHORT_SIZE and not (comparison and comparison.summary["question"] == TIME)
    learn = options.targets == "learned" or (options.targets == "auto" and is_cohort)
    if size < (fewest := FEWEST_TO_LEARN if learn else 2):
        what = "Learning the targets' weights" if learn else "Comparing samples"
        raise InputError(f"{what} needs at least {fewest} samples, and there are {size}.")
    scale, activities = gene_scale(matrix.to_numpy()), {}
    for kind, some in sets.items():
        of_regulators: Any = {"learn": learn, "paradigm": paradigm} if kind is REGULATORS else {}
        activities[kind] = found = score_sets(
            matrix.columns, scale, some, is_cohort=is_cohort, **of_regulators
        )
        out.tables[kind.activity] = _wide(kind, some.names, found.values, matrix.columns)
        out.tables[kind.members] = _named(kind, evidence.member_table(found.sets))
        out.summary[kind.table] = len(some.names)
        if found.residuals:
            out.summary["programmes"] = found.residuals.programmes
        if "paradigm" in found.sources:
            out.summary["with_paradigm"] = int((~np.isnan(found.sources["paradigm"][:, 0])).sum())
    out.tables["samples"] = pd.DataFrame({"sample": matrix.columns})
    out.summary |= {"question": SCORES, "samples": size, "normal_scores": is_cohort}
    out.summary["learned"] = learn and REGULATORS in sets
    return activities


def _test(
    out: _Output,
    options: RegulatorOptions,
    context: Context,
    matrix: pd.DataFrame,
    activities: dict[Kind, Activity],
    comparison: Comparison,
    copy_number: pd.DataFrame | None,
) -> None:
    context.part(0.4, 0.6, "Testing genes")
    design, contrasts, samples = comparison.design, comparison.contrasts, comparison.samples.index
    columns = matrix.columns.get_indexer(samples)
    values = matrix.to_numpy()[:, columns]
    fit = linear_model.moderated(linear_model.fit_rows(values, design), trend=True)
    genes, t = testing.gene_table(matrix.index, fit, contrasts), linear_model.t_values(fit)
    if untested := int(genes["p"].isna().sum()):
        out.warnings.append(f"{counted(untested, 'gene')} had too many missing values to test.")
    if comparison.summary["question"] == TIME:
        p, q = genes[["p", "q"]].to_numpy().T
        genes["shape"] = time_course.gene_shapes(fit.effects, p, q, options.shapes)
        out.arrays["changes"] = fit.effects
    step = context.part(0.6, 1, "Testing against random sets")
    for kind, activity in activities.items():
        sets = activity.sets
        relearned = _relearned(activity, options.seed, step)
        specificity = specificity_z(sets, t, options.min_targets, relearned)
        table = testing.set_table(sets, activity.values[:, columns], specificity, design, contrasts)
        terms = pd.Index(contrasts).get_indexer(table["contrast"])
        if kind is REGULATORS:
            sources = {name: source[:, columns] for name, source in activity.sources.items()}
            if copy_number is not None:
                copies = copy_number.reindex(index=sets.names, columns=samples)
                sources["copy_number"] = copies.to_numpy()
                out.tables["copy_number"] = copies.dropna(how="all").reset_index(names="regulator")
            table = _with_sources(table, sources, fit, sets, comparison, terms)
        members = out.tables[kind.members]
        y = gene_scores(t)[sets.weights.indices, terms[sets.owners]]
        members["share"] = evidence.shares(members[kind.column], members["weight"] * y)
        _keep_tests(out, kind, testing.ranked(table))
    _keep_genes(out, genes.assign(strength=-genes["t"].abs()), ["p", "strength"], t, contrasts)
    out.arrays["expression"] = values.astype(np.float32)
    out.tables["samples"] = comparison.samples.reset_index(names="sample")
    out.summary |= comparison.summary | {"tested_samples": len(samples)}
    out.warnings += comparison.warnings


def _relearned(activity: Activity, seed: int, context: Context) -> list[Sets]:
    curated, residuals = activity.curated, activity.residuals
    if curated is None or residuals is None:
        return []
    generators = np.random.default_rng(seed).spawn(RANDOM_NETWORKS)
    return context.map(lambda rng: learned(curated.shuffled(rng), residuals), generators)


def _with_sources(
    table: pd.DataFrame,
    sources: dict[str, np.ndarray],
    genes: Fit,
    regulons: Sets,
    comparison: Comparison,
    terms: np.ndarray,
) -> pd.DataFrame:
    own = regulons.genes.get_indexer(regulons.names)
    columns = [evidence.source_columns("mrna", genes, own, terms)]
    for name, values in sources.items():
        fit = evidence.source_fit(values, comparison.design)
        columns.append(evidence.source_columns(name, fit, np.arange(len(own)), terms))
    table = pd.concat([table, *columns], axis=1)
    return table.assign(disagrees=evidence.dissent(table))


def _of_signature(
    out: _Output, options: RegulatorOptions, signature: Signature, sets: dict[Kind, Sets]
) -> None:
    statistics, contrasts = signature.values.to_numpy(), list(signature.values.columns)
    genes = signature.tests.reindex(signature.values.index)
    for kind, some in sets.items():
        specificity = specificity_z(some, statistics, options.min_targets)
        table = testing.signature_table(some, specificity, contrasts)
        if kind is REGULATORS and {"log2_fold_change", "q"} <= set(genes):
            own = genes.reindex(table["name"]).reset_index()
            table = table.assign(mrna_effect=own["log2_fold_change"], mrna_q=own["q"])
            table["disagrees"] = evidence.dissent(table)
        out.tables[kind.activity] = _wide(kind, some.names, specificity, signature.values.columns)
        out.tables[kind.members] = _named(kind, evidence.member_table(some))
        out.summary[kind.table] = len(some.names)
        _keep_tests(out, kind, table)
    _keep_genes(
        out, genes.reset_index(names="gene"), list({"p"} & set(genes)), statistics, contrasts
    )
    out.summary |= {"question": SIGNATURE, "learned": False}
    out.warnings.append(
        "Without samples, regulators can only be compared with random sets of genes. Targets that "
        "move together by chance pass that test too, so its q ranks and does not prove."
    )


def _keep_tests(out: _Output, kind: Kind, table: pd.DataFrame) -> None:
    out.tables[kind.table] = _named(kind, table)
    out.summary[f"{kind.table}_stand_out"] = int((table["verdict"] == testing.STANDS_OUT).sum())
    if "q" in table:
        out.summary[f"{kind.table}_differ"] = int((table["q"] < SIGNIFICANCE).sum())


def _keep_genes(
    out: _Output, genes: pd.DataFrame, by: list[str], statistics: np.ndarray, contrasts: list[str]
) -> None:
    """The table is sorted for reading; its `row` finds a gene in the arrays."""
    genes = genes.assign(row=np.arange(len(genes))).sort_values([*by, "row"], ignore_index=True)
    out.tables["genes"] = genes.drop(columns="strength", errors="ignore")
    out.arrays["statistics"] = statistics.astype(np.float32)
    out.summary |= {"genes": len(genes), "contrasts": contrasts}
    if "q" in genes:
        out.summary["genes_differ"] = int((genes["q"] < SIGNIFICANCE).sum())


def _wide(kind: Kind, names: pd.Index, values: np.ndarray, columns: pd.Index) -> pd.DataFrame:
    if kind.column in columns:
        raise InputError(f"A sample or contrast is named {kind.column!r}; give it another name.")
    table = pd.DataFrame(values.astype(np.float32), columns=list(columns))
    table.insert(0, kind.column, names)
    return table


def _named(kind: Kind, table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns={"name": kind.column, "gene": kind.member, "genes": kind.size})
