"""Repeating a run on other samples, with its pathway, regulons, genes and settings."""

import pkgutil
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.text import examples
from grn_dash.data.model import Clinical, GeneSets, Network
from grn_dash.data.roles import ROLES
from grn_dash.data.traits import with_traits
from grn_dash.networks import declarations as networks
from grn_dash.outcomes import declarations as outcomes
from grn_dash.paradigm import declarations as paradigm
from grn_dash.paradigm.compare import declarations as groups
from grn_dash.paradigm.compare.grouping import SMALLEST_GROUP
from grn_dash.paradigm.stored import has_earlier_defaults, view_of
from grn_dash.regulators import declarations as regulators
from grn_dash.regulators.comparison import TRAIT, with_mixture
from grn_dash.validation import naming
from grn_dash.validation.clusters import assigned_clusters
from grn_dash.validation.cohort import Cohort
from grn_dash.validation.declarations import ValidateOptions
from grn_dash.validation.features import pathway_features, score_features
from grn_dash.validation.lineage import Lineage
from grn_dash.validation.risk import scored_risks
from grn_dash.validation.stored import is_against_the_rest, named_groups

_DECLARED = {
    analysis.name: analysis
    for module in (networks, outcomes, paradigm, groups, regulators)
    for analysis in module.ANALYSES
}
_GROUP = "validated group"
# A half's lasso is judged by the other half, so it needs no more than the fewest permutations.
_PERMUTATIONS = 39


def options_of(run: Run, **changes: Any) -> Any:
    """The options that a run was made with, but for these changes."""
    declared = _DECLARED[run.analysis]
    own = {p.name: run.parameters[p.name] for p in declared.parameters if p.name in run.parameters}
    return declared.options(**own | changes)


