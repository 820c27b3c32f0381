"""What the analyses of patients read from a PARADIGM or a regulators run."""

import difflib
import functools
import re

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.core.text import examples
from grn_dash.paradigm.stored import view_of

# Activities closer to constant than this differ only by the tolerance of belief propagation.
LEAST_VARIANCE = 1e-8
_VALUES_AT_ONCE = 100_000
_WRITTEN_LINK = re.compile(r"(.+?)\s*(-[tar][>|?]|->|-\||→|⊣|┤)\s*(.+)")


def has_scores(run: Run) -> bool:
    """Whether the activities are a regulators run's scores, which are all on one scale."""
    return run.analysis == "regulators"


def has_patients(run: Run) -> bool:
    """Whether the run's columns are samples, and not contrasts or times."""
    return run.summary.get("question") not in ("signature", "time")


def samples(run: Run) -> pd.Index:
    """The names of the samples that have activities in the run."""
    return activities(run).columns


def links(run: Run) -> pd.DataFrame:
    """A PARADIGM run's table of links; empty for a regulators run."""
    columns = ["link", "parent", "interaction", "child", "per_sample"]
    return pd.DataFrame(columns=columns) if has_scores(run) else view_of(run).links


def activities(run: Run) -> pd.DataFrame:
    """IPLs, or the scores of regulators and gene sets, as entities × samples."""
    if has_scores(run):
        return _scores(run)
    view = view_of(run)
    return pd.DataFrame(view.ipl, view.entities.to_numpy(), view.samples.to_numpy(), copy=False)


def link_scores(run: Run) -> pd.DataFrame:
    """Per-sample scores as links × samples, with the labels of `link_names`."""
    if has_scores(run):
        return activities(run)[:0]
    view = view_of(run)
    names = link_names(view.links.loc[view.kept]).to_numpy()
    return pd.DataFrame(view.link_scores, names, view.samples.to_numpy(), copy=False)


def set_label(run: Run, gene_set: str) -> str:
    """A gene set's name among the activities, where a regulator may have the same."""
    is_taken = "activity" in run.tables and gene_set in run.tables["activity"]["regulator"].array
    return f"{gene_set} (gene set)" if is_taken else gene_set


@functools.lru_cache(maxsize=2)
def _scores(run: Run) -> pd.DataFrame:
    if not has_patients(run):
        raise InputError("This needs a regulators run of samples, not of a signature or a series.")
    tables = [run.tables["activity"].set_index("regulator")] if "activity" in run.tables else []
    if "set_activity" in run.tables:
        sets = run.tables["set_activity"].set_index("gene_set")
        tables.append(sets.rename(index=functools.partial(set_label, run)))
    return pd.concat(tables).rename_axis(None)


def link_names(links: pd.DataFrame) -> pd.Series:
    """Each link as the pathway writes it and users type it: FOXM1 -t> CENPA."""
    return links["parent"] + " " + links["interaction"] + " " + links["child"]


def find_link(links: pd.DataFrame, text: str) -> int:
    """The row of a link given by its id, or written as "A -t> B", "A -> B" or "A → B"."""
    found = links["link"] == text
    if written := _WRITTEN_LINK.fullmatch(text.strip()):
        parent, arrow, child = written.groups()
        ending = {"→": ">", "⊣": "|", "┤": "|"}.get(arrow, arrow[1:])
        found = (links["parent"] == parent) & (links["child"] == child)
        found &= links["interaction"].str.endswith((ending, f"{ending[:-1]}?"))
    if found.sum() > 1:
        raise InputError(f"{text!r} could be {' or '.join(link_names(links[found]))}.")
    if not found.any():
        raise InputError(f"This run has no link {text!r}. Write one as 'FOXM1 -t> CENPA'.")
    return int(found.argmax())


def link_score(run: Run, text: str) -> pd.Series:
    """One link's score per sample, named after the link."""
    table = links(run)
    row = find_link(table, text)
    name = link_names(table.iloc[[row]]).iat[0]
    if not table["per_sample"].iat[row]:
        raise InputError(f"{name} is untestable, and a run this large keeps no scores for it.")
    return view_of(run).link_score(table["link"].iat[row]).rename(name).rename_axis(None)


def activity(run: Run, entity: str) -> pd.Series:
    """One entity's activity per sample."""
    table = activities(run)
    if entity not in table.index:
        similar = difflib.get_close_matches(entity.upper(), table.index)
        hint = f" Similar names are {examples(similar)}." if similar else ""
        raise InputError(f"This run has no entity {entity!r}.{hint}")
    return table.loc[entity].copy()


def most_variable(features: pd.DataFrame, count: int, samples: pd.Index) -> pd.DataFrame:
    """The rows that vary most among `samples`, in order, without constant rows or repeats of a row.

    A complex often copies the activity of its one measured component. The shortest name stands
    for such copies, which is usually the gene's.
    """
    values, columns = features.to_numpy(), features.columns.get_indexer(samples)
    blocks = np.array_split(values, values.size // _VALUES_AT_ONCE + 1)
    variance = np.concatenate([x.take(columns, axis=1).var(axis=1, dtype=float) for x in blocks])
    ranking = pd.DataFrame({"name": features.index, "variance": variance.round(9)})
    ranking = ranking.assign(length=ranking["name"].map(len))[variance > LEAST_VARIANCE]
    ranking = ranking.sort_values(["variance", "length", "name"], ascending=[False, True, True])
    distinct: dict[bytes, int] = {}
    for row in ranking.index:
        # Adding 0 turns −0 into 0.
        distinct.setdefault((values[row, columns].round(4) + 0).tobytes(), row)
        if len(distinct) == count:
            break
    return features.iloc[list(distinct.values())].iloc[:, columns].astype(np.float64)
