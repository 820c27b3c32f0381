"""What does this mutation change? Mutants against wild type: regulators and rewired links."""

import pandas as pd
from dash import html

from grn_dash.api.mutations import (
    analyse_mutation,
    compare_options,
    confounding_subtype,
    regulator_options,
)
from grn_dash.api.provenance import parts_read
from grn_dash.core.errors import InputError
from grn_dash.core.options import Options
from grn_dash.core.result import Run
from grn_dash.core.text import of_tested, sorted_levels
from grn_dash.data.mutations import MUTANT, mutated_genes, other_groupings
from grn_dash.figures.compare.common import groups_sentence
from grn_dash.figures.compare.slopes import MOVERS, slope_chart
from grn_dash.figures.drawing import Drawing
from grn_dash.paradigm.compare.filters import filter_links
from grn_dash.paradigm.compare.grouping import choose_groups
from grn_dash.paradigm.compare.stored import group_column, group_sizes
from grn_dash.paradigm.stored import view_of
from grn_dash.regulators.stored import kinds_of
from grn_dash.ui.components.controls import Select, Toggle
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import (
    button,
    columns,
    facts,
    link,
    note,
    notices,
    stack,
    toolbar,
)
from grn_dash.ui.components.link_lists import LINK_ENDS, marked_link
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.regulators.findings import HELP, counts
from grn_dash.ui.pages.regulators.form import combining, require_regulons
from grn_dash.ui.pages.regulators.sets import PANELS
from grn_dash.ui.panels import Content, Reply, action, empty, panel
from grn_dash.ui.view import Missing, View

_REWIRED = "Links whose two ends move together more tightly in one group, at q < 0.05."
_MOST_SHARES = 8


def _gene(view: View) -> Select:
    genes = mutated_genes(view.clinical)
    if genes.empty:
        raise Missing("This dataset has no recurrent mutation.", "Add data", {"page": "data"})
    options = {
        g.column: f"{g.Index} ({g.mutants:,} of {g.sequenced:,})" for g in genes.itertuples()
    }
    return Select(view, "mutation.gene", "Mutated gene", options)


def _adjustment(view: View) -> Select:
    options = {"": "Nothing"} | {
        name: name for name in other_groupings(view.require_part("clinical"))
    }
    help = (
        "A mutation that is common in one subtype seems to change all that marks the subtype. "
        "Adjusting compares like with like."
    )
    usual = confounding_subtype(view.require_part("clinical"), _gene(view).value)
    return Select(view, "mutation.adjust", "Adjust for", options, usual, help=help)


def _combining(view: View) -> Toggle:
    """It starts as the answer on show has it, so that asking for links does not change that."""
    run = view.run("regulators")
    is_answer = run is not None and run.parameters["column"] == _gene(view).value
    return combining(
        view, "mutation.combine", "paradigm" in run.inputs if run and is_answer else True
    )


def _combined(view: View) -> list[str]:
    paradigm = view.run("paradigm")
    return [paradigm.id] if paradigm and _combining(view).value else []


def _asked(view: View) -> tuple[str, str]:
    return _gene(view).value, _adjustment(view).value


def _answers(view: View, run: Run | None, options: Options) -> bool:
    """Whether a run was made with these options, on the dataset as it now is."""
    if run is None or not parts_read(run).items() <= view.dataset.hashes.items():
        return False
    return type(options)(**run.parameters) == options


def _comparison(view: View) -> Run:
    """Or else why there is none."""
    if (paradigm := view.run("paradigm")) is None:
        needs = "Rewired links need a run of Pathway links."
        raise Missing(needs, "Go there to run it", {"page": "links"})
    run, options = view.run("compare", paradigm), compare_options(*_asked(view))
    if run and _answers(view, run, options):
        return run
    raise Missing(_obstacle(view, paradigm) or "Press the button above to test the links too.")


def _obstacle(view: View, paradigm: Run) -> str:
    options = compare_options(*_asked(view))
    try:
        choose_groups(options, view_of(paradigm).samples, view.clinical, None)
    except InputError as error:
        return f"Links cannot be compared. {error}"
    return ""


