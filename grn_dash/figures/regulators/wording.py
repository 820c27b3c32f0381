"""The names, colours and caption sentences that the figures of a regulators run share."""

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.regulators.comparison import GROUPS, SIGNATURE, TIME, TRAIT

CORRECTION = "Benjamini–Hochberg correction"


def group_colours(run: Run) -> dict[str, str]:
    """The reference first, as axes have it. "The rest" is no level of the column, and is grey."""
    known = theme.group_colours(run.summary["levels"])
    return {name: known.get(name, theme.NEUTRAL) for name in reversed(run.summary["groups"])}


def effect_title(run: Run, what: str) -> str:
    """An axis title for an effect on `what`, which says what is compared with what."""
    summary = run.summary
    if summary["question"] == GROUPS:
        first, second = (theme.label(name, 16) for name in summary["groups"])
        return f"{what}<br>{first} vs {second}"
    if summary["question"] == TRAIT:
        return f"{what}<br>per unit of {theme.label(summary['column'], 22)}"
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
