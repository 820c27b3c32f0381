"""WPMI heat maps of a link, of a link in each group, and of many links."""

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.core.text import counted, examples
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.groups import Grouping
from grn_dash.figures.link_names import ARROWS, entity_name, link_names
from grn_dash.figures.theme import COLUMN
from grn_dash.figures.wpmi import wpmi_maps
from grn_dash.paradigm.compare.grouping import SMALLEST_GROUP
from grn_dash.paradigm.joint_statistics import WPMI_COLUMNS, wpmi
from grn_dash.paradigm.stored import view_of

_FITTED = "A map describes the fitted link, which starts from its curated sign; it is no test."


def name_of(run: Run, link: str, most: int = 44) -> str:
    return link_names(view_of(run).links.loc[[link]], most)[0]


def link_map(run: Run, link: str) -> Drawing:
    stored = view_of(run)
    caption = f"{name_of(run, link, 200)} in {len(stored.samples):,} samples. {_FITTED}"
    values = stored.wpmi[stored.links.index.get_loc(link)]
    return wpmi_maps(values, title=f"WPMI of {name_of(run, link)}", caption=caption)


def group_maps(run: Run, link: str, labels: pd.Series, grouping: Grouping) -> Drawing:
    """`labels` has each sample's group, and is named after the grouping."""
    stored = view_of(run)
    sizes = labels.value_counts()
    groups = [name for name in grouping.colours if sizes.get(name, 0) >= SMALLEST_GROUP]
    if not groups:
        raise InputError(f"No group of {labels.name} has {SMALLEST_GROUP} samples or more.")
    joints = stored.link_joints(link)
    sums = np.array(
        [joints[(labels == name).to_numpy()].sum(axis=0, dtype=float) for name in groups]
    )
    caption = f"{name_of(run, link, 200)} by {labels.name}, on one scale. {_FITTED}"
    if small := sizes.index.difference(groups).tolist():
        caption += f" Left out, with under {SMALLEST_GROUP} samples: {examples(small)}."
    return wpmi_maps(
        wpmi(sums),
        [(grouping.name(name), f"n = {sizes[name]:,}") for name in groups],
        title=f"WPMI of {name_of(run, link)} by {labels.name}",
        caption=caption,
        columns=2 if len(groups) == 4 else 3,
    )


def wall(run: Run, links: pd.DataFrame, which: str, most: int, width: float = COLUMN) -> Drawing:
    """`links` are rows of the run's table, and `which` a word for them, such as "selected"."""
    listed = f"first {most} of " * (len(links) > most) + counted(len(links), f"{which} link")
    links = links[:most]
    headings = [
        (entity_name(link.parent), f"{ARROWS[link.sign]} {entity_name(link.child)}")
        for link in links.itertuples()
    ]
    return wpmi_maps(
        links[WPMI_COLUMNS].to_numpy(),
        headings,
        title=f"WPMI of the {listed}",
        caption=f"The {listed} in {len(view_of(run).samples):,} samples, on one scale. {_FITTED}",
        columns=4,
        links=list(links["link"]),
        width=width,
    )
