"""The names, colours and caption sentences that the figures of a regulators run share."""

import re

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import in_prose
from grn_dash.figures import theme
from grn_dash.figures.groups import Grouping
from grn_dash.regulators.comparison import GROUPS, SIGNATURE, TIME, TRAIT
from grn_dash.regulators.methods_text import design_sentence

CORRECTION = "Benjamini–Hochberg correction"
_BARE_LEVEL = re.compile(r"mutant|wild type|(pos|neg)\w*|high|low|yes|no|true|false|[\d.]+", re.I)


def grouping_of(run: Run) -> Grouping:
    return Grouping(run.summary["column"], run.summary["levels"], drawn=run.summary["groups"])


def group_colours(run: Run) -> dict[str, str]:
    """In the order of an axis, which by default has the reference first."""
    grouping = grouping_of(run)
    return {name: grouping.colour(name) for name in grouping.ordered(run.summary["groups"][::-1])}


def group_names(run: Run) -> list[str]:
    """The group that is tested, and its reference."""
    return list(map(grouping_of(run).name, run.summary["groups"]))


def group_ticks(run: Run, sizes: pd.Series) -> list[str]:
    name = grouping_of(run).name
    return [f"{theme.label(name(group), 14)}<br>(n = {n:,})" for group, n in sizes.items()]


def design(run: Run) -> str:
    return design_sentence(run, lambda group: grouping_of(run).name(group))


def telling_column(run: Run) -> str:
    """The column, if its groups' names mean nothing without it."""
    return run.summary["column"] if _BARE_LEVEL.fullmatch(group_names(run)[0]) else ""


def adjustment(run: Run) -> str:
    covariates = run.parameters["covariates"]
    return f"adjusted for {in_prose(covariates)}" if covariates else ""


def _adjusted_line(run: Run) -> str:
    return f"<br>{theme.label(text, 40)}" if (text := adjustment(run)) else ""


def effect_title(run: Run, what: str) -> str:
    """An axis title for an effect on `what`, which says what is compared with what."""
    summary = run.summary
    if summary["question"] == GROUPS:
        first, second = (theme.label(name, 16) for name in group_names(run))
        of = f"{theme.label(column, 20)}: " if (column := telling_column(run)) else ""
        return f"{what}<br>{of}{first} vs {second}{_adjusted_line(run)}"
    if summary["question"] == TRAIT:
        return f"{what}<br>per unit of {theme.label(summary['column'], 22)}{_adjusted_line(run)}"
    if summary["question"] == TIME:
        return f"{what}<br>from the first time, at its peak"
    return f"{what}<br>{theme.label(summary['contrasts'][0], 34)}"


def statistic_name(run: Run) -> str:
    return "Statistic" if run.summary["question"] == SIGNATURE else "t"


def set_name(name: str) -> str:
    """MSigDB begins every name with its collection's, which would fill a short label."""
    return name.removeprefix("HALLMARK_").removeprefix("REACTOME_").replace("_", " ")


def signed(value: float, format: str = ".1f") -> str:
    return f"{value:{format}}".replace("-", "−").replace("nan", "not defined")