class Repeater:
    """Repeats runs on one cohort. `asked` holds the user's names for the columns of `target`.

    `matched` collects which column and groups stood for the run's, and `warnings` what differed.
    """

    def __init__(
        self, target: Run, cohort: Cohort, lineage: Lineage, asked: ValidateOptions
    ) -> None:
        self.target, self.cohort, self.lineage, self.asked = target, cohort, lineage, asked
        self.matched: dict[str, Any] = {}
        self.warnings: list[str] = []
        self._repeats: dict[Run, Run] = {}

    def repeat(self, run: Run, context: Context) -> Run:
        if run not in self._repeats:
            changes, inputs, rest = getattr(self, f"_{run.analysis}")(run, context)
            options = options_of(run, **changes)
            given = {name: value for name, value in inputs.items() if value is not None}
            result = _computed(run.analysis, options, rest, given)
            earlier = {name: [x.id] for name, x in given.items() if isinstance(x, Run)}
            self._repeats[run] = replace(
                run,
                **vars(replace(result, parameters=asdict(options) | dict(result.parameters))),
                # Views are cached by id, and must not take this for the run that it repeats.
                id=secrets.token_hex(8),
                inputs={name: [] for name in given} | earlier,
                folder=None,
            )
        return self._repeats[run]

    @property
    def repeats(self) -> list[Run]:
        return list(self._repeats.values())

    def applied(self, model: Run, context: Context) -> Result:
        """This cohort's clusters or risks under a frozen cluster or cox run. No outcome is read."""
        source = self.lineage.source(model)
        if source.analysis == "paradigm":
            links = model.tables["coefficients"]["link"] if model.analysis == "cox" else ()
            layers, controls = self._pathway_layers(source), pd.Index(self._controls(source))
            features = pathway_features(source, layers, controls, [x for x in links if x], context)
        else:
            paradigm_run = self._with_paradigm(source, context)
            features = score_features(source, self.cohort.matrix, paradigm_run)
        if model.analysis == "cox":
            return scored_risks(model, features)
        return assigned_clusters(model, options_of(model), features)

    def _pathway_layers(self, run: Run) -> dict[str, pd.DataFrame]:
        return self._layers([role for role in ("copy_number", "protein") if role in run.inputs])

    def _paradigm(self, run: Run, context: Context) -> tuple[dict, dict, Context]:
        changes: dict[str, Any] = {"only_pathways": (), "around": (), "only_levels": ()}
        changes |= {"column": None, "control_levels": (), "control_samples": self._controls(run)}
        changes |= {"only_samples": (), "covariates": self._covariates(run)}
        if has_earlier_defaults(run) and run is not self.target:
            changes["as_published"] = True
        inputs = {"pathway": view_of(run).pathway, "learned": run, "clinical": self.cohort.clinical}
        return changes, inputs | self._pathway_layers(run), context

    def _controls(self, run: Run) -> list[str]:
        if not (names := named_groups(run)):
            return []
        if self.asked.halves and run.parameters["control_samples"]:
            return list(self.cohort.samples.intersection(run.parameters["control_samples"]))
        labels = self._labels(
            run, run.parameters["column"] or "controls", names, self.cohort.clinical
        )
        return list(labels.dropna().index)

    def _compare(self, run: Run, context: Context) -> tuple[dict, dict, Context]:
        source, names = run.summary["source"], list(run.summary["groups"])
        parent = self.lineage.source(run)
        clinical = self.cohort.clinical
        if run.parameters["column"] and not source.endswith(" group"):
            # A wrong name is refused before the long step.
            self._labels(run, source, names, clinical)
        links = self.repeat(parent, context.part(0, 0.8))
        clinical = with_traits(clinical, links)
        if self.asked.halves:
            labels = run.tables["samples"].set_index("sample")["group"].reindex(self.cohort.samples)
        elif "clusters" in run.inputs and not self.asked.column:
            found = self.applied(self.lineage.source(run, "clusters"), context.part(0.8, 0.85))
            labels = found.tables["samples"].set_index("sample")["cluster"].astype(str)
            if is_against_the_rest(names):
                labels = labels.where(labels == names[0], names[1])
        else:
            labels = self._labels(run, source, names, clinical)
        sizes = labels.value_counts()
        present = [name for name in names if sizes.get(name, 0) >= SMALLEST_GROUP]
        if len(present) < 2:
            counts = examples(f"{name} has {sizes.get(name, 0)}" for name in names)
            raise InputError(f"Two groups need {SMALLEST_GROUP} samples each there, but {counts}.")
        if lacking := [name for name in names if name not in present]:
            self.warnings.append(
                f"What differs in {examples(lacking)} could not be tested: under {SMALLEST_GROUP} "
                "such samples were found."
            )
        changes = {"column": _GROUP, "groups": present, "selected": ()}
        changes["covariates"] = self._covariates(run, clinical)
        return changes, {"run": links, "clinical": _with(clinical, labels)}, context.part(0.8, 1)

    def _regulators(self, run: Run, context: Context) -> tuple[dict, dict, Context]:
        summary, role = run.summary, self.cohort.role
        inputs = {role: self.cohort.parts[role], "paradigm": self._with_paradigm(run, context)}
        if "targets" in run.tables:
            targets = run.tables["targets"]
            score = 1.0 if summary["learned"] else targets["weight"].abs()
            inputs["gold"] = Network(targets.drop(columns="weight").assign(score=score))
        if "members" in run.tables:
            inputs["gene_sets"] = GeneSets(run.tables["members"].drop(columns="sign"))
        changes: dict[str, Any] = {"column": None, "groups": (), "pairs": None, "covariates": ()}
        if run is self.target and run.parameters["column"]:
            clinical = self.cohort.clinical and with_mixture(
                self.cohort.clinical, self.cohort.matrix
            )
            if summary["question"] == TRAIT:
                column = naming.matched_column(summary["column"], clinical, self.asked.column)
                self.matched = {"column": column}
            else:
                labels = self._labels(run, summary["column"], summary["groups"], clinical)
                column, clinical = _GROUP, _with(clinical, labels)
            changes = {"column": column, "groups": summary["groups"]}
            changes["pairs"] = summary["pairs"] and naming.same_column(summary["pairs"], clinical)
            changes["covariates"] = self._covariates(run, clinical)
            inputs["clinical"] = clinical
        return changes, inputs, context.part(0.9 * ("paradigm" in run.inputs), 1)

    def _with_paradigm(self, run: Run, context: Context) -> Run | None:
        if "paradigm" not in run.inputs:
            return None
        return self.repeat(self.lineage.source(run, "paradigm"), context.part(0, 0.9))

    def _cca(self, run: Run, context: Context) -> tuple[dict, dict, Context]:
        layers = self._layers(list(run.summary["layers"]))
        kept = [name for name in run.summary["layers"] if name in layers]
        if not kept:
            self.warnings.append(
                "Regulators are measured there by their expression, which can confirm that two "
                "genes move together, but not which one leads."
            )
        batch = run.parameters["batch"]
        changes = self._same_genes(run) | {"layers": kept or ["expression"]}
        changes["batch"] = batch and naming.same_column(batch, self.cohort.clinical)
        beside = {role: self.cohort.parts.get(role) for role in ("clinical", "copy_number")}
        return changes, beside | layers, context

    def _dbn(self, run: Run, context: Context) -> tuple[dict, dict, Context]:
        """Without the run's priors, which would vouch for the same edges twice."""
        changes = self._same_genes(run) | {"pathway_prior": False, "inference": "exact"}
        return changes, {"series": self.cohort.parts["series"]}, context

    def _cluster(self, run: Run, context: Context) -> tuple[dict, dict, Context]:
        parent = self.repeat(self.lineage.source(run), context.part(0, 0.7))
        return {}, {"run": parent, "clinical": self.cohort.clinical}, context.part(0.7, 1)

    def _cox(self, run: Run, context: Context) -> tuple[dict, dict, Context]:
        return {"permutations": _PERMUTATIONS}, *self._cluster(run, context)[1:]

    def _same_genes(self, run: Run) -> dict[str, Any]:
        edges = run.tables["edges"]
        ends = {f"{end}s": sorted(edges[end].unique()) for end in ("regulator", "target")}
        unnamed = {"gene_choice": "automatic", "gene_names": (), "around": (), "most_genes": None}
        return unnamed | ends

    def _layers(self, used: Sequence[str]) -> dict[str, pd.DataFrame]:
        parts = self.cohort.parts
        if lacking := [ROLES[role].label.lower() for role in used if role not in parts]:
            self.warnings.append(f"The second cohort has no {' or '.join(lacking)}; the run had.")
        return {role: parts[role] for role in ("expression", *used) if role in parts}

    def _labels(
        self, run: Run, source: str, names: Sequence[str], clinical: Clinical | None
    ) -> pd.Series:
        """Each sample's group under the run's name for it, NaN if it is in none."""
        column = naming.matched_column(source, clinical, self.asked.column)
        assert clinical is not None
        labels = clinical.labels(column, list(self.cohort.samples))
        named, where = named_groups(run), f"The second cohort's {column!r}"
        levels = naming.matched_levels(named, labels.dropna(), self.asked.groups, where, 2)
        self.matched = {"column": column, "groups": levels}
        ours = labels.map({level: name for name, level in levels.items()}).astype(object)
        return (
            ours.mask(labels.notna() & ours.isna(), names[-1]) if len(named) < len(names) else ours
        )

    def _covariates(self, run: Run, clinical: Clinical | None = None) -> list[str]:
        """Those of an earlier run bear only on its own tests, so they are kept where they exist."""
        if run is self.target and self.asked.covariates is not None:
            found: Mapping[str, str | None] = {name: name for name in self.asked.covariates}
        else:
            table = clinical or self.cohort.clinical
            found = {name: naming.same_column(name, table) for name in run.parameters["covariates"]}
        if run is self.target:
            if lacking := [name for name, column in found.items() if column is None]:
                raise InputError(
                    f"The run adjusted for {examples(lacking)}, which the second cohort lacks. "
                    "Name its columns after --covariates, or none to adjust for none."
                )
            self.matched["covariates"] = list(found.values())
        return [column for column in found.values() if column]


def _computed(analysis: str, options: Any, context: Context, inputs: Mapping[str, Any]) -> Result:
    function = pkgutil.resolve_name(_DECLARED[analysis].function)
    return function(options, replace(context, folder=None), **inputs)


def _with(clinical: Clinical | None, labels: pd.Series) -> Clinical:
    samples = labels.index
    known = clinical or Clinical(pd.DataFrame({"patient": samples}, samples))
    return Clinical(known.for_samples(list(samples)).assign(**{_GROUP: labels}))
