"""The "cox" analysis. Every figure of merit comes from patients that the model has not seen."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.memory import require_memory
from grn_dash.core.result import Caveat, Result, Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted, p_text
from grn_dash.data.doubts import checks_of
from grn_dash.data.model import Clinical
from grn_dash.data.traits import with_traits
from grn_dash.outcomes import parent
from grn_dash.outcomes.cox import cross_validation
from grn_dash.outcomes.declarations import RISK, CoxOptions, TimeUnit
from grn_dash.outcomes.survival import estimates
from grn_dash.outcomes.survival.comparison import curves_and_log_rank, survival_summary
from grn_dash.outcomes.survival.patients import chosen_endpoint, follow_up, samples_within

FEWEST_EVENTS = 10
FEWEST_OFFERED = 50
BYTES_PER_VALUE = 32
RISK_GROUPS = ["Low risk", "High risk"]


class Validation(NamedTuple):
    """`separation` is the log-rank z of the risk groups, positive if high risk does worse."""

    c_indices: np.ndarray
    separation: float
    risk: np.ndarray
    high: np.ndarray
    selected_share: np.ndarray


def compute(options: CoxOptions, context: Context, *, run: Run, clinical: Clinical) -> Result:
    """Fit a lasso Cox model (Simon et al. 2011), and test its held-out C-index by permutation.

    p = (1 + permutations that do at least as well) / (1 + permutations).
    """
    context.part(0, 0.05, "Choosing features")
    clinical = with_traits(clinical, run) or clinical
    endpoint = chosen_endpoint(clinical, options.endpoint)
    samples = samples_within(clinical, parent.samples(run), options.within)
    patients, warnings = follow_up(clinical, samples, endpoint)
    patients = patients.sort_values("days", kind="stable")
    time, event = patients["days"].to_numpy(), patients["event"].to_numpy()
    if event.sum() < FEWEST_EVENTS:
        raise InputError(
            f"A cross-validated model needs at least {FEWEST_EVENTS} events, and these "
            f"{counted(len(patients), 'patient')} have {event.sum()}."
        )
    offered, values = _features(run, patients.index, options)
    folds = cross_validation.draw_folds(event, options.repeats, np.random.default_rng(options.seed))

    def validated(permutation: int) -> Validation:
        """Permutation 0 is the data. Moving the features leaves the patients sorted by time."""
        order = np.random.default_rng([options.seed, permutation]).permutation(len(time))
        return validate(values.take(order, axis=1) if permutation else values, time, event, folds)

    context.part(0.05, 0.15, "Fitting the lasso path")
    path = cross_validation.final_path(values, time, event, folds)
    permuting = context.part(0.15, 1, "Cross-validating on real and permuted survival")
    real, *null = permuting.map(validated, range(options.permutations + 1))
    null_table = pd.DataFrame(
        {
            "permutation": np.arange(len(null)) + 1,
            "c_index": [result.c_indices.mean() for result in null],
            "logrank_z": [result.separation for result in null],
        }
    )
    c_index = float(real.c_indices.mean())
    c_index_p = _permutation_p(c_index, null_table["c_index"])
    logrank_p = _permutation_p(real.separation, null_table["logrank_z"])
    tables = _model_tables(offered.assign(selected_share=real.selected_share), path)
    tables |= _risk_tables(patients, real, logrank_p, options.permutations, options.time_unit)
    summary = survival_summary(endpoint, options.time_unit, options.within) | {
        "scores": parent.has_scores(run),
        "patients": len(time),
        "events": int(event.sum()),
        "offered": len(offered),
        "selected": len(tables["coefficients"]),
        "penalty": float(path.penalties[path.best]),
        "c_index": c_index,
        "c_index_range": [float(real.c_indices.min()), float(real.c_indices.max())],
        "c_index_p": c_index_p,
        "null_c_index": float(null_table["c_index"].mean()),
        "logrank_p": logrank_p,
        "levels": {RISK: RISK_GROUPS},
    }
    warnings += _cautions(c_index, c_index_p, options.permutations)
    return Result(
        tables={**tables, "null": null_table, **checks_of(run)}, summary=summary, warnings=warnings
    )


def validate(
    values: np.ndarray, time: np.ndarray, event: np.ndarray, folds: np.ndarray
) -> Validation:
    """C-indices and risk groups from nested cross-validation of features × patients."""
    held_out = cross_validation.held_out(values, time, event, folds)
    risk = held_out.percentiles.mean(axis=0)
    high = risk > np.median(risk)
    test = estimates.log_rank(*estimates.risk_sets(time, event, high.astype(int)))
    excess = test.expected[0] - event[~high].sum()
    return Validation(
        c_indices=cross_validation.c_indices(time, event, held_out.scores, folds),
        separation=math.copysign(math.sqrt(test.chi_squared), excess),
        risk=risk,
        high=high,
        selected_share=held_out.selected.mean(axis=0),
    )


def _features(run: Run, samples: pd.Index, options: CoxOptions) -> tuple[pd.DataFrame, np.ndarray]:
    """Labels and z-scores. Neither step looks at survival, so both may precede the folds."""
    kinds = {"activity": parent.activities(run), "link": parent.link_scores(run)}
    wanted = {"both": list(kinds), "activities": ["activity"], "links": ["link"]}[options.features]
    share = 1 if parent.has_scores(run) else options.top_percent / 100
    counts = {kind: max(FEWEST_OFFERED, round(len(kinds[kind]) * share)) for kind in wanted}
    require_memory(
        BYTES_PER_VALUE * sum(counts.values()) * len(samples),
        f"{sum(counts.values()):,} features of {len(samples):,} patients",
        "Offer a smaller share of the most variable features.",
    )
    chosen = pd.concat({k: parent.most_variable(kinds[k], n, samples) for k, n in counts.items()})
    if chosen.empty:
        raise InputError("No activity or link score varies among these patients.")
    values = chosen.to_numpy()
    scores = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    labels = chosen.index.to_frame(index=False, name=["kind", "feature"])[["feature", "kind"]]
    links = parent.links(run)
    ids = dict(zip(parent.link_names(links), links["link"], strict=True))
    labels["link"] = labels["feature"].map(ids).where(labels["kind"] == "link", "")
    return labels, np.ascontiguousarray(scores, np.float32)


def _permutation_p(observed: float, null: pd.Series) -> float:
    return float(1 + (null >= observed - 1e-12).sum()) / (1 + len(null))


def _cautions(c_index: float, p: float, permutations: int) -> list[str]:
    cautions: list[str] = []
    if p >= SIGNIFICANCE:
        sentence = (
            f"This model predicts no better than chance (C = {c_index:.2f}, {p_text(p)}). Its "
            "features are not evidence of a prognostic signature."
        )
        cautions.append(Caveat(sentence, "The lasso predicts no better than chance"))
    if abs(p - SIGNIFICANCE) < 2 * math.sqrt(p * (1 - p) / permutations):
        sentence = (
            f"With {permutations:,} permutations, {p_text(p)} could fall on either side of "
            f"{SIGNIFICANCE} under another seed. More permutations would settle it."
        )
        cautions.append(Caveat(sentence, "The lasso's p is borderline"))
    return cautions


def _model_tables(
    offered: pd.DataFrame, path: cross_validation.FinalPath
) -> dict[str, pd.DataFrame]:
    final = path.coefficients[path.best]
    model = offered.assign(coefficient=final, hazard_ratio=np.exp(final))[final != 0]
    columns = ["feature", "kind", "coefficient", "hazard_ratio", "selected_share", "link"]
    ever = np.flatnonzero(path.coefficients.any(axis=0))
    steps = offered.iloc[ever.repeat(len(path.penalties))][["feature", "kind"]].assign(
        penalty=np.tile(path.penalties, len(ever)), coefficient=path.coefficients[:, ever].T.ravel()
    )
    return {
        "coefficients": model[columns].sort_values(
            "coefficient", ascending=False, ignore_index=True
        ),
        "path": steps.reset_index(drop=True),
        "penalties": pd.DataFrame(
            {
                "penalty": path.penalties,
                "features": np.count_nonzero(path.coefficients, axis=1),
                "deviance": path.deviances.mean(axis=1),
                "lowest_deviance": path.deviances.min(axis=1),
                "highest_deviance": path.deviances.max(axis=1),
            }
        ),
    }


def _risk_tables(
    patients: pd.DataFrame, real: Validation, p: float, permutations: int, time_unit: TimeUnit
) -> dict[str, pd.DataFrame]:
    """The groups were learned from one another's survival, so no textbook test applies to them."""
    groups = pd.Categorical.from_codes(real.high.astype(int), RISK_GROUPS)
    tables, test = curves_and_log_rank(patients.assign(group=groups, risk=real.risk), time_unit)
    del tables["pairwise"]
    test |= {"logrank_p": p, "permutations": permutations}
    tables["tests"] = pd.DataFrame([test]).drop(columns="degrees")
    for table in tables.values():
        table.insert(0, "grouping", RISK)
    return tables
