"""What the tabs of the Patients page share."""

import functools
from dataclasses import replace

from grn_dash.core.result import Result, Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted, sorted_levels
from grn_dash.data.model import Clinical
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.outcomes.curves import MOST_BANDS
from grn_dash.outcomes.methods_text import describe_survival
from grn_dash.outcomes.survival.patients import chosen_endpoint, endpoint_title
from grn_dash.ui.components.controls import Select, Toggle
from grn_dash.ui.pages.regulators.state import scored_run
from grn_dash.ui.view import Missing, View


def clinical_with_survival(view: View) -> Clinical:
    clinical = view.require_part("clinical")
    if not clinical.endpoints:
        message = "This needs survival times and events, which the clinical table does not have."
        raise Missing(message, "Add them", {"page": "data"})
    return view.described(activity_run(view)) or clinical


def endpoint_choices(clinical: Clinical | None) -> dict[str, str]:
    """The default comes first, and is blank so that the form asks for the command's own run."""
    if clinical is None or not clinical.endpoints:
        return {}
    usual = chosen_endpoint(clinical, None)
    others = {name: endpoint_title(name) for name in clinical.endpoints if name != usual}
    return {"": endpoint_title(usual)} | others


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


def bands(view: View, result: Result) -> Toggle:
    few = len(result.tables["groups"]) <= MOST_BANDS
    return Toggle(view, "survival.bands", "95% confidence bands", few)


def of_result(drawing: Drawing, result: Result) -> Drawing:
    """Survival that is compared on a click is no run, so its figure carries its methods."""
    return replace(drawing, methods=describe_survival(result), warnings=result.warnings)


def source(view: View) -> Select:
    """Whose activities describe the patients."""
    options = {"paradigm": "Pathway links (IPLs)"} if view.runs("paradigm") else {}
    if scored_run(view):
        options["regulators"] = "Regulators (scores)"
    help = "The run on display on that page."
    return Select(view, "patients.from", "Activities from", options, help=help)


def activity_run(view: View) -> Run | None:
    return view.run(analysis) if (analysis := source(view).value) else None


def require_activity_run(view: View) -> Run:
    if run := activity_run(view):
        return run
    page = "links" if "pathway" in view.dataset.hashes else "regulators"
    message = "This needs activities, from Pathway links or from Regulators."
    raise Missing(message, "Go there to run it", {"page": page})


def chosen_clustering(view: View) -> Run:
    return view.require_run("cluster", require_activity_run(view))


def clusterings_tested(view: View) -> int:
    """Over every run of the dataset, even deleted ones: each was another chance of a small p."""
    return len(view.dataset.tested_clusterings(view.runs("cluster")))


def tally(view: View) -> str:
    tested = clusterings_tested(view)
    text = f"Survival has been tested on {counted(tested, 'clustering')} of this cohort"
    if tested < 2:
        return f"{text}."
    return (
        f"{text}, so report them all, or ask for p < {SIGNIFICANCE / tested:.2g} rather than "
        f"{SIGNIFICANCE} (Bonferroni)."
    )


def with_tally(view: View, drawing: Drawing) -> Drawing:
    """What qualifies the p of clusters belongs in the caption, which goes where the figure does."""
    shown = [run for run in view.used_runs.values() if run.analysis == "cluster"]
    stability = ", ".join(f"{run.summary['stability']:.2f}" for run in shown)
    caption = (
        f"{drawing.caption} Stability of the clusters: {stability} (below 0.6 is unstable). "
        f"Tested on this cohort: {counted(clusterings_tested(view), 'clustering')}."
    )
    return replace(drawing, caption=caption)
