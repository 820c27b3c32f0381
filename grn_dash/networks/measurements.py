"""The values behind a run's edges, which it carries so that any edge can be inspected.

Arrays have one row per row of the table `genes`, and one column per row of `samples` or `points`.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from grn_dash.core.result import Result
from grn_dash.data.model import TimeSeries
from grn_dash.networks.cca.preparation import Prepared
from grn_dash.networks.dbn.transitions import Transitions
from grn_dash.networks.pairs import Pairs


def cohort_measurements(layers: Mapping[str, Prepared], pairs: Pairs) -> Result:
    """Each layer's regulators and targets as CCA saw them, as genes × samples."""
    values = {f"regulator_{layer}": prepared.regulators for layer, prepared in layers.items()}
    values |= {f"target_{layer}": prepared.targets for layer, prepared in layers.items()}
    samples = sorted({sample for frame in values.values() for sample in frame})
    arrays = {
        name: frame.reindex(index=pairs.genes, columns=samples).to_numpy(np.float32)
        for name, frame in values.items()
    }
    tables = {
        "genes": pd.DataFrame({"gene": pairs.genes}),
        "samples": pd.DataFrame({"sample": samples}),
    }
    return Result(tables=tables, arrays=arrays)


def series_measurements(transitions: Transitions, pairs: Pairs) -> Result:
    """The time courses that the DBN saw, as genes × time points, with NaN for gaps."""
    points = {"series": transitions.names[transitions.series], "time": transitions.times}
    return Result(
        tables={"genes": pd.DataFrame({"gene": pairs.genes}), "points": pd.DataFrame(points)},
        arrays={"courses": np.where(transitions.seen, transitions.values, np.nan)},
    )


def is_the_series(expression: pd.DataFrame, series: TimeSeries) -> bool:
    """Whether a cohort's samples (genes × samples) are mostly the series' own time points."""
    genes = expression.dropna().index.intersection(series.values.columns)
    points = {row.tobytes() for row in series.values[genes].to_numpy(np.float32)}
    found = [row.tobytes() in points for row in expression.loc[genes].to_numpy(np.float32).T]
    return len(genes) > 1 and sum(found) > len(found) / 2


def scored_expression(run: Result) -> pd.DataFrame:
    """The targets' expression in a CCA run, as its first layer saw it."""
    layer = next(iter(run.summary["layers"]))
    values = pd.DataFrame(run.arrays[f"target_{layer}"], run.tables["genes"]["gene"])
    return values.dropna(axis=1, how="all")


def cohort_values(run: Result, layer: str, regulator: str, target: str) -> pd.DataFrame:
    """`sample`, `regulator` (its layer) and `target` (its expression), where both are measured."""
    values = _of_pair(run, (f"regulator_{layer}", regulator), (f"target_{layer}", target))
    return run.tables["samples"].assign(**values).dropna()


def layers_measuring(run: Result, regulator: str, target: str) -> list[str]:
    """The layers of a CCA run in which some sample has both genes of a pair."""
    return [
        name for name in run.summary["layers"] if len(cohort_values(run, name, regulator, target))
    ]


def time_courses(run: Result, regulator: str, target: str) -> pd.DataFrame:
    """`series`, `time`, `regulator` and `target`."""
    return run.tables["points"].assign(**_of_pair(run, ("courses", regulator), ("courses", target)))


def steps_beyond_own_past(run: Result, regulator: str, target: str) -> pd.DataFrame:
    """Per transition, `regulator` and `target_next` less what the target's level predicts."""
    courses = time_courses(run, regulator, target)
    steps = courses.assign(target_next=courses.groupby("series")["target"].shift(-1)).dropna()
    own = np.column_stack([np.ones(len(steps)), steps.pop("target")])
    ends = steps[["regulator", "target_next"]]
    steps[ends.columns] = ends - own @ np.linalg.lstsq(own, ends)[0]
    return steps


def _of_pair(run: Result, *sides: tuple[str, str]) -> dict[str, np.ndarray]:
    genes = pd.Index(run.tables["genes"]["gene"])
    return {
        end: np.asarray(run.arrays[array][genes.get_loc(gene)], float)
        for end, (array, gene) in zip(("regulator", "target"), sides, strict=True)
    }