@panel("mutation-view")
def mutation_view(view: View) -> Content:
    view.require_part("expression")
    require_regulons(view)
    gene, adjustment = _gene(view), _adjustment(view)
    ask = button("Show what it changes", analyse, style="primary")
    combine = _combining(view).field() if view.runs("paradigm") else None
    form = [toolbar(gene.field(), adjustment.field(), combine, ask), _shares(view)]
    return stack(html.Section(form, className="card"), _results(view))


@panel("mutation-shares")
def _shares(view: View) -> Content:
    """How the mutation is spread over the groups tells whether to adjust for them."""
    clinical, (column, adjusted_for) = view.require_part("clinical"), _asked(view)
    status = clinical.table[column].dropna()
    unknown = view.dataset.overview.expression_samples - len(status)
    text = f"{unknown:,} not sequenced. " * (unknown > 0)
    if by := adjusted_for or next(iter(other_groupings(clinical)), ""):
        shares = (status == MUTANT).groupby(clinical.labels(by)).mean()
        listed = (f"{level} {shares[level]:.0%}" for level in sorted_levels(shares.index))
        text += f"Mutant by {by}: {', '.join(listed)}." * (0 < len(shares) <= _MOST_SHARES)
    return note(text)


@panel("mutation-results")
def _results(view: View) -> Content:
    run = view.run("regulators")
    if run is None or not _answers(view, run, regulator_options(*_asked(view))):
        return None
    if list(run.inputs.get("paradigm", ())) != _combined(view):
        return None
    values, warnings = counts(view, run), list(run.warnings)
    onward = [
        link("Genes and gene sets", {"regulators.about": None, "regulators.tab": "genes"}, "")
    ]
    try:
        compared = _comparison(view)
    except Missing as missing:
        links = html.Div(empty(str(missing), missing.button, missing.changes), className="card")
    else:
        summary = compared.summary
        values["Rewired links"] = of_tested(summary["rewired"], summary["tested_for_rewiring"])
        warnings += compared.warnings
        listing = {"page": "subtypes", "subtypes.question": "rewiring"}
        onward.append(link("All about the links", listing, ""))
        links = columns(_slopes(view), _links(view), widths="2 3")
    headline = [facts(values, HELP | {"Rewired links": _REWIRED}), toolbar(*onward)]
    sets = PANELS[kinds_of(run)[0]]
    return stack(
        html.Div(headline, className="card findings"),
        notices(dict.fromkeys(warnings)),
        columns(sets.ranking(view), sets.table(view), widths="2 3"),
        links,
        sets.evidence(view),
    )


def _tested_links(view: View) -> tuple[Run, pd.DataFrame]:
    run = view.require_run("compare", view.require_run("paradigm"))
    if (links := filter_links(run, "rewiring")).empty:
        raise Missing("No link could be tested for rewiring.")
    return run, links


@figure_panel("mutation-slopes")
def _slopes(view: View) -> Drawing:
    run, links = _tested_links(view)
    return slope_chart(run, links.head(MOVERS), "rewiring", marked_link(view))


@table_panel("mutation-links")
def _links(view: View) -> Table:
    run, links = _tested_links(view)
    help = "How tightly the link's two ends move together within the group."
    couplings = [
        Column(group_column("coupling", name), name.capitalize(), help, ".2f")
        for name in group_sizes(run)
    ]
    shown = [*LINK_ENDS, *couplings, Column("rewiring_q", help=_REWIRED)]
    return Table(
        "Links, the most rewired first", links, shown, {"link": "link"}, groups_sentence(run)
    )


@action("analyse-mutation")
def analyse(view: View) -> Reply:
    (column, adjusted_for), paradigm = _asked(view), view.run("paradigm")
    job = view.workspace.jobs.submit(
        column,
        analyse_mutation,
        dataset_id=view.dataset.id,
        column=column,
        adjusted_for=adjusted_for,
        combined=_combined(view),
        compared=[paradigm.id] if paradigm and not _obstacle(view, paradigm) else [],
    )
    return Reply(job=job)
