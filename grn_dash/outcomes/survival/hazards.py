"""Hazard ratios of groups and of their covariates."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.statistics import SIGNIFICANCE, two_sided_p
from grn_dash.core.text import counted, examples, p_text
from grn_dash.data.covariates import MOST_LEVELS
from grn_dash.data.model import Clinical
from grn_dash.outcomes.survival.estimates import Z_95, chi_squared_p
from grn_dash.outcomes.survival.patients import covariate_values
from grn_dash.outcomes.survival.regression import CoxFit, fit_cox

EVENTS_PER_TERM = 5
_TERM = ["kind", "variable", "level", "reference"]


def hazard_ratios(
    patients: pd.DataFrame,
    name: str,
    reference: str | None,
    clinical: Clinical,
    covariates: Sequence[str],
) -> tuple[pd.DataFrame, dict[str, Any], list[str]]:
    """The table of a Cox model, its tests of the groups, and its warnings.

    `patients` has `days`, `event`, `group` and perhaps the `value` that was split. That value
    gets a model of its own, per standard deviation, which depends on no cut.
    """
    known = covariate_values(clinical, covariates, list(patients.index))
    complete = patients.loc[known.index]
    grouped = complete[complete["group"].notna()]
    if not grouped["event"].any() or grouped["group"].nunique() < 2:
        raise InputError(
            f"Too few patients have a value for {examples(covariates)} to adjust for it."
        )
    groups = _indicators("group", name, grouped["group"], _reference(grouped, name, reference))
    adjustments = adjustment_terms(known.loc[grouped.index], grouped)
    fit, table = _fit(grouped, groups, adjustments)
    without = _fit(grouped, {}, adjustments)[0]
    tests = {
        "cox_patients": len(grouped),
        "cox_p": chi_squared_p(
            2 * (fit.log_likelihood - without.log_likelihood), fit.degrees - without.degrees
        ),
        "proportional_hazards_p": fit.proportional_p,
    }
    warnings = _warnings(fit, table, int(grouped["event"].sum()))
    if missing := len(patients) - len(complete):
        warnings.append(
            f"Hazard ratios leave out {counted(missing, 'patient')} for a missing covariate."
        )
    if "value" in complete:
        standardised = complete["value"] / patients["value"].std()
        trend = {("trend", name, "per SD", ""): standardised.to_numpy()}
        per_sd = _fit(complete, trend, adjustment_terms(known, complete))[1][:1]
        table = pd.concat([table[: len(groups)], per_sd, table[len(groups) :]])
    return table.reset_index(drop=True), tests, warnings


Terms = dict[tuple[str, str, str, str], np.ndarray]


def _reference(patients: pd.DataFrame, name: str, wanted: str | None) -> str:
    sizes = patients["group"].value_counts(sort=False)
    present = list(sizes.index[sizes > 0])
    if wanted is not None and wanted not in present:
        raise InputError(f"{name} has no group {wanted!r} to refer to. It has {examples(present)}.")
    if wanted is not None:
        return wanted
    if "value" in patients:
        return present[0]
    return _largest_with_events(patients["group"], patients["event"])


def _largest_with_events(labels: pd.Series, event: pd.Series) -> str:
    """Against a reference without events, every ratio would be infinite."""
    sizes = labels.value_counts(sort=False)
    return sizes[sizes.index.isin(labels[event])].idxmax()


def _indicators(kind: str, variable: str, labels: pd.Series, reference: str) -> Terms:
    levels = labels.cat.remove_unused_categories().cat.categories.drop(reference)
    return {(kind, variable, level, reference): (labels == level).to_numpy() for level in levels}


def adjustment_terms(known: pd.DataFrame, patients: pd.DataFrame) -> Terms:
    """Cox terms for covariates: numbers in a round unit, and levels against the commonest."""
    terms: Terms = {}
    for column, values in known.items():
        if pd.api.types.is_numeric_dtype(values):
            unit = _unit(values.std())
            terms["covariate", column, f"per {unit:g}", ""] = values.to_numpy() / unit
            continue
        if (levels := values.nunique()) > MOST_LEVELS:
            raise InputError(f"{column} has {levels:,} values, too many for a covariate.")
        reference = _largest_with_events(values, patients["event"])
        terms |= _indicators("covariate", column, values, reference)
    return terms


def _unit(spread: float) -> float:
    """1, unless a ratio per 1 would be astronomical or would round to 1.00."""
    return 1.0 if 0.1 <= spread <= 100 or not spread else 10.0 ** round(np.log10(spread))


def _fit(patients: pd.DataFrame, tested: Terms, adjustments: Terms) -> tuple[CoxFit, pd.DataFrame]:
    terms = tested | adjustments
    design = np.array(list(terms.values()), float).reshape(len(terms), len(patients)).T
    fit = fit_cox(patients["days"].to_numpy(), patients["event"].to_numpy(), design, len(tested))
    labels = np.array(list(terms), object).reshape(-1, len(_TERM)).T
    return fit, pd.DataFrame(
        dict(zip(_TERM, labels, strict=True))
        | {
            "hazard_ratio": np.exp(fit.coefficients),
            "lower": np.exp(fit.coefficients - Z_95 * fit.errors),
            "upper": np.exp(fit.coefficients + Z_95 * fit.errors),
            "p": two_sided_p(fit.coefficients / fit.errors),
        }
    )


def _warnings(fit: CoxFit, table: pd.DataFrame, events: int) -> list[str]:
    warnings = []
    lost = table[np.isnan(fit.coefficients)]
    if len(lost):
        names = examples(lost["variable"] + " " + lost["level"])
        warnings.append(
            f"No hazard ratio can be estimated for {names}: it or its reference has no events, "
            "or it cannot be told apart from a covariate."
        )
    if events < EVENTS_PER_TERM * len(table):
        warnings.append(
            f"The Cox model has {counted(events, 'event')} for {counted(len(table), 'term')}, "
            "too few for reliable hazard ratios."
        )
    if fit.proportional_p < SIGNIFICANCE:
        warnings.append(
            f"Hazards are not proportional ({p_text(fit.proportional_p)}), so each ratio is an "
            "average over follow-up."
        )
    return warnings
