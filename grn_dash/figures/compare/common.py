"""The colours, labels and caption sentences that the figures of a comparison share."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.groups import Grouping
from grn_dash.figures.link_names import link_names
from grn_dash.paradigm.compare import stored
from grn_dash.paradigm.compare.filters import Question
from grn_dash.paradigm.compare.methods_text import matching_text
from grn_dash.paradigm.compare.stored import group_column
from grn_dash.paradigm.methods_text import adjustment_text


class Measure(NamedTuple):
    """What is plotted per group to answer a question."""

    statistic: str
    name: str
    format: str
    finding: str


MEASURES = {
    "usage": Measure("rank", "Link rank", ",.0f", "Ranks higher in"),
    "rewiring": Measure("coupling", "Coupling", ".2f", "Tightest in"),
}
BY_LEVEL = "Only the parent’s level"


def group_sizes(run: Run) -> dict[str, int]:
    """In the order in which the groups are drawn, as are `colours`, `by_group` and `group_wpmi`."""
    sizes = stored.group_sizes(run)
    return {group: sizes[group] for group in _grouping(run).ordered(sizes)}


def colours(run: Run) -> dict[str, str]:
    grouping = _grouping(run)
    return {group: grouping.colour(group) for group in group_sizes(run)}


def by_group(run: Run, links: pd.DataFrame, statistic: str) -> np.ndarray:
    return stored.by_group(run, links, statistic)[:, _places(run)]


def group_wpmi(run: Run, links: pd.DataFrame) -> np.ndarray:
    return stored.group_wpmi(run, links)[:, _places(run)]


def group_name(run: Run, group: str) -> str:
    """Plain text. A bare number would read as a count, so a cluster is called one."""
    is_cluster = run.summary["source"] == "cluster"
    usual = re.sub(r"(\d+)$", r"cluster \1", group) if is_cluster else group
    return _grouping(run).name(group, usual)


def _grouping(run: Run) -> Grouping:
    return Grouping(run.summary["source"], run.summary["levels"], drawn=stored.group_sizes(run))


def _places(run: Run) -> list[int]:
    return list(map(list(stored.group_sizes(run)).index, group_sizes(run)))


def sized_label(run: Run, group: str, separator: str = " ") -> str:
    return f"{theme.label(group_name(run, group), 18)}{separator}(n = {group_sizes(run)[group]:,})"


def group_axis(run: Run) -> dict[str, Any]:
    """An x axis with the groups and their sizes at 0, 1, ..."""
    groups = group_sizes(run)
    is_pair = len(groups) == 2
    return {
        "tickvals": list(range(len(groups))),
        "ticktext": [sized_label(run, group, "<br>" if is_pair else " ") for group in groups],
        "tickangle": 0 if is_pair else -50,
    }


def measure_axis(run: Run, question: Question) -> dict[str, Any]:
    """Ticks for what answers the question. Ranks start at 1, where Plotly would put a 0."""
    if question == "rewiring":
        return {"nticks": 7}
    count = run.summary["ranked_links"]
    power = 10 ** max(math.floor(math.log10(count / 4)), 0)
    step = next(n * power for n in (1, 2, 5, 10) if count / (n * power) <= 6.5)
    return {"tickvals": [1, *range(step, count + 1, step)], "tickformat": ","}


def labels(links: pd.DataFrame, most: int = 26) -> list[str]:
    return [theme.label(name, most) for name in link_names(links, most)]


def with_bold(names: list[str], links: pd.DataFrame, link: str) -> list[str]:
    """The names of `links`, with that of the selected link in bold."""
    keys = links["link"]
    return [
        f"<b>{name}</b>" if key == link else name for name, key in zip(names, keys, strict=True)
    ]


def plotted(run: Run, links: pd.DataFrame, *statistics: str) -> pd.DataFrame:
    """A figure's source data: the links, their per-group statistics and both tests."""
    per_group = [group_column(name, group) for name in statistics for group in group_sizes(run)]
    tests = ["rank_difference", "rank_q", "used_most_in", "rewiring_z", "rewiring_q"]
    level = ["parent_highest_in", "by_parent_level"]
    return links[["parent", "child", "interaction", *per_group, *tests, "coupled_most_in", *level]]


def groups_sentence(run: Run) -> str:
    sizes = (f"{group_name(run, name)} (n = {size:,})" for name, size in group_sizes(run).items())
    balanced = f", balanced for {column}" if (column := run.parameters.get("balance")) else ""
    return f"Groups by {run.summary['source']}{balanced}: {', '.join(sizes)}."


def test_sentence(run: Run, question: Question) -> str:
    is_pair = len(group_sizes(run)) == 2
    if question == "usage":
        return (
            f"Rank 1 has the highest G of {run.summary['ranked_links']:,} links. The "
            f"{'difference' if is_pair else 'range over all groups'} in rank was tested by "
            f"{run.parameters['permutations']:,} permutations of the groups, with "
            "Benjamini–Hochberg correction. A link ranks low wherever its parent hardly varies, "
            "whether always off or always on, so usage does not show that the dependence changed."
        )
    return (
        "Coupling is the correlation of the evidence at a link's two ends within a group, less "
        f"that of shuffled data, {adjustment_text(run)}. {matching_text(run)}Rewiring "
        f"was tested by {'a two-sided z-test' if is_pair else 'Cochran’s Q over all groups'}, with "
        f"Benjamini–Hochberg correction over {run.summary['tested_for_rewiring']:,} links."
    )
