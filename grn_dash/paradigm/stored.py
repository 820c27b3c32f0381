"""The format of a finished PARADIGM run, and a cached view over it.

Samples are sorted by name, and every array has them in that order on its last axis.

Tables
    links          one row per regulatory edge; docs/methods/paradigm.md lists its columns
    ipl            `entity`, then one column per sample; rows in the order of `entities`
    entities       the pathway that was analysed (`name`, `type`)
    edges          its edges (`parent`, `child`, `interaction`)
    samples        `sample`, `converged`, `largest_change`, `sweeps`, `log_likelihood`
    entity_genes   `entity`, `gene`: complexes and families opened into genes
    genes          `gene`, `barely_expressed`: the pathway's genes that any layer measures
    traits         `sample`, its overall level and its score for each cell type that was found
    activity_checks
                   each activity's correlation with its mRNA and targets, and `disagrees_with`
    rounds         per learning round, the likelihood and the co-regulator shares
    counts         each count of links on the real, shuffled and relabelled data
    coregulators   pairs of links into one regulation node, with the conditional G-test
    gene_pairs     plain expression correlation of linked genes, complexes flattened
    baseline       the sign agreement of that correlation, beside the model's
    shared_tables  the tables that all genes share, as they started and as learned
    regulation_tables
                   the name of every other table, and its place in `parameters`

Arrays
    ipl            float32, entities × samples
    packed_joints  uint16, kept links × 3 parent states × 3 regulation states × samples;
                   see `sample_joints.py`. Earlier runs have float32 `joints` and `link_scores`
    states         int8, the summary's `state_layers` × genes × samples; see `states.py`
    expression, copy_number, protein
                   float32, genes × samples, NaN where missing; only the layers that were given
    adjusted_expression, adjusted_protein
                   the same less the traits and covariates, if the tests adjusted for traits
    parameters     float64, the learned tables; the summary's `table_starts` places the shared ones

The first two are mapped, and the others compressed. The kept links are the rows of `links` where
`per_sample` is true: all of them, unless their joint beliefs would pass 512 MiB, and then the
testable ones.
"""

import functools
import hashlib
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from grn_dash.core import verdicts
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.data.model import Pathway
from grn_dash.paradigm.graph import (
    SHARED_TABLES,
    TABLE_STARTS,
    FactorGraph,
    build_graph,
    regulation_tables,
)
from grn_dash.paradigm.joint_statistics import WPMI_COLUMNS
from grn_dash.paradigm.sample_joints import link_scores, unpacked
from grn_dash.paradigm.states import LAYERS, MISSING, NORMAL, grades, measured, redrawn
from grn_dash.paradigm.tables import shared_table, starting_parameters

if TYPE_CHECKING:
    from grn_dash.paradigm.engine.cohort import Engine

# The `verdict` column, strongest first. The first two come with a direction; the others have "".
VERDICTS = SPECIFIC, ASSOCIATED, CELL_MIXTURE, SAMPLE_LEVEL, NO_EVIDENCE, UNTESTABLE = (
    verdicts.SPECIFIC,
    verdicts.ASSOCIATED,
    "cell mixture",
    "sample level",
    verdicts.NO_EVIDENCE,
    verdicts.UNTESTABLE,
)
SUPPORTED, EXPLAINED_AWAY = (SPECIFIC, ASSOCIATED), (CELL_MIXTURE, SAMPLE_LEVEL)
AS_CURATED, OPPOSITE, AMBIGUOUS = "as curated", "opposite", "ambiguous"
# The `reason` of an untestable link. That of one explained away is the name of a score.
FEW_SAMPLES = "too few samples"
SILENT_PARENT, SILENT_CHILD = "parent barely expressed", "child barely expressed"
UNSEEN_PARENT = "no evidence on the parent"
NO_READOUT, FAINT_READOUT = "nothing measured downstream", "little evidence downstream"
# What stands for the columns that a run by the defaults of release 0.1 lacks.
_LATER_COLUMNS = {
    "borderline": False,
    "reason": "",
    "twin_of": "",
    "unadjusted_correlation": np.nan,
}


def has_earlier_defaults(run: Run) -> bool:
    """Whether a paradigm or compare run was made before anything was adjusted for by default."""
    return run.analysis in ("paradigm", "compare") and "adjusted_for" not in run.summary


def with_later_columns(links: pd.DataFrame) -> pd.DataFrame:
    """The links, with placeholders for the columns that a run by the earlier defaults lacks."""
    return links.assign(**{c: value for c, value in _LATER_COLUMNS.items() if c not in links})


def twin_groups(links: pd.DataFrame) -> pd.Series:
    """One key for all the links that carry the same evidence."""
    return links["twin_of"].mask(links["twin_of"] == "", links["link"])


