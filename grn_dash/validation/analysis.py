"""The "validate" analysis: in a second cohort, in halves, or against another run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Caveat, Result, Run, merged
from grn_dash.core.text import counted, examples
from grn_dash.outcomes import parent
from grn_dash.outcomes.survival.patients import samples_within
from grn_dash.validation import models, naming
from grn_dash.validation.cohort import Cohort
from grn_dash.validation.declarations import COHORT, HALVES, MODELS, RUN, ValidateOptions
from grn_dash.validation.features import score_features
from grn_dash.validation.findings import findings_of, require_findings
from grn_dash.validation.halves import halves_of
from grn_dash.validation.lineage import Lineage, stored_expression
from grn_dash.validation.overlap import shared_patients
from grn_dash.validation.repeating import Repeater
from grn_dash.validation.replication import replication
from grn_dash.validation.stored import main_role, named_groups

_UNITS = {"expression": "sample", "series": "time point", "signature": "contrast"}
_NAMES = {COHORT: "the second cohort", HALVES: "the second half", RUN: "the other run"}


def compute(
    options: ValidateOptions,
    context: Context,
    *,
    run: Run,
    against: Run | None = None,
    made_from: Sequence[Run] = (),
    **parts: Any,
) -> Result:
    """Test a run's findings or frozen model in a second cohort, in halves, or against a run."""
    require_findings(run)
    lineage = Lineage(made_from)
    way = RUN if against else HALVES if options.halves else COHORT
    if against is not None:
        if parts or options.halves:
            raise InputError("Validate against another run or on data, but not both at once.")
        result = _against(run, against, options)
    else:
        cohort = Cohort(parts, main_role(run)).spelled_as(lineage.genes(run))
        cohort = _same_subset(run, cohort, lineage, options)
        validate = _in_halves if options.halves else _in_cohort
        result = validate(run, cohort, lineage, options, context)
    facts = {"of": run.analysis, "way": way, "second": options.name or _NAMES[way]}
    return merged(
        [
            Result(
                tables={},
                summary={**facts, "unit": _UNITS[main_role(run)], "independent": True, "shared": 0},
            ),
            result,
        ]
    )


def _in_cohort(
    run: Run, cohort: Cohort, lineage: Lineage, options: ValidateOptions, context: Context
) -> Result:
    context.part(0, 0.03, "Looking for patients in both cohorts")
    shared = _shared(run, cohort, lineage)
    found = Result(tables={"shared": shared}, summary={"shared": len(shared)})
    own = cohort.samples.difference(shared["sample"])
    if cohort.role == "series":
        # One repeated time point gives away its whole series.
        series = cohort.parts["series"].values.index.get_level_values("series")
        own = series.unique().difference(series[cohort.samples.isin(shared["sample"])])
    rest = context.part(0.03, 1)
    if shared.empty:
        return merged([found, _tested(run, cohort, lineage, options, rest)])
    if len(own):
        left = f"Left out {counted(len(shared), 'sample')} that the first cohort has too: "
        warnings = [f"{left}{examples(shared['sample'], 3)}."]
        tested = _tested(run, cohort.of(own), lineage, options, rest)
        return merged([replace(found, warnings=warnings), tested])
    same = "Every sample of the second cohort is in the first, so nothing can be validated on it."
    if run.analysis not in MODELS:
        raise InputError(f"{same} Give other patients, or use --halves.")
    applied = Repeater(run, cohort, lineage, options).applied(run, rest)
    summary = {"shared": len(shared), "independent": False, "samples": len(shared)}
    itself = replace(found, summary=summary, warnings=[f"{same} The model was only applied."])
    return merged([itself, applied])


def _in_halves(
    run: Run, whole: Cohort, lineage: Lineage, options: ValidateOptions, context: Context
) -> Result:
    """The whole run's hits were chosen on both halves, so they are found anew in the first."""
    lacking = _samples(lineage.root(run)).difference(whole.samples)
    if whole.role == "expression" and len(lacking):
        raise InputError(f"Halves need the run's own data, and this lacks {examples(lacking, 3)}.")
    one, other = halves_of(run, whole, options.seed)
    repeater = Repeater(run, one, lineage, options)
    try:
        first = repeater.repeat(run, context.part(0, 0.5))
        if run.analysis in MODELS:
            run, lineage = first, Lineage(repeater.repeats)
        tested = _tested(run, other, lineage, options, context.part(0.5, 1), first)
    except InputError as error:
        raise InputError(f"In half of this cohort: {error}") from error
    halves = [pd.DataFrame({"sample": x.samples, "half": n}) for n, x in enumerate((one, other), 1)]
    table = pd.concat(halves, ignore_index=True)
    sizes = {"first_samples": len(one.samples)}
    return merged([Result(tables={"halves": table}, summary=sizes), tested])


