"""The figures that sum up a run of each analysis."""

from grn_dash.core.result import Run
from grn_dash.figures.compare import overview as compare
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.landscape import overview as landscape
from grn_dash.figures.networks import overview as networks
from grn_dash.figures.outcomes import overview as outcomes
from grn_dash.figures.paradigm import overview as paradigm
from grn_dash.figures.quality import overview as quality
from grn_dash.figures.regulators import overview as regulators
from grn_dash.figures.validation import overview as validation

_OVERVIEWS = {
    analysis: draw
    for module in (
        quality,
        networks,
        paradigm,
        compare,
        landscape,
        regulators,
        outcomes,
        validation,
    )
    for analysis, draw in module.OVERVIEWS.items()
}


def overview_of(run: Run) -> list[Drawing]:
    return _OVERVIEWS[run.analysis](run) if run.analysis in _OVERVIEWS else []
