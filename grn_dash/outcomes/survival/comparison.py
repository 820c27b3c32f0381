"""The survival of groups of patients, with every test. It is quick enough to run on a click."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Result
from grn_dash.core.statistics import benjamini_hochberg
from grn_dash.core.text import counted, examples
from grn_dash.data.model import Clinical
from grn_dash.outcomes.declarations import Split, TimeUnit
from grn_dash.outcomes.survival import estimates
from grn_dash.outcomes.survival.hazards import hazard_ratios
from grn_dash.outcomes.survival.patients import (
    DAYS_PER,
    MOST_GROUPS,
    chosen_endpoint,
    endpoint_title,
    follow_up,
    levels_of,
    samples_within,
    split_values,
)

FEWEST_EXPECTED = 5


def compare_survival(
    values: pd.Series,
    clinical: Clinical,
    name: str,
    *,
    endpoint: str | None = None,
    time_unit: TimeUnit = "years",
    split: Split = "median",
    covariates: Sequence[str] = (),
    reference: str | None = None,
    within: Sequence[str] = (),
) -> Result:
    """Compare patients by `values`, indexed by sample: text labels, or numbers to `split`.

    The tables are `patients`, `curves`, `at_risk`, `groups`, `pairwise`, `hazard_ratios` and
    `tests`. Each starts with a `grouping` column that holds `name`, so that they can be stacked.
    """
    endpoint = chosen_endpoint(clinical, endpoint)
    if values.isna().all():
        raise InputError(f"No sample of this analysis has a value for {name}.")
    samples = samples_within(clinical, values.dropna().index, within)
    patients, warnings = follow_up(clinical, samples, endpoint)
    patients = _grouped(patients, values, name, split)
    ratios, cox_tests, cox_warnings = hazard_ratios(patients, name, reference, clinical, covariates)
    levels = list(patients["group"].cat.categories)
    patients = patients[patients["group"].notna()]
    tables, test = curves_and_log_rank(patients, time_unit)
    tables |= {"hazard_ratios": ratios, "tests": pd.DataFrame([test | cox_tests])}
    for table in tables.values():
        table.insert(0, "grouping", name)
    summary = survival_summary(endpoint, time_unit, within) | {
        "covariates": list(covariates),
        "split": split,
        "levels": {name: levels},
        "logrank_p": test["logrank_p"] if test["degrees"] else None,
    }
    warnings += _sparse_groups(tables["groups"]) + cox_warnings
    return Result(tables=tables, summary=summary, warnings=warnings)


def survival_summary(endpoint: str, time_unit: str, within: Sequence[str]) -> dict[str, Any]:
    """The endpoint, unit of time and subset, for a run's summary."""
    return {
        "endpoint": endpoint,
        "endpoint_title": endpoint_title(endpoint),
        "time_unit": time_unit,
        "within": list(within),
    }


def curves_and_log_rank(
    patients: pd.DataFrame, time_unit: TimeUnit
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    """The tables that need no model, and the overall test, from `days`, `event` and `group`."""
    group = patients["group"].cat.remove_unused_categories()
    names, codes = list(group.cat.categories), group.cat.codes.to_numpy()
    time = patients["days"].to_numpy() / DAYS_PER[time_unit]
    event = patients["event"].to_numpy()
    members = {name: codes == code for code, name in enumerate(names)}
    curves = {name: estimates.kaplan_meier(time[m], event[m]) for name, m in members.items()}
    risk_sets = estimates.risk_sets(time, event, codes)
    overall = estimates.log_rank(*risk_sets)
    ticks = _ticks(time.max(), time_unit)
    at_risk = {
        name: {"time": ticks, "at_risk": estimates.count_at_risk(time[member], ticks)}
        for name, member in members.items()
    }
    tables = {
        "patients": patients.astype({"group": str, "event": int}).reset_index(),
        "curves": _stacked({name: curve._asdict() for name, curve in curves.items()}),
        "at_risk": _stacked(at_risk),
        "groups": _groups(curves, overall.expected),
        "pairwise": _pairwise(names, risk_sets),
    }
    if "value" in patients:
        values = patients["value"].to_numpy()
        tables["groups"]["lowest_value"] = [values[member].min() for member in members.values()]
        tables["groups"]["highest_value"] = [values[member].max() for member in members.values()]
    test = {"patients": len(time), "events": int(event.sum()), "chi_squared": overall.chi_squared}
    return tables, test | {"degrees": overall.degrees, "logrank_p": overall.p}


def _grouped(patients: pd.DataFrame, values: pd.Series, name: str, split: Split) -> pd.DataFrame:
    own = values[patients.index]
    if pd.api.types.is_numeric_dtype(values):
        patients = patients.assign(group=split_values(own, split), value=own.astype(float))
    else:
        patients = patients.assign(group=pd.Categorical(own, levels_of(values)))
    if not patients["event"][patients["group"].notna()].any():
        raise InputError(f"Neither quarter of {name} has an event, so there is nothing to compare.")
    count = patients["group"].nunique()
    if count < 2:
        raise InputError(
            f"{name} puts all {counted(len(patients), 'patient')} in one group, so there is "
            "nothing to compare."
        )
    if count > MOST_GROUPS:
        raise InputError(f"{name} has {count:,} groups; at most {MOST_GROUPS} can be compared.")
    return patients


def _ticks(longest: float, time_unit: TimeUnit) -> np.ndarray:
    """At most seven round times, from 0."""
    steps = np.outer(10.0 ** np.arange(-3, 9), [1, 2, 5]).ravel()
    if time_unit == "months" and longest > 14:
        steps = np.r_[3, 6, 12 * steps[steps >= 1]]
    step = steps[np.searchsorted(steps * 7, longest, side="right")]
    return np.arange(longest // step + 1) * step


def _stacked(by_group: dict[str, dict[str, np.ndarray]]) -> pd.DataFrame:
    parts = list(by_group.values())
    groups = np.repeat(np.array(list(by_group), object), [len(part["time"]) for part in parts])
    columns = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    return pd.DataFrame({"group": groups} | columns)


def _groups(curves: dict[str, estimates.Curve], expected: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "group": name,
            "patients": curve.at_risk[0],
            "events": curve.events.sum(),
            "expected": expectation,
            "median": estimates.median_time(curve.time, curve.survival),
            "median_lower": estimates.median_time(curve.time, curve.lower),
            "median_upper": estimates.median_time(curve.time, curve.upper),
        }
        for (name, curve), expectation in zip(curves.items(), expected, strict=True)
    )


def _pairwise(names: list[str], risk_sets: estimates.RiskSets) -> pd.DataFrame:
    rows = []
    for a, b in itertools.combinations(range(len(names)), 2):
        test = estimates.log_rank(risk_sets.at_risk[[a, b]], risk_sets.events[[a, b]])
        rows.append((names[a], names[b], test.chi_squared, test.p))
    table = pd.DataFrame(rows, columns=["group_a", "group_b", "chi_squared", "p"])
    table["q"] = benjamini_hochberg(table["p"])
    return table


def _sparse_groups(groups: pd.DataFrame) -> list[str]:
    sparse = groups["group"][groups["expected"] < FEWEST_EXPECTED]
    if sparse.empty:
        return []
    return [
        f"Fewer than {FEWEST_EXPECTED} events are expected in {examples(sparse)}, so the log-rank "
        "p is only approximate and may be too small."
    ]
