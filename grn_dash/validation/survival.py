"""How well a frozen risk orders a second cohort's survival, beside its clinical covariates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from grn_dash.core.result import Result
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted
from grn_dash.data.covariates import checked_column
from grn_dash.data.model import Clinical
from grn_dash.outcomes.cox.analysis import FEWEST_EVENTS
from grn_dash.outcomes.survival.concordance import concordance
from grn_dash.outcomes.survival.estimates import Z_95, chi_squared_p
from grn_dash.outcomes.survival.hazards import adjustment_terms
from grn_dash.outcomes.survival.patients import covariate_values
from grn_dash.outcomes.survival.regression import CoxFit, fit_cox
from grn_dash.validation.stored import BOTH, CLINICAL, MODEL


def discrimination(
    patients: pd.DataFrame, risk: pd.Series, clinical: Clinical, covariates: Sequence[str]
) -> Result:
    """The table `discrimination`: the model alone, the covariates, and both.

    `patients` has `days` and `event` by sample. The risk enters a Cox model as one term, so only
    its overall weight is fitted here. Each p is that of the likelihood ratio for adding it.
    """
    patients = patients.assign(risk=risk).dropna(subset="risk")
    events = int(patients["event"].sum())
    if events < FEWEST_EVENTS or patients["risk"].nunique() < 2:
        why = f"{counted(events, 'event')} are too few"
        why = why if events < FEWEST_EVENTS else "every patient has the same risk"
        return Result(tables={}, warnings=[f"The C-index could not be tested: {why}."])
    patients["risk"] /= patients["risk"].std()
    rows = [_with_model(MODEL, patients, np.zeros((len(patients), 0)))]
    for column in covariates:
        checked_column(clinical, column)
    known = covariate_values(clinical, covariates, list(patients.index))
    complete = patients.loc[known.index]
    if covariates and complete["event"].sum() >= FEWEST_EVENTS:
        terms = np.array(list(adjustment_terms(known, complete).values()), float).T
        predictor = terms @ np.nan_to_num(_fit(complete, terms).coefficients)
        rows += [_row(CLINICAL, complete, predictor), _with_model(BOTH, complete, terms)]
    table = pd.DataFrame(rows)
    holds = (table["p"] < SIGNIFICANCE) & (table["hazard_ratio"] > 1) & (table["c_index"] > 0.5)
    alone = table.iloc[0]
    summary = {
        "c_index": alone["c_index"],
        "c_index_interval": [alone["lower"], alone["upper"]],
        "c_index_p": alone["p"],
        "replicated": bool(holds.iat[0]),
        "adds_to_covariates": bool(holds.iat[-1]) if len(table) > 1 else None,
    }
    result = Result(tables={"discrimination": table}, summary=summary)
    if covariates and len(table) == 1:
        return replace(result, warnings=["Too few patients with an event have every covariate."])
    return result


def _fit(patients: pd.DataFrame, terms: np.ndarray) -> CoxFit:
    return fit_cox(patients["days"].to_numpy(), patients["event"].to_numpy(bool), terms)


def _with_model(name: str, patients: pd.DataFrame, others: np.ndarray) -> dict[str, object]:
    terms = np.column_stack([patients["risk"], others])
    fit, without = _fit(patients, terms), _fit(patients, others)
    slope, margin = fit.coefficients[0], Z_95 * fit.errors[0]
    # Alone, the risk keeps its own direction: a fit could turn a reversed model into a good one.
    predictor = terms @ np.nan_to_num(fit.coefficients) if others.size else terms[:, 0]
    ratios = np.exp([slope, slope - margin, slope + margin])
    return _row(name, patients, predictor) | {
        **dict(zip(("hazard_ratio", "ratio_lower", "ratio_upper"), ratios, strict=True)),
        "p": chi_squared_p(2 * (fit.log_likelihood - without.log_likelihood), 1),
    }


def _row(name: str, patients: pd.DataFrame, predictor: np.ndarray) -> dict[str, object]:
    event = patients["event"].to_numpy(bool)
    c, error = concordance(patients["days"].to_numpy(), event, predictor)
    limits = {"lower": max(c - Z_95 * error, 0), "upper": min(c + Z_95 * error, 1)}
    return {
        "predictor": name,
        "patients": len(event),
        "events": event.sum(),
        "c_index": c,
        **limits,
    }