def _tested(
    run: Run,
    cohort: Cohort,
    lineage: Lineage,
    options: ValidateOptions,
    context: Context,
    first: Run | None = None,
) -> Result:
    """`first` has the findings to test, if they are not those of `run`."""
    repeater = Repeater(run, cohort, lineage, options)
    if run.analysis in MODELS:
        found = repeater.applied(run, context)
        parts = [found, models.outcomes(run, found.tables["samples"], cohort.clinical, options)]
        size = len(found.tables["samples"])
    else:
        second = repeater.repeat(run, context)
        groups = {name: name for name in second.summary.get("groups", ())}
        parts, size = (
            [replication(findings_of(first or run, second, groups))],
            len(_samples(second)),
        )
    summary = {"samples": size, "matched": repeater.matched}
    return merged([Result(tables={}, summary=summary, warnings=repeater.warnings), *parts])


def _against(run: Run, other: Run, options: ValidateOptions) -> Result:
    if other.analysis != run.analysis:
        raise InputError(f"A {run.analysis} run cannot be set against a {other.analysis} run.")
    if other == run:
        raise InputError("That is the same run. Choose another to set it against.")
    if run.analysis in MODELS:
        return merged(
            [models.agreement(run, other), Result(tables={}, summary={"independent": False})]
        )
    groups: dict[str, str] = {}
    ours, theirs = (list(r.summary.get("groups", ())) for r in (run, other))
    if ours and theirs:
        named = named_groups(run)
        groups = naming.matched_levels(named, theirs, options.groups, "The other run", 2)
        if len(named) < len(ours) == len(theirs):
            groups[ours[1]] = next(name for name in theirs if name not in groups.values())
    values = [stored_expression(r) for r in (run, other)] if run.analysis != "compare" else [None]
    if any(table is None for table in values):
        shared = len(_samples(other).intersection(_samples(run)))
    else:
        shared = len(shared_patients(values[0], values[1], None))
    summary = {"samples": len(_samples(other)), "shared": shared, "independent": not shared}
    same = (
        f"The two runs share {counted(shared, 'sample')}, so this shows what holds under other "
        "settings, and is no replication."
    )
    warnings = [Caveat(same, "Same patients: no replication")] * bool(shared)
    found = Result(tables={}, summary=summary | {"matched": {"groups": groups}}, warnings=warnings)
    return merged([found, replication(findings_of(run, other, groups))])


def _samples(run: Run) -> pd.Index:
    if "samples" in run.tables:
        return pd.Index(run.tables["samples"]["sample"])
    return (
        run.tables["points"].index if "points" in run.tables else pd.Index(run.summary["contrasts"])
    )


def _shared(run: Run, cohort: Cohort, lineage: Lineage) -> pd.DataFrame:
    root = lineage.root(run)
    first, second = stored_expression(root), cohort.matrix
    if run.analysis in MODELS and root.analysis == "regulators":
        first, second = parent.activities(root), score_features(root, second, None).values
    return shared_patients(first, second, cohort.clinical)


def _same_subset(run: Run, cohort: Cohort, lineage: Lineage, options: ValidateOptions) -> Cohort:
    """The samples that are asked for, or else those like the ones that the run was limited to."""
    root, clinical = lineage.root(run), cohort.clinical
    if cohort.role != "expression":
        return cohort
    if options.halves and root.analysis == "paradigm":
        controls = cohort.samples.intersection(root.parameters["control_samples"])
        if levels := root.parameters["control_levels"]:
            wanted = [f"{root.parameters['column']}={level}" for level in levels]
            controls = _within(cohort, wanted)
        return cohort.of(controls.union(parent.samples(root)))
    conditions = [tuple(text.split("=", 1)) for text in run.parameters.get("within", ())]
    if levels := root.parameters.get("only_levels"):
        levels = [*levels, *root.parameters["control_levels"]]
        conditions += [(root.parameters["column"], level) for level in levels]
    if options.within or not conditions:
        return cohort.of(_within(cohort, options.within)) if options.within else cohort
    wanted = []
    for name, level in conditions:
        column = naming.same_column(name.strip(), clinical)
        there = list(clinical.labels(column).dropna().unique()) if clinical and column else []
        if not (found := naming.same_levels([level.strip()], there)):
            raise InputError(
                f"The run was limited to {name}={level}. Say with --within COLUMN=VALUE which of "
                "the second cohort's samples are like those."
            )
        wanted.append(f"{column}={found[level.strip()]}")
    return cohort.of(_within(cohort, wanted))


def _within(cohort: Cohort, conditions: Sequence[str]) -> pd.Index:
    if cohort.clinical is None:
        raise InputError(f"The subset {examples(conditions)} needs a clinical table.")
    return samples_within(cohort.clinical, cohort.samples, conditions)
