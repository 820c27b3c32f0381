"""What the analyses of patients read from a PARADIGM run, through its documented format."""

import difflib
import re

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Result
from grn_dash.core.text import examples

# Activities closer to constant than this differ only by the tolerance of belief propagation.
LEAST_VARIANCE = 1e-8
_WRITTEN_LINK = re.compile(r"(.+?)\s*(-[tar][>|?]|->|-\||→|⊣|┤)\s*(.+)")


def activities(run: Result) -> pd.DataFrame:
    """IPLs as entities × samples."""
    return _by_sample(run, "ipl", run.tables["entities"]["name"])


def link_scores(run: Result) -> pd.DataFrame:
    """Per-sample scores as links × samples, with the labels of `link_names`."""
    links = run.tables["links"]
    return _by_sample(run, "link_scores", link_names(links)[links["per_sample"]])


def _by_sample(run: Result, array: str, rows: pd.Series) -> pd.DataFrame:
    samples = run.tables["samples"]["sample"]
    return pd.DataFrame(run.arrays[array], rows.to_numpy(), samples.to_numpy(), copy=False)


def link_names(links: pd.DataFrame) -> pd.Series:
    """As the pathway writes them and users type them: FOXM1 -t> CENPA."""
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


def link_score(run: Result, text: str) -> pd.Series:
    """One link's score per sample, named after the link."""
    links = run.tables["links"]
    row = find_link(links, text)
    name = link_names(links.iloc[[row]]).iat[0]
    if not links["per_sample"].iat[row]:
        raise InputError(f"{name} is untestable, and a run this large keeps no scores for it.")
    scores = run.arrays["link_scores"][links["per_sample"][:row].sum()]
    return pd.Series(scores, run.tables["samples"]["sample"].to_numpy(), name=name)


def activity(run: Result, entity: str) -> pd.Series:
    """One entity's IPL per sample."""
    table = activities(run)
    if entity not in table.index:
        similar = difflib.get_close_matches(entity.upper(), table.index)
        hint = f" Similar names are {examples(similar)}." if similar else ""
        raise InputError(f"This run has no entity {entity!r}.{hint}")
    return table.loc[entity]


def most_variable(features: pd.DataFrame, count: int, samples: pd.Index) -> pd.DataFrame:
    """The rows that vary most among `samples`, in order, without constant rows or repeats of a row.

    A complex often copies the activity of its one measured component. The shortest name stands
    for such copies, which is usually the gene's.
    """
    values, columns = features.to_numpy(), features.columns.get_indexer(samples)
    variance = np.array([row[columns].var(dtype=float) for row in values])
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
