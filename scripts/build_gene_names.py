"""Build grn_dash/data/gene_names.parquet: python scripts/build_gene_names.py FOLDER

FOLDER holds three tab-separated tables:
- hgnc_entries.tsv.gz, a custom download from genenames.org;
- human_ids.tsv.gz, NCBI Gene's symbol, entrez_id, ensembl_gene_id and alias_symbol;
- mouse_orthologs.tsv.gz, HCOP's pairs of genes, with the number of databases that support each.
"""

import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as parquet

TARGET = Path(__file__).parents[1] / "grn_dash/data/gene_names.parquet"
SOURCES = (
    "HUGO Gene Nomenclature Committee (genenames.org): symbols, previous symbols and aliases. "
    "NCBI Gene, September 2022, through Bioconductor's org.Hs.eg.db: identifiers. "
    "HGNC's HCOP, through the R package babelgene: mouse orthologs."
)


def unambiguous(*ranked: tuple[pd.Series, pd.Series]) -> pd.Series:
    """Symbols by name. The first pair of columns that has a name decides, unless it has several."""
    found: dict[str, str] = {}
    for names, symbols in ranked:
        pairs = pd.DataFrame({"name": names.str.split(r", ?|\|"), "symbol": symbols})
        pairs = pairs.explode("name").dropna()
        pairs = pairs.assign(name=pairs["name"].str.strip().str.upper()).drop_duplicates()
        pairs = pairs[pairs["name"] != ""]
        only = pairs["symbol"].mask(pairs["name"].duplicated(keep=False), "")
        found = dict(zip(pairs["name"], only, strict=True)) | found
    return pd.Series(found).loc[lambda symbols: symbols != ""]


def one_to_one(pairs: pd.DataFrame) -> pd.Series:
    """Whether each gene of a pair is the other's best supported ortholog. A shared name counts."""
    is_namesake = pairs["mouse_symbol"].str.upper() == pairs["human_symbol"].str.upper()
    merit = pairs["support_n"].astype(int) + 0.5 * is_namesake
    kept = pd.Series(True, pairs.index)
    for side in ("human_symbol", "mouse_symbol"):
        is_best = merit == merit.groupby(pairs[side]).transform("max")
        kept &= is_best & (is_best.groupby(pairs[side]).transform("sum") == 1)
    return kept


def build(folder: Path) -> pd.DataFrame:
    hgnc, ncbi, mouse = (
        pd.read_csv(folder / f"{name}.tsv.gz", sep="\t", dtype=str, keep_default_na=False)
        for name in ("hgnc_entries", "human_ids", "mouse_orthologs")
    )
    hgnc = hgnc[hgnc["Status"] == "Approved"]
    approved, entrez = hgnc["Approved symbol"], hgnc["NCBI Gene ID(supplied by NCBI)"]
    by_entrez = unambiguous((entrez, approved), (ncbi["entrez_id"], ncbi["symbol"]))
    of_ncbi = ncbi["entrez_id"].map(by_entrez)
    mouse = mouse.drop_duplicates(["human_symbol", "mouse_symbol"]).replace("NA", "")
    # A mouse gene without one ortholog is listed too, so that its name is known to be a mouse's.
    human = mouse["human_entrez"].map(by_entrez).where(one_to_one(mouse)).fillna("")
    orthologs = mouse.assign(human=human).sort_values("human", ascending=False, kind="stable")

    def of_mouse(column: str) -> pd.Series:
        return orthologs[orthologs[column] != ""].groupby(column)["human"].first()

    official = [
        (approved, approved),
        (hgnc["Previous symbols"], approved),
        (ncbi["symbol"], of_ncbi),
    ]
    symbols = unambiguous(*official, (hgnc["Alias symbols"], approved))
    symbols = symbols[symbols.index != symbols.str.upper()]
    # HER2 names one gene. PKC and cadherin are listed for one, but pathways mean families by them.
    is_agreed = symbols == unambiguous((ncbi["alias_symbol"], of_ncbi)).reindex(symbols.index)
    is_specific = is_agreed & symbols.index.str.fullmatch(r"..+\d")
    is_safe = is_specific | symbols.index.isin(unambiguous(*official).index)
    kinds = {
        "symbol": symbols[is_safe],
        "search_only": symbols[~is_safe],
        "entrez": by_entrez,
        "ensembl": unambiguous(
            (hgnc["Ensembl gene ID"], approved), (ncbi["ensembl_gene_id"], of_ncbi)
        ),
        **{name: of_mouse(name) for name in ("mouse_symbol", "mouse_entrez", "mouse_ensembl")},
    }
    table = pd.concat(kinds, names=["kind", "name"]).rename("symbol").reset_index()
    # In this order the symbols compress best.
    return table.sort_values(["kind", "symbol", "name"], ignore_index=True)


if __name__ == "__main__":
    names = pa.Table.from_pandas(build(Path(sys.argv[1])), preserve_index=False)
    parquet.write_table(
        names.replace_schema_metadata({"sources": SOURCES}),
        TARGET,
        compression="zstd",
        compression_level=19,
        use_dictionary=["kind"],
        column_encoding=dict.fromkeys(["name", "symbol"], "DELTA_BYTE_ARRAY"),
    )
    print(f"Wrote {len(names):,} names in {TARGET.stat().st_size / 1e6:.2f} MB.")
