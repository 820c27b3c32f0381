"""The Regulators page: which genes, regulators and gene sets differ?"""

from grn_dash.data.mutations import mutated_genes
from grn_dash.regulators.comparison import SCORES
from grn_dash.regulators.stored import kinds_of
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.layout import heading, stack
from grn_dash.ui.pages.regulators import genes, state
from grn_dash.ui.pages.regulators.findings import findings
from grn_dash.ui.pages.regulators.form import form
from grn_dash.ui.pages.regulators.mutation import mutation_view
from grn_dash.ui.pages.regulators.sets import PANELS
from grn_dash.ui.panels import Content, Page, panel
from grn_dash.ui.view import View

_ABOUT = {"samples": "Compare samples", "mutation": "What does a mutation change?"}


@panel("regulators-tab")
def _tab(view: View) -> Content:
    run = state.shown_run(view)
    sections = {kind.table: PANELS[kind].section for kind in kinds_of(run)}
    options = {kind.table: f"{kind.noun.capitalize()}s" for kind in kinds_of(run)}
    if run.summary["question"] != SCORES:
        options["genes"] = "Genes"
    tabs = Select(view, "regulators.tab", "View", options)
    return stack(tabs.buttons("tabs"), *sections.get(tabs.value, genes.section)(view))


def _layout(view: View) -> Content:
    title = heading("Regulators", "Which genes, regulators and gene sets differ between samples?")
    run, about = view.run("regulators"), Select(view, "regulators.about", "Question", _ABOUT)
    tabs = about.buttons("tabs") if len(mutated_genes(view.clinical)) else None
    if tabs is not None and about.value == "mutation":
        return [title, tabs, mutation_view(view)]
    return [title, tabs, form(view), stack(findings(view), _tab(view)) if run else None]


PAGE = Page("regulators", "Regulators", _layout)
