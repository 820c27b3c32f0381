"""A DBN's edge probabilities by MCMC, with the diagnostics that say whether to trust them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.networks.dbn.mcmc import Sampler, r_hat
from grn_dash.networks.dbn.model import Fit, Problem
from grn_dash.networks.declarations import DbnOptions

MIXED_R_HAT = 1.1
TOLERATED_DIFFERENCE = 0.1
_TRACE_POINTS = 400


@dataclass(frozen=True)
class Sampled:
    columns: dict[str, np.ndarray]
    trace: pd.DataFrame
    facts: dict[str, object]
    warnings: list[str]


def sample(
    problem: Problem, fit: Fit, priors: Sequence[str], options: DbnOptions, context: Context
) -> Sampled:
    """Edge probabilities by MCMC, with split R-hat and their distance from the exact ones."""
    sampler = Sampler(fit.model, options.beta)
    chains = sampler.chains(options.chains, options.sweeps, options.seed, context)
    halves = np.concatenate([chain.halves for chain in chains])
    columns = {
        "score": problem.by_pair(halves.mean(axis=0)),
        "exact_score": problem.by_pair(fit.probability),
        "r_hat": problem.by_pair(r_hat(halves, halves * (1 - halves))),
    }
    names = ["edges", *(f"beta_{name.replace(' ', '_')}" for name in priors)]
    kept = 2 * (options.sweeps // 4)
    draws = np.array([half for chain in chains for half in np.split(chain.trace[-kept:], 2)])
    of_traces = r_hat(draws.mean(axis=1), draws.var(axis=1))
    worst = max(of_traces.max(), np.nanmax(columns["r_hat"]))
    difference = np.nanmax(np.abs(columns["score"] - columns["exact_score"]))
    facts = {
        "r_hat": dict(zip(names, of_traces.tolist(), strict=True)),
        "means": dict(zip(names, draws.mean(axis=(0, 1)).tolist(), strict=True)),
        "largest_r_hat": worst,
        "largest_difference": difference,
        "edge_acceptance": np.mean([chain.edge_acceptance for chain in chains]),
        "beta_acceptance": np.mean([chain.beta_acceptance for chain in chains]),
    }
    traces = [
        pd.DataFrame(chain.trace, columns=names).assign(
            chain=i + 1, sweep=range(1, options.sweeps + 1)
        )
        for i, chain in enumerate(chains)
    ]
    thinning = max(options.sweeps // _TRACE_POINTS, 1)
    trace = pd.concat([trace[::thinning] for trace in traces], ignore_index=True)
    warnings = []
    if worst > MIXED_R_HAT or difference > TOLERATED_DIFFERENCE:
        warnings.append(
            f"The chains have not converged (largest R-hat {worst:.2f}; up to {difference:.2f} "
            "from the exact probabilities). Run more sweeps, or use exact inference."
        )
    return Sampled(columns, trace[["chain", "sweep", *names]], facts, warnings)
