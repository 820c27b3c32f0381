"""Quality at a glance: what a check of the open dataset found, and what to do about it."""

from dash import html

from grn_dash.api import quality as jobs
from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.core.text import counted, examples, shortened
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.quality import maps, points
from grn_dash.figures.quality.overview import Draw, figures_of
from grn_dash.quality import findings
from grn_dash.quality.analysis import FEWEST_SAMPLES
from grn_dash.quality.stored import ranked_traits, suspect_samples, usual_trait
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.forms import RunForm
from grn_dash.ui.components.layout import badge, button, card, folded, link, note, stack, toolbar
from grn_dash.ui.pages.data.current import open_dataset
from grn_dash.ui.panels import Content, Panel, Reply, action, panel
from grn_dash.ui.view import Missing, View

# The forms that take a list of covariates. The network's takes one batch column.
_ADJUSTING = ("regulators", "paradigm", "compare", "survival")
_MOST_LISTED = 6

form = RunForm("quality", verb="Check quality")


@panel("data-quality")
def quality(view: View) -> Content:
    dataset = open_dataset(view)
    if dataset is None or dataset.overview.expression_samples < FEWEST_SAMPLES:
        return None
    if (run := view.run("quality")) is None:
        return form(view)
    figures = [_PANELS[draw](view) for draw in figures_of(run)]
    return stack(form(view), _findings(view), html.Div(figures, className="data-figures"))


@panel("quality-findings")
def _findings(view: View) -> Content:
    run = view.require_run("quality")
    found = [findings.Finding(*row) for row in run.tables["findings"].to_numpy()]
    # There may be any number of samples to name, but there are few batches.
    found.sort(key=lambda finding: finding.kind in (findings.OUTLIER, findings.DUPLICATE))
    rows = [_row(run, finding) for finding in found]
    more = rows[_MOST_LISTED:]
    batches = run.summary["batches"]
    checked = (
        f"Checked as batches: {examples(batches)}."
        if batches
        else "No column is named like a batch; if one is, name it in a new run’s settings."
    )
    batch_effect = ", and no batch effect" * bool(batches)
    suspects = suspect_samples(run)
    every = button(
        f"Leave out these {len(suspects):,} samples", leave_out, run=run.id, samples=suspects
    )
    return card(
        f"{counted(len(found), 'thing')} to look at" if found else "Nothing stands out",
        None if found else html.P(f"No outlier or duplicate was found{batch_effect}."),
        html.Div(rows[:_MOST_LISTED]),
        folded(f"{len(more):,} more", *more) if more else None,
        note(checked + " Leaving out makes a copy of the dataset." * bool(suspects)),
        tools=every if len(suspects) > 1 else None,
    )


def _row(run: Run, finding: findings.Finding) -> Content:
    kind, subject = finding.kind, finding.subject
    if kind == findings.OUTLIER:
        offers = [button("Leave out", leave_out, run=run.id, samples=[subject])]
    elif kind == findings.DUPLICATE:
        names = next(names for names in run.summary["duplicates"] if names[0] == subject)
        whole = "Leave out both" if len(names) == 2 else f"Leave out all {len(names)}"
        offers = [
            button(f"Keep only {shortened(subject, 18)}", leave_out, run=run.id, samples=names[1:]),
            button(whole, leave_out, run=run.id, samples=names),
        ]
    else:
        offers = [link("Colour by it", {"quality.trait": subject}, "")]
        if kind != findings.INSEPARABLE:
            offers.append(button("Adjust for it", adjust, run=run.id, trait=subject, kind=kind))
    text = html.P([badge(kind.capitalize()), " ", finding.text])
    return html.Div([text, toolbar(*offers)], className="offer")


@action("leave-out-samples")
def leave_out(view: View, run: str, samples: list[str]) -> Reply:
    if view.dataset.overview.expression_samples - len(samples) < FEWEST_SAMPLES:
        raise InputError(f"That would leave fewer than {FEWEST_SAMPLES} samples.")
    job = view.workspace.jobs.submit(
        "Leaving out", jobs.leave_out, dataset_id=view.dataset.id, run_id=run, samples=samples
    )
    return Reply(job=job)


@action("adjust-for-trait")
def adjust(view: View, run: str, trait: str, kind: str) -> Reply:
    """Fills in every form that can adjust, and goes to the first."""
    keys = [f"{name}.covariates" for name in _ADJUSTING]
    shown = {"page": "regulators", "regulators.about": "samples"} | {
        f"{name}.open": "1" for name in _ADJUSTING[:-1]
    }
    message = f"{trait} is filled in as a covariate here, and on each page that can adjust."
    # The forms offer a sample's level by themselves, as they do its cell mixture.
    if kind != findings.UNEVEN:
        shown["cca.batch"] = trait
    if view.clinical and (kind == findings.UNEVEN or trait in view.clinical.table):
        filled = {key: list(dict.fromkeys([*view.many(key), trait])) for key in keys}
        return Reply({**shown, **filled}, message)
    job = view.workspace.jobs.submit(
        f"Adding {shortened(trait)}",
        jobs.record_trait,
        dataset_id=view.dataset.id,
        run_id=run,
        trait=trait,
        then=shown | dict.fromkeys(keys, trait),
    )
    return Reply(message=f"Making a copy of the dataset that has {trait} as a column.", job=job)


def _trait(view: View) -> Select:
    run = view.require_run("quality")
    options = {name: name for name in ranked_traits(run).index} | {"": "Nothing"}
    help = "It colours every figure of the quality check. The strongest traits come first."
    return Select(view, "quality.trait", "Colour by", options, usual_trait(run), help=help)


def _axes(view: View) -> list[Select]:
    names = list(view.require_run("quality").tables["components"]["component"])
    return [
        Select(view, "quality.x", "Across", names, "PC1"),
        Select(view, "quality.y", "Up", names, "PC2"),
    ]


def _controls(view: View) -> Content:
    trait, x, y = (control.field() for control in (_trait(view), *_axes(view)))
    return html.Div([trait, x, y], className="toolbar quality-controls")


@figure_panel("quality-components", _controls)
def _components(view: View) -> Drawing:
    x, y = (axis.value for axis in _axes(view))
    return points.components_plot(view.require_run("quality"), _trait(view).value, x, y)


def _declare(name: str, draw: Draw) -> Panel:
    @figure_panel(f"quality-{name}")
    def figure(view: View) -> Drawing:
        if draw not in figures_of(run := view.require_run("quality")):
            raise Missing("This dataset has nothing to show here.")
        return draw(run, _trait(view).value)

    return figure


_PLAIN: dict[str, Draw] = {
    "associations": maps.associations_map,
    "correlations": maps.correlation_map,
    "neighbours": points.neighbours_plot,
    "depth": points.depth_plot,
    "mixture": maps.mixture_map,
}
_PANELS = {draw: _declare(name, draw) for name, draw in _PLAIN.items()}
_PANELS[points.components_plot] = _components
