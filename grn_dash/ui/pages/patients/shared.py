"""What the tabs of the Patients page share."""

import functools
from dataclasses import replace

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted, sorted_levels
from grn_dash.data.model import Clinical
from grn_dash.figures.drawing import Drawing
from grn_dash.outcomes.survival.patients import chosen_endpoint, endpoint_title
from grn_dash.ui.components.controls import Select
from grn_dash.ui.view import Missing, View


def clinical_with_survival(view: View) -> Clinical:
    clinical = view.require_part("clinical")
    if not clinical.endpoints:
        message = "This needs survival times and events, which the clinical table does not have."
        raise Missing(message, "Add them", {"page": "data"})
    return clinical


def endpoint_choices(clinical: Clinical | None) -> dict[str, str]:
    """The default comes first."""
    if clinical is None or not clinical.endpoints:
        return {}
    names = [chosen_endpoint(clinical, None), *clinical.endpoints]
    return {name: endpoint_title(name) for name in names}


def endpoint(view: View) -> Select:
    choices = endpoint_choices(clinical_with_survival(view))
    return Select(view, "survival.endpoint", "Endpoint", choices, help="What counts as an event.")


def time_unit(view: View) -> Select:
    units = {"years": "Years", "months": "Months", "days": "Days"}
    return Select(view, "survival.unit", "Time in", units)


@functools.lru_cache(maxsize=4)
def subset_choices(clinical: Clinical) -> dict[str, str]:
    return {
        f"{column}={level}": f"{column}: {level}"
        for column in clinical.groupings
        for level in sorted_levels(clinical.labels(column).dropna())
    }


def chosen_clustering(view: View) -> Run:
    return view.require_run("cluster", view.require_run("paradigm"))


def clusterings_tested(view: View) -> int:
    """Over every PARADIGM run of the dataset: each was another chance of a small p."""
    return sum(run.summary["logrank_p"] is not None for run in view.runs("cluster"))


def tally(view: View) -> str:
    tested = clusterings_tested(view)
    text = f"Survival has been tested on {counted(tested, 'stored clustering')} of this cohort"
    if tested < 2:
        return f"{text}."
    return (
        f"{text}, so report them all, or ask for p < {SIGNIFICANCE / tested:.2g} rather than "
        f"{SIGNIFICANCE} (Bonferroni)."
    )


def with_tally(view: View, drawing: Drawing) -> Drawing:
    """The count belongs in the caption, which goes wherever the figure does."""
    tested = counted(clusterings_tested(view), "clustering")
    return replace(drawing, caption=f"{drawing.caption} Tested on this cohort: {tested}.")
