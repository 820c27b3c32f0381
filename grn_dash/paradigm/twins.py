"""Links that repeat one another's evidence, as those from the complexes of two isoforms do."""

import pandas as pd


def twin_leaders(links: pd.DataFrame, members: pd.DataFrame) -> pd.Series:
    """For each link, the id of the first with its interaction and measured genes; "" if it is that.

    `members` has each `entity` with a measured `gene`. An end without any stands for itself.
    """
    genes = (members["gene"] + " ").groupby(members["entity"]).sum()
    ends = [links[end].map(genes).fillna(links[end]) for end in ("parent", "child")]
    first = links.groupby([*ends, "interaction"])["link"].transform("first")
    return first.mask(first == links["link"], "")
