"""Whether a run converged, and what it made of its priors."""

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.networks.curves import DIAGONAL
from grn_dash.figures.networks.wording import setting_colour, setting_label, with_interval
from grn_dash.figures.rows import ABOVE

_MOST_POINTS = 3000


def convergence(run: Run) -> Drawing:
    table = run.tables["convergence"]
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": setting_label(layer),
            "x": rows["resamples"],
            "y": rows["agreement"],
            "line": {"color": setting_colour(layer)},
            "marker": {"size": 5},
            "customdata": rows["standard_error"],
            "hovertemplate": "%{x:,} resamples: r = %{y:.3f}, error %{customdata:.3f}",
        }
        for layer, rows in table.groupby("layer", sort=False)
    ]
    # With few genes every resample is the same, and r = 1 would leave the axis no height.
    span = 1.1 * max(0.05, 1 - table["agreement"].fillna(1).min())
    layout = {
        "xaxis": {"title": {"text": "Resamples"}, "rangemode": "tozero"},
        "yaxis": {
            "title": {"text": "Agreement of two halves (r)"},
            "range": [1 - span, 1 + span / 20],
        },
        "legend": ABOVE,
        "showlegend": True,
    }
    error = table.groupby("layer")["standard_error"].last().max()
    caption = (
        "Correlation between the scores from two independent halves of the resamples. Resampling "
        f"leaves a score with a standard error of about {error:.3f}."
    )
    return Drawing("Convergence", Figure(traces, layout), table, caption)


def beta_posterior(run: Run) -> Drawing:
    table, priors = run.tables["beta_density"], run.tables["priors"]
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "fill": "tozeroy",
            "name": setting_label(prior),
            "x": rows["beta"],
            "y": rows["density"],
            "line": {"color": setting_colour(prior, position)},
            "fillcolor": f"{setting_colour(prior, position)}33",
            "hovertemplate": "β = %{x:.2f}",
        }
        for position, (prior, rows) in enumerate(table.groupby("prior", sort=False))
    ]
    layout = {
        "xaxis": {
            "title": {"text": "Weight of the prior, β"},
            "range": [0, min(1.5 * priors["beta_high"].max(), 30)],
        },
        "yaxis": {"title": {"text": "Posterior density"}, "rangemode": "tozero"},
        "legend": ABOVE,
        "showlegend": True,
    }
    estimates = "; ".join(
        f"{setting_label(row.prior).lower()} "
        f"{with_interval(row.beta, row.beta_low, row.beta_high, digits=1)}"
        for row in priors.itertuples()
    )
    caption = (
        f"{run.summary['agreement']} Mean β and 95% credible interval: {estimates}. At β = 0 a "
        "prior is ignored."
    )
    return Drawing("Trust in the priors", Figure(traces, layout), table, caption)


def mcmc_trace(run: Run, quantity: str = "edges") -> Drawing:
    table, facts = run.tables["mcmc_trace"][["chain", "sweep", quantity]], run.summary["mcmc"]
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": f"Chain {chain}",
            "x": rows["sweep"],
            "y": rows[quantity],
            "line": {"width": 1},
        }
        for chain, rows in table.groupby("chain")
    ]
    burn_in = {
        "type": "rect",
        "x0": 0,
        "x1": run.parameters["sweeps"] / 2,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "fillcolor": theme.NO_EVIDENCE,
        "opacity": 0.2,
        "line": {"width": 0},
        "layer": "below",
    }
    layout = {
        "xaxis": {"title": {"text": "Sweep"}},
        "yaxis": {"title": {"text": traced_label(quantity)}},
        "shapes": [burn_in],
        "showlegend": False,
    }
    caption = (
        f"{run.parameters['chains']} Metropolis–Hastings chains; the shaded half is discarded. "
        f"Split R-hat is {facts['r_hat'][quantity]:.3f}, and {facts['edge_acceptance']:.1%} of "
        "proposed edge changes were accepted."
    )
    return Drawing("MCMC chains", Figure(traces, layout), table, caption)


def traced_label(quantity: str) -> str:
    if quantity == "edges":
        return "Edges in the network"
    return f"β of {setting_label(quantity.removeprefix('beta_')).lower()}"


def mcmc_against_exact(run: Run) -> Drawing:
    edges, facts = run.tables["edges"], run.summary["mcmc"]
    larger = edges[["score", "exact_score"]].max(axis=1).nlargest(_MOST_POINTS).index
    table = edges.loc[larger, ["regulator", "target", "exact_score", "score", "r_hat"]]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": table["exact_score"],
        "y": table["score"],
        "marker": {"color": theme.NEUTRAL, "size": 5, "opacity": 0.7},
        "hovertext": [theme.label(f"{r} → {t}", 60) for r, t in table.iloc[:, :2].to_numpy()],
        "hoverinfo": "text",
    }
    layout = {
        "xaxis": {"title": {"text": "Exact probability"}},
        "yaxis": {"title": {"text": "Sampled probability"}},
        "shapes": [DIAGONAL],
    }
    caption = (
        f"The {len(table):,} most probable pairs. No sampled probability is more than "
        f"{facts['largest_difference']:.3f} from the exact one; the largest R-hat is "
        f"{facts['largest_r_hat']:.3f}."
    )
    return Drawing("Sampled against exact", Figure([points], layout), table, caption)
