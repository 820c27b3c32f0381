"""The Findings page: what was found in a dataset, how far to trust it, and where to go on."""

from collections.abc import Iterator
from dataclasses import replace

from dash import html

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.plan import analyse_dataset, remaining_steps
from grn_dash.api.readiness import needs
from grn_dash.api.record import Record
from grn_dash.api.report import findings_html
from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.findings import Finding, finding_of
from grn_dash.figures.validation.findings import failures
from grn_dash.figures.validation.wording import summary_sentence
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import button, card, columns, heading, link, note, toolbar
from grn_dash.ui.components.offers import offer_needed
from grn_dash.ui.components.outdated import run_notices
from grn_dash.ui.components.replication import validation_link, validation_of
from grn_dash.ui.components.transfer import download, download_button, file_stem, is_simulated
from grn_dash.ui.pages.patients.shared import activity_run, tally
from grn_dash.ui.panels import Content, Page, Panel, Reply, action, panel
from grn_dash.ui.styles import kept_per_style
from grn_dash.ui.view import Changes, Missing, View

# In the order of the page, with the next step from each.
_NEXT: dict[str, tuple[str, Changes]] = {
    "quality": ("Look at the samples", {"page": "data"}),
    "regulators": ("See the evidence, or compare other groups", {"page": "regulators"}),
    "paradigm": ("Explore the links", {"page": "links"}),
    "compare": ("Compare the groups link by link", {"page": "subtypes"}),
    "cluster": ("See what marks each cluster", {"page": "patients"}),
    "cca": ("Explore the network", {"page": "inference", "inference.method": "cca"}),
    "dbn": ("Explore the network", {"page": "inference", "inference.method": "dbn"}),
}
_finding = kept_per_style(finding_of)


def _shown_run(view: View, analysis: str) -> Run | None:
    """The one that its own page shows."""
    if analysis not in ("compare", "cluster"):
        return view.run(analysis)
    parent = view.run("paradigm") if analysis == "compare" else activity_run(view)
    return view.run(analysis, parent) if parent else None


def _findings(view: View) -> Iterator[tuple[Run, Finding]]:
    """A quality check comes first only if it has found something."""
    runs = filter(None, (_shown_run(view, analysis) for analysis in _NEXT))
    for run in sorted(runs, key=lambda r: r.analysis == "quality" and not r.summary["findings"]):
        if finding := _finding(view, run):
            yield run, finding._replace(grounds=[*finding.grounds, *_other_tests(view, run)])


def _other_tests(view: View, run: Run) -> Iterator[str]:
    if run.analysis == "cluster" and run.summary["logrank_p"] is not None:
        yield tally(view)
    if validation := validation_of(view, run):
        yield summary_sentence(validation)
        yield from failures(validation)
    elif run.analysis != "quality":
        yield "It has not been tested in other samples."


def _picture(analysis: str) -> Panel:
    def draw(view: View) -> Drawing:
        if not ((run := _shown_run(view, analysis)) and (finding := _finding(view, run))):
            raise Missing("There is no such finding.")
        return replace(finding.drawing, selects=None)

    return figure_panel(f"findings-{analysis}")(draw)


_PICTURES = {analysis: _picture(analysis) for analysis in _NEXT}


@panel("findings-list")
def _list(view: View) -> Content:
    entries = [
        columns(_statement(view, run, finding), _PICTURES[run.analysis](view))
        for run, finding in _findings(view)
    ]
    steps, offer = _next_steps(view, has_findings=bool(entries))
    return [steps, *entries, offer]


def _statement(view: View, run: Run, finding: Finding) -> Content:
    steps = [link(*_NEXT[run.analysis], style="")]
    steps += [validation_link(run)] * (run.analysis != "quality")
    return card(
        ANALYSES[run.analysis].title,
        html.P(finding.headline, className="headline"),
        html.Ul([html.Li(sentence) for sentence in finding.grounds], className="grounds"),
        run_notices(view, run),
        toolbar(*steps),
    )


def _next_steps(view: View, *, has_findings: bool) -> tuple[Content, Content]:
    view.watch("runs")
    titles = [ANALYSES[s.analysis].title for s in remaining_steps(view.workspace, view.dataset)]
    start = [button("Analyse", analyse, style="primary"), note(f"To do: {', '.join(titles)}.")]
    report = download_button("Report", _report, "These findings as one HTML file")
    lacking = [name for name in ("regulators", "paradigm") if _lacks_only_curation(view, name)]
    offer = offer_needed(view, ANALYSES[lacking[0]]) if lacking else None
    if not (titles or has_findings or offer):
        raise Missing("These data allow no analysis yet.", "See what is needed", {"page": "data"})
    steps = toolbar(*start) if titles else None
    if not has_findings:
        return card(view.dataset.name, steps, offer), None
    more = card(ANALYSES[lacking[0]].title, offer) if offer else None
    return card(view.dataset.name, steps, tools=report), more


def _lacks_only_curation(view: View, analysis: str) -> bool:
    return list(needs(view.dataset, analysis)) in (["regulons"], ["a pathway"])


@action("analyse-dataset")
def analyse(view: View) -> Reply:
    job = view.workspace.jobs.submit("Analysing", analyse_dataset, dataset_id=view.dataset.id)
    return Reply({"page": "findings"}, job=job)


@download("findings-report")
def _report(view: View) -> tuple[str, bytes]:
    findings, dataset = [finding for _, finding in _findings(view)], view.dataset
    record = Record(list(view.used_runs.values()), dataset)
    stem = file_stem(f"{dataset.name} findings", simulated=is_simulated(view))
    return f"{stem}.html", findings_html(f"Findings: {dataset.name}", findings, record)


def _layout(view: View) -> Content:
    return [heading("Findings", "What was found, and how far can it be trusted?"), _list(view)]


PAGE = Page("findings", "Findings", _layout)
