"""The sample pathway and its planted truth as tables."""

import pandas as pd

from grn_dash.data.model import GeneSets, Pathway
from grn_dash.data.simulate import biology

EDGE_COLUMNS = ["parent", "child", "interaction"]


def planted_links() -> pd.DataFrame:
    """Every regulatory link, with its `truth`, its true `sign` and the `subtypes` it works in."""
    transcription = [
        (programme.regulator, gene, interaction)
        for programme in biology.PROGRAMMES
        for genes, interaction in ((programme.activates, "-t>"), (programme.represses, "-t|"))
        for gene in genes.split()
    ]
    links = sorted([*transcription, *biology.SIGNALLING, *biology.UNCURATED, *biology.MIXTURE])
    rows = [(*link, *_planted(*link)) for link in links]
    return pd.DataFrame(rows, columns=[*EDGE_COLUMNS, "truth", "sign", "subtypes"])


def _planted(parent: str, child: str, interaction: str) -> tuple[str, int, str]:
    sign = _curated_sign(interaction)
    everywhere = ",".join(biology.SUBTYPE_SHARES)
    if (parent, child) in biology.DEAD:
        return "dead", 0, ""
    if (parent, child, interaction) in biology.MIXTURE:
        return "cell mixture", 0, ""
    if (parent, child) in biology.REVERSED:
        return "reversed", -sign, everywhere
    if (parent, child) in biology.SUBTYPE_SPECIFIC:
        return "subtype-specific", sign, ",".join(biology.SUBTYPE_SPECIFIC[parent, child])
    is_uncurated = (parent, child, interaction) in biology.UNCURATED
    return "uncurated" if is_uncurated else "active", sign, everywhere


def _curated_sign(interaction: str) -> int:
    return 1 if interaction.endswith(">") else -1


def pathway() -> Pathway:
    edges = _curated_links()[EDGE_COLUMNS].to_numpy().tolist()
    for wholes, interaction in ((biology.COMPLEXES, "component>"), (biology.FAMILIES, "member>")):
        edges += [[part, name, interaction] for name in wholes for part in wholes[name].split()]
    types = {
        **dict.fromkeys(biology.COMPLEXES, "complex"),
        **dict.fromkeys(biology.FAMILIES, "family"),
        **dict.fromkeys(biology.PROCESSES, "abstract"),
    }
    names = sorted({name for edge in edges for name in edge[:2]})
    entities = pd.DataFrame({"name": names, "type": [types.get(name, "protein") for name in names]})
    return Pathway(entities, pd.DataFrame(sorted(edges), columns=EDGE_COLUMNS))


def true_network() -> pd.DataFrame:
    """The transcription links that are at work, between genes."""
    return _between_genes(planted_links().query("sign != 0"))


def known_network() -> pd.DataFrame:
    """What the literature would say: the curated transcription links, right or wrong."""
    links = _curated_links()
    return _between_genes(links.assign(sign=links["interaction"].map(_curated_sign)))


def gene_sets() -> GeneSets:
    members = [
        (programme.gene_set, gene)
        for programme in biology.PROGRAMMES
        for gene in (
            _leading_gene(programme.regulator),
            *f"{programme.activates} {programme.represses}".split(),
        )
    ]
    return GeneSets(pd.DataFrame(members, columns=["gene_set", "gene"]))


def _curated_links() -> pd.DataFrame:
    return planted_links().query("truth != 'uncurated'")


def _between_genes(links: pd.DataFrame) -> pd.DataFrame:
    links = links[links["interaction"].str.startswith("-t")]
    regulators = links["parent"].map(_leading_gene)
    edges = pd.DataFrame({"regulator": regulators, "target": links["child"], "sign": links["sign"]})
    return edges.sort_values(["regulator", "target"], ignore_index=True)


def _leading_gene(entity: str) -> str:
    return biology.COMPLEXES.get(entity, entity).split()[0]