def link_id(parent: str, interaction: str, child: str) -> str:
    """The same ten hex digits for the same edge, in every run."""
    return hashlib.sha256(f"{parent}\t{interaction}\t{child}".encode()).hexdigest()[:10]


def link_ids(links: pd.DataFrame) -> list[str]:
    """The `link_id` of each row."""
    return list(map(link_id, links["parent"], links["interaction"], links["child"], strict=True))


class ParadigmView:
    """Labelled access to a run. What it returns is shared: copy before changing."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def samples(self) -> pd.Index:
        """The analysed samples, sorted by name."""
        return pd.Index(self.run.tables["samples"]["sample"])

    @cached_property
    def pathway(self) -> Pathway:
        """The part of the pathway that was analysed."""
        return Pathway(self.run.tables["entities"], self.run.tables["edges"])

    @cached_property
    def entities(self) -> pd.Index:
        """The names that label the rows of `ipl`."""
        return pd.Index(self.pathway.entities["name"])

    @cached_property
    def genes(self) -> pd.Index:
        """The pathway's genes that any layer measures."""
        return pd.Index(self.run.tables["genes"]["gene"])

    @cached_property
    def silent(self) -> pd.Index:
        """The genes that were too weakly expressed to be evidence."""
        return self.genes[self.run.tables["genes"].get("barely_expressed", slice(0))]

    @cached_property
    def links(self) -> pd.DataFrame:
        """The `links` table, indexed by its `link` column; the most specific come first."""
        links = with_later_columns(self.run.tables["links"])
        return links.set_index("link", drop=False).rename_axis(None)

    @cached_property
    def testable(self) -> pd.Index:
        """The links that label the rows of `link_messages`."""
        return self.links.index[self.links["verdict"] != UNTESTABLE]

    @cached_property
    def kept(self) -> pd.Index:
        """The links that label the rows of `joints` and `link_scores`; all testable ones are."""
        return self.links.index[self.links["per_sample"]]

    @cached_property
    def wpmi(self) -> np.ndarray:
        """Weighted pointwise mutual information: `links` × parent state × regulation state."""
        return self.links[WPMI_COLUMNS].to_numpy().reshape(-1, 3, 3)

    @property
    def ipl(self) -> np.ndarray:
        """Integrated pathway levels: `entities` × `samples`."""
        return self.run.arrays["ipl"]

    @property
    def stored_joints(self) -> np.ndarray:
        """`joints` as stored, so that `sample_joints.unpacked` can take a few links at a time."""
        return self.run.arrays["joints" if "joints" in self.run.arrays else "packed_joints"]

    @property
    def joints(self) -> np.ndarray:
        """P(parent, regulation node) in each sample: `kept` × 3 × 3 × `samples`."""
        return unpacked(self.stored_joints)

    @property
    def link_scores(self) -> np.ndarray:
        """`kept` × `samples`. Twice a row's sum is the link's G."""
        return self._scores(slice(None))

    def _scores(self, rows: slice) -> np.ndarray:
        if "link_scores" in self.run.arrays:
            return self.run.arrays["link_scores"][rows]
        return link_scores(self.stored_joints[rows])

    @cached_property
    def states(self) -> np.ndarray:
        """`states.LAYERS` × `genes` × `samples`: the evidence, found by the layers' names."""
        stored = dict(zip(self.run.summary["state_layers"], self.run.arrays["states"], strict=True))
        absent = np.full((len(self.genes), len(self.samples)), MISSING, np.int8)
        return np.stack([stored.get(layer, absent) for layer in LAYERS])

    @cached_property
    def parameters(self) -> np.ndarray:
        """The learned model as `graph` lays it out, each table found by its name.

        A shared table that the run did not have, such as a later layer's, is as it starts.
        """
        stored, starts = self.run.arrays["parameters"], self.run.summary["table_starts"]
        parameters = starting_parameters(self.graph)
        for name in SHARED_TABLES.keys() & starts.keys():
            table = shared_table(parameters, name)
            table[:] = stored[starts[name] : starts[name] + table.size].reshape(table.shape)
        wanted = regulation_tables(self.graph)
        # Format 1 has no names for these, and holds them in the order in which they are built.
        shift = starts["regulation"] - TABLE_STARTS["regulation"]
        held = self.run.tables.get(
            "regulation_tables", wanted.assign(start=wanted["start"] + shift)
        )
        sources = held.set_index("name")["start"][wanted["name"]]
        for start, size, source in zip(wanted["start"], wanted["size"], sources, strict=True):
            parameters[start : start + size] = stored[source : source + size]
        return parameters

    @cached_property
    def inferred_from(self) -> np.ndarray:
        """`states`, with grades in the layers that gave the activities that finer evidence."""
        graded = {layer: self.values(layer) for layer in self.run.summary.get("graded", ())}
        return redrawn(self.states, graded, grades)

    def values(self, layer: str) -> np.ndarray:
        """`genes` × `samples` of a layer as it was given."""
        return self.run.arrays[layer]

    def adjusted_values(self, layer: str) -> np.ndarray:
        """`values` less the scores and covariates, if the run adjusted for scores."""
        return self.run.arrays[self._adjusted(layer)]

    def adjusted_measurement(self, layer: str, gene: str) -> pd.Series:
        """One gene's row of `adjusted_values`, read without the others."""
        row = self.run.row(self._adjusted(layer), self._gene_row(gene))
        return pd.Series(row, self.samples)

    def _adjusted(self, layer: str) -> str:
        return f"adjusted_{layer}" if f"adjusted_{layer}" in self.run.arrays else layer

    def _gene_row(self, gene: str) -> int:
        return cast(int, self.genes.get_loc(gene))

    def activity(self, entity: str) -> pd.Series:
        """One entity's IPL, by sample."""
        return pd.Series(
            np.array(self.ipl[self.entities.get_loc(entity)]), self.samples, name=entity
        )

    def link_joints(self, link: str) -> np.ndarray:
        """One kept link's joint beliefs, `samples` × 3 × 3."""
        return np.moveaxis(unpacked(self.stored_joints[self.kept.get_loc(link)]), -1, 0)

    def link_score(self, link: str) -> pd.Series:
        """One kept link's row of `link_scores`, by sample."""
        row = cast(int, self.kept.get_loc(link))
        return pd.Series(np.array(self._scores(slice(row, row + 1))[0]), self.samples, name=link)

    def measurements(self, gene: str) -> pd.DataFrame:
        """Per sample, `<layer>` and `<layer>_state` (−1, 0, 1) of each layer that has the gene."""
        columns = {}
        if gene in self.genes:
            row = self._gene_row(gene)
            for layer, states in zip(LAYERS, self.states[:, row], strict=True):
                if (states != MISSING).any():
                    columns[layer] = self.run.row(layer, row)
                    columns[f"{layer}_state"] = np.where(states == MISSING, np.nan, states - NORMAL)
        return pd.DataFrame(columns, self.samples)

    def coregulators(self, link: str) -> pd.DataFrame:
        """The rows of `coregulators` with this link, turned so that `other_link` is its partner.

        The columns are `link`, `other_link`, `parent`, `other_parent`, `child`, `g`, `g_p`, `g_q`,
        `correlation` (of the two parents, given the child) and `coherent`.
        """
        pairs = self.run.tables["coregulators"]
        swap = {name: f"other_{name}" for name in ("link", "parent")}
        turned = pairs[pairs["other_link"] == link].rename(
            columns=swap | {other: name for name, other in swap.items()}
        )
        both = pd.concat([pairs[pairs["link"] == link], turned])
        return both.sort_values("g", ascending=False, ignore_index=True)

    def link_messages(self, states: np.ndarray, context: Context) -> np.ndarray:
        """The support test's messages, from the parent and from the regulation node.

        `states` is laid out like this run's, with any number of samples. The result is float32,
        2 × `testable` × samples, and holds P(up) − P(down) under the curated starting tables. A
        sample's messages do not depend on the other samples.
        """
        return self.engine.link_messages(states, self.graph_rows(self.testable), context)

    def graph_rows(self, links: pd.Index) -> np.ndarray:
        """The row in `graph.links` of each of these link ids."""
        return pd.Index(link_ids(self.graph.links)).get_indexer(links)

    @cached_property
    def graph(self) -> FactorGraph:
        """The factor graph, rebuilt from `pathway`."""
        return build_graph(self.pathway)

    @cached_property
    def engine(self) -> Engine:
        """Belief propagation on `graph`, for the genes and layers that the run measured."""
        # Imported late, so that merely reading a run does not load the compiler.
        from grn_dash.paradigm.engine.cohort import Engine

        return Engine(self.graph, self.genes, measured(self.states))


def view_of(run: Run) -> ParadigmView:
    """The cached view of a PARADIGM run; any other run is an `InputError`."""
    if run.analysis != "paradigm":
        raise InputError(f"This needs a paradigm run, but run {run.id} is a {run.analysis} run.")
    return _view(run, run.folder)


@functools.lru_cache(maxsize=4)
def _view(run: Run, _folder: object) -> ParadigmView:
    """Equal runs may lie in two folders, of which one may have gone."""
    return ParadigmView(run)
