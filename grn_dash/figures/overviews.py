"""The figures that sum up a run of each analysis."""

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.fit import overview as fit
from grn_dash.figures.inference import overview as inference
from grn_dash.figures.landscape import overview as landscape
from grn_dash.figures.patients import overview as patients
from grn_dash.figures.quality import overview as quality
from grn_dash.figures.regulators import overview as regulators
from grn_dash.figures.subtypes import overview as subtypes
from grn_dash.figures.validation import overview as validation

_OVERVIEWS = {
    analysis: draw
    for module in (quality, inference, fit, subtypes, landscape, regulators, patients, validation)
    for analysis, draw in module.OVERVIEWS.items()
}


def overview_of(run: Run) -> list[Drawing]:
    return _OVERVIEWS[run.analysis](run) if run.analysis in _OVERVIEWS else []
