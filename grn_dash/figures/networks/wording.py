"""One name and one colour for each layer and prior, in every figure and table."""

from grn_dash.figures import theme
from grn_dash.networks.declarations import prior_label

SETTINGS = {
    "methylation": "Methylation",
    "copy_number": "Copy number",
    "expression": "Expression",
    "mean": "Mean of layers",
    "each": "A β for each",
    "none": "No prior",
    "correlation": "Correlation",
    "shuffled": "Shuffled",
}
_COLOURS = dict(zip(SETTINGS, theme.GROUP_COLOURS, strict=False)) | {
    "correlation": theme.NEUTRAL,
    "shuffled": theme.NO_EVIDENCE,
}
# For curated priors, of which a run has at most four.
_OTHER_COLOURS = theme.GROUP_COLOURS[6:]


def setting_label(setting: str) -> str:
    label = SETTINGS.get(setting) or prior_label(setting)
    return label[0].upper() + label[1:]


def method_label(method: str, setting: str) -> str:
    if setting == "correlation":
        return "Correlation" if method == "CCA" else "Lagged correlation"
    label = setting_label(setting)
    return f"{method}, {label[0].lower()}{label[1:]}"


def setting_colour(setting: str, position: int = 0) -> str:
    return _COLOURS.get(setting, _OTHER_COLOURS[position % len(_OTHER_COLOURS)])


def probability_text(value: float) -> str:
    """Never 0 or 1, which no data can give."""
    return "> 0.99" if value > 0.99 else "< 0.01" if value < 0.01 else f"{value:.2f}"


def with_interval(value: float, low: float, high: float, *, digits: int) -> str:
    return f"{value:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})".replace("-", "−")
