"""The forms that start CCA and the DBN."""

from grn_dash.data.roles import ROLES
from grn_dash.figures.networks.wording import SETTINGS
from grn_dash.networks.declarations import GENOMIC_LAYERS
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.pages.inference.controls import gene_choices, model_choices
from grn_dash.ui.view import View

# These forms choose layers and priors by fields of their own.
_USE_EVERYTHING = {"use": tuple(ROLES)}


def _cca_setup(view: View) -> Setup:
    genomic = [layer for layer in GENOMIC_LAYERS if layer in view.dataset.hashes]
    layers = {layer: SETTINGS[layer] for layer in (*genomic, "expression")}
    return Setup(
        defaults={"layers": genomic or ["expression"]},
        fixed=_USE_EVERYTHING,
        choices={"layers": layers, "gene_choice": gene_choices(view)},
    )


def _dbn_setup(view: View) -> Setup:
    cca = view.run("cca")
    settings = {name: SETTINGS[name] for name in ("each", "mean", *GENOMIC_LAYERS, "none")}
    return Setup(
        defaults={"prior": [cca.id] if cca else []},
        fixed=_USE_EVERYTHING,
        choices=model_choices(view)
        | {"prior_setting": settings, "inference": {"exact": "Exact", "mcmc": "MCMC"}},
    )


FORMS = {
    "cca": RunForm("cca", _cca_setup, verb="Score the pairs"),
    "dbn": RunForm("dbn", _dbn_setup, verb="Infer the network"),
}
