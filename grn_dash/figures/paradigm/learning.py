"""How learning and belief propagation went."""

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure

# The columns of `rounds` that the paper's Figure 4 draws, with their names, dashes and symbols.
_FAILURES = {
    "dependent": ("Dependent", "solid", "circle"),
    "dependent_significant": ("+ significant link", "dash", "square-open"),
    "dependent_incoherent": ("+ incoherent", "solid", "diamond"),
    "dependent_all": ("+ both", "dash", "triangle-up-open"),
}
_SMALLEST_CHANGE_DRAWN = 1e-7


def likelihood_by_round(run: Run) -> Drawing:
    rounds = run.tables["rounds"][["round", "log_likelihood"]]
    curve = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": rounds["round"],
        "y": rounds["log_likelihood"],
        "line": {"color": theme.NEUTRAL},
        "hovertemplate": "Round %{x}: %{y:,.1f}<extra></extra>",
    }
    layout = {
        "xaxis": _round_axis(run),
        "yaxis": {"title": {"text": "Log-likelihood per sample"}, "tickformat": ",~f"},
    }
    caption = (
        f"Bethe's estimate of the evidence's log-likelihood, averaged over "
        f"{counted(run.summary['samples'], 'sample')}, after each round of "
        "expectation–maximisation."
    )
    if not run.summary["rounds"]:
        caption += " This run learned nothing, so there is one point."
    elif run.summary["model"] == "independent":
        caption += " The independent model's update is not exact, so it need not rise every round."
    return Drawing("Likelihood during learning", Figure([curve], layout), rounds, caption, 0.6)


def convergence(run: Run) -> Drawing:
    samples = run.tables["samples"][["sample", "converged", "sweeps", "largest_change"]]
    looks = {
        True: ("Converged", theme.NEUTRAL, "circle"),
        False: ("Not converged", theme.HIGHLIGHT, "x"),
    }
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": f"{name} ({len(part):,})",
            "x": part["sweeps"],
            "y": part["largest_change"].clip(lower=_SMALLEST_CHANGE_DRAWN),
            "text": [theme.label(sample) for sample in part["sample"]],
            "marker": {
                "color": colour,
                "symbol": symbol,
                "size": 4 if converged else 7,
                "opacity": 0.6 if converged else 1,
            },
            "hovertemplate": "%{text}: %{x} sweeps, %{y:.2g}<extra></extra>",
        }
        for converged, (name, colour, symbol) in looks.items()
        for part in [samples[samples["converged"] == converged]]
    ]
    tolerance = run.summary["tolerance"]
    limit = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": tolerance, "y1": tolerance}
    decades = [10.0**power for power in range(-7, 1)]
    layout = {
        "xaxis": {"title": {"text": "Sweeps round the loops"}, "rangemode": "tozero"},
        "yaxis": {
            "title": {"text": "Largest change of belief"},
            "type": "log",
            "tickvals": decades,
            "ticktext": ["10⁻⁷", "10⁻⁶", "10⁻⁵", "10⁻⁴", "10⁻³", "0.01", "0.1", "1"],
            "autorangeoptions": {"include": [tolerance / 12, tolerance * 2]},
        },
        "shapes": [limit | {"line": {"color": theme.NO_EVIDENCE, "dash": "dot", "width": 1}}],
        "legend": theme.LEGEND,
        "showlegend": True,
    }
    caption = (
        f"Each of {counted(len(samples), 'sample')} at the end of belief propagation. A sample "
        f"has converged when one more full sweep changes no belief by over {tolerance:g} (dotted); "
        f"{run.summary['unconverged']:,} did not. Changes below 10⁻⁷ are drawn at that value."
    )
    return Drawing("Convergence of each sample", Figure(traces, layout), samples, caption, 0.6)


def coregulator_failures(run: Run) -> Drawing:
    """The paper's Figure 4A."""
    rounds = run.tables["rounds"][["round", *_FAILURES]]
    curves = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": name,
            "x": rounds["round"],
            "y": 100 * rounds[column],
            "line": {"color": colour, "dash": dash, "width": 1.5},
            "marker": {"symbol": symbol, "size": 7 if "open" in symbol else 5},
            "cliponaxis": False,
            "hovertemplate": "Round %{x}: %{y:.1f}%",
        }
        for (column, (name, dash, symbol)), colour in zip(
            _FAILURES.items(), theme.GROUP_COLOURS, strict=False
        )
    ]
    highest = max(100 * rounds["dependent"].max(), 5)
    layout = {
        "xaxis": _round_axis(run),
        "yaxis": {"title": {"text": "Children failing, %"}, "range": [0, 1.08 * highest]},
        "legend": theme.LEGEND,
    }
    caption = (
        f"Of the {run.summary['coregulated']:,} children with two or more regulators and evidence "
        "downstream, the share with a pair of regulators that is dependent given the child "
        "(conditional G-test, 12 degrees of freedom, Benjamini–Hochberg q < 0.05, "
        f"{run.summary['samples']:,} samples); where one of that pair also passes its own G-test; "
        "where the triplet is incoherent; and both."
    )
    if run.summary["model"] != "codependent":
        caption += " The paper draws this for the co-dependent model, which this run did not use."
    return Drawing("Independence of co-regulators", Figure(curves, layout), rounds, caption, 0.65)


def _round_axis(run: Run) -> dict[str, object]:
    return {"title": {"text": "Learning round"}, "dtick": run.summary["rounds"] // 8 + 1}
