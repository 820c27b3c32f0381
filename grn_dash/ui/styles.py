"""A dataset's names, colours and order of groups, as the figures of a view take them."""

import functools
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any

from grn_dash.api.provenance import lineage
from grn_dash.core.result import Run
from grn_dash.figures.export.editing import COLOUR
from grn_dash.figures.groups import CLUSTERS, Grouping, Style, styled
from grn_dash.ui.view import View
from grn_dash.workspace.datasets import Dataset

# A column with more levels than this has no legend, and would bury the export dialog.
_MOST_LEVELS = 30


def styling(view: View) -> AbstractContextManager[None]:
    """Figures drawn within this take the dataset's styles, and note their groupings in the view."""
    return styled(lambda grouping: _style(view, grouping))


def kept_per_style[T](draw: Callable[[Run], T]) -> Callable[[View, Run], T]:
    """Cache what `draw` makes of a run, until a style changes."""

    @functools.lru_cache(maxsize=16)
    def kept(_run: Run, _dataset: str, _stamp: str) -> list[tuple[T, dict[str, Grouping]]]:
        return []

    def cached(view: View, run: Run) -> T:
        stamp = view.workspace.revisions()["groups"]
        if not (slot := kept(run, view.dataset.id, stamp)):
            own = View(view.query)
            own.used_runs[run.id] = run
            with styling(own):
                slot.append((draw(run), own.groupings))
        view.watch("groups")
        view.groupings |= slot[0][1]
        return slot[0][0]

    return cached


def offered_groupings(view: View) -> list[dict[str, Any]]:
    """For the export dialog: the groupings that were drawn through this view."""
    return [
        {
            "dataset": view.dataset.id,
            "key": key,
            "title": grouping.column,
            "is_ordered": grouping.is_ordered,
            "levels": [
                {
                    "level": grouping.key(level),
                    "name": grouping.name(level, grouping.key(level)),
                    "colour": colour,
                    "usual_colour": grouping.usual_colour(level),
                }
                for level, colour in grouping.colours.items()
            ],
        }
        for key, grouping in view.groupings.items()
        if len(grouping.levels) <= _MOST_LEVELS
    ]


def renamings(groupings: Iterable[Mapping[str, Any]]) -> list[str]:
    """The numbers and the methods keep the data's own labels, so a sentence joins the two."""
    pairs = dict.fromkeys(
        f"{level['name']} is {grouping['title']} “{level['level']}”"
        for grouping in groupings
        for level in grouping["levels"]
        if level["name"] != level["level"]
    )
    return [f"In the figure, {'; '.join(pairs)}."] if pairs else []


def restyle(dataset: Dataset, edited: Mapping[str, Any]) -> None:
    """Keep an offered grouping as the dialog returns it. Levels that it lacks keep their looks."""
    style = Style(**dataset.group_styles().get(edited["key"], {}))
    names, colours = dict(style.names), dict(style.colours)
    for entry in edited["levels"]:
        level, name, colour = entry["level"], entry["name"].strip(), entry["colour"]
        names[level] = name if name != level else ""
        colours[level] = colour if colour != entry["usual_colour"] else ""
    style = Style(
        {level: name for level, name in names.items() if name},
        {level: colour for level, colour in colours.items() if COLOUR.fullmatch(colour)},
        [entry["level"] for entry in edited["levels"]] if edited["is_ordered"] else [],
    )
    dataset.style_groups(edited["key"], style._asdict())


def _style(view: View, grouping: Grouping) -> Style:
    key = grouping.column
    if key == CLUSTERS:
        # Cluster 1 of one run has nothing to do with cluster 1 of another.
        runs = [run.id for run in lineage(view.used_runs.values()) if run.analysis == "cluster"]
        key = " ".join([key, *sorted(runs)])
    view.watch("groups")
    if grouping.levels:
        view.groupings.setdefault(key, grouping)
    return Style(**view.dataset.group_styles().get(key, {}))
