"""The figures that describe the open dataset; each appears only if it has something to show."""

import pandas as pd
from dash import html

from grn_dash.data.overview import events_by_group, suspects
from grn_dash.data.roles import ROLES
from grn_dash.figures.dataset import agreement, contents
from grn_dash.figures.drawing import Drawing
from grn_dash.ui.components.controls import Select, Text
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import note, toolbar
from grn_dash.ui.pages.data.current import open_dataset
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.view import Missing, View

ALL_SAMPLES = "All samples"
FEWEST_GENES_FOR_HISTOGRAM = 20


@panel("data-figures")
def figures(view: View) -> Content:
    dataset = open_dataset(view)
    if dataset is None or (overview := dataset.overview).values.empty:
        return None
    shown = {
        samples: overview.samples.shape[1] > 2,
        genes: overview.genes.shape[1] > 2 or "pathway" in dataset.hashes,
        values: True,
        events: bool(view.clinical and view.clinical.endpoints),
        dosage: len(overview.dosage) >= FEWEST_GENES_FOR_HISTOGRAM,
        gene: not overview.dosage.empty,
        identity: not overview.identity.empty,
        missing: overview.values["missing"].any(),
    }
    panels = [figure(view) for figure, is_shown in shown.items() if is_shown]
    return html.Div(panels, className="data-figures")


@figure_panel("data-samples")
def samples(view: View) -> Drawing:
    return contents.sample_overlap(_filled(view.dataset.overview.samples))


@figure_panel("data-genes")
def genes(view: View) -> Drawing:
    dataset = view.dataset
    of_pathway = "pathway" in dataset.hashes
    return contents.gene_overlap(_filled(dataset.overview.genes), of_pathway=of_pathway)


def _layer(view: View, key: str, table: pd.DataFrame) -> Select:
    return Select(view, key, "Layer", {role: ROLES[role].label for role in table["role"].unique()})


def _any_layer(view: View) -> Select:
    return _layer(view, "data.layer", _filled(view.dataset.overview.values))


def _incomplete_layer(view: View) -> Select:
    table = _filled(view.dataset.overview.values)
    return _layer(view, "data.gaps", _filled(table[table["missing"] > 0]))


@figure_panel("data-values", lambda view: _choices(_any_layer(view)))
def values(view: View) -> Drawing:
    role, table = _any_layer(view).value, view.dataset.overview.values
    return contents.distributions(table[table["role"] == role], role)


@figure_panel("data-missing", lambda view: _choices(_incomplete_layer(view)))
def missing(view: View) -> Drawing:
    role, table = _incomplete_layer(view).value, view.dataset.overview.values
    return contents.missing_values(table[table["role"] == role], role)


def _endpoint(view: View) -> Select:
    names = view.require_part("clinical").endpoints
    if not names:
        raise Missing("The clinical table has no survival times.")
    return Select(view, "data.endpoint", "Endpoint", {name: name.upper() for name in names})


def _grouping(view: View) -> Select:
    return Select(
        view, "data.groups", "Groups", [*view.require_part("clinical").groupings, ALL_SAMPLES]
    )


@figure_panel("data-events", lambda view: _choices(_grouping(view), _endpoint(view)))
def events(view: View) -> Drawing:
    column, endpoint = _grouping(view).value, _endpoint(view).value
    clinical = view.require_part("clinical")
    counts = events_by_group(clinical, endpoint, None if column == ALL_SAMPLES else column)
    return contents.events_per_group(counts, endpoint)


@figure_panel("data-dosage")
def dosage(view: View) -> Drawing:
    return agreement.dosage(_filled(view.dataset.overview.dosage))


@figure_panel("data-identity")
def identity(view: View) -> Drawing:
    table = _filled(view.dataset.overview.identity)
    return agreement.identity(table, suspects(table))


def _gene(view: View) -> Text:
    strongest = _filled(view.dataset.overview.dosage)["gene"].iloc[0]
    return Text(view, "data.gene", "Gene", placeholder=strongest)


def _typed_gene(view: View) -> pd.DataFrame:
    """Genes that begin with what was typed: the very one first, then the most correlated."""
    typed, table = _gene(view).value.strip().upper(), view.dataset.overview.dosage
    names = table["gene"].str.upper()
    return pd.concat([table[names == typed], table[names.str.startswith(typed)]])


def _gene_controls(view: View) -> Content:
    absent = note("No such gene varies in both layers.") if _typed_gene(view).empty else None
    return toolbar(_gene(view).field(), absent)


@figure_panel("data-gene", _gene_controls)
def gene(view: View) -> Drawing:
    found = _typed_gene(view)
    name, r = (found if len(found) else view.dataset.overview.dosage)[["gene", "r"]].iloc[0]
    copies, levels = (view.require_part(role).loc[name] for role in ("copy_number", "expression"))
    return agreement.one_gene(name, copies, levels, r)


def _choices(*selects: Select) -> Content:
    return toolbar(*(select.field() for select in selects if len(select.options) > 1))


def _filled(table: pd.DataFrame) -> pd.DataFrame:
    if table.empty:
        raise Missing("This dataset has nothing to show here.")
    return table
