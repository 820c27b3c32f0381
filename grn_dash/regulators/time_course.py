"""A time course as a comparison with its start, and the shapes of the genes' responses."""

import numpy as np
import pandas as pd
import scipy

from grn_dash.core.errors import InputError
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.data.model import TimeSeries
from grn_dash.data.programmes import z_scores
from grn_dash.regulators.comparison import TIME, Comparison
from grn_dash.regulators.linear_model import Design, is_estimable

MOST_TIMES, SPLINE_KNOTS = 25, 5
# Ward's method needs the distance of every pair.
MOST_CLUSTERED = 3000


def as_samples(series: TimeSeries) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Genes × time points, and the `series` and `time` of each point."""
    points = series.values.index.to_frame(index=False)
    names = pd.Index(points["series"] + " at " + points["time"].map("{:.12g}".format))
    return series.values.T.set_axis(names, axis=1), points.set_axis(names)


def compare_over_time(points: pd.DataFrame) -> Comparison:
    """Each series has a level of its own, and each term is the change from the first time.

    With replicates every time has a term. Without, a natural spline joins a few of the times, so
    that the others measure the noise.
    """
    times, blocks = np.unique(points["time"]), pd.get_dummies(points["series"]).to_numpy(float)
    is_replicated = len(points) >= 2 * len(times) and len(times) <= MOST_TIMES
    count = min(SPLINE_KNOTS, len(times), 1 + (len(points) - blocks.shape[1]) // 2)
    if count < 2 and not (is_replicated and len(times) > 1):
        raise InputError("A time course needs two times with replicates, or three without.")
    knots = times if is_replicated else np.quantile(times, np.linspace(0, 1, count), method="lower")
    terms = scipy.interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(
        points["time"]
    )
    design = Design(terms[:, 1:], blocks)
    if not is_estimable(design) or np.linalg.matrix_rank(np.hstack(design)) >= len(points):
        raise InputError("The series share too few times to tell time from series.")
    warning = (
        "The time course has too few replicates to measure the noise at each time, so it is "
        "measured around a smooth curve. Slow drift then counts as change, and p may be too small."
    )
    summary = {"question": TIME, "times": knots, "series": blocks.shape[1]}
    contrasts = [f"time {time:g} vs {knots[0]:g}" for time in knots[1:]]
    return Comparison(points, design, contrasts, summary, [] if is_replicated else [warning])


def gene_shapes(changes: np.ndarray, p: np.ndarray, q: np.ndarray, count: int) -> np.ndarray:
    """Each gene's shape from 1, the commonest first, or 0 if it does not change at q < 0.05.

    `changes` is genes × later times. The most significant are clustered by Ward's method on their
    standardised profiles, and the others join the nearest cluster.
    """
    shapes = np.zeros(len(changes), int)
    changing = np.flatnonzero(q < SIGNIFICANCE)
    changing = changing[np.argsort(p[changing], kind="stable")]
    if len(changing) < 2:
        shapes[changing] = 1
        return shapes
    profiles = standard_profiles(changes[changing])
    leading = profiles[:MOST_CLUSTERED]
    tree = scipy.cluster.hierarchy.ward(leading)
    labels = scipy.cluster.hierarchy.fcluster(tree, count, "maxclust") - 1
    centres = pd.DataFrame(leading).groupby(labels).mean().to_numpy()
    distances = (centres**2).sum(axis=1) - 2 * profiles[len(leading) :] @ centres.T
    labels = np.r_[labels, distances.argmin(axis=1)]
    shapes[changing] = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels] + 1
    return shapes


def standard_profiles(changes: np.ndarray) -> np.ndarray:
    """Genes × all times, each with mean 0 and variance 1."""
    return z_scores(np.pad(changes, ((0, 0), (1, 0))))
