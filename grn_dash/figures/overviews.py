"""The figures that sum up a run of each analysis."""

import importlib
from pathlib import Path

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing


def overview_of(run: Run) -> list[Drawing]:
    drawings = []
    for path in sorted(Path(__file__).parent.glob("*/overview.py")):
        overviews = importlib.import_module(
            f"grn_dash.figures.{path.parent.name}.overview"
        ).OVERVIEWS
        drawings += overviews[run.analysis](run) if run.analysis in overviews else []
    return drawings
